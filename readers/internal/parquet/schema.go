package parquet

import (
	"sync"

	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// levels places a field among the repetition and definition levels of the leaves below it. The
// limit on depth keeps them within a byte.
type levels struct {
	repeat  uint8 // a higher repetition level continues the field's current value
	exists  uint8 // from this definition level on, the field has a value, perhaps NULL
	defined uint8 // from this one on, that value is not NULL
}

// under returns the levels of a child with the given repetition.
func (l levels) under(repetition pq.FieldRepetitionType) levels {
	switch repetition {
	case pq.Optional:
		l.defined++
	case pq.Repeated:
		l = levels{repeat: l.repeat + 1, exists: l.defined + 1, defined: l.defined + 1}
	case pq.Required:
	}
	return l
}

// A node is a field of the SQL schema: lists and maps have lost their wrapping groups.
type node struct {
	page.Field
	levels
	children []*node
	leaf     *leaf      // of a primitive; with no children either, the field is always NULL
	stored   *page.Type // what is read first, if the field's type is made from another
}

// tree is an element with its children.
type tree struct {
	*element
	children []*tree
}

// schemaBuilder turns the footer's elements into nodes.
type schemaBuilder struct {
	calendar  calendars
	durations func() map[string]bool
	unread    []element
	leaves    []*leaf
}

// buildSchema returns the file's top-level fields and its leaves.
func buildSchema(f *footer) ([]*node, []*leaf, error) {
	b := schemaBuilder{calendar: calendarsOf(f.properties), unread: f.elements}
	b.durations = sync.OnceValue(func() map[string]bool { return durationsOf(f.properties) })
	root, err := b.nest(0)
	if err != nil {
		return nil, nil, err
	}
	if len(b.unread) > 0 {
		return nil, nil, errBadFooter
	}
	nodes := b.fields(root, levels{}, "")
	for _, n := range nodes {
		if n.depth() > page.MaxDepth {
			return nil, nil, errTooDeep
		}
	}
	return nodes, b.leaves, nil
}

var errTooDeep = errs.New(errs.Limit, "the Parquet schema is nested more than %d levels deep", page.MaxDepth)

func (n *node) depth() (depth int) {
	for _, child := range n.children {
		depth = max(depth, 1+child.depth())
	}
	return depth
}

// nest takes one element and its descendants. It drops groups without a leaf, which hold no data.
func (b *schemaBuilder) nest(depth int) (*tree, error) {
	if depth > 2*page.MaxDepth+1 { // a list or map takes two levels
		return nil, errTooDeep
	}
	if len(b.unread) == 0 {
		return nil, errBadFooter
	}
	t := &tree{element: &b.unread[0]}
	b.unread = b.unread[1:]
	if t.repetition < pq.Required || t.repetition > pq.Repeated {
		return nil, errBadFooter
	}
	for range t.element.children {
		child, err := b.nest(depth + 1)
		if err != nil {
			return nil, err
		}
		if child.primitive || len(child.children) > 0 {
			t.children = append(t.children, child)
		}
	}
	return t, nil
}

func (b *schemaBuilder) fields(group *tree, at levels, path string) []*node {
	nodes := make([]*node, len(group.children))
	for i, child := range group.children {
		nodes[i] = b.field(child, at, path)
	}
	return nodes
}

// field makes the node for t, whose parent has the given levels and column path.
func (b *schemaBuilder) field(t *tree, parent levels, path string) *node {
	n := b.value(t, parent.under(t.repetition), path)
	if t.repetition != pq.Repeated {
		return n
	}
	list := &node{Field: n.Field, levels: parent, children: []*node{n}}
	n.HasID = false
	list.Type = typeOf(page.Array, list.children)
	return list
}

// value makes the node for one occurrence of t, which has the given levels.
func (b *schemaBuilder) value(t *tree, at levels, path string) *node {
	n := &node{levels: at, Field: page.Field{Name: t.name, ID: t.id, HasID: t.hasID}}
	if path != "" {
		path += "."
	}
	path += t.name
	if t.primitive {
		n.leaf = b.leaf(t, at, path)
		b.leaves = append(b.leaves, n.leaf)
		if n.Type = n.leaf.sqlType; t.annotation == asInterval && n.leaf.width == intervalBytes {
			n.Type, n.stored = intervalType, n.Type
		}
		return n
	}
	kind, inner := page.Row, t.children[0]
	wraps := len(t.children) == 1 && inner.repetition == pq.Repeated
	switch {
	case wraps && t.annotation == asList && isElement(inner, t.name):
		kind, n.children = page.Array, []*node{b.value(inner, at.under(pq.Repeated), path)}
	case wraps && t.annotation == asList:
		kind, n.children = page.Array, b.fields(inner, at.under(pq.Repeated), path)
	case wraps && t.annotation == asMap && !inner.primitive && len(inner.children) <= 2:
		kind, n.children = page.Map, b.fields(inner, at.under(pq.Repeated), path)
		if len(n.children) == 1 {
			n.children = append(n.children, &node{Field: page.Field{Name: "value", Type: page.Of(page.Unknown)}})
		}
	default:
		n.children = b.fields(t, at, path)
	}
	if n.Type = typeOf(kind, n.children); t.annotation == asVariant && kind == page.Row {
		n.Type, n.stored = page.Of(page.Variant), n.Type
	}
	return n
}

// isElement applies the format's rules for old lists, whose repeated field is the element itself.
func isElement(repeated *tree, list string) bool {
	return len(repeated.children) != 1 || repeated.children[0].repetition == pq.Repeated ||
		repeated.name == "array" || repeated.name == list+"_tuple"
}

func typeOf(kind page.Kind, children []*node) *page.Type {
	return &page.Type{Kind: kind, Fields: fieldsOf(children)}
}

func fieldsOf(nodes []*node) []page.Field {
	fields := make([]page.Field, len(nodes))
	for i, n := range nodes {
		fields[i] = n.Field
	}
	return format.RenameRepeats(fields)
}
