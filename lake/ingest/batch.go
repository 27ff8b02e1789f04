package ingest

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// A batch holds the rows of some calls to Add.
type batch struct {
	columns   []page.Field
	rows      *page.Page
	starts    []int // the first row of each call
	bytes     int64
	age       *time.Timer
	due, full bool

	taken, done chan struct{}
	outcomes    []outcome // in the order of the calls
}

// An outcome is that of the calls after those of the outcome before it, up to and including last.
type outcome struct {
	last   int
	commit Commit
	err    error
}

func newBatch(columns []page.Field) *batch {
	return &batch{columns: columns, rows: page.NewPage(columns), taken: make(chan struct{}), done: make(chan struct{})}
}

func (b *batch) commit(db *sql.DB, tableName string) error {
	b.starts = append(b.starts, b.rows.Len)
	err := b.commitCalls(db, tableName, 0, len(b.starts)-1)
	b.rows, b.starts = nil, nil // a Receipt may be kept for long
	return err
}

// conflictTries bounds how often rows are sent again that lost to another writer, as they can where keys are checked.
const conflictTries = 10

// commitCalls halves the calls while a row is refused, so that one caller's bad row fails no other.
func (b *batch) commitCalls(db *sql.DB, tableName string, from, to int) error {
	var pages []*page.Page
	for row := b.starts[from]; row < b.starts[to]; row += page.BatchRows {
		pages = append(pages, b.rows.Slice(row, min(row+page.BatchRows, b.starts[to])))
	}
	rows := func(*table.Definition, page.Zone) (table.Snapshot, error) {
		return table.Inline(b.columns, pages...), nil
	}
	result, err := insert(context.Background(), db, tableName, rows)
	for try := 1; try < conflictTries && errors.Is(err, errs.Conflict); try++ {
		result, err = insert(context.Background(), db, tableName, rows)
	}
	if middle := (from + to) / 2; middle > from && (errors.Is(err, errs.Constraint) || errors.Is(err, errs.Data)) {
		return cmp.Or(b.commitCalls(db, tableName, from, middle), b.commitCalls(db, tableName, middle, to))
	}
	b.outcomes = append(b.outcomes, outcome{to - 1, result.Commit, err})
	return err
}

func (b *batch) wait(ctx context.Context) error {
	select {
	case <-b.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *batch) outcomeOf(call int) (Commit, error) {
	i, _ := slices.BinarySearchFunc(b.outcomes, call, func(o outcome, call int) int { return o.last - call })
	return b.outcomes[i].commit, b.outcomes[i].err
}
