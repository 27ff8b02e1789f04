package iceberg

import (
	"context"
	"iter"
	"sync"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// A snapshot is the table's files as of one commit, under one schema.
type snapshot struct {
	table.Basic
	*version
	commit  *snapshotJSON // nil if nothing was ever written
	columns *schema
	branch  string // that a write goes to; empty if the snapshot was not asked for as the head of one

	mu    sync.Mutex
	specs map[int]*partitioning
}

// Hidden implements table.Snapshot.
func (s *snapshot) Hidden() []page.Field { return append(table.FileColumns(), s.lineage()...) }

func (s *snapshot) partitioningOf(specID int) (*partitioning, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.specs[specID] == nil {
		spec, err := s.partitioning(specID, s.columns)
		if err != nil {
			return nil, err
		}
		if s.specs == nil {
			s.specs = map[int]*partitioning{}
		}
		s.specs[specID] = spec
	}
	return s.specs[specID], nil
}

// liveManifests returns the manifests that have a file which p may want.
func (s *snapshot) liveManifests(ctx context.Context, p *pruner) (data, deletes []*manifestFile, err error) {
	all, err := s.manifests(ctx, s.commit)
	if err != nil {
		return nil, nil, err
	}
	for _, m := range all {
		if m.isEmpty() {
			continue
		}
		spec, err := s.partitioningOf(m.specID)
		switch {
		case err != nil:
			return nil, nil, err
		case !p.keepsManifest(m, spec):
			if m.content == contentData {
				env.Add(ctx, env.FilesSkipped, m.liveFiles())
			}
		case m.content == contentData:
			data = append(data, m)
		default:
			deletes = append(deletes, m)
		}
	}
	return data, deletes, nil
}

// Splits implements table.Snapshot.
func (s *snapshot) Splits(ctx context.Context, wanted table.Constraint) iter.Seq2[table.Split, error] {
	return func(yield func(table.Split, error) bool) {
		if wanted.Domain.IsNone() {
			return
		}
		if err := s.plan(ctx, wanted, func(split table.Split) bool { return yield(split, nil) }); err != nil {
			yield(table.Split{}, err)
		}
	}
}

func (s *snapshot) plan(ctx context.Context, wanted table.Constraint, yield func(table.Split) bool) error {
	p := newPruner(s.columns, wanted.Domain)
	data, deleteManifests, err := s.liveManifests(ctx, p)
	if err != nil {
		return err
	}
	account := s.site.Env.Account(deleteIndexConsumer)
	defer account.Close()
	deletes, err := s.indexDeletes(ctx, deleteManifests, p, account)
	if err != nil {
		return err
	}
	matcher, counters := table.NewMatcher(table.Constraint{Filters: wanted.Filters}), env.CountersOf(ctx)
	skip := func(files, bytes int64) {
		counters.Add(env.FilesSkipped, files)
		counters.Add(env.BytesSkipped, bytes)
	}
	keepsBatch := func(b *batch) bool {
		keep := p.keepsBatch(b)
		if !keep {
			skip(b.files, b.bytes)
		}
		return keep
	}
	for e, err := range s.entriesWhere(ctx, data, p.detail(), keepsBatch) {
		if err != nil {
			return err
		}
		var constants map[string]page.Value
		keep := p.keepsFile(e)
		if keep {
			constants = s.constants(e)
			keep = constants == nil || matcher.MayMatch(constants)
		}
		if !keep {
			skip(1, e.number(fileSize))
			continue
		}
		split, err := s.split(e, constants, deletes.matching(e))
		if err != nil {
			return err
		}
		if wanted.Records {
			split.Record = e
		}
		if !yield(split) {
			break
		}
	}
	return nil
}

func (s *snapshot) split(e entry, constants map[string]page.Value, deletes *fileDeletes) (table.Split, error) {
	file, err := s.locate(e)
	split := table.Split{File: file, Mapping: s.mapping(), Constants: constants, Inherited: s.inherited(e)}
	if rows := e.number(fileRowCount); deletes != nil {
		split.Deletes = deletes.load
	} else if rows > 0 { // imported Avro files count -1
		split.Rows = table.Know(rows)
	}
	return split, err
}

// constants returns the file's identity partition values, which a file imported from Hive does not hold itself.
func (s *snapshot) constants(e entry) (values map[string]page.Value) {
	for i, key := range e.spec.keys {
		if key.transform.name == identity && len(key.source.path) == 1 && s.columns.columns[key.source.ID] != nil {
			if values == nil {
				values = map[string]page.Value{}
			}
			values[key.source.Name] = e.partitionValue(i)
		}
	}
	return values
}

// Count implements table.Snapshot.
func (s *snapshot) Count(ctx context.Context) (rows table.Known[int64], err error) {
	data, deletes, err := s.liveManifests(ctx, newPruner(s.columns, domain.Domain{}))
	if err != nil || len(deletes) > 0 {
		return rows, err
	}
	var total int64
	for _, m := range data {
		live := m.rows[statusAdded] + m.rows[statusExisting]
		if !m.counted || live < m.liveFiles() {
			return rows, nil
		}
		total += live
	}
	return table.Know(total), nil
}
