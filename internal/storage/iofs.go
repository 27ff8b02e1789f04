package storage

import (
	"cmp"
	"context"
	"io/fs"

	"github.com/lakesql/lakesql/internal/errs"
)

// FSRoot is the location at which the driver mounts an application's fs.FS.
const FSRoot = "fs://root"

// FromFS returns a back end that reads fsys and refuses writes.
func FromFS(fsys fs.FS) FS {
	return readOnly{tree{
		open:    func(name string) (fs.File, error) { return fsys.Open(cmp.Or(name, ".")) },
		stat:    func(name string) (fs.FileInfo, error) { return fs.Stat(fsys, cmp.Or(name, ".")) },
		readDir: func(name string) ([]fs.DirEntry, error) { return fs.ReadDir(fsys, cmp.Or(name, ".")) },
	}}
}

type readOnly struct{ tree }

var errReadOnlyFS = errs.New(errs.ReadOnly, "an fs.FS is read-only")

func (readOnly) Create(context.Context, string) (Writer, error)    { return nil, errReadOnlyFS }
func (readOnly) PutIfAbsent(context.Context, string, []byte) error { return errReadOnlyFS }
func (readOnly) Rename(context.Context, string, string) error      { return errReadOnlyFS }
func (readOnly) Remove(context.Context, string) error              { return errReadOnlyFS }
