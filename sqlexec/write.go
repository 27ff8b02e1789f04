package sqlexec

import (
	"context"
	"errors"
	"sync"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/bind"
	"github.com/lakesql/lakesql/sqlexec/internal/enforce"
	"github.com/lakesql/lakesql/sqlexec/internal/exec"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// maxRequirements bounds the statements whose keys a transaction keeps, to look for them again at its commit.
const maxRequirements = 64

// write runs an INSERT, UPDATE, DELETE or MERGE.
func (r *run) write(s syntax.Writer) (result *table.Result, err error) {
	name, err := r.binder.TableName(s.Common().Table)
	if err != nil {
		return nil, err
	}
	w, err := r.tx.begin(r.ctx, name, s.Common().Branch)
	if err != nil {
		return nil, err
	}
	c, err := r.planChange(w, func(target table.Snapshot) (*bind.Write, error) { return r.binder.Write(s, w.name, target) })
	if err != nil {
		return nil, err
	}
	err = r.tx.apply(w, func() error {
		result, err = c.run()
		return err
	})
	return result, err
}

// A change is one statement's rows on their way to a writer.
type change struct {
	*bind.Write
	r      *run
	to     *write
	before watched
	root   plan.Node

	mu      sync.Mutex
	scanned []domain.Domain // hold the rows that it may delete or update
}

func (r *run) planChange(w *write, bind func(target table.Snapshot) (*bind.Write, error)) (c *change, err error) {
	c = &change{r: r, to: w}
	if c.before, err = r.tx.current(r.ctx, w); err != nil {
		return nil, err
	}
	c.Write, err = bind(watched{c.before, func(read domain.Domain) error {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.scanned = append(c.scanned, read)
		return nil
	}})
	if err == nil {
		c.root, err = r.lower(c.Plan)
	}
	return c, err
}

func (c *change) run() (result *table.Result, err error) {
	r := c.r
	result = &table.Result{Columns: c.Columns}
	if repeat, err := r.tx.isRepeat(r.ctx); err != nil || repeat {
		return result, err
	}
	edit, err := c.to.Start(r.ctx, c.Operation)
	if err != nil {
		return nil, err
	}
	defer edit.Close()
	guard := enforce.New(r.env, c.Rules, r.issuedFor(c.to, c.before.Definition()))
	defer guard.Close()
	var returned *returnedRows
	if c.Returning != nil {
		returned = &returnedRows{projector: expr.NewProjector(c.Returning), memory: r.env.Account("RETURNING")}
		result.Rows = returned
	}
	err = c.feed(func() exec.Sink {
		return &rowSink{Write: c.Write, checker: guard.NewChecker(), next: edit.NewSink(), returned: returned}
	})
	if err == nil {
		result.Affected, err = c.finish(edit, guard)
	}
	if result.LastID = guard.LastID; err != nil && returned != nil {
		err = errors.Join(err, returned.Close())
	}
	return result, err
}

// feed runs the plan into a sink for each worker, or into one if the order of the rows matters.
func (c *change) feed(newSink func() exec.Sink) error {
	ctx := c.r.ctx
	if c.Returning == nil && !c.Rules.NeedOrder() {
		return exec.Into(ctx, c.r.env, c.root, newSink)
	}
	rows, err := exec.Run(ctx, c.r.env, c.root)
	if err != nil {
		return err
	}
	sink := newSink()
	return page.Drain(ctx, rows, func(p *page.Page) error { return sink.Add(ctx, p) })
}

func (c *change) finish(edit table.Edit, guard *enforce.Guard) (affected int64, _ error) {
	ctx := c.r.ctx
	counts, err := edit.Finish(ctx, domain.Union(c.scanned...))
	if err != nil {
		return 0, err
	}
	made := enforce.Change{Counts: counts, Writer: c.to, Before: c.before}
	if made.After, err = c.r.tx.current(ctx, c.to); err != nil {
		return 0, err
	}
	if c.Operation == table.Overwrite {
		made.Before = table.Inline(c.Rules.Columns)
	}
	c.to.removed = c.to.removed || counts.Inserted < counts.Total() || c.Operation == table.Overwrite
	if c.to.statements++; !c.to.removed && !c.to.redefined && c.to.statements <= maxRequirements {
		made.Appended = c.before.Snapshot
	}
	return counts.Total(), guard.Finish(ctx, made)
}

// A rowSink takes one worker's rows through the table's rules to the writer.
type rowSink struct {
	*bind.Write
	checker  *enforce.Checker
	next     table.RowSink
	returned *returnedRows
	rows     []int32
	part     page.Page
}

func (s *rowSink) Add(ctx context.Context, p *page.Page) error {
	if s.Operation == table.Delete {
		return s.store(ctx, p)
	}
	if s.Operation == table.Merge { // a row that goes need not keep the rules
		if s.rows = enforce.RowsOf(s.rows, p, func(o table.Operation) bool { return o == table.Delete }); len(s.rows) > 0 {
			s.part.Select(p, s.rows)
			if err := s.store(ctx, &s.part); err != nil || len(s.rows) == p.Len {
				return err
			}
			s.part.Select(p, enforce.RowsOf(s.rows, p, func(o table.Operation) bool { return o != table.Delete }))
			p = &s.part
		}
	}
	p, err := s.checker.Admit(p)
	if err != nil || p.Len == 0 {
		return err
	}
	return s.store(ctx, p)
}

func (s *rowSink) store(ctx context.Context, p *page.Page) error {
	if s.returned != nil {
		if err := s.returned.add(p); err != nil {
			return err
		}
	}
	blocks := p.Blocks[:min(len(p.Blocks), table.FirstValueBlock+len(s.Rules.Columns))]
	if s.Operation == table.Insert || s.Operation == table.Overwrite {
		blocks = blocks[table.FirstValueBlock:]
	}
	return s.next.Add(ctx, &page.Page{Len: p.Len, Blocks: blocks})
}

// returnedRows holds the result of RETURNING, which may be shown only once the write has succeeded.
type returnedRows struct {
	projector *expr.Projector
	memory    *env.Account
	pages     []*page.Page
}

func (r *returnedRows) add(written *page.Page) error {
	projected, err := r.projector.Eval(written)
	if err != nil {
		return err
	}
	kept := new(page.Page)
	kept.Copy(projected)
	r.pages = append(r.pages, kept)
	return r.memory.Grow(kept.Size())
}

func (r *returnedRows) Next(ctx context.Context) (*page.Page, error) {
	next := r.pages[:min(1, len(r.pages))]
	r.pages = r.pages[len(next):]
	return page.SourceOf(next...).Next(ctx)
}

func (r *returnedRows) Close() error {
	r.pages = nil
	r.memory.Close()
	return nil
}
