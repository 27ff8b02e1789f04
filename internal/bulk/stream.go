package bulk

import (
	"context"
	"errors"
	"io"
	"iter"
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// Stream is Insert for rows that come once. They are drawn on the caller's goroutine, where a panic
// belongs, while the statement runs on another.
func Stream[T any](ctx context.Context, db Execer, name Name, rows iter.Seq2[T, error]) (inserted int64, err error) {
	p := &pipe{layout: make(chan *Layout, 1), full: make(chan *page.Page), free: make(chan *page.Page, 2), failure: errAbandoned}
	ended := make(chan struct{})
	var result struct {
		rows int64
		err  error
	}
	go func() {
		defer close(ended)
		result.rows, result.err = Insert(ctx, db, name, p.rows(reflect.TypeFor[T]()))
	}()
	defer func() {
		close(p.full)
		<-ended
		inserted, err = result.rows, result.err
	}()
	select {
	case layout := <-p.layout:
		p.failure = feed(p, layout, rows, ended)
	case <-ended:
	}
	return 0, nil
}

var errAbandoned = errors.New("the rows stopped before their end")

// A pipe passes two pages back and forth, so that one is filled while the other is written.
type pipe struct {
	layout     chan *Layout
	full, free chan *page.Page
	failure    error // set before full is closed
	lent       *page.Page
	opened     atomic.Bool
}

func (p *pipe) rows(t reflect.Type) table.Rows {
	return func(target *table.Definition, zone page.Zone) (table.Snapshot, error) {
		layout, err := NewLayout(t, target, zone)
		if err != nil {
			return nil, err
		}
		return table.Computed(layout.Columns, func(context.Context) (page.Source, error) {
			if p.opened.Swap(true) {
				return nil, errs.New(errs.Conflict, "another writer came first, and an iterator's rows cannot be read again")
			}
			p.layout <- layout
			return p, nil
		}), nil
	}
}

func feed[T any](p *pipe, layout *Layout, rows iter.Seq2[T, error], ended <-chan struct{}) error {
	current := page.NewPage(layout.Columns)
	p.free <- page.NewPage(layout.Columns)
	send := func() bool {
		select {
		case p.full <- current:
			current = <-p.free
			Truncate(current, 0)
			return true
		case <-ended:
			return false
		}
	}
	held, n := new(T), 0
	for row, err := range rows {
		if *held = row; err == nil {
			err = layout.Append(current, unsafe.Pointer(held))
		}
		if err != nil {
			return page.NotEOF(InRow(n, err))
		}
		if n++; isFull(current) && !send() {
			return errAbandoned
		}
	}
	if current.Len > 0 && !send() {
		return errAbandoned
	}
	return nil
}

func (p *pipe) Next(ctx context.Context) (*page.Page, error) {
	if p.lent != nil {
		p.free <- p.lent
	}
	thread := env.ThreadOf(ctx)
	thread.Yield()
	select {
	case p.lent = <-p.full:
	case <-ctx.Done():
		p.lent = nil
		return nil, ctx.Err()
	}
	switch {
	case p.lent != nil:
		return p.lent, thread.Hold(ctx)
	case p.failure != nil:
		return nil, p.failure
	}
	return nil, io.EOF
}

func (*pipe) Close() error { return nil }
