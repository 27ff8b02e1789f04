package delta

import (
	"context"
	"iter"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// A snapshot is a state, and the way to its files.
type snapshot struct {
	*log
	*state
	definition table.Definition
	clustering [][]string // paths of physical names
}

func (l *log) snapshot(st *state) *snapshot {
	s := &snapshot{log: l, state: st, definition: table.Definition{
		Type: table.Delta, Format: table.Parquet, Location: l.Dir, Columns: st.schema.fields, ID: st.metadata.ID, Version: table.Know(st.version),
		Comment: st.metadata.Description, Properties: shownProperties(st.metadata), Rules: st.rules,
	}}
	for _, i := range st.schema.partitions {
		s.definition.Partitioning = append(s.definition.Partitioning, st.schema.fields[i].Name)
	}
	return s
}

func (s *snapshot) Definition() *table.Definition { return &s.definition }

func (s *snapshot) Hidden() []page.Field { return append(table.FileColumns(), s.lineageColumns()...) }

func (s *snapshot) Sequence(ctx context.Context, app string) (table.Known[int64], error) {
	found, err := s.marks(ctx)
	if err != nil {
		return table.Known[int64]{}, s.named(err)
	}
	reached, ok := found.apps[app]
	return table.Known[int64]{Value: reached.Version, OK: ok}, nil
}

// A record is the add behind a split.
type record struct {
	file
	schema *schema
	values map[string]page.Value
}

// Partition goes by the values, since one may have several spellings in the log.
func (r *record) Partition() string {
	return page.Format(page.RowOf(r.schema.partitionColumns()...), r.partitionRow())
}

func (r *record) partitionRow() page.Value {
	var row []page.Value
	for _, column := range r.schema.partitionColumns() {
		row = append(row, r.values[column.Name])
	}
	return page.RowValue(row)
}

func fileOf(split table.Split) file { return split.Record.(*record).file }

func (s *snapshot) Splits(ctx context.Context, wanted table.Constraint) iter.Seq2[table.Split, error] {
	return func(yield func(table.Split, error) bool) {
		if wanted.Domain.IsNone() {
			return
		}
		p, stats := s.newPruner(wanted), s.schema.newStatsReader()
		for f, err := range s.files(ctx, p.choose) {
			var split table.Split
			if err == nil {
				partition := p.judge(ctx, f.partition)
				stats.read(f.stats)
				split, err = s.split(f, partition.values), s.named(partition.err)
				if split.Rows = stats.liveRows(f); wanted.Records {
					split.Record = &record{*f, s.schema, partition.values}
				}
			}
			if !yield(split, err) || err != nil {
				return
			}
		}
	}
}

func (s *snapshot) split(f *file, constants map[string]page.Value) table.Split {
	info := storage.Info{Path: s.locate(f.path), Size: f.size, ModTime: time.UnixMilli(f.time)}
	split := table.Split{File: table.File{Info: info, Store: s.Store, Format: table.Parquet}, Constants: constants}
	if split.Inherited = f.inherited(); s.schema.mapping == mapID {
		split.Mapping = table.ByID
	}
	if v := f.vector; v != nil {
		split.Deletes = func(ctx context.Context) (table.Deletes, error) {
			deleted, err := s.positions(ctx, v)
			return mask(deleted, false), err
		}
	}
	return split
}

// cacheKey names something derived from this version's files.
func (s *snapshot) cacheKey(what string) string {
	return "delta." + what + " " + s.metadata.ID + " " + s.last.key
}

func (s *snapshot) Count(ctx context.Context) (table.Known[int64], error) {
	return env.Cached(ctx, s.Env, s.cacheKey("count"), func(ctx context.Context) (table.Known[int64], int64, error) {
		total, stats := table.Know[int64](0), s.schema.newStatsReader()
		for f, err := range s.files(ctx, everyFile) {
			if err != nil {
				return table.Known[int64]{}, 0, err
			}
			stats.read(f.stats)
			rows := stats.liveRows(f)
			if total.Value += rows.Value; !rows.OK || total.Value < 0 {
				return table.Known[int64]{}, 0, nil
			}
		}
		return total, 0, nil
	})
}
