package iceberg

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// An evolution is the table's current schema while it is changed.
type evolution struct {
	*metadata
	before *schema
	next   *schemaJSON
	lastID int
}

func (s *snapshot) evolve() *evolution {
	return &evolution{s.metadata, s.columns, s.schemaJSON(s.columns.id).unparsed(), s.LastColumnID}
}

// updates make the result the current schema.
func (e *evolution) updates() (updates []update) {
	content := e.next.content()
	if at := slices.IndexFunc(e.Schemas, func(s *schemaJSON) bool { return s.content() == content }); at < 0 {
		e.next.ID = 0
		for _, s := range e.Schemas {
			e.next.ID = max(e.next.ID, s.ID+1)
		}
		updates = []update{addSchema{e.next, e.lastID}, setCurrentSchema{lastAdded}}
	} else if e.schemaJSON(e.CurrentSchemaID).content() != content {
		updates = []update{setCurrentSchema{e.Schemas[at].ID}}
	}
	if mapped, _ := parseNameMapping(e.Properties[nameMappingProperty]); len(updates) > 0 && mapped != nil { // parsed with the schema
		updates = append(updates, setProperties{map[string]string{nameMappingProperty: string(encode(withNamesOf(mapped, e.next.Fields)))}})
	}
	return updates
}

// A level is the columns of the table, or the parts of one nested type.
type level struct {
	kind   page.Kind
	fields []fieldJSON
}

// within lets change edit the parts of the field at path, or the columns if that is empty.
func (e *evolution) within(path table.ColumnPath, change func(*level) error) error {
	top := level{page.Row, slices.Clone(e.next.Fields)}
	err := top.descend(path, change)
	e.next.Fields = top.fields
	return err
}

func (l *level) descend(path table.ColumnPath, change func(*level) error) error {
	if len(path) == 0 {
		return change(l)
	}
	at, err := l.find(path[0])
	if err != nil {
		return err
	}
	var inner level
	if inner.kind, inner.fields, err = partsOf(l.fields[at].Type); err != nil {
		return errs.New(errs.Invalid, "%q has no fields", path[0])
	}
	if l.kind == page.Map && at == 0 {
		return errs.Unsupportedf("changing the key of a map in an Iceberg table")
	}
	err = inner.descend(path[1:], change)
	l.fields[at].Type = nestedType(inner.kind, inner.fields)
	return err
}

func (l *level) find(name string) (int, error) {
	if at := slices.IndexFunc(l.fields, func(f fieldJSON) bool { return f.Name == name }); at >= 0 {
		return at, nil
	}
	return 0, errs.New(errs.Invalid, "column %q does not exist", name)
}

// at lets change edit the field at path, given the column that it was.
func (e *evolution) at(path table.ColumnPath, change func(l *level, f *fieldJSON, c *column) error) error {
	return e.within(path[:len(path)-1], func(l *level) error {
		at, err := l.find(path[len(path)-1])
		if err != nil {
			return err
		}
		return change(l, &l.fields[at], e.before.columns[l.fields[at].ID])
	})
}

// checkName refuses a name for the field with the given id if another has it.
func (e *evolution) checkName(l *level, parent table.ColumnPath, name string, id int) error {
	if l.kind != page.Row {
		return errs.New(errs.Invalid, "%q is not a ROW", strings.Join(parent, "."))
	}
	if slices.ContainsFunc(l.fields, func(f fieldJSON) bool { return f.ID != id && strings.EqualFold(f.Name, name) }) {
		return errs.New(errs.AlreadyExists, "column %q already exists", name)
	}
	full := strings.Join(append(slices.Clip(parent), name), ".")
	spec, _ := e.spec(e.DefaultSpecID)
	if slices.ContainsFunc(spec.Fields, func(f partitionField) bool { return f.SourceID != id && strings.EqualFold(f.Name, full) }) {
		return errs.New(errs.AlreadyExists, "a partition field is named %q already", full)
	}
	return nil
}

func (e *evolution) addColumn(add table.AddColumn) error {
	return e.within(add.Parent, func(l *level) error {
		field := add.Column
		if err := e.checkName(l, add.Parent, field.Name, noFieldID); err != nil {
			return err
		}
		added, err := e.number([]page.Field{field})
		switch {
		case err != nil:
			return err
		case field.Default.IsNull() && field.NotNull:
			return errs.Unsupportedf("adding a NOT NULL column without a default to an Iceberg table")
		case field.Default.IsNull():
		case !e.hasLineage():
			return errs.Unsupportedf("a default for the existing rows of an Iceberg table before format_version 3")
		default:
			if added[0].InitialDefault, err = spellDefault(field.Type, field.Default); err != nil {
				return err
			}
			added[0].WriteDefault = added[0].InitialDefault
		}
		l.fields = append(l.fields, added...)
		return nil
	})
}

func (e *evolution) dropColumn(path table.ColumnPath) error {
	return e.at(path, func(l *level, _ *fieldJSON, c *column) error {
		holds := func(id int) bool {
			inner := e.before.columns[id]
			return inner != nil && len(inner.path) >= len(c.path) && slices.Equal(inner.path[:len(c.path)], c.path)
		}
		var why string
		switch {
		case l.kind != page.Row || len(l.fields) == 1:
			why = "nothing would be left in its place"
		case slices.ContainsFunc(e.sortOrder().Fields, func(f sortField) bool { return holds(f.SourceID) }):
			why = "the table is sorted by it"
		case slices.ContainsFunc(e.next.IdentifierIDs, holds):
			why = "it is one of the table's identifier fields"
		default:
			l.fields = slices.DeleteFunc(l.fields, func(f fieldJSON) bool { return f.ID == c.ID })
			return nil
		}
		return errs.New(errs.Invalid, "cannot drop %q: %s", e.before.fullName(c), why)
	})
}

func (e *evolution) renameColumn(rename table.RenameColumn) error {
	return e.at(rename.Path, func(l *level, f *fieldJSON, _ *column) error {
		err := e.checkName(l, rename.Path[:len(rename.Path)-1], rename.To, f.ID)
		f.Name = rename.To
		return err
	})
}

func (e *evolution) setNotNull(set table.SetNotNull) error {
	return e.at(set.Path, func(l *level, f *fieldJSON, c *column) error {
		identifies := func(id int) bool { return slices.Contains(e.before.lineTo(id), c) }
		if !set.NotNull && (l.kind == page.Map && f.Name == "key" || slices.ContainsFunc(e.next.IdentifierIDs, identifies)) {
			return errs.New(errs.Invalid, "%q is a key, and so cannot be NULL", e.before.fullName(c))
		}
		f.Required = set.NotNull
		return nil
	})
}

func (e *evolution) setComment(set table.SetComment) error {
	return e.at(set.Path, func(l *level, f *fieldJSON, c *column) error {
		if f.Doc = set.Comment; l.kind != page.Row {
			return errs.Unsupportedf("a comment on %q, which is part of an array or map,", e.before.fullName(c))
		}
		return nil
	})
}

func (e *evolution) setType(set table.SetType) error {
	return e.at(set.Path, func(l *level, f *fieldJSON, c *column) (err error) {
		if l.kind == page.Map && f.Name == "key" {
			return errs.Unsupportedf("changing the key of a map in an Iceberg table")
		}
		f.Type, err = e.widen(*f, set.Type)
		return err
	})
}

// widen follows the specification's type promotions. A nested type keeps its parts.
func (e *evolution) widen(f fieldJSON, to *page.Type) (json.RawMessage, error) {
	c := e.before.columns[f.ID]
	from := c.Type
	refusal := errs.Unsupportedf("changing %q from %s to %s, which is no widening that Iceberg has,", e.before.fullName(c), from, to)
	if from.IsNested() || to.IsNested() {
		if from.Kind != to.Kind || len(from.Fields) != len(to.Fields) {
			return nil, refusal
		}
		_, parts, err := partsOf(f.Type)
		for i := 0; err == nil && i < len(parts); i++ {
			if from.Kind == page.Row && !strings.EqualFold(parts[i].Name, to.Fields[i].Name) || from.Kind == page.Map && i == 0 && !from.Fields[0].Type.Equal(to.Fields[0].Type) {
				return nil, refusal
			}
			parts[i].Type, err = e.widen(parts[i], to.Fields[i].Type)
		}
		if err != nil {
			return nil, err
		}
		return nestedType(from.Kind, parts), nil
	}
	spelt, err := e.encodeType(to)
	if err != nil {
		return nil, err
	}
	name, _, _ := parsePrimitive(unquoted(spelt))
	switch change := c.typeName + " " + name; {
	case change == "decimal decimal" && (to.Scale != from.Scale || to.Precision < from.Precision):
	case change == "int int" && to.Kind != page.Integer, change == "string string" && to.Precision > 0: // narrower than it reads now
	case c.typeName == name, change == "int long", change == "float double":
		return spelt, nil
	}
	return nil, refusal
}

// replaceColumns keeps the id of a column that keeps its name, and its primitive type or a widening of
// it, for the table's other branches and earlier partitionings.
func (e *evolution) replaceColumns(columns []page.Field) (err error) {
	old := e.next.Fields
	e.next.IdentifierIDs = nil
	if e.next.Fields, err = e.number(columns); err != nil {
		return err
	}
	for i, f := range columns {
		at := slices.IndexFunc(old, func(o fieldJSON) bool { return o.Name == f.Name })
		if at < 0 || f.Type.IsNested() {
			continue
		}
		_, stored, _ := parsePrimitive(unquoted(e.next.Fields[i].Type))
		if _, err := e.widen(old[at], stored); err == nil {
			e.next.Fields[i].ID = old[at].ID
		}
	}
	return nil
}

// number gives ids to a level before those below it, as catalogs do when they make a table.
func (e *evolution) number(fields []page.Field) ([]fieldJSON, error) {
	encoded, seen := make([]fieldJSON, len(fields)), map[string]bool{}
	for i, f := range fields {
		if f.Name == "" || seen[strings.ToLower(f.Name)] {
			return nil, errs.New(errs.Invalid, "every column and ROW field of an Iceberg table needs a name of its own, which %q is not", f.Name)
		}
		seen[strings.ToLower(f.Name)], e.lastID = true, e.lastID+1
		encoded[i] = fieldJSON{ID: e.lastID, Name: f.Name, Required: f.NotNull, Doc: f.Comment}
	}
	for i, f := range fields {
		var err error
		if encoded[i].Type, err = e.encodeType(f.Type); err != nil {
			return nil, fmt.Errorf("column %q: %w", f.Name, err)
		}
	}
	return encoded, nil
}

var typeNames = map[page.Kind]string{
	page.Boolean: "boolean", page.TinyInt: "int", page.SmallInt: "int", page.Integer: "int", page.BigInt: "long",
	page.Real: "float", page.Double: "double", page.Varchar: "string", page.Char: "string", page.JSON: "string", page.Varbinary: "binary",
	page.Date: "date", page.Time: "time", page.Timestamp: "timestamp", page.TimestampTZ: "timestamptz", page.UUID: "uuid",
}

// typeName returns the name of the primitive type that stores t, or "".
func (m *metadata) typeName(t *page.Type) string {
	switch {
	case t.Kind == page.Decimal:
		return "decimal"
	case t.Storage() == page.StoreStamp && inNanos(t) && m.hasLineage():
		return typeNames[t.Kind] + "_ns"
	}
	return typeNames[t.Kind]
}

func (e *evolution) encodeType(t *page.Type) (json.RawMessage, error) {
	fields := t.Fields
	switch name := e.typeName(t); {
	case t.Kind == page.Decimal:
		return encode(fmt.Sprintf("decimal(%d, %d)", t.Precision, t.Scale)), nil
	case name != "":
		return encode(name), nil
	case t.Kind == page.Array:
		fields = []page.Field{named("element", fields[0].Type)}
	case t.Kind == page.Map:
		fields = []page.Field{named("key", fields[0].Type), named("value", fields[1].Type)}
	case t.Kind != page.Row:
		return nil, errs.Unsupportedf("storing %s in an Iceberg table", t)
	}
	parts, err := e.number(fields)
	if err != nil {
		return nil, err
	}
	return nestedType(t.Kind, parts), nil
}
