// Package storage reads and writes files by location, on whichever store holds them.
//
// A location is an absolute local path with forward slashes, or scheme://authority/path. It is
// never percent-encoded: a format whose metadata encodes paths decodes them first.
package storage

import (
	"context"
	"io"
	"iter"
	"path"
	"strconv"
	"time"
)

// Info describes a file or folder.
type Info struct {
	Path    string
	Size    int64
	ModTime time.Time
	Version string // changes with the content; empty if unknown, for a file that never changes
	IsDir   bool

	// touched is when a local file's inode last changed, which no copy or restore can set back. It is
	// no part of Version, because a new link or mode changes it too.
	touched int64
}

// Name returns the last part of the path.
func (i Info) Name() string { return path.Base(i.Path) }

// Key identifies the file's content, for a cache. It may also change while the content does not.
func (i Info) Key() string {
	return i.Path + "\x00" + strconv.FormatInt(i.Size, 10) + "\x00" + i.Version + "\x00" + strconv.FormatInt(i.touched, 36)
}

// Listing narrows or widens List.
type Listing struct {
	After     string // only what sorts after this path, which is relative to the folder
	Recursive bool   // the files at every depth, and no folders
}

// A Writer makes one file, which appears whole at Close, where the store can do that.
type Writer interface {
	io.WriteCloser
	// Abort drops what was written. After Close it does nothing.
	Abort()
}

// FS is a tree of files, safe for concurrent use. A Store takes locations. A back end takes the
// path after the authority, with no slash at either end, and returns such paths.
//
// A missing file is fs.ErrNotExist. Folders come into being with their files.
type FS interface {
	// Stat describes a file or, on a store that has real ones, a folder.
	Stat(ctx context.Context, path string) (Info, error)
	// List yields a folder's entries in the byte order of their names, fetching them as it goes.
	// A folder that does not exist is empty.
	List(ctx context.Context, dir string, how Listing) iter.Seq2[Info, error]
	// ReadAt fills p, or fails: with io.ErrUnexpectedEOF if the file is too short, and with
	// ErrChanged if it can tell that file.Version is out of date.
	ReadAt(ctx context.Context, file Info, p []byte, offset int64) error
	// ReadAll reads a file in one request. One of more than limit bytes gives TooLarge.
	ReadAll(ctx context.Context, path string, limit int64) ([]byte, Info, error)
	// Create starts a file that replaces any other at path.
	Create(ctx context.Context, path string) (Writer, error)
	// PutIfAbsent publishes a file atomically. It fails with fs.ErrExist if another was there first.
	// After any other error the file may or may not be there, unless IsUnwritten says not.
	PutIfAbsent(ctx context.Context, path string, data []byte) error
	// Remove deletes a file or an empty folder. One that is already gone is no error.
	Remove(ctx context.Context, path string) error
}

// Put writes a whole file, replacing any other at path.
func Put(ctx context.Context, fsys FS, path string, data []byte) error {
	w, err := fsys.Create(ctx, path)
	if err != nil {
		return err
	}
	defer w.Abort()
	if _, err := w.Write(data); err != nil {
		return err
	}
	return w.Close()
}

// Collect gathers a listing.
func Collect(listing iter.Seq2[Info, error]) ([]Info, error) {
	var entries []Info
	for entry, err := range listing {
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
