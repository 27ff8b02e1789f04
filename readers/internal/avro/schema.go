package avro

import (
	"cmp"
	"fmt"

	hamba "github.com/hamba/avro/v2"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// wire says how a value is encoded, and so how to read it or step over it.
type wire uint8

const (
	wireNull wire = iota
	wireBoolean
	wireLong
	wireFloat
	wireDouble
	wireBytes
	wireFixed
	wireEnum
	wireRecord
	wireArray // also a map, whose items have two parts
	wireUnion
)

// meaning says what must happen to a value on its way between the file and a Block.
type meaning uint8

const (
	asIs meaning = iota
	asTime
	asTimestamp
	asDecimal
	asChar
	asDuration
)

// A node is an Avro type, along with the SQL type that it reads as. Nodes are immutable.
type node struct {
	wire     wire
	meaning  meaning
	typ      *page.Type
	tagged   bool    // a branch number comes first: this was a union with at most one type beside null
	nullTag  int64   // the branch number of null, or -1
	valueTag int64   // the branch number of the value
	size     int     // of a fixed
	scale    int     // of a decimal, as it is stored
	unit     int64   // nanoseconds in one step of a time or timestamp
	parts    []*node // fields, the parts of an item, or the branches of a union that are not null
	symbols  []string
	cells    int // the most Block entries that one value fills, not counting the items of arrays
}

// A compiler turns hamba's schemas into nodes.
type compiler struct {
	wallClock bool // Hive stores its timestamps, which have no zone, as instants
	open      map[string]bool
	nodes     int
}

// compileSchema returns the node of a row. A schema that is not a record makes one column, "value".
func compileSchema(text []byte, wallClock bool) (*node, error) {
	schema, err := parseSchema(text)
	if err != nil {
		return nil, err
	}
	c := compiler{wallClock: wallClock, open: map[string]bool{}}
	root, err := c.compile(schema, 0)
	if err != nil {
		return nil, err
	}
	if root.wire != wireRecord || root.tagged {
		root = recordNode([]page.Field{fieldOf("value", root, nil)}, []*node{root})
	}
	return root, nil
}

func (c *compiler) compile(schema hamba.Schema, depth int) (*node, error) {
	if depth > page.MaxDepth {
		return nil, errs.New(errs.Limit, "the Avro schema is nested more than %d deep", page.MaxDepth)
	}
	// A named type may be used twice in each of many levels, so the text's size is no bound.
	if c.nodes++; c.nodes > maxTypes {
		return nil, errs.New(errs.Limit, "the Avro schema has more than %d types", maxTypes)
	}
	switch s := schema.(type) {
	case *hamba.RefSchema:
		return c.compile(s.Schema(), depth)
	case *hamba.RecordSchema:
		return c.record(s, depth)
	case *hamba.ArraySchema:
		return c.array(s, depth)
	case *hamba.MapSchema:
		return c.stringMap(s, depth)
	case *hamba.UnionSchema:
		return c.union(s, depth)
	case *hamba.EnumSchema:
		return &node{wire: wireEnum, typ: page.Of(page.Varchar), symbols: symbolsOf(s), cells: 1}, nil
	case *hamba.FixedSchema:
		return fixedNode(s)
	case *hamba.PrimitiveSchema:
		return c.primitive(s)
	}
	return &node{wire: wireNull, typ: page.Of(page.Unknown), cells: 1}, nil
}

func (c *compiler) record(s *hamba.RecordSchema, depth int) (*node, error) {
	if c.open[s.FullName()] {
		return nil, errs.Unsupportedf("the recursive Avro record %s", s.FullName())
	}
	c.open[s.FullName()] = true
	defer delete(c.open, s.FullName())
	fields, parts := make([]page.Field, len(s.Fields())), make([]*node, len(s.Fields()))
	for i, f := range s.Fields() {
		part, err := c.compile(f.Type(), depth+1)
		if err != nil {
			return nil, err
		}
		name := cmp.Or(textProp(f, icebergNameProp), textProp(f, nameProp))
		fields[i], parts[i] = fieldOf(name, part, f.Prop("field-id")), part
	}
	return recordNode(format.RenameRepeats(fields), parts), nil
}

func recordNode(fields []page.Field, parts []*node) *node {
	n := &node{wire: wireRecord, typ: page.RowOf(fields...), parts: parts, cells: 1}
	for _, part := range parts {
		n.cells += part.cells
	}
	return n
}

func (c *compiler) array(s *hamba.ArraySchema, depth int) (*node, error) {
	item, err := c.compile(s.Items(), depth+1)
	if err != nil {
		return nil, err
	}
	// Iceberg stores a map whose keys are not strings as an array of pairs.
	if textProp(s, "logicalType") == "map" && item.wire == wireRecord && !item.tagged && len(item.parts) == 2 {
		return &node{wire: wireArray, typ: &page.Type{Kind: page.Map, Fields: item.typ.Fields}, parts: item.parts, cells: 1}, nil
	}
	fields := []page.Field{fieldOf("element", item, s.Prop("element-id"))}
	return &node{wire: wireArray, typ: &page.Type{Kind: page.Array, Fields: fields}, parts: []*node{item}, cells: 1}, nil
}

func (c *compiler) stringMap(s *hamba.MapSchema, depth int) (*node, error) {
	value, err := c.compile(s.Values(), depth+1)
	if err != nil {
		return nil, err
	}
	key := &node{wire: wireBytes, typ: page.Of(page.Varchar), cells: 1}
	fields := []page.Field{fieldOf("key", key, s.Prop("key-id")), fieldOf("value", value, s.Prop("value-id"))}
	return &node{wire: wireArray, typ: &page.Type{Kind: page.Map, Fields: fields}, parts: []*node{key, value}, cells: 1}, nil
}

// union reads as its one type beside null, or else, as in Trino, as row(tag, field0, field1, …).
func (c *compiler) union(s *hamba.UnionSchema, depth int) (*node, error) {
	nullTag, valueTag := int64(-1), int64(-1)
	fields := []page.Field{{Name: "tag", Type: page.Of(page.TinyInt)}}
	var branches []*node
	for i, schema := range s.Types() {
		if schema.Type() == hamba.Null {
			nullTag = int64(i)
			continue
		}
		branch, err := c.compile(schema, depth)
		if err != nil {
			return nil, err
		}
		fields = append(fields, page.Field{Name: fmt.Sprint("field", len(branches)), Type: branch.typ})
		valueTag, branches = int64(i), append(branches, branch)
	}
	var n *node
	switch {
	case len(branches) > maxBranches:
		return nil, errs.New(errs.Limit, "an Avro union has more than %d branches", maxBranches)
	case len(branches) > 1:
		n = recordNode(fields, branches)
		n.wire = wireUnion
	case len(branches) == 1:
		n = branches[0]
		n.tagged = true
	default:
		n = &node{wire: wireNull, typ: page.Of(page.Unknown), tagged: true, cells: 1}
	}
	n.nullTag, n.valueTag = nullTag, valueTag
	return n, nil
}

func fieldOf(name string, n *node, id any) page.Field {
	nullable := n.wire == wireNull || (n.tagged || n.wire == wireUnion) && n.nullTag >= 0
	number, hasID := id.(float64)
	return page.Field{Name: name, Type: n.typ, ID: int(number), HasID: hasID, NotNull: !nullable}
}

type withProps interface{ Prop(name string) any }

func textProp(s withProps, name string) string {
	text, _ := s.Prop(name).(string)
	return text
}

func intProp(s withProps, name string) int {
	number, _ := s.Prop(name).(float64)
	return int(number)
}
