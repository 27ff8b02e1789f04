package hive

import (
	"cmp"
	"context"
	"crypto/sha256"
	"iter"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/timetravel"
)

// OpenFolder returns the table that a folder of files makes, given its marks, or errs.TableNotFound.
func OpenFolder(ctx context.Context, site Site, marks home.Marks) (table.Table, error) {
	first, err := site.find(ctx, marks)
	if err != nil {
		return nil, err
	}
	t := &folderTable{site: site}
	t.found.Store(first)
	return t, nil
}

// A finding shows that a folder is a table. It has one of its fields.
type finding struct {
	declared *declared
	listed   *listing
}

func (s Site) find(ctx context.Context, marks home.Marks) (_ *finding, err error) {
	f := &finding{}
	if f.declared, err = s.declaration(ctx, marks); f.declared == nil && err == nil {
		return s.listOrGuess(ctx)
	}
	return f, err
}

type folderTable struct {
	site  Site
	found atomic.Pointer[finding] // serves the first snapshot
}

func (t *folderTable) Snapshot(ctx context.Context, point timetravel.Point) (table.Snapshot, error) {
	if err := t.site.checkLatest(point); err != nil {
		return nil, err
	}
	f := t.found.Swap(nil)
	if f == nil {
		marks, err := t.site.Marks(ctx)
		if err == nil {
			f, err = t.site.find(ctx, marks)
		}
		if err != nil {
			return nil, err
		}
	}
	if f.declared != nil {
		return t.site.lazily(f.declared), nil
	}
	snapshot, err := t.site.snapshotOf(ctx, f.listed)
	if err != nil {
		return nil, err
	}
	t.site.remember(snapshot)
	return snapshot, nil
}

// snapshotOf is infer, but the last snapshot serves for as long as the folder holds the same files.
func (s Site) snapshotOf(ctx context.Context, l *listing) (*folderSnapshot, error) {
	key, digest := "hive folder\x00"+s.Path+"\x00"+s.Name.String(), l.digest()
	if last, ok := env.Peek[*folderSnapshot](ctx, s.Env, key); ok && last.digest == digest {
		return last, nil
	}
	snapshot, err := s.infer(ctx, l)
	if err != nil {
		return nil, err
	}
	snapshot.digest = digest
	env.Put(s.Env, key, snapshot, int64(len(l.files)+len(snapshot.partitions)+len(snapshot.Def.Columns))*itemSize)
	return snapshot, nil
}

// itemSize is about what a snapshot holds for each file, partition and column.
const itemSize = 640

// OpenFile returns the table that a lone file makes.
func OpenFile(site Site, file storage.Info) table.Table { return fileTable{site, file} }

type fileTable struct {
	site Site
	file storage.Info
}

func (t fileTable) Snapshot(ctx context.Context, point timetravel.Point) (table.Snapshot, error) {
	if err := t.site.checkLatest(point); err != nil {
		return nil, err
	}
	if format := looseFormat(t.file); format != "" {
		return t.site.OpenChosen(ctx, []storage.Info{t.file}, format, table.Loose{})
	}
	snapshot := &folderSnapshot{site: t.site, unwritable: "a lone file"}
	snapshot.Def = table.Definition{Type: table.Hive, Location: t.file.Path}
	snapshot.partitions = []*folderPartition{{splits: []table.Split{t.site.splitOf(t.file)}}}
	return snapshot, snapshot.describeFiles(ctx)
}

// A folderSnapshot knows all of its files.
type folderSnapshot struct {
	table.Basic
	site       Site
	keys       []page.Field
	partitions []*folderPartition
	unlisted   []*folderPartition // only their folders' names are known
	declared   *declared
	chosen     *table.File       // if the files were picked by name: their Format and Loose
	damaged    map[string]error  // why some files cannot be read, by path
	digest     [sha256.Size]byte // of the listing
	unwritable string            // what the table is, if that keeps it from being written
}

type folderPartition struct {
	name    string // its key=value folders, as in "$partition"
	texts   map[string]string
	values  map[string]page.Value
	splits  []table.Split
	refusal error // why its rows cannot be known
}

func (s *folderSnapshot) Hidden() []page.Field { return hiddenColumns(len(s.keys) > 0, false) }

func (s *folderSnapshot) Splits(ctx context.Context, c table.Constraint) iter.Seq2[table.Split, error] {
	return func(yield func(table.Split, error) bool) {
		wanted := s.prune(ctx, c)
		if err := s.site.checkPartitionCount(len(wanted)); err != nil {
			yield(table.Split{}, err)
			return
		}
		for _, p := range wanted {
			if len(s.keys) > 0 {
				env.Add(ctx, env.PartitionsRead, 1)
			}
			for _, split := range p.splits {
				split.Constants = p.values
				err := cmp.Or(p.refusal, s.damaged[split.File.Path], s.site.checkFileSize(split.File.Info))
				if !yield(split, err) || err != nil {
					return
				}
			}
		}
	}
}

func (s *folderSnapshot) prune(ctx context.Context, c table.Constraint) (wanted []*folderPartition) {
	matcher := table.NewMatcher(c)
	for _, p := range s.partitions {
		if len(s.keys) == 0 || matcher.MayMatch(p.values) {
			wanted = append(wanted, p)
			continue
		}
		env.Add(ctx, env.PartitionsSkipped, 1)
		env.Add(ctx, env.FilesSkipped, int64(len(p.splits)))
		for _, split := range p.splits {
			env.Add(ctx, env.BytesSkipped, split.File.Size)
		}
	}
	return wanted
}

func (s *folderSnapshot) totals() (rows table.Known[int64], bytes int64) {
	rows.OK = true
	for _, p := range s.partitions {
		for _, split := range p.splits {
			rows.Value, rows.OK = rows.Value+split.Rows.Value, rows.OK && split.Rows.OK && p.refusal == nil
			bytes += split.File.Size
		}
	}
	return rows, bytes
}

func (s *folderSnapshot) Count(context.Context) (table.Known[int64], error) {
	if rows, _ := s.totals(); rows.OK {
		return rows, nil
	}
	return table.Known[int64]{}, nil
}

func (s *folderSnapshot) Stats(context.Context) (table.Stats, error) {
	rows, bytes := s.totals()
	stats := table.Stats{Bytes: table.Know(float64(bytes)), Columns: map[string]table.ColumnStats{}}
	if !rows.OK {
		return stats, nil
	}
	stats.Rows = table.Know(float64(rows.Value))
	weighted := make([]weightedPartition, len(s.partitions))
	for i, p := range s.partitions {
		weighted[i].values = p.values
		for _, split := range p.splits {
			weighted[i].rows += float64(split.Rows.Value)
		}
	}
	for _, key := range s.keys {
		stats.Columns[key.Name] = keyStats(key, weighted)
	}
	return stats, nil
}

func (s *folderSnapshot) Metadata(ctx context.Context, name string) (table.Snapshot, error) {
	return partitionsTable(ctx, name, s.keys, func() (values []map[string]page.Value, _ error) {
		for _, p := range s.partitions {
			values = append(values, p.values)
		}
		return values, nil
	})
}
