package write

import (
	"context"
	"errors"
	"io"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// A Target is a format's part in one commit.
type Target interface {
	// Snapshot returns the version that the commit began from, with the columns added since.
	Snapshot() table.Snapshot
	// Layout is for the columns of Snapshot.
	Layout() Layout
	// Split says how to read back a file that is not committed yet.
	Split(File) table.Split
	AddColumn(page.Field) error
	// CheckChange says why rows cannot be deleted or updated, if they cannot.
	CheckChange() error
	// Commit makes one attempt, even if the changes are empty. After ErrRaced it is called again, and
	// should first look at what the winners did. Unless it succeeds or gives errs.CommitUnknown,
	// the data files are removed.
	Commit(context.Context, *Changes) error
}

// Changes are what a commit does to a table's files.
type Changes struct {
	Added []File
	// Removed holds, by Split.File.Path, the files of Target.Snapshot that are deleted or rewritten.
	Removed map[string]table.Split
	// Feed records every changed row, if the Layout has a ChangePath and a row was deleted or updated.
	Feed []File
	// Read holds every row that a DELETE or UPDATE could have matched. For a blind append it IsNone.
	Read domain.Domain

	Inserted, Deleted, Updated int64 // rows
}

// IsEmpty reports whether no file is added or removed.
func (c *Changes) IsEmpty() bool { return len(c.Added)+len(c.Removed) == 0 }

// maxHeldBytes bounds the inserted rows that wait for later statements, so that a transaction of
// many small inserts makes one file.
const maxHeldBytes = 8 << 20

type writer struct {
	target  Target
	changes Changes
	created journal
	held    *page.Page // only ever appended to, as snapshots share its first rows
	unfed   []File     // inserted files whose rows are not in changes.Feed
}

// NewWriter returns a Writer that commits through target.
func NewWriter(target Target) table.Writer {
	return &writer{target: target, changes: Changes{Read: domain.None()}}
}

func (w *writer) Snapshot(context.Context) (table.Snapshot, error) { return w.snapshot(), nil }

func (w *writer) Insert(ctx context.Context, rows page.Source) (count int64, err error) {
	layout := w.target.Layout()
	var files *fileSet
	for {
		p, err := rows.Next(ctx)
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = layout.check(p)
		}
		if err != nil {
			return 0, err
		}
		count += int64(p.Len)
		if files == nil {
			if w.hold(layout.Columns, p); w.held.Size() < min(maxHeldBytes, layout.Env.MemoryLimit/16) {
				continue
			}
			files = newFileSet(layout, &w.created)
			defer files.release()
			p, w.held = w.held, nil
		}
		if err := files.write(ctx, p); err != nil {
			return 0, err
		}
	}
	if w.changes.Inserted += count; files != nil {
		err = w.addInserted(ctx, files)
	}
	return count, err
}

func (w *writer) hold(columns []page.Field, p *page.Page) {
	if w.held == nil {
		w.held = page.NewPage(columns)
	}
	for i, b := range w.held.Blocks {
		b.AppendRange(p.Blocks[i], 0, p.Len)
	}
	w.held.Len += p.Len
}

// flush writes the held rows.
func (w *writer) flush(ctx context.Context) error {
	if w.held == nil {
		return nil
	}
	files := newFileSet(w.target.Layout(), &w.created)
	defer files.release()
	if err := files.write(ctx, w.held); err != nil {
		return err
	}
	w.held = nil
	return w.addInserted(ctx, files)
}

func (w *writer) addInserted(ctx context.Context, files *fileSet) error {
	added, err := files.close(ctx)
	w.changes.Added = append(w.changes.Added, added...)
	w.unfed = append(w.unfed, added...)
	return err
}

func (w *writer) AddColumn(ctx context.Context, column page.Field) error {
	if err := w.flush(ctx); err != nil {
		return err
	}
	return w.target.AddColumn(column)
}

func (w *writer) Commit(ctx context.Context) error {
	err := w.flush(ctx)
	if w.changes.IsEmpty() {
		w.changes.Feed = nil // all that was inserted was deleted again
	}
	if err == nil && len(w.changes.Feed) > 0 {
		err = w.feedInserts(ctx, false)
	}
	if err == nil {
		err = retry(ctx, func() error { return w.target.Commit(ctx, &w.changes) })
	}
	if err == nil || errors.Is(err, errs.CommitUnknown) {
		w.created.keep(w.changes.Added)
		w.created.keep(w.changes.Feed)
	}
	w.created.discard(ctx)
	return err
}

func (w *writer) Abort(ctx context.Context) { w.created.discard(ctx) }
