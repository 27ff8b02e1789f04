package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/lakesql/lakesql/internal/errs"
)

// Local returns the back end of this machine's disk.
func Local() FS {
	open := func(name string) (fs.File, error) { return os.Open(name) }
	return local{tree{open: open, stat: os.Stat, readDir: os.ReadDir}}
}

type local struct{ tree }

// localWriter fills a hidden file, which every engine passes over, and then gives it its name.
type localWriter struct {
	file   *os.File
	name   string
	spares bool
}

// inFolder makes a folder and runs fill, again if another writer removes the folder while it is empty.
func inFolder(dir string, fill func() error) (err error) {
	for range 10 {
		if err = os.MkdirAll(dir, 0o777); err == nil {
			err = fill()
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.EEXIST) {
			break
		}
	}
	return err
}

func stage(name string) (*localWriter, error) {
	w, dir := &localWriter{name: name}, filepath.Dir(name)
	return w, inFolder(dir, func() (err error) {
		w.file, err = os.OpenFile(filepath.Join(dir, "."+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	})
}

func (w *localWriter) Write(p []byte) (int, error) { return w.file.Write(p) }

func (w *localWriter) Spare() { w.spares = true }

func (w *localWriter) Close() error {
	give := os.Rename
	if w.spares {
		give = link
	}
	err := w.publish(give)
	if errors.Is(err, fs.ErrNotExist) {
		return errs.New(errs.Conflict, "conflict: its folder was dropped or renamed during the write: %w", err)
	}
	return err
}

func (w *localWriter) publish(give func(from, to string) error) error {
	defer w.Abort()
	if err := errors.Join(w.file.Sync(), w.file.Close()); err != nil {
		return Unwritten(err)
	}
	if err := give(w.file.Name(), w.name); err != nil {
		return err
	}
	syncFolderOf(w.name)
	return nil
}

// syncFolderOf lets a new name survive a power cut, on the systems that can sync a folder.
func syncFolderOf(name string) {
	if dir, err := os.Open(filepath.Dir(name)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
}

func (w *localWriter) Abort() { _, _ = w.file.Close(), os.Remove(w.file.Name()) }

func (local) Create(_ context.Context, name string) (Writer, error) {
	w, err := stage(name)
	if err != nil {
		return nil, err
	}
	return w, nil
}

// PutIfAbsent publishes by a hard link, which unlike a rename never replaces a file.
func (local) PutIfAbsent(_ context.Context, name string, data []byte) error {
	w, err := stage(name)
	if err != nil {
		return Unwritten(err)
	}
	if _, err := w.Write(data); err != nil {
		w.Abort()
		return Unwritten(err)
	}
	return w.publish(link)
}

func link(from, to string) error {
	switch err := os.Link(from, to); {
	case errors.Is(err, errors.ErrUnsupported), errors.Is(err, syscall.EPERM):
		return errs.Unsupportedf("committing on a file system without hard links")
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, fs.ErrNotExist):
		return Unwritten(err)
	default: // a network file system may report a failure after it has made the link
		return err
	}
}

func (local) Remove(_ context.Context, name string) error {
	if err := missing(os.Remove(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Rename cannot keep a file from replacing one that appears at that very moment. A folder never
// replaces one that holds anything.
func (local) Rename(_ context.Context, from, to string) error {
	if _, err := os.Lstat(from); err != nil {
		return missing(err)
	}
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	defer syncFolderOf(to)
	return inFolder(filepath.Dir(to), func() error { return os.Rename(from, to) })
}
