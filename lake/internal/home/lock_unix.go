//go:build linux || darwin

package home

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/lakesql/lakesql/internal/storage"
)

const (
	lockShared = syscall.LOCK_SH
	lockIfFree = syscall.LOCK_EX | syscall.LOCK_NB
)

// canLock reports whether every process that can reach a location sees the locks on it.
func canLock(location string) bool {
	if !storage.IsLocal(location) {
		return false
	}
	var volume syscall.Statfs_t
	err := syscall.Statfs(location, &volume)
	if parent := storage.Dir(location); errors.Is(err, fs.ErrNotExist) && parent != location {
		return canLock(parent)
	}
	return err == nil && isOfThisMachine(&volume)
}

// lock returns a file or folder that stays locked until it is closed.
func lock(path string, how int) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = syscall.Flock(int(file.Fd()), how)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
