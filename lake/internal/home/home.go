// Package home is the folder that a table lives in: the marks that this driver keeps there, and the
// fence that keeps commits apart from the making, moving and dropping of the table.
package home

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// OwnFolder holds a table's marks. Other engines pass over it.
const OwnFolder = "_lakesql"

// SchemaMark is an empty file that makes its folder a schema, even while it has no tables.
const SchemaMark = "_lakesql_schema"

// The marks that every format heeds, or how their names start.
const (
	// Creating is the ticket of one CREATE TABLE. Its files are sound for as long as it stays.
	Creating = "creating-"
	// Dropping lists the files that a DROP TABLE has yet to remove. The table ends when it is put.
	Dropping = "dropping"
	// Remains says that the data files around it are no table.
	Remains = "incomplete-"
	// View is the definition of the view that has the folder's name.
	View = "view.json"
)

// A Folder is where a table lies.
type Folder struct {
	Env   *env.Env
	Store *storage.Store
	Name  table.Name
	Path  string
}

// A Claim checks, for the commit that makes a table, that the folder is still free. Its caller is alone in the fence.
type Claim func(context.Context, Marks) error

// NewID returns a name that no other commit, mark or folder has.
func NewID() string { return strings.ToLower(rand.Text()) }

// Mark returns the location of a mark.
func (f Folder) Mark(name string) string { return storage.Join(f.Path, OwnFolder, name) }

// Put writes a mark.
func (f Folder) Put(ctx context.Context, name string, data []byte) (err error) {
	const attempts = 8 // another writer may tidy the folder away between its making and its use
	for range attempts {
		if err = storage.Put(ctx, f.Store, f.Mark(name), data); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return err
}

// Marks are the entries of OwnFolder, in the order of their names.
type Marks []storage.Info

// Marks lists OwnFolder.
func (f Folder) Marks(ctx context.Context) (Marks, error) {
	return storage.Collect(f.Store.List(ctx, f.Mark(""), storage.Listing{}))
}

// Of returns the marks whose names start with one of kinds.
func (m Marks) Of(kinds ...string) Marks {
	return slices.DeleteFunc(slices.Clone(m), func(mark storage.Info) bool {
		return !slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasPrefix(mark.Name(), kind) })
	})
}

// Has reports whether a mark's name starts with one of kinds.
func (m Marks) Has(kinds ...string) bool { return len(m.Of(kinds...)) > 0 }

// CheckNewRoot refuses a catalog's folder whose parent is missing, which is more likely a typo than a new warehouse.
func CheckNewRoot(ctx context.Context, store *storage.Store, root string) error {
	if parent := storage.Dir(root); storage.HasFolders(root) {
		if _, err := store.Stat(ctx, parent); errors.Is(err, fs.ErrNotExist) {
			return errs.New(errs.Invalid, "the catalog's folder %s does not exist, nor does the one above it: make %s first", root, parent)
		}
	}
	return nil
}
