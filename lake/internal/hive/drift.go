package hive

import (
	"context"
	"errors"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// A variant is a list of columns, and the files that have it.
type variant struct {
	columns []page.Field
	files   []*table.Split
}

// mergeVariants returns the columns that all the files make. Where their types have no exact common one,
// it looks at the data: a writer that meets only NULLs has to guess a type, and such a guess has no say.
func (s Site) mergeVariants(ctx context.Context, variants []*variant) ([]page.Field, error) {
	var first []page.Field
	drifting := map[string]bool{}
	for _, v := range variants {
		m := merger{onClash: func(a, _ *page.Type) *page.Type { return a }}
		first = m.fields(first, v.columns)
		for _, name := range m.clashed {
			drifting[name] = true
		}
	}
	for i, column := range first {
		if !drifting[column.Name] {
			continue
		}
		used := page.Of(page.Unknown)
		for _, v := range variants {
			if j := page.Find(v.columns, column.Name); j >= 0 {
				t, err := s.usedType(ctx, v.files, v.columns[j])
				if err != nil {
					return nil, err
				}
				used = nearest(used, t)
			}
		}
		first[i].Type = filledIn(used, column.Type)
	}
	return first, nil
}

// nearestType takes the drifts that usually lose nothing. A scan fails on a value that the type cannot hold.
func nearestType(a, b *page.Type) *page.Type {
	isFloat := func(t *page.Type) bool { return t.Kind == page.Real || t.Kind == page.Double }
	switch {
	case a.IsInteger() && isFloat(b), isFloat(a) && b.IsInteger():
		return page.Of(page.Double)
	case a.Kind == page.Varbinary && b.IsText(), a.IsText() && b.Kind == page.Varbinary:
		return page.Of(page.Varchar)
	}
	return a
}

// filledIn gives the parts of t that are Unknown their type in guess.
func filledIn(t, guess *page.Type) *page.Type {
	if t.Kind == page.Unknown {
		return guess
	}
	if t.Kind != guess.Kind || !t.IsNested() {
		return t
	}
	filled := &page.Type{Kind: t.Kind, Fields: slices.Clone(t.Fields)}
	for i, field := range t.Fields {
		j := i
		if t.Kind == page.Row {
			j = page.Find(guess.Fields, field.Name)
		}
		if j >= 0 {
			filled.Fields[i].Type = filledIn(field.Type, guess.Fields[j].Type)
		}
	}
	if t.Kind == page.Row {
		for _, field := range guess.Fields {
			if page.Find(t.Fields, field.Name) < 0 {
				filled.Fields = append(filled.Fields, field)
			}
		}
	}
	return filled
}

var errAllUsed = errors.New("every part of the column has a value")

// usedType returns a column's type with Unknown for each part that is NULL in all the files. It stops reading
// once every part has shown a value.
func (s Site) usedType(ctx context.Context, files []*table.Split, column page.Field) (*page.Type, error) {
	used := page.Of(page.Unknown)
	for _, split := range files {
		if split.Within != "" {
			return column.Type, nil
		}
		t, err := env.Cached(ctx, s.Env, "hive used\x00"+column.Name+"\x00"+split.File.Key(), func(ctx context.Context) (*page.Type, int64, error) {
			used := page.Of(page.Unknown)
			err := s.readColumns(ctx, split.File, []page.Field{column}, func(p *page.Page) error {
				if used = nearest(used, typeOfValues(p.Blocks[0])); used.Equal(column.Type) {
					return errAllUsed
				}
				return nil
			})
			if errors.Is(err, errAllUsed) || isDamage(err) { // the queries that need the column meet the damage
				used, err = column.Type, nil
			}
			return used, itemSize, err
		})
		if err != nil {
			return nil, err
		}
		if used = nearest(used, t); used.Equal(column.Type) {
			break
		}
	}
	return used, nil
}

func typeOfValues(b *page.Block) *page.Type {
	used := page.Of(page.Unknown)
	for i := 0; i < b.Len && !used.Equal(b.Type); i++ {
		used = nearest(used, typeOfValue(b.Type, b.Value(i)))
	}
	return used
}

func typeOfValue(t *page.Type, v page.Value) *page.Type {
	if v.IsNull() {
		return page.Of(page.Unknown)
	}
	if !t.IsNested() {
		return t
	}
	used := &page.Type{Kind: t.Kind, Fields: slices.Clone(t.Fields)}
	for i := range used.Fields {
		used.Fields[i].Type = page.Of(page.Unknown)
	}
	for i, item := range v.Items() {
		i %= len(t.Fields)
		used.Fields[i].Type = nearest(used.Fields[i].Type, typeOfValue(t.Fields[i].Type, item))
	}
	return used
}

func nearest(a, b *page.Type) *page.Type { return (&merger{onClash: nearestType}).types(a, b) }
