package hive

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/readers"
)

func looseFormat(file storage.Info) table.Format {
	format, _, _ := table.LooseName(file.Name())
	return format
}

// IsLoose reports whether a name is that of a CSV or JSON file.
func IsLoose(name string) bool { return looseFormat(storage.Info{Path: name}) != "" }

// AreLoose reports whether a folder's entries are CSV or JSON files, with no folder among them.
func AreLoose(entries []storage.Info) bool {
	return slices.ContainsFunc(entries, func(e storage.Info) bool { return IsLoose(e.Name()) }) &&
		!slices.ContainsFunc(entries, func(e storage.Info) bool { return e.IsDir && !IsHidden(e.Name()) })
}

// isLooseFile reports whether a file is enough to make the folder a table of CSV or JSON files.
func (s Site) isLooseFile(file storage.Info) bool {
	return IsLoose(file.Name()) && s.holdsRows(s.Path, file)
}

// HoldsLoose reports whether the folder has CSV or JSON files that could be a table.
func (s Site) HoldsLoose(ctx context.Context, marks home.Marks) (bool, error) {
	if len(marks.OfTable()) > 0 {
		return false, nil
	}
	return home.Holds(ctx, s.Store, s.Path, true, s.isLooseFile)
}

// inferLoose works out the table of a folder's CSV or JSON files. Among those, notes.csv may well hold
// rows, so of the files in their format it passes over only a manifest, and JSON that describes the rest.
func (s Site) inferLoose(ctx context.Context, listed []storage.Info) (*folderSnapshot, error) {
	first := listed[slices.IndexFunc(listed, s.isLooseFile)]
	format := looseFormat(first)
	var files []storage.Info
	for _, file := range listed {
		switch name := file.Name(); {
		case !isData(s.Path, file):
		case isAside(name) && (looseFormat(file) != table.CSV || format != table.CSV || strings.Contains(strings.ToLower(name), "manifest")):
		case looseFormat(file) != format:
			return nil, errs.Unsupportedf("one table of %s and %s, where read_%s could take a pattern,", first.Path, file.Path, strings.ToLower(string(format)))
		case recursiveFolders.Of(s.Env) || !recursiveFolders.IsSet(s.Env) || storage.Dir(file.Path) == s.Path || IsPartition(path.Base(storage.Dir(file.Path))):
			files = append(files, file)
		}
	}
	return s.inferChosen(ctx, files, format, table.Loose{})
}

// OpenChosen returns the table of just the given files, which lie at or under the site.
func (s Site) OpenChosen(ctx context.Context, files []storage.Info, format table.Format, how table.Loose) (table.Snapshot, error) {
	snapshot, err := s.inferChosen(ctx, files, format, how)
	if err != nil {
		return nil, err
	}
	return snapshot, nil
}

func (s Site) inferChosen(ctx context.Context, files []storage.Info, format table.Format, how table.Loose) (*folderSnapshot, error) {
	snapshot := &folderSnapshot{site: s, chosen: &table.File{Store: s.Store, Format: format}, unwritable: "a table of " + string(format) + " files"}
	snapshot.Def = table.Definition{Type: table.Hive, Location: s.Path, Format: format}
	describe := snapshot.describeFiles
	if !isColumnar(format) {
		snapshot.chosen.Loose, describe = &how, snapshot.surveyFiles
	}
	keys, err := snapshot.findPartitions(ctx, files)
	if err == nil {
		err = describe(ctx)
	}
	if err != nil {
		return nil, err
	}
	if snapshot.addKeys(keys); len(snapshot.Def.Columns) == 0 {
		return nil, errs.New(errs.Data, "%s has no columns: it is empty", s.Path)
	}
	return snapshot, snapshot.parseKeys()
}

func (s *folderSnapshot) chosenSplits(files []storage.Info) []table.Split {
	splits := make([]table.Split, len(files))
	for i, file := range files {
		splits[i].File = *s.chosen
		splits[i].File.Info = file
	}
	return splits
}

// surveyFiles is describeFiles for CSV and JSON. The table's types come from the values of all files
// together, and each file is read straight into those, so no value passes through another type.
func (s *folderSnapshot) surveyFiles(ctx context.Context) error {
	var splits []*table.Split
	for _, p := range s.partitions {
		for i := range p.splits {
			splits = append(splits, &p.splits[i])
		}
	}
	survey := func(ctx context.Context, split *table.Split) (table.Evidence, error) {
		if err := s.site.checkFileSize(split.File.Info); err != nil {
			return nil, err
		}
		d, err := readers.Describe(ctx, table.DescribeRequest{Env: s.site.Env, File: split.File})
		split.Rows = d.Rows
		return d.Evidence, err
	}
	var all table.Evidence
	for evidence, err := range env.Ahead(ctx, s.site.width(), slices.Values(splits), survey) {
		switch {
		case err != nil:
			return err
		case all == nil:
			all = evidence
		default:
			all = all.Merge(evidence)
		}
	}
	if all == nil {
		return s.site.errNoTable("%s holds no file of its own", s.site.Path)
	}
	columns := s.chosen.Loose.Columns
	if columns == nil {
		columns, s.Def.Inferred, s.Def.Blank = all.Columns(), true, all.Blank()
	}
	for _, split := range splits {
		split.Columns = columns
	}
	s.Def.Columns = slices.Clone(columns)
	return nil
}

// FilesOf returns the live files of a plain folder whose names say that they are in a format.
func (s Site) FilesOf(ctx context.Context, format table.Format) ([]storage.Info, error) {
	l, err := s.list(ctx, &declared{}, s.listAll)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(l.files, func(file storage.Info) bool {
		return !s.holdsRows(s.Path, file) || FormatOf(file.Name()) != format && looseFormat(file) != format
	}), nil
}
