package write

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

func (w *writer) AddColumn(ctx context.Context, column page.Field) error {
	return w.Alter(ctx, table.AddColumn{Column: column})
}

func (w *writer) Insert(ctx context.Context, rows page.Source) (int64, error) {
	return w.drain(ctx, table.Insert, rows, domain.Domain{})
}

func (w *writer) Change(ctx context.Context, change table.Change) (int64, error) {
	if w.DependOn(change.Read); change.Update {
		return w.drain(ctx, table.Update, change.Rows, change.Read)
	}
	return w.drain(ctx, table.Delete, change.Rows, change.Read)
}

func (w *writer) drain(ctx context.Context, operation table.Operation, rows page.Source, within domain.Domain) (int64, error) {
	edit, err := w.Start(ctx, operation)
	if err != nil {
		return 0, err
	}
	defer edit.Close()
	for sink := edit.NewSink(); ; {
		p, err := rows.Next(ctx)
		if errors.Is(err, io.EOF) {
			counts, err := edit.Finish(ctx, within)
			return counts.Total(), err
		}
		if err == nil && operation != table.Insert {
			p = &page.Page{Len: p.Len, Blocks: slices.Concat([]*page.Block{
				page.NewConstant(page.Of(page.TinyInt), page.IntValue(int64(operation)), p.Len), p.Blocks[0], p.Blocks[1],
				page.NewConstant(page.Of(page.BigInt), page.Value{}, p.Len),
			}, p.Blocks[2:])}
		}
		if err == nil {
			err = sink.Add(ctx, p)
		}
		if err != nil {
			return 0, err
		}
	}
}
