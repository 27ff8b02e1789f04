package write

import (
	"cmp"
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

func (w *writer) Rewrite(ctx context.Context, selection table.Selection) (done table.Rewritten, err error) {
	env.ThreadOf(ctx).Yield()
	if err := w.checkUnchanged("OPTIMIZE"); err != nil {
		return done, err
	}
	layout := w.target.Layout()
	if layout.Dialect == table.Hive {
		return done, errs.Unsupportedf("OPTIMIZE on a Hive table, whose files cannot be replaced atomically,")
	}
	groups, err := w.choose(ctx, &layout, selection)
	if err != nil || len(groups) == 0 {
		return done, err
	}
	workers := min(layout.workers(), len(groups))
	if selection.Arrange != nil {
		workers = 1 // the sort has its own
	}
	shared, written := newBudget(layout.Env), make([][]File, len(groups))
	err = inParallel(ctx, workers, len(groups), func(_, i int) (err error) {
		files := shared.newFileSet(layout, &w.created, copied)
		defer files.release()
		if err := w.copyRows(ctx, files, groups[i], selection); err != nil {
			return err
		}
		written[i], err = files.close(ctx)
		return err
	})
	if err != nil {
		return done, err
	}
	w.changes.Operation, w.changes.Added, w.changes.Removed = table.Optimize, slices.Concat(written...), map[string]table.Split{}
	for _, split := range slices.Concat(groups...) {
		w.changes.Removed[split.File.Path] = split
		done.FilesRemoved, done.BytesRemoved = done.FilesRemoved+1, done.BytesRemoved+split.File.Size
	}
	for _, f := range w.changes.Added {
		done.FilesAdded, done.BytesAdded, done.Rows = done.FilesAdded+1, done.BytesAdded+f.Size, done.Rows+f.Rows
	}
	return done, nil
}

// choose returns the files to rewrite, in groups that each lie in one partition.
func (w *writer) choose(ctx context.Context, layout *Layout, selection table.Selection) (groups [][]table.Split, _ error) {
	below, places := cmp.Or(selection.Below, layout.fileSize()*3/4), map[string]int{}
	var partitions [][]table.Split
	selection.Partitions.Records = true
	for split, err := range w.target.Snapshot().Splits(ctx, selection.Partitions) {
		if err != nil {
			return nil, err
		}
		settled := split.File.Size >= below || layout.Settled != nil && layout.Settled(split)
		if settled && split.Deletes == nil && !selection.All {
			continue
		}
		name := split.Record.Partition()
		if _, ok := places[name]; !ok {
			places[name], partitions = len(partitions), append(partitions, nil)
		}
		partitions[places[name]] = append(partitions[places[name]], split)
	}
	if selection.Arrange != nil {
		return slices.DeleteFunc(partitions, func(s []table.Split) bool { return !selection.All && len(s) == 1 && s[0].Deletes == nil }), nil
	}
	for _, splits := range partitions {
		// In the order of their writing, neighbours tend to have neighbouring keys.
		slices.SortStableFunc(splits, func(a, b table.Split) int { return a.File.ModTime.Compare(b.File.ModTime) })
		for len(splits) > 0 {
			n, size := 1, splits[0].File.Size
			for ; n < len(splits) && size+splits[n].File.Size <= layout.fileSize(); n++ {
				size += splits[n].File.Size
			}
			if n > 1 || splits[0].Deletes != nil {
				groups = append(groups, splits[:n])
			}
			splits = splits[n:]
		}
	}
	return groups, nil
}

func (w *writer) copyRows(ctx context.Context, files *fileSet, splits []table.Split, selection table.Selection) error {
	write := func(p *page.Page) error { return files.write(ctx, p) }
	if selection.Arrange == nil {
		return files.layout.read(ctx, files.layout.Columns, splits, write)
	}
	rows, err := selection.Arrange(ctx, &overlay{Snapshot: w.target.Snapshot(), added: splits, alone: true}, files.layout.Columns)
	if err != nil {
		return err
	}
	return page.Drain(ctx, rows, write)
}
