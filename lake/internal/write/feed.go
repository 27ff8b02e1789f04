package write

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

// An origin says what a new file's rows are to someone who sees only the table before and after the commit.
type origin uint8

const (
	copied   origin = iota // unchanged, like the rows of the files that the commit began from
	inserted               // not in the table before
	updated                // the new images of updated rows
	recorded               // not data, but a change feed's
	originCount
)

// record writes rows to the change feed.
func record(ctx context.Context, feed *fileSet, rows *page.Page, kind string) error {
	kinds := page.NewConstant(page.Of(page.Varchar), page.TextValue(kind), rows.Len)
	return feed.write(ctx, &page.Page{Len: rows.Len, Blocks: append(slices.Clip(rows.Blocks), kinds)})
}

// completeFeed adds the new rows to a feed that so far has the old ones, so that it shows the net change
// of the whole transaction. Once a commit has a change file, readers look at none of its other files.
func (w *writer) completeFeed(ctx context.Context) error {
	if len(w.changes.Feed) == 0 {
		return nil
	}
	layout := w.target.Layout()
	feed := newFileSet(layout, &w.created, recorded)
	defer feed.release()
	copyAs := func(kind string, files []File) error {
		return layout.read(ctx, layout.Columns, w.splitsOf(files), func(p *page.Page) error { return record(ctx, feed, p, kind) })
	}
	added := func(o origin) []File {
		return slices.DeleteFunc(slices.Clone(w.changes.Added), func(f File) bool { return f.origin != o })
	}
	afterUpdate := AfterUpdate
	if w.unpaired {
		if err := copyAs(Deleted, w.changes.Feed); err != nil {
			return err
		}
		w.changes.Feed, afterUpdate = nil, Inserted
	}
	if err := copyAs(afterUpdate, added(updated)); err != nil {
		return err
	}
	if err := copyAs(Inserted, added(inserted)); err != nil {
		return err
	}
	files, err := feed.close(ctx)
	w.changes.Feed = append(w.changes.Feed, files...)
	return err
}
