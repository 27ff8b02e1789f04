package syntax

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// typeKinds holds Trino's names, and those that the migrators of ORMs take from other databases.
var typeKinds = map[string]page.Kind{
	"boolean": page.Boolean, "bool": page.Boolean,
	"tinyint": page.TinyInt, "smallint": page.SmallInt, "integer": page.Integer, "int": page.Integer, "bigint": page.BigInt,
	"real": page.Real, "double": page.Double,
	"decimal": page.Decimal, "dec": page.Decimal, "numeric": page.Decimal,
	"varchar": page.Varchar, "text": page.Varchar, "string": page.Varchar, "char": page.Char, "character": page.Char,
	"varbinary": page.Varbinary, "bytea": page.Varbinary, "blob": page.Varbinary,
	"date": page.Date, "time": page.Time, "timestamp": page.Timestamp, "datetime": page.Timestamp, "timestamptz": page.TimestampTZ,
	"interval": page.IntervalDay, "uuid": page.UUID, "json": page.JSON, "jsonb": page.JSON, "variant": page.Variant,
	"array": page.Array, "map": page.Map, "row": page.Row,
}

func isTypeName(word string) bool {
	_, ok := typeKinds[word]
	return ok
}

// ParseType parses a type as CAST spells it.
func ParseType(text string) (*page.Type, error) {
	p := newParser(text)
	t := p.dataType()
	p.finish()
	return t, p.err
}

func (p *parser) dataType() *page.Type { return p.nestedType(0) }

func (p *parser) nestedType(depth int) *page.Type {
	t := p.baseType(depth)
	for ; depth <= page.MaxDepth && (p.accept("array") || p.accept("[", "]")); depth++ {
		t = page.ArrayOf(t)
	}
	if depth > page.MaxDepth {
		p.typeTooDeep()
	}
	return t
}

func (p *parser) typeTooDeep() {
	p.fail(p.start(), errs.New(errs.Limit, "the type is nested deeper than the limit of %d", page.MaxDepth))
}

func (p *parser) baseType(depth int) *page.Type {
	if depth > page.MaxDepth {
		p.typeTooDeep()
	}
	word := p.peek(0)
	kind, known := typeKinds[word.key]
	if word.kind != wordToken {
		p.expected("a type")
	} else if !known {
		near := errs.Suggest(word.key, slices.Sorted(maps.Keys(typeKinds)))
		p.fail(word.From, errs.New(errs.Invalid, "unknown type %q%s", p.source(word), near))
	}
	p.next()
	switch kind {
	case page.Double:
		p.accept("precision")
	case page.Decimal:
		if (word.key == "numeric" || p.storing) && !p.at("(") { // in PostgreSQL it keeps any fraction, and in Trino none
			p.fail(word.From, errs.New(errs.Invalid, "the type %s needs a precision and a scale, as in %[1]s(18, 4)", word.key))
		}
		return p.decimalType()
	case page.Varchar, page.Char:
		if kind == page.Varchar || p.accept("varying") {
			return page.Sized(page.Varchar, p.typeSize(0, 0, math.MaxInt32))
		}
		return page.Sized(kind, p.typeSize(1, 1, 1<<16))
	case page.Time, page.Timestamp, page.TimestampTZ:
		return p.timeType(kind)
	case page.IntervalDay:
		if p.accept("year", "to", "month") {
			return page.Of(page.IntervalYear)
		}
		p.expect("day", "to", "second")
	case page.Array, page.Map:
		return p.listType(kind, depth)
	case page.Row:
		return page.RowOf(enclosed(p, func() page.Field { return p.rowField(depth) })...)
	}
	return page.Of(kind)
}

// typeSize parses an optional number in parentheses.
func (p *parser) typeSize(usual, least, most int) int {
	if !p.accept("(") {
		return usual
	}
	n := p.typeNumber(least, most)
	p.expect(")")
	return n
}

func (p *parser) typeNumber(least, most int) int {
	n, err := strconv.Atoi(p.source(p.peek(0)))
	if err != nil || n < least || n > most {
		p.expected("a number from " + strconv.Itoa(least) + " to " + strconv.Itoa(most))
		return least
	}
	p.next()
	return n
}

func (p *parser) decimalType() *page.Type {
	precision, scale := page.MaxDecimal, 0
	if p.accept("(") {
		if precision = p.typeNumber(1, page.MaxDecimal); p.accept(",") {
			scale = p.typeNumber(0, precision)
		}
		p.expect(")")
	}
	return page.DecimalOf(precision, scale)
}

func (p *parser) timeType(kind page.Kind) *page.Type {
	const trinoDigits, postgresDigits, heldDigits, mostDigits = 3, 6, 9, 12
	usual := trinoDigits
	if kind == page.TimestampTZ {
		usual = postgresDigits
	}
	precision := min(p.typeSize(usual, 0, mostDigits), heldDigits)
	if kind == page.Time && p.at("with", "time", "zone") {
		p.unsupported("TIME WITH TIME ZONE")
	}
	if p.accept("with", "time", "zone") {
		kind = page.TimestampTZ
	}
	p.accept("without", "time", "zone")
	return page.Sized(kind, precision)
}

func (p *parser) listType(kind page.Kind, depth int) *page.Type {
	closer := ")"
	if p.expectAny("(", "<") == "<" {
		closer = ">"
	}
	defer p.expect(closer)
	first := p.nestedType(depth + 1)
	if kind == page.Array {
		return page.ArrayOf(first)
	}
	p.expect(",")
	return page.MapOf(first, p.nestedType(depth+1))
}

func (p *parser) rowField(depth int) page.Field {
	var field page.Field
	second := p.peek(1)
	unnamed := isTypeName(p.peek(0).key) && (second.kind != wordToken || !isTypeName(second.key))
	if !unnamed {
		field.Name = p.label().Name
	}
	field.Type = p.nestedType(depth + 1)
	return field
}
