package output

// OpenPrevious opens the edition that the site at path last replaced. It fails
// with fs.ErrNotExist when none is kept.
func OpenPrevious(path string) (*Site, error) {
	return openSite(workFolderOf(path).path(previousEdition))
}
