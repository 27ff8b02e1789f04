package write

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
)

var positionColumn = page.Field{Name: table.PositionColumn, Type: page.Of(page.BigInt)}

// A rewrite is one DELETE or UPDATE. Each file that has a changed row is copied without it.
type rewrite struct {
	layout  Layout
	files   *fileSet
	feed    *fileSet // nil unless the table records its changes
	update  bool
	dropped map[string]*roaring64.Bitmap // positions by path
}

func (w *writer) Change(ctx context.Context, change table.Change) (int64, error) {
	if err := w.target.CheckChange(); err != nil {
		return 0, err
	}
	before, layout := w.snapshot(), w.target.Layout()
	r := rewrite{layout: layout, files: newFileSet(layout, &w.created), update: change.Update, dropped: map[string]*roaring64.Bitmap{}}
	defer r.files.release()
	if layout.ChangePath != nil {
		r.feed = newFileSet(layout.forChanges(), &w.created)
		defer r.feed.release()
	}
	w.changes.Read = domain.Union(w.changes.Read, change.Read)
	count, err := r.collect(ctx, change.Rows)
	if err != nil || count == 0 {
		return 0, err
	}
	if r.feed != nil {
		if err := w.feedInserts(ctx, r.dropped[heldPath] != nil); err != nil {
			return 0, err
		}
	}
	replaced, err := r.copySurvivors(ctx, before, change.Read)
	if err != nil {
		return 0, err
	}
	if change.Update {
		w.changes.Updated += count
	} else {
		w.changes.Deleted += count
	}
	return count, w.apply(ctx, &r, replaced)
}

// collect notes the rows that go, and writes the rows that take their place.
func (r *rewrite) collect(ctx context.Context, rows page.Source) (count int64, err error) {
	for {
		p, err := rows.Next(ctx)
		if errors.Is(err, io.EOF) {
			return count, nil
		}
		if err != nil {
			return 0, err
		}
		count += int64(p.Len)
		if r.note(p); !r.update {
			continue
		}
		fresh := &page.Page{Len: p.Len, Blocks: p.Blocks[2:]}
		if err := r.layout.check(fresh); err != nil {
			return 0, err
		}
		if err := errors.Join(r.files.write(ctx, fresh), record(ctx, r.feed, fresh, AfterUpdate)); err != nil {
			return 0, err
		}
	}
}

func (r *rewrite) note(p *page.Page) {
	for row := range p.Len {
		paths, i := p.Blocks[0].At(row)
		dropped := r.dropped[paths.Text(i)]
		if dropped == nil {
			dropped = roaring64.New()
			r.dropped[strings.Clone(paths.Text(i))] = dropped
		}
		positions, i := p.Blocks[1].At(row)
		dropped.Add(uint64(positions.Ints[i]))
	}
}

// copySurvivors rewrites the files that lose rows, and returns them by path.
func (r *rewrite) copySurvivors(ctx context.Context, before table.Snapshot, read domain.Domain) (map[string]table.Split, error) {
	replaced := map[string]table.Split{}
	for split, err := range before.Splits(ctx, table.Constraint{Domain: read}) {
		if err != nil {
			return nil, err
		}
		dropped := r.dropped[split.File.Path]
		if dropped == nil {
			continue
		}
		replaced[split.File.Path] = split
		if r.feed == nil && split.Rows == table.Know(int64(dropped.GetCardinality())) {
			continue
		}
		if err := r.copyFile(ctx, split, dropped); err != nil {
			return nil, err
		}
	}
	if len(replaced) != len(r.dropped) {
		return nil, errs.New(errs.Internal, "a changed row lies in a file that the table does not have")
	}
	return replaced, nil
}

func (r *rewrite) copyFile(ctx context.Context, split table.Split, dropped *roaring64.Bitmap) error {
	columns, kind := r.layout.Columns, Deleted
	if r.update {
		kind = BeforeUpdate
	}
	var kept, gone []int32
	var chosen page.Page
	return r.layout.read(ctx, append(slices.Clip(columns), positionColumn), []table.Split{split}, func(p *page.Page) error {
		kept, gone = kept[:0], gone[:0]
		for row := range p.Len {
			if positions, i := p.Blocks[len(columns)].At(row); dropped.Contains(uint64(positions.Ints[i])) {
				gone = append(gone, int32(row))
			} else {
				kept = append(kept, int32(row))
			}
		}
		p = &page.Page{Len: p.Len, Blocks: p.Blocks[:len(columns)]}
		if r.feed != nil {
			chosen.Select(p, gone)
			if err := record(ctx, r.feed, &chosen, kind); err != nil {
				return err
			}
		}
		chosen.Select(p, kept)
		return r.files.write(ctx, &chosen)
	})
}

func (l *Layout) read(ctx context.Context, columns []page.Field, splits []table.Split, use func(*page.Page) error) error {
	scanner, err := readers.Scan(ctx, table.ScanRequest{Env: l.Env, Columns: columns})
	if err != nil {
		return err
	}
	defer scanner.Close()
	return page.Drain(ctx, scanner.Read(table.SplitsOf(splits...)), use)
}

// apply puts the files of r in the place of those replaced. Earlier snapshots keep their own lists.
func (w *writer) apply(ctx context.Context, r *rewrite, replaced map[string]table.Split) error {
	added, err := r.files.close(ctx)
	if err != nil {
		return err
	}
	if _, ok := replaced[heldPath]; ok {
		w.held = nil
		delete(replaced, heldPath)
	}
	w.changes.Added = append(slices.DeleteFunc(w.changes.Added, func(f File) bool {
		_, ok := replaced[f.Path]
		delete(replaced, f.Path)
		return ok
	}), added...)
	maps.Copy(replaced, w.changes.Removed)
	w.changes.Removed = replaced
	if r.feed == nil {
		return nil
	}
	return w.addFeed(ctx, r.feed)
}
