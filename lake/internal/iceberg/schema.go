package iceberg

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

type schemaJSON struct {
	Type          string      `json:"type"`
	ID            int         `json:"schema-id"`
	IdentifierIDs []int       `json:"identifier-field-ids,omitempty"`
	Fields        []fieldJSON `json:"fields"`

	once   sync.Once // a table may have many schemas, and a query needs one
	parsed *schema
	err    error
}

type fieldJSON struct {
	ID             int             `json:"id"`
	Name           string          `json:"name"`
	Required       bool            `json:"required"`
	Type           json.RawMessage `json:"type"`
	Doc            string          `json:"doc,omitempty"`
	InitialDefault json.RawMessage `json:"initial-default,omitempty"`
	WriteDefault   json.RawMessage `json:"write-default,omitempty"`
}

type nestedJSON struct {
	Type            string          `json:"type"`
	Fields          []fieldJSON     `json:"fields"`
	ElementID       int             `json:"element-id"`
	Element         json.RawMessage `json:"element"`
	ElementRequired bool            `json:"element-required"`
	KeyID           int             `json:"key-id"`
	Key             json.RawMessage `json:"key"`
	ValueID         int             `json:"value-id"`
	Value           json.RawMessage `json:"value"`
	ValueRequired   bool            `json:"value-required"`
}

// A schema is one version of a table's columns.
type schema struct {
	id          int
	fields      []page.Field
	identifiers []int
	columns     map[int]*column // by field id, at every depth
}

// A column is a field of a schema, with what its page.Field does not say.
type column struct {
	page.Field
	path         []int      // positions, from the top
	typeName     string     // of a primitive, without its parameters
	repeated     bool       // inside a list or map
	writeDefault page.Value // of a top-level column
}

// hasBounds reports whether manifests give the least and greatest of the column's values.
func (c *column) hasBounds() bool {
	return !c.repeated && !c.Type.IsNested() && !slices.Contains([]string{"geometry", "geography", "variant", "unknown"}, c.typeName)
}

func (m *metadata) schemaJSON(id int) *schemaJSON {
	if at := slices.IndexFunc(m.Schemas, func(s *schemaJSON) bool { return s.ID == id }); at >= 0 {
		return m.Schemas[at]
	}
	return nil
}

func (m *metadata) schema(id int) (*schema, error) {
	s := m.schemaJSON(id)
	if s == nil {
		return nil, errs.Corruptf("table metadata has no schema %d", id)
	}
	s.once.Do(func() { s.parsed, s.err = parseSchema(s, m.Properties[nameMappingProperty]) })
	return s.parsed, s.err
}

func (s *schemaJSON) unparsed() *schemaJSON {
	return &schemaJSON{Type: "struct", ID: s.ID, IdentifierIDs: s.IdentifierIDs, Fields: s.Fields}
}

// content is the same for two schemas that differ only in their ids and spelling.
func (s *schemaJSON) content() string {
	if s == nil {
		return ""
	}
	return fmt.Sprint(slices.Sorted(slices.Values(s.IdentifierIDs)), string(encode(normalized(s.Fields))))
}

func normalized(fields []fieldJSON) []fieldJSON {
	fields = slices.Clone(fields)
	for i, f := range fields {
		if kind, parts, err := partsOf(f.Type); err == nil {
			fields[i].Type = nestedType(kind, normalized(parts))
		} else {
			fields[i].Type = encode(strings.ReplaceAll(unquoted(f.Type), " ", ""))
		}
	}
	return fields
}

// forgetParsedSchemas follows a change of the name mapping, which is parsed into them.
func (m *metadata) forgetParsedSchemas() {
	m.Schemas = slices.Clone(m.Schemas)
	for i, s := range m.Schemas {
		m.Schemas[i] = s.unparsed()
	}
}

// schemaWith returns preferred if it has the field, else the newest schema that does, else nil.
// Partition specs and equality deletes may name a column that has been dropped.
func (m *metadata) schemaWith(fieldID int, preferred *schema) *schema {
	if preferred.columns[fieldID] != nil {
		return preferred
	}
	for _, old := range slices.Backward(m.Schemas) {
		if s, err := m.schema(old.ID); err == nil && s.columns[fieldID] != nil {
			return s
		}
	}
	return nil
}

func parseSchema(source *schemaJSON, nameMapping string) (*schema, error) {
	p := schemaParser{names: map[int][]string{}, columns: map[int]*column{}}
	mapped, err := parseNameMapping(nameMapping)
	if err != nil {
		return nil, err
	}
	p.collectNames(mapped)
	fields, err := p.fields(source.Fields, nil, false)
	if err != nil {
		return nil, err
	}
	return &schema{id: source.ID, fields: fields, identifiers: source.IdentifierIDs, columns: p.columns}, nil
}

type schemaParser struct {
	names   map[int][]string
	columns map[int]*column
}

func (p *schemaParser) collectNames(mapped []mappedField) {
	for _, f := range mapped {
		if f.ID != nil {
			p.names[*f.ID] = f.Names
		}
		p.collectNames(f.Fields)
	}
}

func (p *schemaParser) fields(sources []fieldJSON, parent []int, repeated bool) ([]page.Field, error) {
	if len(parent) > page.MaxDepth {
		return nil, errs.New(errs.Limit, "the schema nests deeper than the limit of %d levels", page.MaxDepth)
	}
	fields := make([]page.Field, len(sources))
	for i, source := range sources {
		if p.columns[source.ID] != nil {
			return nil, errs.Corruptf("the schema uses field id %d twice", source.ID)
		}
		c := &column{path: append(slices.Clip(parent), i), repeated: repeated}
		c.Field = page.Field{Name: source.Name, ID: source.ID, HasID: true, NotNull: source.Required, Comment: source.Doc}
		if len(p.names) > 0 {
			c.Physical = slices.Concat(unnamed, p.names[source.ID])
		}
		p.columns[source.ID] = c
		err := p.parseType(c, source.Type)
		if err == nil {
			c.Default, err = parseDefault(c.Type, source.InitialDefault)
		}
		if err == nil && len(parent) == 0 {
			c.writeDefault, err = parseDefault(c.Type, source.WriteDefault)
		}
		if err != nil && len(parent) == 0 {
			err = fmt.Errorf("column %q: %w", source.Name, err)
		}
		if err != nil {
			return nil, err
		}
		fields[i] = c.Field
	}
	return fields, nil
}

func (p *schemaParser) parseType(c *column, raw json.RawMessage) (err error) {
	if len(raw) > 0 && raw[0] == '"' {
		c.typeName, c.Type, err = parsePrimitive(unquoted(raw))
		return err
	}
	kind, parts, err := partsOf(raw)
	if err != nil {
		return err
	}
	c.Type = &page.Type{Kind: kind}
	c.Type.Fields, err = p.fields(parts, c.path, c.repeated || kind != page.Row)
	return err
}

// partsOf gives the element of a list, and the key and value of a map, the shape of a struct's fields.
func partsOf(raw json.RawMessage) (page.Kind, []fieldJSON, error) {
	var nested nestedJSON
	if err := json.Unmarshal(raw, &nested); err != nil {
		return 0, nil, errs.Corruptf("invalid type: %w", err)
	}
	switch nested.Type {
	case "struct":
		return page.Row, nested.Fields, nil
	case "list":
		return page.Array, []fieldJSON{{ID: nested.ElementID, Name: "element", Type: nested.Element, Required: nested.ElementRequired}}, nil
	case "map":
		return page.Map, []fieldJSON{
			{ID: nested.KeyID, Name: "key", Type: nested.Key, Required: true},
			{ID: nested.ValueID, Name: "value", Type: nested.Value, Required: nested.ValueRequired},
		}, nil
	}
	return 0, nil, errs.Unsupportedf("Iceberg type %q", nested.Type)
}

// nestedType undoes partsOf.
func nestedType(kind page.Kind, parts []fieldJSON) json.RawMessage {
	switch kind {
	case page.Array:
		return encode(object{"type": encode("list"), "element-id": encode(parts[0].ID), "element": parts[0].Type, "element-required": encode(parts[0].Required)})
	case page.Map:
		return encode(object{
			"type": encode("map"), "key-id": encode(parts[0].ID), "key": parts[0].Type,
			"value-id": encode(parts[1].ID), "value": parts[1].Type, "value-required": encode(parts[1].Required),
		})
	}
	return encode(object{"type": encode("struct"), "fields": encode(orEmpty(parts))})
}

var primitives = map[string]*page.Type{
	"unknown":        page.Of(page.Unknown),
	"boolean":        page.Of(page.Boolean),
	"int":            page.Of(page.Integer),
	"long":           page.Of(page.BigInt),
	"float":          page.Of(page.Real),
	"double":         page.Of(page.Double),
	"date":           page.Of(page.Date),
	"time":           page.Sized(page.Time, microsPrecision),
	"timestamp":      page.Sized(page.Timestamp, microsPrecision),
	"timestamptz":    page.Sized(page.TimestampTZ, microsPrecision),
	"timestamp_ns":   page.Sized(page.Timestamp, nanosPrecision),
	"timestamptz_ns": page.Sized(page.TimestampTZ, nanosPrecision),
	"string":         page.Of(page.Varchar),
	"uuid":           page.Of(page.UUID),
	"binary":         page.Of(page.Varbinary),
	"fixed":          page.Of(page.Varbinary),
	"variant":        page.Of(page.Variant),
	"geometry":       page.Of(page.Varbinary), // as well-known binary
	"geography":      page.Of(page.Varbinary),
}

var decimalType = regexp.MustCompile(`^decimal\(\s*(\d{1,2})\s*,\s*(\d{1,2})\s*\)$`)

func parsePrimitive(text string) (name string, t *page.Type, err error) {
	name = strings.ToLower(text)
	if parts := decimalType.FindStringSubmatch(name); parts != nil {
		precision, _ := strconv.Atoi(parts[1]) // two digits at most
		scale, _ := strconv.Atoi(parts[2])
		if precision >= max(1, scale) && precision <= page.MaxDecimal {
			return "decimal", page.DecimalOf(precision, scale), nil
		}
	}
	if at := strings.IndexAny(name, "(["); at >= 0 {
		name = name[:at]
	}
	if t = primitives[name]; t == nil {
		return "", nil, errs.Unsupportedf("Iceberg type %q", text)
	}
	return name, t, nil
}
