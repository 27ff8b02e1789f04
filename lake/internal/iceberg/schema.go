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

const nameMappingProperty = "schema.name-mapping.default"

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
	id      int
	fields  []page.Field
	columns map[int]*column // by field id, at every depth
}

// A column is a field of a schema, with what its page.Field does not say.
type column struct {
	page.Field
	path     []int  // positions, from the top
	typeName string // of a primitive, without its parameters
	repeated bool   // inside a list or map
}

// hasBounds reports whether manifests give the least and greatest of the column's values.
func (c *column) hasBounds() bool {
	return !c.repeated && !c.Type.IsNested() && !slices.Contains([]string{"geometry", "geography", "variant", "unknown"}, c.typeName)
}

func (m *metadata) schema(id int) (*schema, error) {
	for _, s := range m.Schemas {
		if s.ID == id {
			s.once.Do(func() { s.parsed, s.err = parseSchema(s, m.Properties[nameMappingProperty]) })
			return s.parsed, s.err
		}
	}
	return nil, errs.Corruptf("table metadata has no schema %d", id)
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
	if nameMapping != "" {
		var mapped []mappedField
		if err := json.Unmarshal([]byte(nameMapping), &mapped); err != nil {
			return nil, errs.Corruptf("invalid %s: %w", nameMappingProperty, err)
		}
		p.collectNames(mapped)
	}
	fields, err := p.fields(source.Fields, nil, false)
	if err != nil {
		return nil, err
	}
	return &schema{id: source.ID, fields: fields, columns: p.columns}, nil
}

// unnamed keeps a field that the name mapping leaves out from being found in a file that has no field ids.
var unnamed = []string{""}

type mappedField struct {
	ID     *int          `json:"field-id"`
	Names  []string      `json:"names"`
	Fields []mappedField `json:"fields"`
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
		if c.Physical = p.names[source.ID]; len(c.Physical) == 0 {
			c.Physical = unnamed
		}
		p.columns[source.ID] = c
		err := p.parseType(c, source.Type)
		if err == nil {
			c.Default, err = parseDefault(c.Type, source.InitialDefault)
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
	var nested nestedJSON
	if err := json.Unmarshal(raw, &nested); err != nil {
		return errs.Corruptf("invalid type: %w", err)
	}
	kind, parts := page.Row, nested.Fields
	switch nested.Type {
	case "struct":
	case "list":
		kind, parts = page.Array, []fieldJSON{{ID: nested.ElementID, Name: "element", Type: nested.Element, Required: nested.ElementRequired}}
	case "map":
		kind, parts = page.Map, []fieldJSON{
			{ID: nested.KeyID, Name: "key", Type: nested.Key, Required: true},
			{ID: nested.ValueID, Name: "value", Type: nested.Value, Required: nested.ValueRequired},
		}
	default:
		return errs.Unsupportedf("Iceberg type %q", nested.Type)
	}
	c.Type = &page.Type{Kind: kind}
	c.Type.Fields, err = p.fields(parts, c.path, c.repeated || kind != page.Row)
	return err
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
