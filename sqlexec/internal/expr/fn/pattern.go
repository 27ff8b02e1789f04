package fn

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
)

// A pattern is a type in a signature: a plain type, a family of types, a variable (one capital
// letter), or array, map, row or function over further patterns.
type pattern struct {
	name               string
	parts              []pattern
	optional, repeated bool
}

var plainTypes = map[string]*page.Type{
	"boolean": page.Of(page.Boolean), "integer": page.Of(page.Integer), "bigint": page.Of(page.BigInt),
	"real": page.Of(page.Real), "double": page.Of(page.Double), "varchar": page.Of(page.Varchar),
	"varbinary": page.Of(page.Varbinary), "date": page.Of(page.Date), "json": page.Of(page.JSON), "uuid": page.Of(page.UUID),
	"interval day": page.Of(page.IntervalDay), "interval year": page.Of(page.IntervalYear),
	"time(3)": page.Sized(page.Time, 3), "timestamp(3)": page.Sized(page.Timestamp, 3),
	"timestamptz(3)": page.Sized(page.TimestampTZ, 3), "timestamptz(9)": page.Sized(page.TimestampTZ, 9),
}

// An argument of a family keeps its own type, and one of another type converts to the first
// kind. As a result, a family is the common type of its arguments.
var families = map[string][]page.Kind{
	"int":         {page.Integer, page.TinyInt, page.SmallInt, page.BigInt},
	"float":       {page.Double, page.Real},
	"decimal":     {page.Decimal},
	"varchar(n)":  {page.Varchar},
	"char(n)":     {page.Char},
	"time":        {page.Time},
	"timestamp":   {page.Timestamp, page.TimestampTZ},
	"timestamptz": {page.TimestampTZ},
	"dated":       {page.Timestamp, page.TimestampTZ, page.Date},
	"datetime":    {page.Timestamp, page.TimestampTZ, page.Date, page.Time},
	"document":    {page.Varchar, page.JSON, page.Variant},
	"interval":    {page.IntervalDay, page.IntervalYear},
}

func parsePattern(text string) (p pattern) {
	text, p.optional = strings.CutSuffix(strings.TrimSpace(text), "?")
	text, p.repeated = strings.CutSuffix(text, "...")
	name, inner, nested := strings.Cut(text, "(")
	if !nested || plainTypes[text] != nil || families[text] != nil {
		p.name = text
		return p
	}
	p.name = name
	depth, start := 0, 0
	for i, c := range inner {
		switch {
		case depth == 0 && (c == ',' || c == ')') && i > start:
			p.parts, start = append(p.parts, parsePattern(inner[start:i])), i+1
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return p
}

// part returns the pattern of part i of n, or nil if p does not take n parts.
func (p *pattern) part(i, n int) *pattern {
	last := len(p.parts) - 1
	if n <= last && !p.parts[n].optional || n > last+1 && (last < 0 || !p.parts[last].repeated) {
		return nil
	}
	if last < 0 {
		return p
	}
	return &p.parts[min(i, last)]
}

// bindings holds what the variables and families of a signature stand for in one call.
type bindings map[string]*page.Type

var nestedKinds = map[string]page.Kind{"array": page.Array, "map": page.Map, "row": page.Row}

// bind reports whether t fits p, and widens the variables that p names to hold it.
func (b bindings) bind(p *pattern, t *page.Type) bool {
	if plain := plainTypes[p.name]; plain != nil {
		return cast.Implicit(t, plain) || t.Kind == page.Char && plain.Kind == page.Varchar
	}
	if kind, nested := nestedKinds[p.name]; nested {
		if t.Kind != kind || len(t.Fields) != len(p.parts) {
			return t.Kind == page.Unknown
		}
		for i := range p.parts {
			if !b.bind(&p.parts[i], t.Fields[i].Type) {
				return false
			}
		}
		return true
	}
	if p.name == "any" {
		return true
	}
	if family := families[p.name]; family != nil {
		if t = member(family, t); t == nil {
			return false
		}
	}
	ok := true
	if bound := b[p.name]; bound != nil {
		t, ok = cast.Common(bound, t)
	}
	b[p.name] = t
	return ok
}

// member returns t, or the member of the family to which it converts, or nil.
func member(family []page.Kind, t *page.Type) *page.Type {
	switch {
	case slices.Contains(family, t.Kind):
		return t
	case family[0] == page.Char && t.Kind != page.Unknown:
		return nil
	case slices.Contains(family, page.JSON) && t.IsNested() && cast.HasJSONForm(t):
		return page.Of(page.JSON)
	case family[0] == page.Varchar && t.Kind == page.Char:
		return page.Sized(page.Varchar, t.Precision)
	case family[0] == page.Decimal && t.Kind == page.Unknown:
		return page.DecimalOf(1, 0)
	case family[0] == page.Decimal && t.IsInteger():
		return cast.AsDecimal(t)
	}
	if common, ok := cast.Common(t, page.Of(family[0])); ok && common.Kind == family[0] && common.Kind != page.Decimal {
		return common
	}
	return nil
}

// parameter returns the type to which an argument of type t, which fits p, must be converted.
func (b bindings) parameter(p *pattern, t *page.Type) *page.Type {
	if family := families[p.name]; family != nil {
		return member(family, t)
	}
	// Kernels see only the storage, so some conversions need not be made.
	switch want := b.typeOf(p); {
	case p.name == "any", p.name == "bigint" && t.IsInteger(), p.name == "varchar" && t.Kind == page.Varchar:
		return t
	default:
		return want
	}
}

func (b bindings) typeOf(p *pattern) *page.Type {
	switch p.name {
	case "array":
		return page.ArrayOf(b.typeOf(&p.parts[0]))
	case "map":
		return page.MapOf(b.typeOf(&p.parts[0]), b.typeOf(&p.parts[1]))
	case "row":
		fields := make([]page.Field, len(p.parts))
		for i := range fields {
			fields[i].Type = b.typeOf(&p.parts[i])
		}
		return page.RowOf(fields...)
	}
	if t := plainTypes[p.name]; t != nil {
		return t
	}
	if t := b[p.name]; t != nil {
		return t
	}
	return page.Of(page.Unknown)
}
