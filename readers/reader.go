package readers

import (
	"context"
	"io"
	"slices"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// reader decodes parts. In each batch it drops the deleted rows, runs the filters one after another
// on the rows that are left, and decodes every column as late as it can.
type reader struct {
	scanner   *scanner
	buffers   int64        // up to usualBuffers
	memory    *env.Account // for any more
	lease     *env.Lease   // guards all that shed touches
	admission func()       // nil once the buffers count for themselves
	shedBytes atomic.Int64 // that it has not asked for again
	counters  *env.Counters
	filters   []*stage         // the query's
	unordered int              // rows since they were last put in order
	spares    []*[2]page.Block // outlive a split, for the next to reuse

	// Of the current split.
	split   *openSplit
	stored  []format.Column
	cursor  format.Cursor // nil if it was shed
	in      *format.Input
	columns []column
	stages  []*stage

	started, reading bool // a part is to be finished; it may have more rows
	unit             int
	seek             func() error // turns the cursor to the unit, under the context of Start
	batch            format.Batch
	all, live        []int32 // all is 0, 1, 2 …, and is never changed
	scratch          []int32
	out              page.Page
	cutter           page.Cutter // of out
	loan             *page.Page
	own              []page.Block // those of out, if it is detached
	detached         bool
}

func (s *scanner) NewReader() table.PartReader {
	r := &reader{scanner: s, memory: s.env.Account("reading a file")}
	if !s.quiet {
		r.lease = s.env.NewLease(r.shed)
	}
	return r
}

func (r *reader) Start(ctx context.Context, given table.Part) (err error) {
	next, expected := given.(part), r.shedBytes.Swap(0)
	if r.split == nil {
		expected = likelyBuffers(next)
	}
	if err := r.admit(ctx, expected); err != nil {
		return err
	}
	r.lease.Use()
	defer r.lease.Rest()
	r.finishPart()
	defer blame(&err, next.path)
	defer errs.Recover(&err, errs.Corrupt)
	if r.filters == nil {
		r.filters = newStages(ctx, r.scanner.wishes.filters)
	}
	if next.openSplit != r.split {
		if err := r.turnTo(ctx, next.openSplit); err != nil {
			return err
		}
	}
	r.started, r.counters, r.batch, r.unit = true, r.scanner.counters(ctx), format.Batch{}, next.unit
	r.seek = func() error { return r.seekUnder(ctx) }
	if err := r.seek(); err != nil {
		return err
	}
	if !r.reading {
		countSkipped(r.counters, next.file.Units()[next.unit])
	} else if r.in != nil {
		r.counters.Add(env.RowGroupsRead, 1)
	}
	return nil
}

func (r *reader) seekUnder(ctx context.Context) (err error) {
	if r.reading = false; r.cursor == nil {
		cursor, err := r.split.file.NewCursor(r.stored, r.scanner.env.BatchRows)
		if err != nil {
			return err
		}
		r.cursor = cursor
	}
	predicates, possible := r.scanner.predicates(r.split)
	if possible && (len(predicates) == 0 || r.split.file.MayMatch(r.unit, predicates)) {
		r.reading, err = r.cursor.Seek(ctx, r.in, r.unit, predicates)
	}
	r.reading = r.reading && err == nil
	return err
}

// turnTo sets up the columns of another split.
func (r *reader) turnTo(ctx context.Context, split *openSplit) (err error) {
	r.dropSplit()
	l, wishes, e := split.layout, r.scanner.wishes, r.scanner.env
	r.stages = append(newStages(ctx, l.deletes), r.filters...)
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
			var s *shape
			c.stored, s, c.rest = o.descent()
			if c.reshaper, err = newReshaper(s, l.mode, e.Zone); err != nil {
				return err
			}
			stored = append(stored, l.column(o))
			stored[c.slot].Lazy = lazy[i]
		} else if !o.position {
			c.fixed = page.NewConstant(o.field.Type, o.constant, 0)
		}
		r.columns = append(r.columns, c)
	}
	if r.split, r.stored = split, stored; split.blob != nil {
		r.in = format.NewInput(split.blob)
	}
	return nil
}

func (r *reader) Next(ctx context.Context) (*page.Page, error) {
	r.poisonLoan()
	if p := r.cutter.Next(); p != nil {
		return r.lend(p), nil
	}
	for r.reading {
		if found, err := r.readBatch(ctx); err != nil {
			return nil, err
		} else if found {
			return r.lend(r.cutter.Start(&r.out)), nil
		}
	}
	r.lease.Use()
	defer r.lease.Rest()
	r.finishPart()
	return nil, io.EOF
}

// readBatch fills out, and reports whether it has rows.
func (r *reader) readBatch(ctx context.Context) (bool, error) {
	defer r.settle()
	if err := r.admit(ctx, r.shedBytes.Swap(0)); err != nil {
		return false, err
	}
	if err := r.proceed(ctx); err != nil {
		return false, err
	}
	r.lease.Use()
	defer r.lease.Rest()
	rows, err := r.nextBatch()
	for i := 0; err == nil && len(rows) > 0 && i < len(r.stages); i++ {
		rows, err = r.filter(r.stages[i], rows)
	}
	if err == nil && len(rows) > 0 {
		err = r.fill(&r.out, r.scanner.wishes.outputs, rows)
	}
	if r.detached = err == nil && len(rows) > 0 && r.split.resumable && r.scanner.env.IsCrowded(); r.detached {
		r.detach()
	}
	if err == nil {
		err = r.account()
	}
	return len(rows) > 0, err
}

// proceed lets other queries take their turns, since filters may drop batch after batch. A quiet
// scan may run beside the goroutine whose thread ctx carries.
func (r *reader) proceed(ctx context.Context) error {
	if r.scanner.quiet {
		return ctx.Err()
	}
	return env.Proceed(ctx)
}

// nextBatch returns the rows that no mask deletes, and none at the end of the part.
func (r *reader) nextBatch() (rows []int32, err error) {
	defer blame(&err, r.split.path)
	defer errs.Recover(&err, errs.Corrupt)
	passed, err := r.advance()
	if err == io.EOF { //nolint:errorlint // a wrapped EOF is a failure, not the end
		r.reading = false
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	r.counters.Add(env.RowsScanned, int64(r.batch.Len-passed))
	if r.unordered += r.batch.Len; r.unordered >= reorderRows {
		r.unordered = 0
		reorder(r.filters)
		copy(r.stages[len(r.stages)-len(r.filters):], r.filters)
	}
	for i := range r.columns {
		r.columns[i].block = nil
	}
	if len(r.all) < r.batch.Len {
		r.all = page.AllRows(r.all, max(r.batch.Len, page.BatchRows))
	}
	rows = r.all[passed:r.batch.Len]
	if mask := r.split.deletes.Mask; mask != nil {
		r.live = append(r.live[:0], rows...)
		rows = mask(r.batch.First, r.live)
	}
	return rows, nil
}

func (r *reader) filter(s *stage, rows []int32) ([]int32, error) {
	if err := r.fill(&s.page, s.inputs, rows); err != nil {
		return nil, err
	}
	s.rows = append(s.rows[:0], r.all[:len(rows)]...)
	kept, err := s.keep(&s.page, s.rows)
	if s.note(len(kept)); err != nil || len(kept) == len(rows) {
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
	r.started, r.reading, r.detached, r.cutter = false, false, false, page.Cutter{}
}

func (r *reader) dropSplit() {
	if r.cursor != nil {
		r.cursor.Close()
	}
	r.split, r.cursor, r.in, r.columns = nil, nil, nil, r.columns[:0]
}

func (r *reader) Close() error {
	r.lease.End()
	r.settle()
	r.poisonLoan()
	r.finishPart()
	r.dropSplit()
	r.setBuffers(0)
	r.memory.Close()
	return nil
}
