// Package sparkschema reads and writes Spark's JSON for a schema, which Delta's log and Spark's
// tables in a metastore both hold. A schema that is read and written again loses nothing.
package sparkschema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// The names of the nested types.
const (
	Struct = "struct"
	Array  = "array"
	Map    = "map"
)

// A Type is a nested type, or a primitive one such as "long" or "decimal(10,2)".
type Type struct {
	Name     string
	Fields   []*Field // of a struct
	Key      *Type    // of a map
	Element  *Type    // of an array, or a map's value
	Required bool     // Element is never NULL
	defined  string   // the JSON of a user-defined type, which is stored as the rest of t says
}

// A Field is a column, or a part of a struct.
type Field struct {
	Name     string
	Type     *Type
	Required bool
	Notes    map[string]json.RawMessage // its metadata
}

// CommentNote is the key of a field's comment.
const CommentNote = "comment"

// Note returns a note that is a string as its contents, any other as it is spelt, and a missing one as "".
func (f *Field) Note(key string) string { return Text(f.Notes[key]) }

// Text returns the contents of a JSON string, and any other JSON as it is spelt.
func Text(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// SetNote sets a note to a string, or removes it if that is empty.
func (f *Field) SetNote(key, text string) {
	if f.Notes[key] = page.AppendQuoted(nil, text); text == "" {
		delete(f.Notes, key)
	}
}

// IsUserDefined reports whether Spark reads t through a class, which a change to t would break.
func (t *Type) IsUserDefined() bool { return t.defined != "" }

// Parse reads a schema, which is a struct. An error that has no kind is the JSON decoder's.
func Parse(text string) (*Type, error) {
	root, err := parseType(jx.DecodeStr(text), 0)
	if err == nil && root.Name != Struct {
		return nil, errs.Corruptf("it is not a struct")
	}
	return root, err
}

func parseType(d *jx.Decoder, depth int) (t *Type, err error) {
	if depth > page.MaxDepth {
		return nil, errs.New(errs.Limit, "types are nested more than %d levels deep", page.MaxDepth)
	}
	t = new(Type)
	if d.Next() == jx.String {
		if t.Name, err = d.Str(); err == nil && t.Name != Struct && t.Name != Array && t.Name != Map {
			return t, nil
		}
		return nil, errs.Corruptf("type %q is incomplete", t.Name)
	}
	var stored *Type
	others := map[string]json.RawMessage{}
	err = d.Obj(func(d *jx.Decoder, key string) (err error) {
		switch key {
		case "type":
			t.Name, err = d.Str()
		case "keyType":
			t.Key, err = parseType(d, depth+1)
		case "elementType", "valueType":
			t.Element, err = parseType(d, depth+1)
		case "sqlType":
			stored, err = parseType(d, depth+1)
		case "containsNull", "valueContainsNull":
			t.Required, err = d.Bool()
			t.Required = !t.Required
		case "fields":
			err = d.Arr(func(d *jx.Decoder) error {
				f, err := parseField(d, depth+1)
				t.Fields = append(t.Fields, f)
				return err
			})
		default:
			others[key], err = readRaw(d)
		}
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case t.Name == "udt" && stored != nil:
		others["type"], others["sqlType"] = json.RawMessage(`"udt"`), stored.appendTo(nil)
		stored.defined = string(appendObject(nil, others))
		return stored, nil
	case t.Name == Struct, t.Name == Array && t.Element != nil, t.Name == Map && t.Element != nil && t.Key != nil:
		return t, nil
	}
	return nil, errs.Unsupportedf("Spark's type %q", t.Name)
}

func readRaw(d *jx.Decoder) (json.RawMessage, error) {
	raw, err := d.Raw()
	return json.RawMessage(strings.TrimSpace(string(raw))), err
}

func parseField(d *jx.Decoder, depth int) (*Field, error) {
	f := &Field{Notes: map[string]json.RawMessage{}}
	err := d.Obj(func(d *jx.Decoder, key string) (err error) {
		switch {
		case key == "name":
			f.Name, err = d.Str()
		case key == "type":
			f.Type, err = parseType(d, depth)
		case key == "nullable":
			f.Required, err = d.Bool()
			f.Required = !f.Required
		case key == "metadata" && d.Next() != jx.Null:
			err = d.Obj(func(d *jx.Decoder, key string) (err error) {
				f.Notes[key], err = readRaw(d)
				return err
			})
		default:
			err = d.Skip()
		}
		return err
	})
	if err == nil && f.Type == nil {
		return f, errs.Corruptf("column %q has no type", f.Name)
	}
	return f, err
}

// String returns t's JSON.
func (t *Type) String() string { return string(t.appendTo(nil)) }

func (t *Type) appendTo(out []byte) []byte {
	switch {
	case t.IsUserDefined():
		return append(out, t.defined...)
	case t.Name == Array:
		return fmt.Appendf(t.Element.appendTo(append(out, `{"type":"array","elementType":`...)), `,"containsNull":%t}`, !t.Required)
	case t.Name == Map:
		out = t.Key.appendTo(append(out, `{"type":"map","keyType":`...))
		return fmt.Appendf(t.Element.appendTo(append(out, `,"valueType":`...)), `,"valueContainsNull":%t}`, !t.Required)
	case t.Name != Struct:
		return page.AppendQuoted(out, t.Name)
	}
	out = append(out, `{"type":"struct","fields":[`...)
	for i, f := range t.Fields {
		if i > 0 {
			out = append(out, ',')
		}
		out = f.Type.appendTo(append(page.AppendQuoted(append(out, `{"name":`...), f.Name), `,"type":`...))
		out = append(appendObject(fmt.Appendf(out, `,"nullable":%t,"metadata":`, !f.Required), f.Notes), '}')
	}
	return append(out, "]}"...)
}

func appendObject(out []byte, members map[string]json.RawMessage) []byte {
	out = append(out, '{')
	for i, key := range slices.Sorted(maps.Keys(members)) {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(page.AppendQuoted(out, key), ':'), members[key]...)
	}
	return append(out, '}')
}

// A Dialect is what one table format makes of Spark's types.
type Dialect struct {
	Primitive func(name string) (*page.Type, error)
	// Complete, if set, finishes a field that has its name, type and comment, or leaves it out.
	Complete func(*page.Field, *Field) (keep bool, err error)
	// NotNull says that the format's files hold no NULL where the schema allows none.
	NotNull bool
}

// Convert returns the type that queries see.
func (d Dialect) Convert(t *Type) (*page.Type, error) {
	if t.Name == Struct {
		return d.convertStruct(t)
	}
	if t.Name != Array && t.Name != Map {
		return d.Primitive(t.Name)
	}
	element, err := d.Convert(t.Element)
	if err != nil {
		return nil, err
	}
	list := page.ArrayOf(element)
	if t.Name == Map {
		key, err := d.Convert(t.Key)
		if err != nil {
			return nil, err
		}
		list = page.MapOf(key, element)
	}
	list.Fields[len(list.Fields)-1].NotNull = d.NotNull && t.Required
	return list, nil
}

func (d Dialect) convertStruct(t *Type) (*page.Type, error) {
	var fields []page.Field
	for _, from := range t.Fields {
		converted, err := d.Convert(from.Type)
		f, keep := page.Field{Name: from.Name, Type: converted, NotNull: d.NotNull && from.Required, Comment: from.Note(CommentNote)}, true
		if err == nil && d.Complete != nil {
			keep, err = d.Complete(&f, from)
		}
		if err != nil {
			return nil, err
		}
		if keep {
			fields = append(fields, f)
		}
	}
	return page.RowOf(fields...), nil
}

// Walk visits every field under t, each before its own.
func (t *Type) Walk(visit func(*Field)) {
	if t == nil {
		return
	}
	for _, f := range t.Fields {
		visit(f)
		f.Type.Walk(visit)
	}
	t.Key.Walk(visit)
	t.Element.Walk(visit)
}
