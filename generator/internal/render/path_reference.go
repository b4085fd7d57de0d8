//go:build reference

package render

// The benchmark builds with this tag to measure the plain path alone.
const tuned = false
