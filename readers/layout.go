package readers

import (
	"slices"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// A wishlist is the distinct fields that a scan needs, and who needs which.
type wishlist struct {
	fields  []page.Field
	byName  map[string][]int
	outputs []int
	filters []boundFilter
}

// A boundFilter knows where its columns are in a list of fields.
type boundFilter struct {
	table.Filter
	inputs []int
}

func newWishlist(request table.ScanRequest) *wishlist {
	w := &wishlist{byName: map[string][]int{}}
	w.outputs = w.add(request.Columns)
	for _, filter := range request.Constraint.Filters {
		w.filters = append(w.filters, boundFilter{filter, w.add(filter.Columns)})
	}
	return w
}

func (w *wishlist) add(fields []page.Field) []int {
	places := make([]int, len(fields))
	for i, field := range fields {
		if places[i] = w.find(field); places[i] < 0 {
			places[i] = len(w.fields)
			w.fields = append(w.fields, field)
			name := columnOf(field).Name
			w.byName[name] = append(w.byName[name], places[i])
		}
	}
	return places
}

func (w *wishlist) find(field page.Field) int {
	for _, i := range w.byName[columnOf(field).Name] {
		known := w.fields[i]
		if known.Name == field.Name && known.ID == field.ID && (known.Type == field.Type || !field.Type.IsNested() && known.Type.Equal(field.Type)) {
			return i
		}
	}
	return -1
}

// columnOf returns the table's column that holds a field, with all else in it marked Unread.
func columnOf(field page.Field) page.Field {
	if field.Part == nil {
		return field
	}
	var narrowed func(*page.Type, []int) *page.Type
	narrowed = func(t *page.Type, path []int) *page.Type {
		if len(path) == 0 {
			return field.Type
		}
		return onlyField(t, path[0], narrowed(t.Fields[path[0]].Type, path[1:]))
	}
	column := field.Part.Column
	column.Type = narrowed(column.Type, field.Part.Path)
	return column
}

// An origin says where one field's values come from in one file.
type origin struct {
	field    page.Field
	position bool               // the row's position in the file
	constant page.Value         // if there is no shape
	shape    *shape             // of the whole column
	inherits *table.Inheritance // what a NULL, or the lack of a shape, stands for
	within   int                // the file's ROW column that holds the shape's field, or -1
}

// A layout is a wishlist laid over one file. The origins start with those of the wishlist's fields.
type layout struct {
	mode    cast.Mode
	schema  []page.Field
	origins []origin
	deletes []boundFilter
}

func newLayout(w *wishlist, split *table.Split, constants map[string]page.Value, schema []page.Field) (*layout, error) {
	within, columns := -1, schema
	if split.Within != "" {
		if within = page.Find(schema, split.Within); within < 0 || schema[within].Type.Kind != page.Row {
			return nil, errs.Corruptf("the file has no struct column %q, which holds a transactional table's rows", split.Within)
		}
		columns = schema[within].Type.Fields
	}
	m := newMapper(split, columns)
	l := &layout{mode: m.mode, schema: schema}
	for _, field := range w.fields {
		if err := l.add(field, m, within, constants); err != nil {
			return nil, err
		}
		if inherited, ok := split.Inherited[field.Name]; ok {
			l.origins[len(l.origins)-1].inherit(inherited)
		}
	}
	return l, nil
}

func (l *layout) add(field page.Field, m *mapper, within int, constants map[string]page.Value) error {
	o, column := origin{field: field, within: within}, columnOf(field)
	if value, ok := constants[column.Name]; ok {
		o.constant = value
	} else if field.Name == table.PositionColumn {
		o.position = true
	} else if s, err := m.column(column); err != nil {
		return err
	} else if s.index < 0 {
		o.constant = column.Default
	} else {
		o.shape = s
	}
	for _, i := range o.path() {
		if !o.constant.IsNull() {
			o.constant = o.constant.Items()[i]
		}
	}
	l.origins = append(l.origins, o)
	return nil
}

func (o *origin) path() []int {
	if o.field.Part == nil {
		return nil
	}
	return o.field.Part.Path
}

// descent follows the field's path for as long as the file has it. It returns the way through the
// ROWs of the file's column, the shape that lies there, and the rest of the way through the table's.
func (o *origin) descent() (stored []int, s *shape, rest []int) {
	if o.within >= 0 {
		stored = []int{o.shape.index}
	}
	for s, rest = o.shape, o.path(); len(rest) > 0 && s.children != nil && s.children[rest[0]].index >= 0; rest = rest[1:] {
		s = s.children[rest[0]]
		stored = append(stored, s.index)
	}
	return stored, s, rest
}

func (o *origin) inherit(from table.Inheritance) {
	if o.inherits = &from; o.shape == nil {
		o.position, o.constant = from.ByPosition, page.IntValue(from.Base)
	}
}

// addDeletes finds the columns of the filters that drop deleted rows.
func (l *layout) addDeletes(w *wishlist, split *table.Split, filters []table.Filter) error {
	m := newMapper(split, l.schema)
	own := &wishlist{byName: map[string][]int{}}
	if split.Within != "" {
		m, w = newMapper(&table.Split{}, l.schema), &wishlist{}
	}
	first := len(l.origins)
	for _, filter := range filters {
		bound := boundFilter{filter, make([]int, len(filter.Columns))}
		for i, field := range filter.Columns {
			if bound.inputs[i] = w.find(field); bound.inputs[i] < 0 {
				bound.inputs[i] = first + own.add([]page.Field{field})[0]
			}
		}
		l.deletes = append(l.deletes, bound)
	}
	for _, field := range own.fields {
		if err := l.add(field, m, -1, split.Constants); err != nil {
			return err
		}
	}
	return nil
}

// column returns what a cursor has to decode for o.
func (l *layout) column(o origin) format.Column {
	column := format.Column{Index: o.shape.index, Type: o.shape.from}
	if o.within >= 0 {
		column = format.Column{Index: o.within, Type: onlyField(l.schema[o.within].Type, o.shape.index, o.shape.from)}
	}
	if path, s, _ := o.descent(); s.from.Kind != page.Row {
		column.Field = path
	}
	return column
}

// constants returns the values of the wishlist's fields that the whole file has in common.
func (l *layout) constants() map[string]page.Value {
	values := map[string]page.Value{}
	for _, o := range l.origins {
		if o.shape == nil && !o.position {
			values[o.field.Name] = o.constant
		}
	}
	return values
}

func (l *layout) isConstant(filter boundFilter) bool {
	return !slices.ContainsFunc(filter.inputs, func(i int) bool { return l.origins[i].shape != nil })
}
