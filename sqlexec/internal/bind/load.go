package bind

import (
	"slices"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A load is a relation whose columns a * stores as they are. If their types were inferred, the table's
// are the better guess: a day's file may have no rows, a column no values, or postcodes no leading zero.
type load struct {
	from   syntax.Relation
	into   []page.Field
	byName bool
}

func loadOf(from syntax.Relation, into []page.Field, byName bool) load {
	if a, ok := from.(*syntax.Aliased); ok && (a.Columns == nil || !byName) {
		from = a.Input
	}
	return load{from, into, byName}
}

// allOf returns the relation of a SELECT *, and nil for any other query.
func allOf(q *syntax.Query) syntax.Relation {
	if s, ok := q.Body.(*syntax.Select); ok && len(s.Items) == 1 {
		if it := s.Items[0]; it.Star && it.Exclude == nil && it.Replace == nil {
			return s.From
		}
	}
	return nil
}

// loaded returns what a relation names, in types that the statement can store if that is its load.
func (p *Pass) loaded(written syntax.Relation, t *source) *source {
	if written != p.load.from || t.view != nil || !t.Snapshot.Definition().Inferred {
		return t
	}
	d := t.Snapshot.Definition()
	columns := slices.Clone(d.Columns)
	for i, column := range d.Columns {
		into := i
		if p.load.byName {
			into = page.Find(p.load.into, column.Name)
		}
		switch {
		case into < 0 || into >= len(p.load.into) || slices.Contains(d.Partitioning, column.Name):
		case slices.Contains(d.Blank, column.Name):
			columns[i].Type = p.load.into[into].Type
		default:
			columns[i].Type = storable(column.Type, p.load.into[into].Type)
		}
	}
	retyped := *t
	retyped.Snapshot = table.Retyped(t.Snapshot, columns)
	return &retyped
}

// storable keeps as much of an inferred type as a column can take. An object's keys have no order, and
// may be absent; one that the column lacks stays, so that the statement fails and does not lose it.
func storable(inferred, column *page.Type) *page.Type {
	switch {
	case inferred.Kind == page.Array && column.Kind == page.Array:
		return page.ArrayOf(storable(inferred.Fields[0].Type, column.Fields[0].Type))
	case inferred.Kind == page.Row && column.Kind == page.Row:
		var fields []page.Field
		further := slices.Clone(inferred.Fields)
		for _, f := range column.Fields {
			field := page.Field{Name: f.Name, Type: f.Type}
			if i := page.Find(further, f.Name); i >= 0 {
				field.Type, further = storable(further[i].Type, f.Type), slices.Delete(further, i, i+1)
			}
			fields = append(fields, field)
		}
		return page.RowOf(append(fields, further...)...)
	}
	if _, err := cast.New(inferred, column, cast.Assign, 0); err != nil {
		return column
	}
	return inferred
}
