package write

import (
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// check refuses rows that the table must not have. The engine has seen to NOT NULL at the top level.
func (l *Layout) check(p *page.Page) error {
	for i, column := range l.Columns {
		if !requiresValues(column.Type) {
			continue
		}
		for row := range p.Len {
			if b, at := p.Blocks[i].At(row); !isComplete(column.Type, b, at) {
				return errs.New(errs.Data, "column %q holds NULL in a nested field that is NOT NULL", column.Name)
			}
		}
	}
	if l.Check == nil {
		return nil
	}
	return l.Check(p)
}

func requiresValues(t *page.Type) bool {
	for _, f := range t.Fields {
		if f.NotNull || requiresValues(f.Type) {
			return true
		}
	}
	return false
}

// isComplete reports whether row i of a flat block has a value wherever t requires one.
func isComplete(t *page.Type, b *page.Block, i int) bool {
	if !t.IsNested() || b.IsNull(i) {
		return true
	}
	from, to := i, i+1
	if t.Kind != page.Row {
		from, to = b.Span(i)
	}
	for k, f := range t.Fields {
		for row := from; row < to; row++ {
			if f.NotNull && b.Children[k].IsNull(row) || !isComplete(f.Type, b.Children[k], row) {
				return false
			}
		}
	}
	return true
}
