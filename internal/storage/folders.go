package storage

// HasFolders reports whether the store of a location can tell an empty folder from a missing one,
// which an object store cannot.
func HasFolders(location string) bool {
	scheme, _, _ := Split(location)
	mounted, _, _ := Split(FSRoot)
	return scheme == "" || scheme == "hdfs" || scheme == mounted
}
