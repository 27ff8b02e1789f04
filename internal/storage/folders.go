package storage

// HasFolders reports whether the store of a location can tell an empty folder from a missing one,
// which an object store cannot.
func HasFolders(location string) bool {
	scheme, _, _ := Split(location)
	mounted, _, _ := Split(FSRoot)
	return scheme == "" || scheme == "hdfs" || scheme == mounted
}

// WithChecksum returns a file and, on disk, the hidden checksum that Hadoop may have put beside it.
// One that outlived its file would make Hadoop refuse the next file of that name.
func WithChecksum(location string) []string {
	if !IsLocal(location) {
		return []string{location}
	}
	return []string{location, Join(Dir(location), "."+Info{Path: location}.Name()+".crc")}
}
