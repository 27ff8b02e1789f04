package delta

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// The modes of column mapping.
const (
	mapNone = "none"
	mapName = "name"
	mapID   = "id"
)

// A schema is the columns of one version of a table.
type schema struct {
	fields     []page.Field
	partitions []int // positions in fields, in the order of partitioning
	mapping    string
	widened    bool   // some column had a narrower type when older files were written
	unwritable string // the first thing in the schema that a writer would have to honour and we do not
}

var primitiveTypes = map[string]*page.Type{
	"boolean":       page.Of(page.Boolean),
	"byte":          page.Of(page.TinyInt),
	"short":         page.Of(page.SmallInt),
	"integer":       page.Of(page.Integer),
	"long":          page.Of(page.BigInt),
	"float":         page.Of(page.Real),
	"double":        page.Of(page.Double),
	"string":        page.Of(page.Varchar),
	"binary":        page.Of(page.Varbinary),
	"date":          page.Of(page.Date),
	"timestamp":     page.Sized(page.TimestampTZ, 6),
	"timestamp_ntz": page.Sized(page.Timestamp, 6),
	"variant":       page.Of(page.JSON),
	"void":          page.Of(page.Unknown),
}

// obligations names what a key in a field's metadata asks of writers.
var obligations = map[string]string{
	"delta.invariants":           "an invariant (of the feature invariants)",
	"delta.generationExpression": "a generated column (of the feature generatedColumns)",
	"delta.identity.start":       "an identity column (of the feature identityColumns)",
	"CURRENT_DEFAULT":            "a default (of the feature allowColumnDefaults)",
	"__CHAR_VARCHAR_TYPE_STRING": "a length constraint",
}

func parseSchema(m *metadata, p *protocol) (*schema, error) {
	if provider := m.Format.Provider; provider != "" && !strings.EqualFold(provider, "parquet") {
		return nil, errs.Unsupportedf("Delta data format %q", provider)
	}
	s := &schema{mapping: strings.ToLower(m.Configuration[keyMappingMode])}
	switch {
	case s.mapping == "",
		p.MinWriterVersion >= writerWithFeatures && p.MinReaderVersion != 2 && !p.lists(featureColumnMapping),
		p.MinReaderVersion < 2 && !strings.Contains(m.SchemaString, "delta.columnMapping.physicalName"):
		s.mapping = mapNone // the setting counts only where the protocol or the writer took it up
	case s.mapping != mapNone && s.mapping != mapName && s.mapping != mapID:
		return nil, errs.Unsupportedf("Delta column mapping mode %q", s.mapping)
	}
	root, err := s.parseType(jx.DecodeStr(m.SchemaString), 0)
	if err != nil {
		return nil, malformed("the table's schema", err)
	}
	if root.Kind != page.Row {
		return nil, errs.Corruptf("the table's schema is not a struct")
	}
	s.fields = root.Fields
	for _, name := range m.PartitionColumns {
		i := page.Find(s.fields, name)
		if i < 0 || s.fields[i].Type.IsNested() {
			return nil, errs.Corruptf("partition column %q is not a simple column of the table", name)
		}
		s.partitions = append(s.partitions, i)
	}
	return s, nil
}

func (s *schema) isPartition(column int) bool { return slices.Contains(s.partitions, column) }

// physicalName returns the name that files, statistics and partition values use for f.
func physicalName(f page.Field) string {
	if len(f.Physical) > 0 {
		return f.Physical[0]
	}
	return f.Name
}

func (s *schema) parseType(d *jx.Decoder, depth int) (*page.Type, error) {
	if depth > page.MaxDepth {
		return nil, errs.New(errs.Limit, "types are nested more than %d levels deep", page.MaxDepth)
	}
	if d.Next() == jx.String {
		name, err := d.Str()
		if err != nil {
			return nil, err
		}
		if name == "variant" {
			s.unwritable = "a variant column (of the feature variantType)"
		}
		return parsePrimitive(name)
	}
	var (
		kind       string
		fields     []page.Field
		key, value *page.Type
		nullable   = true
	)
	err := d.ObjBytes(func(d *jx.Decoder, name []byte) (err error) {
		switch string(name) {
		case "type":
			kind, err = d.Str()
		case "keyType":
			key, err = s.parseType(d, depth+1)
		case "elementType", "valueType", "sqlType":
			value, err = s.parseType(d, depth+1)
		case "containsNull", "valueContainsNull":
			nullable, err = d.Bool()
		case "fields":
			fields, err = s.parseFields(d, depth+1)
		default:
			err = d.Skip()
		}
		return err
	})
	var t *page.Type
	switch {
	case err != nil:
		return nil, err
	case kind == "struct":
		return page.RowOf(fields...), nil
	case kind == "udt" && value != nil:
		return value, nil
	case kind == "array" && value != nil:
		t = page.ArrayOf(value)
	case kind == "map" && key != nil && value != nil:
		t = page.MapOf(key, value)
	default:
		return nil, errs.Unsupportedf("Delta type %q", kind)
	}
	t.Fields[len(t.Fields)-1].NotNull = !nullable
	return t, nil
}

func parsePrimitive(name string) (*page.Type, error) {
	if t, ok := primitiveTypes[name]; ok {
		return t, nil
	}
	var precision, scale int
	_, err := fmt.Sscanf(strings.ReplaceAll(name, " ", ""), "decimal(%d,%d)", &precision, &scale)
	if err != nil || precision < 1 || precision > page.MaxDecimal || scale < 0 || scale > precision {
		return nil, errs.Unsupportedf("Delta type %q", name)
	}
	return page.DecimalOf(precision, scale), nil
}

func (s *schema) parseFields(d *jx.Decoder, depth int) (fields []page.Field, err error) {
	err = d.Arr(func(d *jx.Decoder) error {
		f, err := s.parseField(d, depth)
		if err == nil && f.Type.Kind != page.Unknown { // files never hold a void column, and Spark hides it
			fields = append(fields, f)
		}
		return err
	})
	return fields, err
}

func (s *schema) parseField(d *jx.Decoder, depth int) (f page.Field, err error) {
	var notes map[string]json.RawMessage
	err = d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "name":
			f.Name, err = d.Str()
		case "type":
			f.Type, err = s.parseType(d, depth)
		case "nullable":
			f.NotNull, err = d.Bool()
			f.NotNull = !f.NotNull
		case "metadata":
			err = unmarshal(d, &notes)
		default:
			err = d.Skip()
		}
		return err
	})
	if err != nil {
		return f, err
	}
	if f.Type == nil {
		return f, errs.Corruptf("column %q has no type", f.Name)
	}
	return f, s.annotate(&f, notes)
}

// annotate applies a field's metadata.
func (s *schema) annotate(f *page.Field, notes map[string]json.RawMessage) error {
	for key := range notes {
		if what, ok := obligations[key]; ok && s.unwritable == "" {
			s.unwritable = fmt.Sprintf("%s at %q", what, f.Name)
		}
	}
	s.widened = s.widened || notes["delta.typeChanges"] != nil
	f.Comment = jsonText(notes["comment"])
	if s.mapping == mapNone {
		return nil
	}
	f.Physical = []string{jsonText(notes["delta.columnMapping.physicalName"])}
	f.HasID = json.Unmarshal(notes["delta.columnMapping.id"], &f.ID) == nil
	if f.Physical[0] == "" || !f.HasID && s.mapping == mapID {
		return errs.Corruptf("column %q lacks the physical name or id that column mapping needs", f.Name)
	}
	return nil
}

// jsonText returns the contents of a JSON string, and any other JSON as it is spelt.
func jsonText(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}
