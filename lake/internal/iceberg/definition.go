package iceberg

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// This file translates between SQL's definition of a table and Iceberg's.

const (
	formatProperty  = "write.format.default"
	commentProperty = "comment"
	versionOption   = "format_version"
)

func (m *metadata) fileFormat() table.Format {
	return cmp.Or(table.Format(strings.ToUpper(m.Properties[formatProperty])), table.Parquet)
}

func (v *version) definition(s *schema) table.Definition {
	def := table.Definition{
		Type: table.Iceberg, Columns: s.fields, Format: v.fileFormat(), Location: v.paths.dir,
		Rules: table.Rules{Defaults: table.DefaultsIn(v.Properties)}, Comment: v.Properties[commentProperty], Properties: map[string]string{versionOption: strconv.Itoa(v.FormatVersion)},
	}
	if spec, err := v.partitioning(v.DefaultSpecID, s); err == nil { // reading needs no default spec
		for _, key := range spec.keys {
			if key.Type != nil && s.columns[key.source.ID] != nil {
				def.Partitioning = append(def.Partitioning, key.transform.spell(s.quotedName(key.source)))
			}
		}
	}
	return def
}

func (t transform) spell(column string) string {
	switch {
	case t.name == identity:
		return column
	case t.width > 0:
		return fmt.Sprintf("%s(%s, %d)", t.name, column, t.width)
	}
	return t.name + "(" + column + ")"
}

// fullName joins the names that lead to c with dots.
func (s *schema) fullName(c *column) string {
	names, fields := make([]string, len(c.path)), s.fields
	for i, position := range c.path {
		names[i], fields = fields[position].Name, fields[position].Type.Fields
	}
	return strings.Join(names, ".")
}

var plainName = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_]*$`)

func (s *schema) quotedName(c *column) string {
	name := s.fullName(c)
	if plainName.MatchString(name) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

func (s *schema) find(name string) (*column, error) {
	if len(name) > 1 && name[0] == '"' && name[len(name)-1] == '"' {
		name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
	}
	var found *column
	for _, c := range s.columns {
		if !c.repeated && strings.EqualFold(s.fullName(c), name) && (found == nil || c.ID < found.ID) {
			found = c
		}
	}
	if found == nil {
		return nil, errs.New(errs.Invalid, "partition column %q does not exist%s", name, errs.Suggest(name, page.Names(s.fields)))
	}
	return found, nil
}

var transformCall = regexp.MustCompile(`(?s)^(\w+)\s*\(\s*(.+?)\s*(?:,\s*(\d+)\s*)?\)$`)

// nameSuffixes make the name of a partition field from that of its column.
var nameSuffixes = map[string]string{
	identity: "", bucket: "_bucket", truncate: "_trunc", year: "_year", month: "_month", day: "_day", hour: "_hour", void: "_null",
}

// parsePartitioning reads Trino's spelling: a column, day(ts), bucket(id, 16).
func parsePartitioning(items []string, s *schema) ([]partitionField, error) {
	fields := []partitionField{}
	for i, item := range items {
		name, text := strings.TrimSpace(item), identity
		if parts := transformCall.FindStringSubmatch(name); parts != nil {
			if name, text = parts[2], strings.ToLower(parts[1]); parts[3] != "" {
				text += "[" + parts[3] + "]"
			}
		}
		source, err := s.find(name)
		if err != nil {
			return nil, err
		}
		t := parseTransform(text, source.Type)
		if t == (transform{}) {
			return nil, errs.New(errs.Invalid, "cannot partition by %s on a column of type %s: the transforms are year, month, day, hour, bucket(column, n), truncate(column, n) and void", item, source.Type)
		}
		f := partitionField{Name: s.fullName(source) + nameSuffixes[t.name], Transform: text, SourceID: source.ID, ID: firstPartitionID + i}
		if t.name != identity && page.Find(s.fields, f.Name) >= 0 {
			return nil, errs.New(errs.Invalid, "the partition field of %s would be named %q, as a column is", item, f.Name)
		}
		if slices.ContainsFunc(fields, f.repeats) {
			return nil, errs.New(errs.Invalid, "partitioning by %s repeats an earlier partition field", item)
		}
		fields = append(fields, f)
	}
	return fields, nil
}

// repeats follows Java's library, which cannot load a spec with two units of time for one column.
func (f partitionField) repeats(other partitionField) bool {
	units := []string{year, month, day, hour}
	return f.Name == other.Name || f.SourceID == other.SourceID && slices.Contains(units, f.Transform) && slices.Contains(units, other.Transform)
}

// An idSource is the last field id that was given out.
type idSource int

func (last *idSource) next() int {
	*last++
	return int(*last)
}

// fields numbers a level before those below it, as catalogs do when they make a table.
func (last *idSource) fields(fields []page.Field) ([]fieldJSON, error) {
	encoded, seen := make([]fieldJSON, len(fields)), map[string]bool{}
	for i, f := range fields {
		if f.Name == "" || seen[strings.ToLower(f.Name)] {
			return nil, errs.New(errs.Invalid, "every column and ROW field of an Iceberg table needs a name of its own, which %q is not", f.Name)
		}
		seen[strings.ToLower(f.Name)] = true
		encoded[i] = fieldJSON{ID: last.next(), Name: f.Name, Required: f.NotNull, Doc: f.Comment}
	}
	for i, f := range fields {
		var err error
		if encoded[i].Type, err = last.encodeType(f.Type); err != nil {
			return nil, fmt.Errorf("column %q: %w", f.Name, err)
		}
	}
	return encoded, nil
}

var typeNames = map[page.Kind]string{
	page.Boolean: "boolean", page.TinyInt: "int", page.SmallInt: "int", page.Integer: "int", page.BigInt: "long",
	page.Real: "float", page.Double: "double", page.Varchar: "string", page.Char: "string", page.Varbinary: "binary",
	page.Date: "date", page.Time: "time", page.Timestamp: "timestamp", page.TimestampTZ: "timestamptz", page.UUID: "uuid",
}

func (last *idSource) encodeType(t *page.Type) (json.RawMessage, error) {
	switch t.Kind {
	case page.Decimal:
		return fmt.Appendf(nil, `"decimal(%d, %d)"`, t.Precision, t.Scale), nil
	case page.Row:
		fields, err := last.fields(t.Fields)
		return fmt.Appendf(nil, `{"type":"struct","fields":%s}`, encode(fields)), err
	case page.Array:
		parts, err := last.fields([]page.Field{named("element", t.Fields[0].Type)})
		if err != nil {
			return nil, err
		}
		return fmt.Appendf(nil, `{"type":"list","element-id":%d,"element":%s,"element-required":false}`, parts[0].ID, parts[0].Type), nil
	case page.Map:
		parts, err := last.fields([]page.Field{named("key", t.Fields[0].Type), named("value", t.Fields[1].Type)})
		if err != nil {
			return nil, err
		}
		return fmt.Appendf(nil, `{"type":"map","key-id":%d,"key":%s,"value-id":%d,"value":%s,"value-required":false}`,
			parts[0].ID, parts[0].Type, parts[1].ID, parts[1].Type), nil
	}
	if name := typeNames[t.Kind]; name != "" {
		return encode(name), nil
	}
	return nil, errs.Unsupportedf("storing %s in an Iceberg table", t)
}

// An object is a JSON object whose members are encoded already.
type object map[string]json.RawMessage

// encode is for this package's own types, which always have a JSON form.
func encode[T any](value T) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}
