package format

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// Hive is a folder of plain files.
var Hive = &Format{TakesFiles: true, open: openHive, create: createHive, files: hiveFiles}

func (s Site) hive() hive.Site { return hive.Site{Folder: s.Folder, MayBeSchema: s.MayBeSchema} }

// OpenFile returns the table that a lone file makes.
func OpenFile(s Site, file storage.Info) table.Entry {
	return table.Entry{Name: s.Name, Table: hive.OpenFile(s.hive(), file)}
}

func openHive(ctx context.Context, s Site) (entry table.Entry, err error) {
	if s.Record != nil {
		return table.Entry{Table: hive.Open(s.hive(), s.Registry, s.Record)}, nil
	}
	marks, err := s.Marks(ctx)
	if err != nil {
		return entry, err
	}
	if marks.Has(home.View) {
		entry.View, err = s.readView(ctx)
		return entry, err
	}
	if storage.HasFolders(s.Path) {
		if log, err := s.Store.Stat(ctx, storage.Join(s.Path, deltaLog)); err == nil && log.IsDir {
			return entry, errs.New(errs.TableNotFound, "table %q does not exist: %s holds no commit", s.Name, log.Path)
		}
	}
	entry.Table, err = hive.OpenFolder(ctx, s.hive(), marks)
	return entry, err
}

func createHive(ctx context.Context, s Site, def table.Definition, claim home.Claim) (table.Writer, error) {
	if claim != nil {
		claim = s.withoutRivals(claim)
	}
	if s.Record != nil {
		return hive.Create(ctx, s.hive(), s.Registry, s.Record, def, claim)
	}
	return hive.CreateFolder(ctx, s.hive(), def, claim)
}

// withoutRivals also removes what other CREATEs wrote for a Delta or Iceberg table, which other engines would read as rows.
func (s Site) withoutRivals(claim home.Claim) home.Claim {
	return func(ctx context.Context, marks home.Marks) error {
		if err := claim(ctx, marks); err != nil {
			return err
		}
		if home.Prune(ctx, s.Store, storage.Join(s.Path, deltaLog)); len(marks.Of(home.Creating)) == 1 {
			return nil
		}
		contents, err := s.Contents(ctx)
		if err != nil {
			return err
		}
		return s.Remove(ctx, slices.DeleteFunc(contents, func(file storage.Info) bool { return !write.MadeIn(s.Path, file.Name()) }))
	}
}

func hiveFiles(ctx context.Context, s Site, marks home.Marks, contents []storage.Info) (p possessions, err error) {
	if s.Record != nil {
		p.others, err = hive.RegisteredFiles(ctx, s.hive(), s.Registry, s.Record, marks, contents)
		return p, err
	}
	if !hive.IsDeclared(marks) {
		if _, err := hive.OpenFolder(ctx, s.hive(), marks); err != nil {
			return p, err
		}
	}
	p.others, err = hive.FolderFiles(ctx, s.hive(), marks, contents)
	return p, err
}
