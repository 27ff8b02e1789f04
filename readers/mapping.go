package readers

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/variant"
)

// A shape says how a field of a file becomes a field of the table. It is plain data, shared by readers.
type shape struct {
	field    page.Field // the table's
	index    int        // among the file's fields at this level, or -1 if the file lacks it
	from     *page.Type // the file's, with what is not needed marked Unread
	misfit   bool       // the file's type is not one for the table's, so it may hold nothing but NULLs
	children []*shape   // for a nested type, one for each of the table's fields
}

// A mapper finds a table's fields in one file.
type mapper struct {
	mapping  table.Mapping
	mode     cast.Mode
	top      *finder
	declared *finder // the split's Columns
}

func newMapper(split *table.Split, schema []page.Field) *mapper {
	m := &mapper{mapping: split.Mapping, mode: cast.Widen, top: &finder{fields: schema}, declared: &finder{fields: split.Columns}}
	if len(split.Columns) > 0 {
		m.mode = cast.Hive
		if split.File.Format == table.ORC && m.mapping == table.ByName && hasHiveNames(schema) {
			m.mapping = table.ByPosition
		}
	}
	return m
}

// hasHiveNames reports whether fields have the placeholder names that old Hive writers give.
func hasHiveNames(fields []page.Field) bool {
	for i, field := range fields {
		if field.Name != "_col"+strconv.Itoa(i) {
			return false
		}
	}
	return true
}

// column maps a top-level column.
func (m *mapper) column(field page.Field) (*shape, error) {
	var declared *page.Type
	position := m.declared.byName(field.Name)
	if name, renamed := strings.CutSuffix(field.Name, table.StoredSuffix); renamed && position < 0 {
		position = m.declared.byName(name)
	}
	if position >= 0 {
		declared = m.declared.fields[position].Type
	}
	index := position
	if m.mapping != table.ByPosition {
		index = m.top.find(field, m.mapping)
	}
	if m.mapping == table.ByIDAlone && field.HasID && len(m.top.ids) == 0 {
		place := field.ID - 1
		if place >= len(m.top.fields) {
			place = -1
		}
		if index != place {
			return nil, errs.Unsupportedf("finding column %q in a file that has no field ids, without the table property schema.name-mapping.default,", field.Name)
		}
	}
	s, err := m.shapeOf(field, m.top.fields, index, declared)
	if err != nil {
		return nil, fmt.Errorf("column %q: %w", field.Name, err)
	}
	return s, nil
}

// shapeOf maps field to stored[index]. declared is the field's type in the metastore's partition, if known.
func (m *mapper) shapeOf(field page.Field, stored []page.Field, index int, declared *page.Type) (*shape, error) {
	if index < 0 || index >= len(stored) || field.Unread {
		return &shape{field: field, index: -1}, nil
	}
	from, to := stored[index].Type, field.Type
	s := &shape{field: field, index: index, from: from}
	switch {
	case s.isVariant():
		return s, nil
	case !to.IsNested() || from.Kind != to.Kind:
		_, err := cast.New(from, to, m.mode, 0)
		if s.misfit = err != nil; s.misfit && (m.mode != cast.Widen || m.mapping != table.ByName) {
			return nil, s.errMisfit()
		}
		return s, nil
	}
	if declared != nil && declared.Kind != to.Kind {
		declared = nil
	}
	inner := &finder{fields: from.Fields}
	read := slices.Clone(from.Fields)
	for i := range read {
		read[i].Unread = to.Kind == page.Row
	}
	for i, child := range to.Fields {
		at := i
		if to.Kind == page.Row {
			at = m.rowField(inner, child, i, declared)
		}
		var childDeclared *page.Type
		if declared != nil && i < len(declared.Fields) {
			childDeclared = declared.Fields[i].Type
		}
		mapped, err := m.shapeOf(child, from.Fields, at, childDeclared)
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", child.Name, err)
		}
		if s.children = append(s.children, mapped); mapped.index >= 0 {
			read[at].Type, read[at].Unread = mapped.from, false
		}
	}
	if len(read) > 0 && !slices.ContainsFunc(read, func(f page.Field) bool { return !f.Unread }) {
		read = onlyField(from, 0, firstLeaf(from.Fields[0].Type)).Fields // to learn which rows are NULL
	}
	s.from = withFields(from, read)
	return s, nil
}

// rowField finds the table's i-th field of a ROW. As in Trino, it has the same place in the type
// that the partition declares, and that type's name for it in the file.
func (m *mapper) rowField(stored *finder, field page.Field, i int, declared *page.Type) int {
	switch {
	case declared == nil:
		return stored.find(field, m.mapping)
	case i >= len(declared.Fields):
		return -1
	case hasHiveNames(stored.fields):
		return i
	}
	return stored.byName(declared.Fields[i].Name)
}

func (s *shape) errMisfit() error {
	return errs.New(errs.Unsupported, "the file has %s, which cannot be read as the table's %s", s.from, s.field.Type)
}

func (s *shape) isVariant() bool {
	kind := s.field.Type.Kind
	return (kind == page.JSON || kind == page.Variant) && variant.Stores(s.from)
}

func withFields(t *page.Type, fields []page.Field) *page.Type {
	changed := *t
	changed.Fields = fields
	return &changed
}

// onlyField returns a ROW type of which only field i is read, as fieldType.
func onlyField(row *page.Type, i int, fieldType *page.Type) *page.Type {
	fields := slices.Clone(row.Fields)
	for j := range fields {
		fields[j].Unread = j != i
	}
	fields[i].Type = fieldType
	return withFields(row, fields)
}

func firstLeaf(t *page.Type) *page.Type {
	if t.Kind != page.Row || len(t.Fields) == 0 {
		return t
	}
	return onlyField(t, 0, firstLeaf(t.Fields[0].Type))
}

// A finder looks up the fields of one level, in constant time however wide that is.
type finder struct {
	fields        []page.Field
	exact, folded map[string]int
	ids           map[int]int
}

func (f *finder) index() {
	if f.exact != nil {
		return
	}
	f.exact, f.folded, f.ids = map[string]int{}, map[string]int{}, map[int]int{}
	for i, field := range slices.Backward(f.fields) {
		f.exact[field.Name], f.folded[strings.ToLower(field.Name)] = i, i
		if field.HasID {
			f.ids[field.ID] = i
		}
	}
}

func (f *finder) byName(name string) int {
	f.index()
	if i, ok := f.exact[name]; ok {
		return i
	}
	if i, ok := f.folded[strings.ToLower(name)]; ok {
		return i
	}
	return -1
}

func (f *finder) find(field page.Field, mapping table.Mapping) int {
	if f.index(); (mapping == table.ByID || mapping == table.ByIDAlone) && field.HasID && len(f.ids) > 0 {
		if i, ok := f.ids[field.ID]; ok {
			return i
		}
		return -1
	}
	if len(field.Physical) == 0 {
		return f.byName(field.Name)
	}
	for _, name := range field.Physical {
		if i := f.byName(name); i >= 0 {
			return i
		}
	}
	return -1
}
