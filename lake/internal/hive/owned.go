package hive

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/write"
	"github.com/lakesql/lakesql/readers"
)

var (
	// jobMarks start the names of what writers leave beside their data files, and jobFolders hold nothing else.
	jobMarks   = []string{"_SUCCESS", committedMark, startedMark, "_metadata", "_common_metadata", versionMarker, compactedMarker}
	jobFolders = []string{"_temporary", streamLog}
)

// FolderFiles returns those of a folder's contents that are its table's. It refuses if it cannot tell.
func FolderFiles(ctx context.Context, s Site, marks home.Marks, contents []storage.Info) ([]storage.Info, error) {
	switch {
	case marks.Has(registeredMark):
		return nil, s.errRegistered(marks)
	case IsPartition(storage.Info{Path: s.Path}.Name()):
		return nil, errs.New(errs.Invalid, "%s is a partition of the table around it", s.Path)
	case !marks.Has(declarationPrefix) && !slices.ContainsFunc(contents, s.isTableFile) && slices.ContainsFunc(contents, s.isLooseFile):
		return nil, errs.New(errs.Invalid, "%s holds CSV or JSON files, which can be read but are no table's own", s.Path)
	}
	for _, file := range contents {
		if stem, folder := s.stemOf(file); stem != "" && s.isTableFile(file) && !marks.Has(declarationPrefix) {
			return nil, errs.New(errs.Invalid, "%s may be a schema's folder, and %q in it a table of its own: drop that first, by its name in the schema", s.Path, folder)
		}
	}
	return s.owned(ctx, contents, true, func(dir string) bool {
		stem, _ := s.stemOf(storage.Info{Path: dir + "/"})
		return stem == ""
	})
}

// RegisteredFiles returns those of a folder's contents that a metastore's table reads. It returns none if the
// marks show that the folder is another table's too.
func RegisteredFiles(ctx context.Context, s Site, registry Registry, record *metastore.Table, marks home.Marks, contents []storage.Info) ([]storage.Info, error) {
	if slices.ContainsFunc(marks.Of(registeredMark), func(mark storage.Info) bool { return mark.Name() != registrationOf(record) }) {
		return nil, nil
	}
	dirs, err := s.registeredFolders(metastore.Uncached(ctx), registry, record)
	if err != nil {
		return nil, err
	}
	format, _ := formatOf(record, record.Storage)
	return s.owned(ctx, contents, isColumnar(format) && !isSymlinked(record.Storage), func(dir string) bool {
		for !dirs[dir] && isWritersFolder(storage.Info{Path: dir}.Name()) {
			dir = storage.Dir(dir)
		}
		return dirs[dir]
	})
}

func (s Site) registeredFolders(ctx context.Context, registry Registry, record *metastore.Table) (map[string]bool, error) {
	if len(record.PartitionKeys) == 0 {
		return map[string]bool{s.Path: true}, nil
	}
	names, err := registry.Client.PartitionNames(ctx, record)
	if err != nil {
		return nil, err
	}
	dirs := map[string]bool{}
	for batch := range slices.Chunk(names, maxPartitionBatch.Of(s.Env)) {
		partitions, err := registry.Client.Partitions(ctx, record, batch)
		if err != nil {
			return nil, err
		}
		for _, p := range partitions {
			dir, err := home.Locate(ctx, s.Store, p.Storage.Location)
			if err != nil {
				return nil, err
			}
			dirs[dir] = true
		}
	}
	return dirs, nil
}

// owned picks the data files and their writers' marks in the folders that the table reads.
func (s Site) owned(ctx context.Context, contents []storage.Info, columnar bool, reads func(dir string) bool) (files []storage.Info, _ error) {
	var unnamed []storage.Info // only their bytes can tell
	for _, file := range contents {
		name, dir := file.Name(), storage.Dir(file.Path)
		top, _, _ := strings.Cut(home.Within(s.Path, file), "/")
		_, published := commitOf(file)
		isMark := slices.ContainsFunc(jobMarks, func(mark string) bool { return strings.HasPrefix(name, mark) })
		switch {
		case file.IsDir:
			if IsPartition(name) && reads(file.Path) {
				files = append(files, file)
			}
		case slices.Contains(jobFolders, top), isMark && (dir == s.Path || reads(dir)), published > 0 && IsPartition(top), write.MadeIn(s.Path, name):
			files = append(files, file)
		case !reads(dir) || !isData(s.Path, storage.Info{Path: file.Path, Size: 1}):
		case FormatOf(name) != "", strings.HasSuffix(name, flushSuffix), !columnar && !isAside(name):
			files = append(files, file)
		case !IsForeign(name) && file.Size > 0:
			unnamed = append(unnamed, file)
		}
	}
	for isTableFile, err := range env.Ahead(ctx, s.width(), slices.Values(unnamed), s.sniff) {
		if err != nil {
			return nil, err
		}
		if isTableFile {
			files = append(files, unnamed[0])
		}
		unnamed = unnamed[1:]
	}
	return files, nil
}

func (s Site) sniff(ctx context.Context, file storage.Info) (bool, error) {
	d, err := readers.Describe(ctx, table.DescribeRequest{Env: s.Env, File: table.File{Info: file, Store: s.Store}})
	if isDamage(err) {
		return false, nil
	}
	return err == nil && isColumnar(d.Format), err
}
