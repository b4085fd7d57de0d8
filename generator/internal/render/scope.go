package render

import "slices"

// A scope holds the variables of one template call, innermost last.
type scope[T any] struct {
	variables  []variable[T]
	reassigned map[string]bool
}

type variable[T any] struct {
	name  string
	value T
}

func (s *scope[T]) declare(name string, value T) {
	s.variables = append(s.variables, variable[T]{name, value})
}

func (s *scope[T]) find(name string) (value T, ok bool) {
	for _, v := range slices.Backward(s.variables) {
		if v.name == name {
			return v.value, true
		}
	}
	return value, false
}

// enter begins a block, and returns the function that ends it.
func (s *scope[T]) enter() (leave func()) {
	outer := len(s.variables)
	return func() { s.variables = s.variables[:outer] }
}
