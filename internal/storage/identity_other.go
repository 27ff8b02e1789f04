//go:build !unix && !windows

package storage

import "io/fs"

func identity(fs.FileInfo) (inode uint64, touched int64) { return 0, 0 }
