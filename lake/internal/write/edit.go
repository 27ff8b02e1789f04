package write

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

var errChangedTwice = errs.New(errs.Data, "one row of the target matched more than one row of the source")

// An edit is one statement's changes to rows.
type edit struct {
	*writer
	operation table.Operation
	layout    Layout
	origins   map[string]origin // of the files that the transaction has written so far
	budget    *budget

	mu    sync.Mutex
	sinks []*sink
}

func (w *writer) Start(ctx context.Context, operation table.Operation) (table.Edit, error) {
	err := w.checkOpen()
	if err == nil && operation != table.Insert && operation != table.Merge { // which may only insert
		err = w.target.CheckChange()
	}
	if err != nil {
		return nil, err
	}
	e := &edit{writer: w, operation: operation, layout: w.target.Layout(), origins: map[string]origin{heldPath: inserted}}
	e.budget = newBudget(e.layout.Env)
	for _, f := range w.changes.Added {
		e.origins[f.Path] = f.origin
	}
	return e, nil
}

// A sink is one worker's part of an edit.
type sink struct {
	*edit
	counts  table.Counts
	small   *page.Page // inserted rows, while they are few
	files   [originCount]*fileSet
	dropped map[string]*dropped // by path
	text    textChecker

	rows   [originCount][]int32
	chosen page.Page
}

// dropped are the positions that leave one file.
type dropped struct{ deleted, updated roaring64.Bitmap }

func (d *dropped) all() *roaring64.Bitmap { return roaring64.Or(&d.deleted, &d.updated) }

func (e *edit) NewSink() table.RowSink { return e.newSink() }

func (e *edit) newSink() *sink {
	s := &sink{edit: e, dropped: map[string]*dropped{}}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.sinks = append(e.sinks, s)
	return s
}

// filesOf returns the files for rows of one origin. Only a change feed needs updated and copied rows apart.
func (s *sink) filesOf(o origin) *fileSet {
	if o == updated && s.layout.ChangePath == nil {
		o = copied
	}
	if s.files[o] == nil {
		s.files[o] = s.budget.newFileSet(s.layout, &s.created, o)
	}
	return s.files[o]
}

func (s *sink) Add(ctx context.Context, p *page.Page) error {
	if s.operation == table.Insert || s.operation == table.Overwrite {
		s.counts.Inserted += int64(p.Len)
		return s.insert(ctx, p)
	}
	if err := s.sort(p); err != nil || s.operation == table.Delete {
		return err
	}
	values := p.Blocks[table.FirstValueBlock:]
	if rows := s.rows[inserted]; len(rows) > 0 {
		if err := s.insert(ctx, s.choose(p.Len, values, rows)); err != nil {
			return err
		}
	}
	rows := s.rows[updated]
	if len(rows) == 0 {
		return nil
	}
	if len(s.layout.Lineage) > 0 {
		values = append(slices.Clip(values), p.Blocks[table.RowIDBlock], page.NewConstant(page.Of(page.BigInt), page.Value{}, p.Len))
	}
	p = s.choose(p.Len, values, rows)
	if err := s.layout.check(&page.Page{Len: p.Len, Blocks: p.Blocks[:len(s.layout.Columns)]}, &s.text); err != nil {
		return err
	}
	return s.filesOf(updated).write(ctx, p)
}

func (s *sink) choose(length int, blocks []*page.Block, rows []int32) *page.Page {
	p := &page.Page{Len: length, Blocks: blocks}
	if len(rows) == length {
		return p
	}
	s.chosen.Select(p, rows)
	return &s.chosen
}

// sort notes the positions that go, and lists the rows that come by their origin.
func (s *sink) sort(p *page.Page) error {
	s.rows[inserted], s.rows[updated] = s.rows[inserted][:0], s.rows[updated][:0]
	var path string
	var from *dropped
	var becomes origin
	for row := range p.Len {
		operations, i := p.Blocks[table.OperationBlock].At(row)
		operation := table.Operation(operations.Ints[i])
		if operation == table.Insert {
			s.counts.Inserted++
			s.rows[inserted] = append(s.rows[inserted], int32(row))
			continue
		}
		if paths, i := p.Blocks[table.PathBlock].At(row); from == nil || paths.Text(i) != path {
			path = paths.Text(i)
			if from = s.dropped[path]; from == nil {
				from = new(dropped)
				s.dropped[strings.Clone(path)] = from
			}
			if becomes = updated; s.origins[path] == inserted { // to others, it is still a new row
				becomes = inserted
			}
		}
		positions, i := p.Blocks[table.PositionBlock].At(row)
		into := &from.deleted
		if operation == table.Update {
			s.counts.Updated++
			into, s.rows[becomes] = &from.updated, append(s.rows[becomes], int32(row))
		} else {
			s.counts.Deleted++
		}
		if !into.CheckedAdd(uint64(positions.Ints[i])) {
			return errChangedTwice
		}
	}
	return nil
}

func (s *sink) insert(ctx context.Context, p *page.Page) error {
	if err := s.layout.check(p, &s.text); err != nil {
		return err
	}
	if s.files[inserted] == nil {
		if s.small == nil {
			s.small = page.NewPage(s.layout.Columns)
		}
		if appendPage(s.small, p).Size() < s.layout.heldLimit()/int64(s.layout.Env.Threads) {
			return nil
		}
		p, s.small = s.small, nil
	}
	return s.filesOf(inserted).write(ctx, p)
}

func (e *edit) Finish(ctx context.Context, within domain.Domain) (counts table.Counts, err error) {
	env.ThreadOf(ctx).Yield()
	gone := map[string]*dropped{}
	for _, s := range e.sinks {
		counts = counts.Plus(s.counts)
		for path, d := range s.dropped {
			if gone[path] == nil {
				gone[path] = d
			} else {
				gone[path].deleted.Or(&d.deleted)
				gone[path].updated.Or(&d.updated)
			}
		}
	}
	var distinct int64
	for _, d := range gone {
		distinct += int64(d.deleted.OrCardinality(&d.updated))
	}
	switch {
	case distinct != counts.Deleted+counts.Updated:
		err = errChangedTwice
	case e.operation == table.Overwrite:
		err = e.empty(ctx)
	case distinct > 0:
		err = e.drop(ctx, gone, within)
	}
	if err == nil {
		err = e.gather(ctx)
	}
	e.changes.record(e.operation, counts)
	return counts, err
}

// gather makes the sinks' rows the writer's. Those that no file has yet go together, so that more
// workers do not mean more small files.
func (e *edit) gather(ctx context.Context) error {
	var sets [originCount][]*fileSet
	for _, s := range e.sinks {
		for o, files := range s.files {
			if files != nil {
				sets[o] = append(sets[o], files)
			}
		}
	}
	for _, s := range e.sinks {
		switch {
		case s.small == nil:
		case len(sets[inserted]) > 0:
			if err := sets[inserted][0].write(ctx, s.small); err != nil {
				return err
			}
		default:
			if e.held == nil {
				e.held = page.NewPage(e.layout.Columns)
			}
			appendPage(e.held, s.small)
		}
	}
	for o, same := range sets {
		files, err := closeAll(ctx, same)
		if err != nil {
			return err
		}
		if origin(o) == recorded {
			e.changes.Feed = append(e.changes.Feed, files...)
		} else {
			e.changes.Added = append(e.changes.Added, files...)
		}
	}
	if e.held != nil && e.held.Size() >= e.layout.heldLimit() {
		return e.flush(ctx)
	}
	return nil
}

func (e *edit) Close() {
	for _, s := range e.sinks {
		for _, files := range s.files {
			if files != nil {
				files.release()
			}
		}
	}
	e.sinks = nil
}
