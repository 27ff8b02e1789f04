package exec

import (
	"context"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// A scan supplies the parts of a table's files.
type scan struct {
	*narrowing
	ctx     context.Context //nolint:containedctx // it carries the scan's counters
	cancel  func()
	begun   func()
	scanner table.Scanner
	files   *opener
	figures *figures // nil unless they are wanted

	mu       sync.Mutex
	parts    []table.Part // those left of the current file
	waiting  atomic.Int64 // their number
	claimed  int
	err      error
	narrowed *page.Block // the cutoff that the scanner knows of
}

func (c *compiler) scan(n *plan.Scan, limited bool) flow {
	known := &narrowing{domain: n.Domain}
	c.scans[n] = known
	return flowOf(func(ctx context.Context) (_ supply, err error) {
		if known.domain.IsNone() {
			return nothing(), nil
		}
		if err := c.admit(ctx); err != nil {
			return nil, err
		}
		if c.figures != nil {
			var counters *env.Counters
			ctx, counters = env.WithCounters(ctx)
			c.figuresOf(n).scans = append(c.figuresOf(n).scans, counters)
		}
		wanted := table.Constraint{Domain: known.domain}
		for _, e := range n.Filters {
			wanted.Filters = append(wanted.Filters, scanFilter(e, n.Columns))
		}
		wanted.Filters = append(wanted.Filters, known.filters...)
		request := table.ScanRequest{Env: c.env, Columns: pickFrom(n.Columns, n.Output), Constraint: wanted}
		if known.cutoff != nil {
			request.Constraint.Filters = append([]table.Filter{known.cutoff.filter(known.cutoffColumn)}, wanted.Filters...)
		}
		s := &scan{narrowing: known, figures: c.figures[n], begun: c.begun}
		if s.scanner, err = readers.Scan(ctx, request); err != nil {
			return nil, err
		}
		if s.figures != nil {
			s.scanner = notingScanner{s.scanner, s.figures}
		}
		s.ctx, s.cancel = context.WithCancel(ctx)
		s.files = newOpener(s.ctx, c.env, s.scanner, n.Snapshot.Splits(s.ctx, wanted), limited || known.cutoff != nil)
		return s, nil
	})
}

func scanFilter(e *expr.Expr, columns []page.Field) table.Filter {
	used := e.Columns()
	e = e.Remap(func(c int) int { return slices.Index(used, c) })
	return table.Filter{Columns: pickFrom(columns, used), Safe: !e.MayFail(), New: func(ctx context.Context) table.Keep {
		return expr.NewFilter(e).Under(ctx).Keep
	}}
}

func (s *scan) newCursor(thread *env.Thread) cursor {
	return &scanCursor{scan: s, thread: thread, ctx: env.WithThread(s.ctx, thread)}
}

func (s *scan) spare() bool { return s.waiting.Load() > 0 || s.files.mayHaveMore() }

func (s *scan) close() {
	s.cancel()
	s.files.wait()
	s.scanner.Close()
}

func (s *scan) nextPart(ctx context.Context) (part table.Part, piece int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cutoff != nil {
		if worst := s.cutoff.worst.Load(); worst != s.narrowed {
			s.narrowed = worst
			s.scanner.Narrow(s.cutoff.domain(s.cutoffColumn, worst))
		}
	}
	for len(s.parts) == 0 && s.err == nil {
		s.parts, s.err = s.files.next(ctx)
		if s.cutoff != nil && s.cutoff.key.Descending {
			slices.Reverse(s.parts) // ids and times tend to rise through a file
		}
	}
	s.claimed++
	if s.err == nil {
		part, s.parts = s.parts[0], s.parts[1:]
		s.waiting.Store(int64(len(s.parts)))
	}
	return part, s.claimed - 1, s.err
}

type scanCursor struct {
	*scan
	thread *env.Thread
	ctx    context.Context //nolint:containedctx // the scan's, with this worker's thread
	reader table.PartReader
	detach func() bool
}

func (c *scanCursor) claim(ctx context.Context) (int, error) {
	if c.detach == nil {
		// A worker is only ever stopped along with all the others, so its end is the scan's.
		c.detach = context.AfterFunc(ctx, c.cancel)
	}
	if c.figures != nil {
		defer c.figures.charge(ctx)()
	}
	c.thread.Yield() // the next file may be long in coming
	part, piece, err := c.nextPart(c.ctx)
	if err == nil {
		err = c.thread.Hold(c.ctx)
	}
	if err != nil {
		return piece, err
	}
	if c.reader == nil {
		c.begun()
		c.reader = c.scanner.NewReader()
	}
	if err = c.reader.Start(c.ctx, part); isEnd(err) {
		err = io.ErrUnexpectedEOF
	}
	return piece, err
}

func (c *scanCursor) next(context.Context) (*page.Page, error) {
	p, err := c.reader.Next(c.ctx)
	if isEnd(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return p, nil
}

func (c *scanCursor) close() {
	if c.detach != nil {
		c.detach()
	}
	if c.reader != nil {
		_ = c.reader.Close() // it has only read
	}
}
