//go:build !reference

package render

const tuned = true
