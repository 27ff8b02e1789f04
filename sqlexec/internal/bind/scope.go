package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// A relation is a node with the names of its columns.
type relation struct {
	node   logical.Node
	fields []field
}

func (r relation) ids() []int { return lists.Map(r.fields, func(f field) int { return f.value.Index }) }

// placeholder stands for a relation that failed to bind.
func (p *Pass) placeholder() relation {
	return p.constantRows([]page.Field{{Type: page.Of(page.Unknown)}})
}

// A field is a value that a name can refer to.
type field struct {
	name    string
	table   *qualifier // nil if the name cannot be qualified
	value   *expr.Expr
	hidden  bool // * leaves it out
	merged  bool // USING replaced it, so that only its qualified name finds it
	unnamed bool // name is the text of its expression
	notNull bool
}

func (f field) describe() page.Field {
	return page.Field{Name: f.name, Type: f.value.Type, NotNull: f.notNull}
}

func visibleFields(fields []field) []field {
	visible := lists.Keep(fields, func(f field) bool { return !f.hidden && !f.merged })
	return visible
}

// A qualifier is what may come before a column's name.
type qualifier struct {
	parts []string // catalog, schema and table, or only an alias
	base  string   // the table without its @ and $ suffixes
}

// matches accepts the base name only if loosely, so that a full name is never ambiguous with it.
func (q *qualifier) matches(parts []string, loosely bool) bool {
	if q == nil || len(parts) > len(q.parts) {
		return false
	}
	own, last := q.parts[len(q.parts)-len(parts):], len(parts)-1
	return slices.EqualFunc(own[:last], parts[:last], strings.EqualFold) &&
		(strings.EqualFold(own[last], parts[last]) || loosely && strings.EqualFold(q.base, parts[last]))
}

// A scope holds the names at one level of a query. The nil scope has none.
type scope struct {
	parent *scope
	fields []field
	byName map[string][]field
	common *commonTable
}

func (s *scope) with(fields []field) *scope { return &scope{parent: s, fields: fields} }

func (s *scope) named(name string) []field {
	if s.byName == nil {
		s.byName = make(map[string][]field, len(s.fields))
		for _, f := range s.fields {
			key := strings.ToLower(f.name)
			s.byName[key] = append(s.byName[key], f)
		}
	}
	return s.byName[strings.ToLower(name)]
}

// qualified returns those of fields that the qualifier names.
func qualified(fields []field, parts []string) []field {
	found := lists.Keep(fields, func(f field) bool { return f.table.matches(parts, false) })
	if found == nil {
		found = lists.Keep(fields, func(f field) bool { return f.table.matches(parts, true) })
	}
	return found
}

// lookup finds the longest start of a dotted name that is a column, and says how long that is.
func (s *scope) lookup(parts []string) (candidates []field, used int) {
	const longestQualifier = 3
	for ; s != nil; s = s.parent {
		for n := min(len(parts)-1, longestQualifier); n > 0; n-- {
			if found := qualified(s.named(parts[n]), parts[:n]); found != nil {
				return found, n + 1
			}
		}
		found := lists.Keep(s.named(parts[0]), func(f field) bool {
			return !f.merged && (len(parts) == 1 || f.value.Type.Kind == page.Row)
		})
		if found != nil {
			return found, 1
		}
		if len(parts) > 1 && qualified(s.fields, parts[:1]) != nil {
			break // the table hides any of that name further out
		}
	}
	return nil, 0
}

// resolve binds a dotted name.
func (p *Pass) resolve(s *scope, parts []string) *expr.Expr {
	candidates, used := s.lookup(parts)
	if candidates == nil {
		p.unknownColumn(s, parts)
		return logical.Unknown()
	}
	e := p.only(candidates, parts[used-1]).value
	for _, name := range parts[used:] {
		e = p.Must(expr.Field(e, name))
	}
	return e
}

// only picks the field that is meant. Case decides between the columns of one table.
func (p *Pass) only(candidates []field, name string) field {
	first := candidates[0]
	if !slices.ContainsFunc(candidates[1:], func(f field) bool { return !expr.Equal(f.value, first.value) }) {
		return first
	}
	exact := lists.Keep(candidates, func(f field) bool { return f.name == name })
	if len(exact) == 1 && !slices.ContainsFunc(candidates, func(f field) bool { return f.table != first.table }) {
		return exact[0]
	}
	p.invalid("column %q is ambiguous", name)
	return first
}

func (p *Pass) unknownColumn(s *scope, parts []string) {
	if base, _ := s.lookup(parts[:1]); len(parts) > 1 && base != nil {
		p.unknown("column %q has the type %s, which has no field %q", parts[0], base[0].value.Type, parts[1])
	}
	var known []string
	for ; s != nil; s = s.parent {
		for _, f := range s.fields {
			if len(parts) == 1 {
				known = append(known, f.name)
			} else if f.table != nil {
				known = append(known, f.table.parts[len(f.table.parts)-1]+"."+f.name)
			}
		}
	}
	near := errs.Suggest(strings.Join(parts[max(len(parts)-2, 0):], "."), known)
	if near == "" && len(parts) == 1 && p.offset != logical.None && p.text.Text[p.offset] == '"' {
		near = "; a string takes single quotes"
	}
	p.unknown("column %q does not exist%s", strings.Join(parts, "."), near)
}
