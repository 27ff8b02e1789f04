// Package format is the one table of what differs between Delta, Iceberg and Hive for a catalog. On top of
// that it makes, moves and drops a table's folder, inside the fence.
package format

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// A Site is a table's folder, and what its catalog knows of it.
type Site struct {
	home.Folder
	// MayBeSchema is set for a folder whose subfolders have names of their own as tables.
	MayBeSchema bool
	// Scheme is how a folder's DSN spells its store, such as s3a, which stock Hadoop needs in a table's paths.
	Scheme string
	// Record is nil unless a metastore, which is then Registry, lists the table.
	Record   *metastore.Table
	Registry hive.Registry
}

// A Format is a table format, as a catalog needs it.
type Format struct {
	// Metadata is the subfolder by which a table of this format is known, if it has one.
	Metadata string
	// AlwaysExternal says that a record's type does not tell whether the catalog owns the files.
	AlwaysExternal bool
	// TakesFiles says that a metastore's table can be put over files that exist.
	TakesFiles bool
	// Joins says that the commit point is a write.Put, which can be one with those of other tables.
	Joins bool

	isDataFolder func(name string) bool
	open         func(context.Context, Site) (table.Entry, error)
	create       func(context.Context, Site, table.Definition, home.Claim) (table.Writer, error)
	// files picks what is provably the table's, and refuses a table that is not this catalog's to drop or move.
	files func(ctx context.Context, s Site, marks home.Marks, contents []storage.Info) (possessions, error)
	// moved, if set, mends the metadata after the folder was renamed. It can be repeated.
	moved func(context.Context, Site) error
}

// possessions are the files that a table owns.
type possessions struct {
	versions []storage.Info // what says which files are live, oldest first
	others   []storage.Info
}

// Described are the formats that a folder shows by its metadata. Any other folder is Hive's.
var Described = []*Format{Delta, Iceberg}

var byType = map[table.Type]*Format{table.Delta: Delta, table.Iceberg: Iceberg, table.Hive: Hive}

// Of returns the format of a type, which is Delta unless it is given.
func Of(t table.Type) *Format { return byType[cmp.Or(t, table.Delta)] }

// IsMetadataFolder reports whether a subfolder of this name may hold a table's metadata.
func IsMetadataFolder(name string) bool {
	return slices.ContainsFunc(Described, func(f *Format) bool { return f.Metadata == name })
}

// isMetadata reports whether a file, in a subfolder of the given name, makes the folder above that a table.
func isMetadata(subfolder string, file storage.Info) bool {
	return !file.IsDir && (subfolder == deltaLog && !strings.HasPrefix(file.Name(), ".") || subfolder == icebergMetadata && isIcebergVersion(file.Name()))
}

// Detect reports whether dir has the metadata of one of Described.
func (f *Format) Detect(ctx context.Context, store *storage.Store, dir string) (bool, error) {
	return home.Holds(ctx, store, storage.Join(dir, f.Metadata), false, func(file storage.Info) bool { return isMetadata(f.Metadata, file) })
}

// describedAt returns the folder of the table whose metadata a file is, or "".
func describedAt(file storage.Info) string {
	if subfolder := (storage.Info{Path: storage.Dir(file.Path)}); isMetadata(subfolder.Name(), file) {
		return storage.Dir(subfolder.Path)
	}
	return ""
}

// Around returns the folder of the table among whose data files dir lies, or "". A folder that cannot be listed is none.
func Around(ctx context.Context, store *storage.Store, dir string) string {
	for parent := storage.Dir(dir); parent != dir; dir, parent = parent, storage.Dir(parent) {
		for _, f := range Described {
			if f.isDataFolder(storage.Info{Path: dir}.Name()) {
				if found, _ := f.Detect(ctx, store, parent); found {
					return parent
				}
			}
		}
	}
	return ""
}

// Open returns the table at s or, for a plain folder, the view that it may hold.
func (f *Format) Open(ctx context.Context, s Site) (table.Entry, error) {
	entry, err := f.open(ctx, s)
	if entry.Name = s.Name; f.Metadata != "" {
		entry.Table = droppable{entry.Table, f, s}
	}
	return entry, err
}

// fence lets in a commit beside others or, given a claim, the one that makes the table.
func (s Site) fence(claim home.Claim) write.Fence {
	enter := s.Share
	if claim != nil {
		enter = s.Own
	}
	return func(ctx context.Context) (func(), error) {
		hold, err := enter(ctx)
		if err == nil && claim != nil {
			if err = claim(ctx, hold.Marks); err != nil {
				hold.Release()
			}
		}
		if err != nil {
			return nil, err
		}
		return hold.Release, nil
	}
}

// alone runs work as the only one in the fence.
func (s Site) alone(ctx context.Context, work func(*home.Hold) error) error {
	hold, err := s.Own(ctx)
	if err != nil {
		return err
	}
	defer hold.Release()
	return work(hold)
}

// namedOrMade returns the test of a file that the metadata names, or that we wrote for a commit which never
// came. The latter tells only that it is some table's in this folder, so no other may be described there.
func (s Site) namedOrMade(named []string, contents []storage.Info, isOwn func(storage.Info) bool) func(storage.Info) bool {
	isNamed := map[string]bool{}
	for _, location := range named {
		isNamed[storage.Clean(location)] = true
	}
	shared := slices.ContainsFunc(contents, func(file storage.Info) bool { return describedAt(file) != "" && !isNamed[file.Path] && !isOwn(file) })
	return func(file storage.Info) bool {
		return !file.IsDir && (isNamed[file.Path] || isOwn(file) || !shared && write.MadeIn(s.Path, file.Name()))
	}
}
