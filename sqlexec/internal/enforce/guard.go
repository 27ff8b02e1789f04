// Package enforce holds a statement's rows to their table's rules. It numbers them, computes their
// generated columns, and checks NOT NULL, CHECK and keys.
package enforce

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// A Guard applies Rules to the rows of one statement. If they NeedOrder, it takes only one Checker.
type Guard struct {
	logical.Rules
	env      *env.Env
	counters []*counter
	keys     []*newKeys
	firsts   *firsts
	// LastID is the identity of the last row that was inserted.
	LastID int64
}

// New returns a Guard that draws identities from issued.
func New(e *env.Env, rules logical.Rules, issued *Issued) *Guard {
	return &Guard{
		Rules: rules, env: e, firsts: newFirsts(e, rules),
		counters: lists.Map(rules.Identities, func(i logical.Identity) *counter {
			return &counter{Identity: i, field: rules.Columns[i.Column], issued: issued}
		}),
		keys: lists.Map(rules.Keys, func(k logical.Key) *newKeys { return newKeysOf(e, k, rules.Columns) }),
	}
}

// Close releases the Guard's memory.
func (g *Guard) Close() {
	for _, k := range g.keys {
		k.memory.Close()
	}
	g.firsts.memory.Close()
}

// A Change is what a statement did to its table. Whatever is read of Before and After, the commit depends on.
type Change struct {
	table.Counts
	Writer        table.Writer
	Before, After table.Snapshot
	// Appended is Before, for reads that the commit does not depend on. It is nil unless the transaction
	// has done nothing to the table but insert.
	Appended table.Snapshot
}

// Finish checks the new keys against the table, and has the writer keep the identities from being given again.
func (g *Guard) Finish(ctx context.Context, change Change) error {
	for _, k := range g.keys {
		if err := k.check(ctx, g.env, change); err != nil {
			return err
		}
	}
	for _, c := range g.counters {
		if err := c.record(ctx, change.Writer); err != nil {
			return err
		}
	}
	return nil
}

// A Checker is one worker's part of a Guard.
type Checker struct {
	*Guard
	generators []*expr.Evaluator
	filters    []*expr.Filter
	all, rows  []int32
	inserted   []int32
	kept, key  page.Page
}

// NewChecker returns a Checker for one goroutine.
func (g *Guard) NewChecker() *Checker {
	return &Checker{
		Guard:      g,
		generators: lists.Map(g.Generated, func(g logical.Generated) *expr.Evaluator { return expr.NewEvaluator(g.Value) }),
		filters:    lists.Map(g.Checks, func(c logical.RowCheck) *expr.Filter { return expr.NewFilter(c.Broken) }),
	}
}

// Admit takes a page of a table.Merge that has no deletions, and returns the rows to store, complete.
func (c *Checker) Admit(p *page.Page) (*page.Page, error) {
	p = &page.Page{Len: p.Len, Blocks: slices.Clone(p.Blocks)}
	if err := c.complete(p.Blocks[table.OperationBlock], c.rowOf(p)); err != nil {
		return nil, err
	}
	if len(c.Arbiters) > 0 {
		rows, err := c.firsts.keep(c.rowOf(p))
		if err != nil {
			return nil, err
		}
		c.kept.Select(p, rows)
		p = &c.kept
	}
	row := c.rowOf(p)
	if err := c.checkValues(row); err != nil || len(c.keys)+len(c.counters) == 0 {
		return p, err
	}
	c.all, c.inserted = page.AllRows(c.all, p.Len), RowsOf(c.inserted, p, func(o table.Operation) bool { return o == table.Insert })
	if len(c.counters) > 0 && len(c.inserted) > 0 {
		c.LastID = row.Blocks[c.counters[0].Column].Value(int(c.inserted[len(c.inserted)-1])).Int()
	}
	for _, k := range c.keys {
		rows := c.inserted
		if k.Updated {
			rows = c.all
		}
		key := &page.Page{Len: p.Len, Blocks: lists.Pick(row.Blocks, k.Columns)}
		if c.rows = withoutNulls(append(c.rows[:0], rows...), key.Blocks); len(c.rows) < p.Len {
			c.key.Select(key, c.rows)
			key = &c.key
		}
		if err := k.add(key); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// RowsOf lists, in buf's storage, the rows of a page of a table.Merge whose operation is wanted.
func RowsOf(buf []int32, p *page.Page, wanted func(table.Operation) bool) []int32 {
	return slices.DeleteFunc(page.AllRows(buf, p.Len), func(row int32) bool {
		operations, i := p.Blocks[table.OperationBlock].At(int(row))
		return !wanted(table.Operation(operations.Ints[i]))
	})
}

func withoutNulls(rows []int32, blocks []*page.Block) []int32 {
	for _, b := range blocks {
		if b.MayHaveNulls() {
			rows = slices.DeleteFunc(rows, func(row int32) bool { return b.IsNull(int(row)) })
		}
	}
	return rows
}

// rowOf returns the table's columns. Replacing one of them changes p.
func (g *Guard) rowOf(p *page.Page) *page.Page {
	return &page.Page{Len: p.Len, Blocks: p.Blocks[table.FirstValueBlock:][:len(g.Columns)]}
}

func (c *Checker) complete(operations *page.Block, row *page.Page) (err error) {
	for _, counter := range c.counters {
		if row.Blocks[counter.Column], err = counter.fill(operations, row.Blocks[counter.Column]); err != nil {
			return err
		}
	}
	for n, g := range c.Generated {
		given := row.Blocks[g.Column]
		if row.Blocks[g.Column], err = c.generators[n].Eval(row); err != nil {
			return fmt.Errorf("generated column %q: %w", c.Columns[g.Column].Name, err)
		}
		for i := range row.Len {
			if !given.IsNull(i) && page.Compare(given, i, row.Blocks[g.Column], i) != 0 {
				return errs.New(errs.Constraint, "generated column %q must be %s, which is %s and not %s: leave it out, or give DEFAULT",
					c.Columns[g.Column].Name, g.Text, spell(i, row.Blocks[g.Column]), spell(i, given))
			}
		}
	}
	return nil
}

func (c *Checker) checkValues(row *page.Page) (err error) {
	for i, column := range c.Columns {
		if b := row.Blocks[i]; column.NotNull && b.MayHaveNulls() {
			if c.rows = withoutNulls(page.AllRows(c.rows, row.Len), row.Blocks[i:i+1]); len(c.rows) < row.Len {
				return errs.New(errs.Data, "NULL value not allowed for the NOT NULL column %q", column.Name)
			}
		}
	}
	for n, check := range c.Checks {
		if c.rows, err = c.filters[n].Keep(row, page.AllRows(c.rows, row.Len)); err != nil {
			return fmt.Errorf("constraint %q: %w", check.Name, err)
		}
		if used := check.Broken.Columns(); len(c.rows) > 0 {
			return violation(check, lists.Pick(c.Columns, used), lists.Pick(row.Blocks, used), int(c.rows[0]))
		}
	}
	return nil
}

func violation(c logical.RowCheck, columns []page.Field, blocks []*page.Block, row int) error {
	return errs.New(errs.Constraint, "a row with %s violates check constraint %q: %s", describe(columns, blocks, row), c.Name, c.Text)
}

func describe(columns []page.Field, blocks []*page.Block, row int) string {
	return fmt.Sprintf("(%s) = (%s)", strings.Join(page.Names(columns), ", "), spell(row, blocks...))
}

func spell(row int, blocks ...*page.Block) string {
	return strings.Join(lists.Map(blocks, func(b *page.Block) string { return fmt.Sprintf("%.80s", page.Format(b.Type, b.Value(row))) }), ", ")
}
