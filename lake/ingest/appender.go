package ingest

import (
	"cmp"
	"context"
	"database/sql"
	"reflect"
	"sync"
	"time"
	"unsafe"

	"github.com/lakesql/lakesql/internal/bulk"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// Options say when an Appender commits: as soon as one of the three is reached.
type Options struct {
	MaxRows  int           // 1,000,000 if zero
	MaxBytes int64         // of the values in memory; 32 MB if zero
	MaxAge   time.Duration // of the oldest row; one second if zero
}

// An Appender gathers rows from many goroutines into few commits, in the order of the calls to Add.
// It holds at most two batches: one that is being committed, and one that fills meanwhile.
type Appender[T any] struct {
	db        *sql.DB
	tableName string
	options   Options
	wake      chan struct{} // tells the committing goroutine to look at filling
	stopped   chan struct{}

	mu       sync.Mutex
	layout   *bulk.Layout
	filling  *batch
	latest   *batch // the newest that has rows
	closed   bool
	failures error // since the last Flush
}

// NewAppender checks that a T, as for AppendSeq, fits the table. ctx is for that check alone.
func NewAppender[T any](ctx context.Context, db *sql.DB, tableName string, options Options) (*Appender[T], error) {
	switch {
	case options.MaxRows < 0 || options.MaxAge < 0 || options.MaxBytes < 0 || options.MaxBytes > page.MaxBlockBytes/2:
		return nil, errs.New(errs.Invalid, "an Appender's options may not be negative, nor MaxBytes above %d", page.MaxBlockBytes/2)
	case table.SequenceOf(ctx) != table.Sequence{}:
		return nil, errSequence
	}
	name, err := bulk.ParseName(tableName)
	if err != nil {
		return nil, err
	}
	target, zone, err := bulk.Describe(ctx, db, name)
	if err != nil {
		return nil, err
	}
	layout, err := bulk.NewLayout(reflect.TypeFor[T](), target, zone)
	if err != nil {
		return nil, err
	}
	options = Options{cmp.Or(options.MaxRows, 1_000_000), cmp.Or(options.MaxBytes, 32<<20), cmp.Or(options.MaxAge, time.Second)}
	a := &Appender[T]{
		db: db, tableName: tableName, options: options, layout: layout, filling: newBatch(layout.Columns),
		wake: make(chan struct{}, 1), stopped: make(chan struct{}),
	}
	go a.commitBatches()
	return a, nil
}

var (
	errSequence = errs.New(errs.Invalid, "an Appender mixes its callers' rows, so it takes no sequence number; use Append")
	errClosed   = errs.New(errs.Invalid, "the Appender is closed")
)

// Add copies rows into the next commit, all of them or none. It waits only while both batches are
// full. The rows are not durable until the Receipt says so.
func (a *Appender[T]) Add(ctx context.Context, rows ...T) (Receipt, error) {
	if table.SequenceOf(ctx) != (table.Sequence{}) {
		return Receipt{}, errSequence
	}
	for ctx.Err() == nil {
		receipt, room, err := a.tryAdd(rows)
		if room == nil {
			return receipt, err
		}
		select {
		case <-room:
		case <-ctx.Done():
		}
	}
	return Receipt{}, ctx.Err()
}

// tryAdd returns a channel to wait for if the batch is full.
func (a *Appender[T]) tryAdd(rows []T) (_ Receipt, room <-chan struct{}, _ error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	b := a.filling
	switch {
	case a.closed:
		return Receipt{}, nil, errClosed
	case len(rows) == 0:
		return Receipt{}, nil, nil
	case b.full:
		return Receipt{}, b.taken, nil
	}
	had, kept := b.rows.Len, false
	defer func() { // also if a Value method panics
		if !kept {
			bulk.Truncate(b.rows, had)
		}
	}()
	for i := range rows {
		if err := a.layout.Append(b.rows, unsafe.Pointer(&rows[i])); err != nil {
			return Receipt{}, nil, bulk.InRow(i, err)
		}
	}
	kept, a.latest = true, b
	b.starts, b.bytes = append(b.starts, had), b.bytes+b.rows.FlatBytes(had, b.rows.Len)
	if had == 0 {
		b.age = time.AfterFunc(a.options.MaxAge, func() {
			a.mu.Lock()
			defer a.mu.Unlock()
			a.makeDue(b)
		})
	}
	if b.full = b.rows.Len >= a.options.MaxRows || b.bytes >= a.options.MaxBytes; b.full {
		a.makeDue(b)
	}
	return Receipt{b, len(b.starts) - 1}, nil, nil
}

func (a *Appender[T]) makeDue(b *batch) {
	b.due = b.due || len(b.starts) > 0
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

func (a *Appender[T]) commitBatches() {
	defer close(a.stopped)
	for range a.wake {
		a.mu.Lock()
		b, due, last := a.filling, a.filling.due, a.closed
		if due {
			a.filling = newBatch(a.layout.Columns)
		}
		a.mu.Unlock()
		if due {
			b.age.Stop()
			close(b.taken)
			err := b.commit(a.db, a.tableName)
			a.mu.Lock()
			a.failures = cmp.Or(a.failures, err)
			a.mu.Unlock()
			close(b.done)
		}
		if last {
			return
		}
	}
}

// Flush commits the rows that were added before it. It returns the first failure of any commit
// since the last Flush, so that none goes unseen.
func (a *Appender[T]) Flush(ctx context.Context) error {
	a.mu.Lock()
	a.makeDue(a.filling)
	latest := a.latest
	a.mu.Unlock()
	if latest != nil {
		if err := latest.wait(ctx); err != nil {
			return err
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	err := a.failures
	a.failures = nil
	return err
}

// Close is a last Flush, after which Add fails.
func (a *Appender[T]) Close() error {
	a.mu.Lock()
	a.closed = true
	a.makeDue(a.filling)
	a.mu.Unlock()
	<-a.stopped
	return a.Flush(context.Background())
}

// A Receipt stands for the rows of one call to Add.
type Receipt struct {
	batch *batch
	call  int
}

// Wait returns once the rows are durable, or have failed. If ctx ends first, they may yet be committed.
func (r Receipt) Wait(ctx context.Context) (Commit, error) {
	if r.batch == nil {
		return Commit{Version: -1}, nil
	}
	if err := r.batch.wait(ctx); err != nil {
		return Commit{Version: -1}, err
	}
	return r.batch.outcomeOf(r.call)
}
