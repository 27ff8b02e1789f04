package format

import (
	"context"
	"errors"
	"io/fs"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

const maxViewSize = 64 << 20

func (s Site) readView(ctx context.Context) (*table.View, error) {
	text, _, err := s.Store.ReadAll(ctx, s.Mark(home.View), maxViewSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, metastore.NoTable(s.Name.Schema, s.Name.Table)
	} else if err != nil {
		return nil, err
	}
	view, err := metastore.ParseView(text)
	if err != nil {
		return nil, errs.Corruptf("%s: %w", s.Mark(home.View), err)
	}
	return view, nil
}

// PutView keeps a view in a folder of its own, so that its name cannot also be a table's.
func (s Site) PutView(ctx context.Context, view table.View, replace bool) error {
	return s.alone(ctx, func(hold *home.Hold) error {
		if !replace || !hold.Marks.Has(home.View) {
			if _, err := s.checkVacant(ctx, hold.Marks); err != nil {
				return err
			}
		}
		return s.Put(ctx, home.View, metastore.SpellView(view))
	})
}

// RemoveView undoes PutView.
func (s Site) RemoveView(ctx context.Context) error {
	return s.alone(ctx, func(hold *home.Hold) error {
		if !hold.Marks.Has(home.View) {
			return metastore.NoTable(s.Name.Schema, s.Name.Table)
		}
		return s.Store.Remove(ctx, s.Mark(home.View))
	})
}
