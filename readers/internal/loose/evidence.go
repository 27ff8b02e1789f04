package loose

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// kinds is a set of the kinds of value.
type kinds uint8

const (
	booleans kinds = 1 << iota
	numbers
	dates
	texts
	objects
	arrays
	documents // objects with too many keys to be rows
)

// maxFields is the most keys that the objects of a column may have between them, and be a ROW.
const maxFields = 1000

// evidence is what the values of a column, a field or a whole file have shown.
type evidence struct {
	name    string
	key     string // as JSON usually spells it, with its colon
	seen    kinds
	numbers numberEvidence
	dates   dateEvidence
	fields  []*evidence
	byName  map[string]int
	element *evidence

	// These hold for one file.
	comma, dayFirst table.Known[bool] // how its numbers and dates are spelt, once that is settled
	dropped         bool              // a column without a name or a value
	object          int64             // the last one in which this key was met
}

// field returns the position of a field, which it adds if need be.
func (e *evidence) field(name string) int {
	i, known := e.byName[name]
	if !known {
		if e.byName == nil {
			e.byName = map[string]int{}
		}
		i, name = len(e.fields), strings.Clone(name)
		e.fields, e.byName[name] = append(e.fields, &evidence{name: name, key: string(page.AppendQuoted(nil, name)) + ":"}), i
	}
	return i
}

// find returns the field for one of some columns: that of its name, or else one that differs only in
// case and is no other column's.
func (e *evidence) find(name string, columns []page.Field) int {
	if i, ok := e.byName[name]; ok && !e.fields[i].dropped {
		return i
	}
	return slices.IndexFunc(e.fields, func(f *evidence) bool {
		return strings.EqualFold(f.name, name) && !f.dropped && !slices.ContainsFunc(columns, func(c page.Field) bool { return c.Name == f.name })
	})
}

// add takes in other, and shares nothing with it.
func (e *evidence) add(other *evidence) {
	e.seen |= other.seen
	e.numbers.add(&other.numbers)
	e.dates.add(other.dates)
	for _, field := range other.fields {
		if !field.dropped {
			e.fields[e.field(field.name)].add(field)
		}
	}
	if other.element != nil {
		e.elements().add(other.element)
	}
}

func (e *evidence) elements() *evidence {
	if e.element == nil {
		e.element = &evidence{}
	}
	return e.element
}

// Merge takes columns whose names differ only in case for one, unless a file has both.
func (e *evidence) Merge(other table.Evidence) table.Evidence {
	merged, next := &evidence{}, other.(*evidence) // no other package makes any
	merged.add(e)
	for _, field := range next.fields {
		name := field.name
		if _, exact := merged.byName[name]; !exact {
			isAlike := func(f *evidence) bool {
				_, taken := next.byName[f.name]
				return !taken && strings.EqualFold(f.name, name)
			}
			if i := slices.IndexFunc(merged.fields, isAlike); i >= 0 {
				name = merged.fields[i].name
			}
		}
		if !field.dropped {
			merged.fields[merged.field(name)].add(field)
		}
	}
	return merged
}

func (e *evidence) Columns() (columns []page.Field) {
	for _, field := range e.fields {
		if !field.dropped {
			columns = append(columns, page.Field{Name: field.name, Type: field.sqlType()})
		}
	}
	return columns
}

func (e *evidence) Blank() (names []string) {
	for _, field := range e.fields {
		if field.seen == 0 {
			names = append(names, field.name)
		}
	}
	return names
}

func (e *evidence) sqlType() *page.Type {
	switch {
	case e.seen == booleans:
		return page.Of(page.Boolean)
	case e.seen == numbers:
		return e.numbers.sqlType()
	case e.seen == dates:
		return e.dates.sqlType()
	case e.seen == arrays:
		return page.ArrayOf(e.elements().sqlType())
	case e.seen == objects && len(e.fields) > 0 && len(e.fields) <= maxFields && !slices.ContainsFunc(e.fields, isUnnamed):
		return page.RowOf(e.Columns()...)
	case e.seen >= objects:
		return page.Of(page.JSON)
	}
	return page.Of(page.Varchar)
}

func isUnnamed(e *evidence) bool { return e.name == "" }

// settle decides, for one file, between the spellings that all of a column's values allow.
func (e *evidence) settle(comma, dayFirst table.Known[bool]) {
	if e.comma = e.numbers.settle(comma); e.seen&numbers != 0 && !e.comma.OK {
		e.seen |= texts
	}
	if e.dayFirst = e.dates.settle(dayFirst); e.seen&dates != 0 && !e.dayFirst.OK {
		e.seen |= texts
	}
	for _, field := range e.fields {
		field.settle(comma, dayFirst)
	}
	if e.seen&arrays != 0 {
		e.elements().settle(comma, dayFirst)
	}
}

func (e *evidence) footprint() int64 {
	const own = 320
	size := int64(own + 2*len(e.name))
	for _, field := range e.fields {
		size += field.footprint()
	}
	if e.element != nil {
		size += e.element.footprint()
	}
	return size
}
