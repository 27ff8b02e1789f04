package format

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// ErrOccupied is in the error for a folder that holds files, though no table.
var ErrOccupied = errs.New(errs.Invalid, "its folder is not empty")

// Create returns the Writer of a table in a folder that is free, both now and at the commit.
func (f *Format) Create(ctx context.Context, s Site, def table.Definition) (table.Writer, error) {
	ticket := home.Creating + home.NewID()
	tidy := func(ctx context.Context, unknown error) {
		if unknown == nil {
			_ = s.Store.Remove(ctx, s.Mark(ticket)) // one that stays is void once the table is made
			s.pruneIfUnused(ctx)
		}
	}
	var writer table.Writer
	err := s.alone(ctx, func(hold *home.Hold) error {
		_, err := s.checkVacant(ctx, hold.Marks)
		if err == nil {
			writer, err = f.create(ctx, s, def, func(ctx context.Context, marks home.Marks) error { return s.claim(ctx, marks, ticket) })
		}
		if err != nil {
			return err
		}
		return s.Put(ctx, ticket, nil)
	})
	if err != nil {
		tidy(context.WithoutCancel(ctx), nil)
		return nil, err
	}
	return write.Watched(writer, tidy), nil
}

// CreateOver returns the Writer of a metastore's table that takes the files in its folder. It is for TakesFiles.
func (f *Format) CreateOver(ctx context.Context, s Site, def table.Definition) (table.Writer, error) {
	return f.create(ctx, s, def, nil)
}

func (s Site) pruneIfUnused(ctx context.Context) {
	if !storage.HasFolders(s.Path) {
		return
	}
	home.Prune(ctx, s.Store, s.Mark(""))
	if used, err := home.IsUsed(ctx, s.Store, s.Path); !used && err == nil {
		home.Prune(ctx, s.Store, s.Path)
	}
}

// claim gives the folder to one ticket, and voids the others.
func (s Site) claim(ctx context.Context, marks home.Marks, ticket string) error {
	leftOver, err := s.checkVacant(ctx, marks)
	if err != nil {
		return err
	}
	if marks.Has(home.Dropping) || !marks.Has(ticket) {
		return errs.New(errs.Conflict, "conflict: another writer made or dropped table %s meanwhile", s.Name)
	}
	if err := s.Remove(ctx, leftOver); err != nil {
		return err
	}
	return s.Remove(ctx, slices.DeleteFunc(marks.Of(home.Creating, home.Remains), func(mark storage.Info) bool { return mark.Name() == ticket }))
}

// checkVacant refuses a folder with anything that a new table would read, or that another engine's vacuum of it would
// delete. It finishes a DROP that was cut short, and returns what a Hive table's first commit left when it was.
func (s Site) checkVacant(ctx context.Context, marks home.Marks) (leftOver []storage.Info, err error) {
	exists := metastore.TableExists(s.Name.Schema, s.Name.Table)
	if marks.Has(home.Dropping) {
		err = s.resumeDrop(ctx)
	} else if marks.Has(home.View) || hive.IsDeclared(marks) || hive.IsRegistered(marks) {
		err = exists
	}
	if err != nil {
		return nil, err
	}
	for file, err := range s.Store.List(ctx, s.Path, storage.Listing{Recursive: true}) {
		switch path := home.Within(s.Path, file); {
		case err != nil:
			return nil, err
		case hive.IsLeftOver(file, marks):
			leftOver = append(leftOver, file)
		case strings.HasPrefix(path, home.OwnFolder+"/"), write.MadeIn(s.Path, file.Name()), isClutter(path):
		default:
			for _, f := range Described {
				if found, err := f.Detect(ctx, s.Store, s.Path); found || err != nil {
					return nil, cmp.Or(err, exists)
				}
			}
			return nil, fmt.Errorf("table %q cannot be made: %w: it holds %s", s.Name, ErrOccupied, file.Path)
		}
	}
	return leftOver, nil
}

// isClutter recognises what editors, Git and Hadoop leave in a folder, and no engine reads or deletes.
func isClutter(path string) bool {
	name := storage.Info{Path: path}.Name()
	hidden := strings.HasPrefix(path, ".") || strings.HasPrefix(name, ".") || strings.HasSuffix(name, "_$folder$")
	return hidden && !metastore.IsRecord(name) && !strings.HasPrefix(path, ".hoodie/")
}
