package syntax

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
)

func (p *parser) call(from int, name string, args ...Expr) *Call {
	return &Call{Span: p.since(from), Name: name, Args: args}
}

var niladic = wordSet(`current_date current_time current_timestamp localtime localtimestamp current_schema
	current_catalog current_user`)

// keywordExpr parses an expression that starts with a keyword, or returns nil if none comes next.
func (p *parser) keywordExpr() Expr {
	t, second := p.peek(0), p.peek(1)
	switch {
	case p.accept("null"):
		return &Literal{Span: t.Span, Kind: Null}
	case p.acceptAny("true", "false") != "":
		return &Literal{Span: t.Span, Kind: Boolean, Text: t.key}
	case t.key == "default" && second.key != ".":
		return &Default{p.next().Span}
	case p.accept("case"):
		return p.caseExpr(t.From)
	case p.accept("exists"):
		query := p.enclosedQuery()
		return &Exists{Span: p.since(t.From), Query: query}
	case p.accept("array", "["):
		items := p.arguments("]")
		return &Array{Span: p.since(t.From), Items: items}
	case t.key == "interval" && p.atInterval():
		return p.interval(p.next().From)
	case second.kind == stringToken && isTypeName(t.key), p.at("double", "precision"):
		p.next()
		p.accept("precision")
		text := p.text()
		return &Typed{Span: p.since(t.From), Type: page.Of(typeKinds[t.key]), Text: text}
	case niladic[t.key]:
		if p.next(); p.accept("(") {
			return p.call(t.From, t.key, p.arguments(")")...)
		}
		return p.call(t.From, t.key)
	case second.key == "(":
		return p.specialCall(t)
	}
	return nil
}

// arguments parses a list that may be empty, and the symbol that closes it.
func (p *parser) arguments(closer string) []Expr {
	if p.accept(closer) {
		return nil
	}
	args := list(p, p.expr)
	p.expect(closer)
	return args
}

// specialCall parses a function with keywords among its arguments, or returns nil for any other.
func (p *parser) specialCall(name token) Expr {
	from := name.From
	switch {
	case p.accept("cast", "("), p.accept("try_cast", "("):
		arg := p.expr()
		p.expect("as")
		e := p.castTo(from, arg, name.key == "try_cast")
		p.expect(")")
		if c, ok := e.(*Cast); ok {
			c.Span = p.since(from)
		}
		return e
	case p.accept("row", "("):
		items := list(p, p.expr)
		p.expect(")")
		return &Row{Span: p.since(from), Items: items}
	case p.accept("extract", "("):
		unit := p.expectAny(extractUnits...)
		unit = cmp.Or(isoUnits[unit], unit)
		p.expect("from")
		return p.closeCall(from, unit, p.expr())
	case p.accept("position", "("):
		part := p.value()
		p.expect("in")
		return p.closeCall(from, "strpos", p.value(), part)
	case p.accept("substring", "("):
		return p.substring(from)
	case p.accept("trim", "("):
		return p.trim(from)
	case p.accept("normalize", "("):
		args := []Expr{p.expr()}
		if p.accept(",") {
			form := strings.ToUpper(p.expectAny("nfc", "nfd", "nfkc", "nfkd"))
			args = append(args, &Literal{Span: name.Span, Kind: String, Text: form})
		}
		return p.closeCall(from, name.key, args...)
	case p.accept("grouping", "("), p.accept("left", "("), p.accept("right", "("):
		return p.call(from, name.key, p.arguments(")")...)
	case p.accept("json_value", "("), p.accept("json_exists", "("), p.accept("json_query", "("):
		return p.jsonPathCall(name)
	case p.accept("json_object", "("), p.accept("json_array", "("):
		return p.jsonConstructor(name)
	}
	return nil
}

var extractUnits = strings.Fields(`year quarter month week day day_of_month day_of_week dow day_of_year doy
	year_of_week yow hour minute second timezone_hour timezone_minute epoch isodow isoyear`)

var isoUnits = map[string]string{"isodow": "dow", "isoyear": "yow"}

func (p *parser) closeCall(from int, name string, args ...Expr) *Call {
	p.expect(")")
	return p.call(from, name, args...)
}

func (p *parser) substring(from int) Expr {
	args := []Expr{p.expr()}
	if p.accept("from") {
		if args = append(args, p.expr()); p.accept("for") {
			args = append(args, p.expr())
		}
	} else if p.accept(",") {
		args = append(args, list(p, p.expr)...)
	}
	return p.closeCall(from, "substr", args...)
}

var trimSides = map[string]string{"": "trim", "both": "trim", "leading": "ltrim", "trailing": "rtrim"}

func (p *parser) trim(from int) Expr {
	side := ""
	if after := p.peek(1).key; after != ")" && after != "," {
		side = p.acceptAny("both", "leading", "trailing")
	}
	if p.accept("from") {
		return p.closeCall(from, trimSides[side], p.expr())
	}
	args := list(p, p.expr)
	if len(args) == 1 && p.accept("from") {
		args = []Expr{p.expr(), args[0]}
	}
	return p.closeCall(from, trimSides[side], args...)
}

func (p *parser) functionCall(name Ident) Expr {
	c := &Call{Name: strings.ToLower(name.Name)}
	p.expect("(")
	if c.Star = p.accept("*"); !c.Star && !p.at(")") {
		if after := p.peek(1).key; after != ")" && after != "," {
			c.Distinct = p.acceptAny("distinct", "all") == "distinct"
		}
		c.Args = p.callArguments(c.Name)
		c.OrderBy = p.orderBy()
		p.accept("on", "overflow", "error")
		p.refuse("on overflow")
	}
	p.expect(")")
	if p.accept("within", "group", "(") {
		p.withinGroup(c)
	}
	if c.Filter = p.clause("filter", "(", "where"); c.Filter != nil {
		p.expect(")")
	}
	c.IgnoreNulls = !p.accept("respect", "nulls") && p.accept("ignore", "nulls")
	if p.at("over", "(") {
		p.next()
		c.Over = p.window()
	} else if p.at("over") && p.peek(1).isName() {
		p.next()
		c.Over = &Window{Base: new(p.ident())}
	}
	c.Span = p.since(name.From)
	return c
}

// TakesLambda holds the functions among whose later arguments x -> 1 is a lambda, and no JSON subscript.
var TakesLambda = wordSet(`all_match any_match array_sort filter map_filter map_zip_with none_match reduce reduce_agg
	regexp_replace transform transform_keys transform_values zip_with`)

func (p *parser) callArguments(function string) []Expr {
	args := []Expr{p.expr()}
	for p.accept(",") {
		if TakesLambda[function] && p.atLambda() && p.peek(2).key != ">" {
			args = append(args, p.lambda())
		} else {
			args = append(args, p.expr())
		}
	}
	return args
}

// withinGroup gives a percentile the arguments (value, fraction, descending).
func (p *parser) withinGroup(c *Call) {
	order := p.orderBy()
	switch {
	case c.Name == "listagg" || c.Name == "string_agg":
		c.OrderBy = order
	case c.Name != "percentile_cont" && c.Name != "percentile_disc":
		p.unsupported("WITHIN GROUP after " + c.Name)
	case len(order) != 1 || len(c.Args) != 1 || c.Distinct:
		p.syntaxError(p.end, "%s takes one fraction, and is ordered by one value", c.Name)
	default:
		descending := &Literal{Span: p.since(p.end), Kind: Boolean, Text: strconv.FormatBool(order[0].Descending)}
		c.Args = []Expr{order[0].Expr, c.Args[0], descending}
	}
	p.expect(")")
}
