//go:build unix && !darwin && !freebsd && !netbsd

package storage

import (
	"io/fs"
	"syscall"
)

// identity tells apart files of one name, size and time.
func identity(info fs.FileInfo) (inode uint64, touched int64) {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino, stat.Ctim.Nano()
	}
	return 0, 0
}
