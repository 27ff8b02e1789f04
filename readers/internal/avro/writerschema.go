package avro

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A declaration is an object of a schema's JSON: a type or a field.
type declaration struct {
	Name         string          `json:"name,omitempty"`
	Type         json.RawMessage `json:"type"`
	Logical      string          `json:"logicalType,omitempty"`
	AdjustToUTC  *bool           `json:"adjust-to-utc,omitempty"`
	Size         int             `json:"size,omitempty"`
	Precision    int             `json:"precision,omitempty"`
	Scale        *int            `json:"scale,omitempty"`
	Items        json.RawMessage `json:"items,omitempty"`
	Values       json.RawMessage `json:"values,omitempty"`
	Fields       []declaration   `json:"fields,omitzero"`
	Default      json.RawMessage `json:"default,omitempty"`
	OriginalName string          `json:"iceberg-field-name,omitempty"`
	FieldID      *int            `json:"field-id,omitempty"`
	ElementID    *int            `json:"element-id,omitempty"`
	KeyID        *int            `json:"key-id,omitempty"`
	ValueID      *int            `json:"value-id,omitempty"`
}

func (d declaration) text() json.RawMessage {
	text, _ := json.Marshal(d) // nothing in a declaration can fail to marshal
	return text
}

func quoted(word string) json.RawMessage { return page.AppendQuoted(nil, word) }

var plainTypes = map[page.Kind]string{
	page.Unknown: "null", page.Boolean: "boolean", page.TinyInt: "int", page.SmallInt: "int", page.Integer: "int",
	page.BigInt: "long", page.Real: "float", page.Double: "double",
	page.Varchar: "string", page.Char: "string", page.JSON: "string", page.Varbinary: "bytes",
}

// A schemaWriter spells types as the Iceberg specification does, down to the names of records,
// by which its Java library finds the classes of a manifest.
type schemaWriter struct {
	unnamed int
	err     error
}

func writerSchema(record string, fields []page.Field) ([]byte, error) {
	var w schemaWriter
	return w.record(record, fields), w.err
}

func (w *schemaWriter) record(name string, fields []page.Field) json.RawMessage {
	record := declaration{Name: name, Type: quoted("record"), Fields: make([]declaration, len(fields))}
	for i, f := range fields {
		field := &record.Fields[i]
		field.Name, field.Type, field.FieldID = legalName(strings.ReplaceAll(f.Name, ".", "_x2E")), w.optional(f), idOf(f)
		if f.Name == "" {
			field.Name = fmt.Sprint("field", i)
		} else if field.Name != f.Name {
			field.OriginalName = f.Name
		}
		if !f.NotNull {
			field.Default = json.RawMessage("null")
		}
	}
	return record.text()
}

func idOf(f page.Field) *int {
	if !f.HasID {
		return nil
	}
	return &f.ID
}

// name returns a name that no other type of the schema has.
func (w *schemaWriter) name(prefix string, f page.Field) string {
	if f.HasID && f.ID >= 0 {
		return fmt.Sprint(prefix, f.ID)
	}
	w.unnamed++
	return fmt.Sprint(prefix, "_", w.unnamed)
}

func (w *schemaWriter) optional(f page.Field) json.RawMessage {
	if f.NotNull || f.Type.Kind == page.Unknown {
		return w.required(f)
	}
	return fmt.Appendf(nil, `["null",%s]`, w.required(f))
}

func (w *schemaWriter) required(f page.Field) json.RawMessage {
	t := f.Type
	if name, ok := plainTypes[t.Kind]; ok {
		return quoted(name)
	}
	var d declaration
	switch t.Kind {
	case page.Date:
		d = declaration{Type: quoted("int"), Logical: "date"}
	case page.Time:
		d = declaration{Type: quoted("long"), Logical: "time-micros"}
		if t.Precision > 6 {
			w.err = errs.Unsupportedf("writing %s to Avro", t)
		}
	case page.Timestamp, page.TimestampTZ:
		d = declaration{Type: quoted("long"), Logical: "timestamp-micros", AdjustToUTC: new(t.Kind == page.TimestampTZ)}
		if t.Precision > 6 {
			d.Logical = "timestamp-nanos"
		}
	case page.Decimal:
		size := int(math.Ceil((float64(t.Precision)*math.Log2(10) + 1) / 8))
		d = declaration{Type: quoted("fixed"), Name: w.name("decimal", f), Logical: "decimal", Size: size, Precision: t.Precision, Scale: &t.Scale}
	case page.UUID:
		d = declaration{Type: quoted("fixed"), Name: w.name("uuid", f), Logical: "uuid", Size: uuidSize}
	case page.Array:
		d = declaration{Type: quoted("array"), Items: w.optional(t.Fields[0]), ElementID: idOf(t.Fields[0])}
	case page.Map:
		d = w.mapOf(t.Fields[0], t.Fields[1])
	case page.Row:
		return w.record(w.name("r", f), t.Fields)
	default:
		w.err = errs.Unsupportedf("writing %s to Avro", t)
		return quoted("null")
	}
	return d.text()
}

func (w *schemaWriter) mapOf(key, value page.Field) declaration {
	if key.Type.IsText() {
		return declaration{Type: quoted("map"), Values: w.optional(value), KeyID: idOf(key), ValueID: idOf(value)}
	}
	key.Name, key.NotNull, value.Name = "key", true, "value"
	pair := w.record(w.name("k", key)+w.name("_v", value), []page.Field{key, value})
	return declaration{Type: quoted("array"), Logical: "map", Items: pair}
}
