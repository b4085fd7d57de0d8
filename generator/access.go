package generator

import "context"

// protect decides each candidate's address.
func (b *build) protect(context.Context) error {
	b.address = b.exam.Keys.At
	return nil
}
