package readers

import (
	"context"
	"io"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// reader decodes parts. In each batch it drops the deleted rows, runs the filters one after another
// on the rows that are left, and decodes every column as late as it can.
type reader struct {
	scanner  *scanner
	memory   *env.Account
	counters *env.Counters
	filters  []*stage         // the query's
	spares   []*[2]page.Block // outlive a split, for the next to reuse

	// Of the current split.
	split   *openSplit
	cursor  format.Cursor
	in      *format.Input
	columns []column
	stages  []*stage

	started, reading bool // a part is to be finished; it may have more rows
	batch            format.Batch
	all, live        []int32 // all is 0, 1, 2 …, and is never changed
	scratch          []int32
	out              page.Page
	loan             *page.Page
}

// A stage is a filter at work.
type stage struct {
	inputs []int
	keep   table.Keep
	page   page.Page
	rows   []int32
}

func newStages(filters []boundFilter) []*stage {
	stages := make([]*stage, len(filters))
	for i, filter := range filters {
		stages[i] = &stage{inputs: filter.inputs, keep: filter.New()}
	}
	return stages
}

func (s *scanner) NewReader() table.PartReader {
	return &reader{scanner: s, memory: s.env.Account("reading a file"), filters: newStages(s.wishes.filters)}
}

func (r *reader) Start(ctx context.Context, given table.Part) (err error) {
	next := given.(part)
	r.finishPart()
	defer blame(&err, next.path)
	defer errs.Recover(&err, errs.Corrupt)
	if next.openSplit != r.split {
		if err := r.turnTo(next.openSplit); err != nil {
			return err
		}
	}
	r.started, r.counters = true, r.scanner.counters(ctx)
	predicates, possible := r.scanner.predicates(r.split)
	if possible && (len(predicates) == 0 || next.file.MayMatch(next.unit, predicates)) {
		if r.reading, err = r.cursor.Seek(ctx, r.in, next.unit, predicates); err != nil {
			r.reading = false
			return err
		}
	}
	if !r.reading {
		countSkipped(r.counters, next.file.Units()[next.unit])
	} else if r.in != nil {
		r.counters.Add(env.RowGroupsRead, 1)
	}
	return nil
}

// turnTo sets up the cursor and columns of another split.
func (r *reader) turnTo(split *openSplit) (err error) {
	r.dropSplit()
	l, wishes, e := split.layout, r.scanner.wishes, r.scanner.env
	r.stages = append(newStages(l.deletes), r.filters...)
	// Columns are lazy if a filter on the file's own values may spare them. Deletes seldom do.
	first := slices.IndexFunc(wishes.filters, func(f boundFilter) bool { return !l.isConstant(f) })
	lazy := slices.Repeat([]bool{first >= 0}, len(l.origins))
	for _, filter := range slices.Concat(l.deletes, wishes.filters[:first+1]) {
		for _, i := range filter.inputs {
			lazy[i] = false
		}
	}
	var stored []format.Column
	for i, o := range l.origins {
		if i == len(r.spares) {
			r.spares = append(r.spares, new([2]page.Block))
		}
		c := column{origin: o, slot: len(stored), spare: r.spares[i]}
		if o.shape != nil {
			if c.reshaper, err = newReshaper(o.shape, l.mode, e.Zone); err != nil {
				return err
			}
			stored = append(stored, l.column(o))
			stored[c.slot].Lazy = lazy[i]
		} else if !o.position {
			c.fixed = page.NewConstant(o.field.Type, o.constant, 0)
		}
		r.columns = append(r.columns, c)
	}
	cursor, err := split.file.NewCursor(stored, e.BatchRows)
	if err != nil {
		return err
	}
	if r.split, r.cursor = split, cursor; split.blob != nil {
		r.in = format.NewInput(split.blob)
	}
	return nil
}

func (r *reader) Next(ctx context.Context) (*page.Page, error) {
	r.poisonLoan()
	for r.reading {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rows, err := r.nextBatch()
		for i := 0; err == nil && len(rows) > 0 && i < len(r.stages); i++ {
			rows, err = r.filter(r.stages[i], rows)
		}
		if err == nil && len(rows) > 0 {
			if err = r.fill(&r.out, r.scanner.wishes.outputs, rows); err == nil {
				return r.lend(), nil
			}
		}
		if err != nil {
			return nil, err
		}
	}
	r.finishPart()
	return nil, io.EOF
}

// nextBatch returns the rows that no mask deletes, and none at the end of the part.
func (r *reader) nextBatch() (rows []int32, err error) {
	defer blame(&err, r.split.path)
	defer errs.Recover(&err, errs.Corrupt)
	held := r.cursor.Footprint()
	if r.in != nil {
		held += r.in.Footprint()
	}
	if err := r.memory.Set(charge(held, r.scanner.env.MemoryLimit)); err != nil {
		return nil, err
	}
	if r.batch, err = r.cursor.Next(); err == io.EOF { //nolint:errorlint // a wrapped EOF is a failure, not the end
		r.reading = false
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	r.counters.Add(env.RowsScanned, int64(r.batch.Len))
	for i := range r.columns {
		r.columns[i].block = nil
	}
	if len(r.all) < r.batch.Len {
		r.all = page.AllRows(r.all, max(r.batch.Len, page.BatchRows))
	}
	rows = r.all[:r.batch.Len]
	if mask := r.split.deletes.Mask; mask != nil {
		r.live = append(r.live[:0], rows...)
		rows = mask(r.batch.First, r.live)
	}
	return rows, nil
}

// A reader's buffers follow the file's pages, not the query, and there is no scan without them. So
// up to usualBuffers they take at most a small share of memory_limit, and a plain scan runs under any.
const (
	usualBuffers = 32 << 20
	usualShare   = 256
)

func charge(held, limit int64) int64 {
	return min(held, usualBuffers, limit/usualShare) + max(held-usualBuffers, 0)
}

func (r *reader) filter(s *stage, rows []int32) ([]int32, error) {
	if err := r.fill(&s.page, s.inputs, rows); err != nil {
		return nil, err
	}
	s.rows = append(s.rows[:0], r.all[:len(rows)]...)
	kept, err := s.keep(&s.page, s.rows)
	if err != nil || len(kept) == len(rows) {
		return rows, err
	}
	if len(rows) < r.batch.Len {
		for i, place := range kept {
			kept[i] = rows[place]
		}
	}
	return kept, nil
}

// fill makes p the given rows of some columns.
func (r *reader) fill(p *page.Page, columns []int, rows []int32) (err error) {
	defer blame(&err, r.split.path)
	defer errs.Recover(&err, errs.Corrupt)
	p.Len, p.Blocks = len(rows), page.Resized(p.Blocks, len(columns))
	for i, c := range columns {
		if p.Blocks[i], err = r.columns[c].values(r.cursor, r.batch, rows, &r.scratch); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) finishPart() {
	if r.in != nil {
		r.in.CloseStreams()
	}
	if r.started {
		r.scanner.finish(r.split)
	}
	r.started, r.reading = false, false
}

func (r *reader) dropSplit() {
	if r.cursor != nil {
		r.cursor.Close()
	}
	r.split, r.cursor, r.in, r.columns = nil, nil, nil, r.columns[:0]
}

func (r *reader) Close() error {
	r.poisonLoan()
	r.finishPart()
	r.dropSplit()
	r.memory.Close()
	return nil
}
