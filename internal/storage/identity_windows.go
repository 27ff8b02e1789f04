package storage

import (
	"io/fs"
	"syscall"
)

// identity tells apart files of one name, size and time. Go's FileInfo has only the time of creation for that.
func identity(info fs.FileInfo) (inode uint64, touched int64) {
	if stat, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		return 0, stat.CreationTime.Nanoseconds()
	}
	return 0, 0
}
