package serve

// fileLimit is as good as none: a process may have millions of handles.
func fileLimit() int {
	return 2 * maxConnections
}
