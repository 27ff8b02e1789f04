package write

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

// record writes rows to the change feed, if there is one.
func record(ctx context.Context, feed *fileSet, rows *page.Page, kind string) error {
	if feed == nil {
		return nil
	}
	kinds := page.NewConstant(page.Of(page.Varchar), page.TextValue(kind), rows.Len)
	return feed.write(ctx, &page.Page{Len: rows.Len, Blocks: append(slices.Clip(rows.Blocks), kinds)})
}

// feedInserts records the inserted rows that the feed lacks, the held ones only if asked. Once a
// commit has a change file, readers of the feed look at none of its other files.
func (w *writer) feedInserts(ctx context.Context, held bool) error {
	layout := w.target.Layout()
	feed := newFileSet(layout.forChanges(), &w.created)
	defer feed.release()
	insert := func(p *page.Page) error { return record(ctx, feed, p, Inserted) }
	if err := layout.read(ctx, layout.Columns, w.splitsOf(w.unfed), insert); err != nil {
		return err
	}
	if w.unfed = nil; held {
		if err := insert(w.held); err != nil {
			return err
		}
	}
	return w.addFeed(ctx, feed)
}

func (w *writer) addFeed(ctx context.Context, feed *fileSet) error {
	files, err := feed.close(ctx)
	w.changes.Feed = append(w.changes.Feed, files...)
	return err
}
