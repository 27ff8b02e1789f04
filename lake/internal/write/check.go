package write

import (
	"slices"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// check refuses rows that the table must not have. The engine has seen to NOT NULL at the top level.
func (l *Layout) check(p *page.Page, text *textChecker) error {
	for i, column := range l.Columns {
		if bad, found := text.invalid(p.Blocks[i]); found {
			return errs.New(errs.Data, "column %q would hold %.40q, which is not UTF-8: decode it first, or store it as VARBINARY", column.Name, bad)
		}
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

// A textChecker finds text that is not UTF-8, for which other engines refuse the whole file.
type textChecker struct {
	sound [32]*page.Block // dictionaries that were found valid
	next  int
	flat  page.Block
}

func (c *textChecker) invalid(b *page.Block) (text string, found bool) {
	if b.Shape == page.Flat {
		return invalidText(b)
	}
	if slices.Contains(c.sound[:], b.Dict) {
		return "", false
	}
	if _, found := invalidText(b.Dict); found { // perhaps in an entry that no row uses
		return invalidText(c.flat.Flatten(b))
	}
	c.sound[c.next%len(c.sound)], c.next = b.Dict, c.next+1
	return "", false
}

func invalidText(b *page.Block) (text string, found bool) {
	switch {
	case b.Len == 0:
	case b.Type.IsNested():
		for _, child := range b.Children {
			if b.Type.Kind != page.Row {
				child = child.Slice(int(b.Offsets[0]), int(b.Offsets[b.Len]))
			}
			if text, found = invalidText(child); found {
				break
			}
		}
	case b.Type.IsText() || b.Type.Kind == page.JSON:
		data := b.Data[:b.Offsets[b.Len]]
		splitsRune := func(offset int32) bool { return int(offset) < len(data) && !utf8.RuneStart(data[offset]) }
		if utf8.Valid(data[b.Offsets[0]:]) && !slices.ContainsFunc(b.Offsets, splitsRune) {
			break
		}
		for i := range b.Len {
			if !b.IsNull(i) && !utf8.Valid(b.Bytes(i)) {
				return b.Text(i), true
			}
		}
	}
	return text, found
}
