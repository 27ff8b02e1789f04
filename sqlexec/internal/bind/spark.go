package bind

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A spark binds the expressions that other engines store in Delta tables. It lists what it can compute
// as Spark does, and refuses the rest. Where Spark's answer depends on its ANSI mode, the row is refused.
type spark struct {
	binder
	// exact also follows Spark on NaN, REAL and the letters whose case is special, for which a rule of
	// ours is still worth handing to other engines.
	exact bool
}

func (p *Pass) sparkRule(d *table.Definition, text, what string, exact bool) *expr.Expr {
	zone := page.Zone(0)
	if exact {
		zone = p.request.Zone
	}
	respelt := p.fromSpark(text, d.Columns)
	if !p.OK() {
		p.rewrap(what)
	}
	return p.overRow(d, zone, respelt, what, func(b binder, e syntax.Expr) *expr.Expr { return spark{b, exact}.expr(e) })
}

func (s spark) expr(node syntax.Expr) (bound *expr.Expr) {
	if !s.OK() {
		return logical.Unknown()
	}
	switch e := node.(type) {
	case *syntax.Ident, *syntax.Literal:
		bound = s.binder.expr(e)
	case *syntax.Dot:
		if dottedName(e) != nil {
			bound = s.binder.expr(e)
		}
	case *syntax.Typed:
		if e.Type.Kind == page.Date || e.Type.Storage() == page.StoreStamp {
			bound = s.binder.expr(e)
		}
	case *syntax.Operator:
		if pattern, ok := e.Args[len(e.Args)-1].(*syntax.Call); ok && e.Op == "like" && pattern.Name == "rlike" && len(pattern.Args) == 1 {
			bound = s.function("rlike", []*expr.Expr{s.expr(e.Args[0]), s.expr(pattern.Args[0])})
		} else {
			bound = s.operator(e.Op, lists.Map(e.Args, s.expr))
		}
	case *syntax.Call:
		if len(e.Args) > 0 && e.Over == nil && e.Filter == nil && !e.Distinct {
			bound = s.function(e.Name, lists.Map(e.Args, s.expr))
		}
	case *syntax.Cast:
		if sparkCast.MatchString(s.source(e.Span)) {
			bound = s.cast(s.expr(e.Arg), e.Type)
		}
	case *syntax.Case:
		bound = s.choice(e)
	}
	if bound == nil {
		s.Fail(errs.Unsupportedf("computing %s as Spark does", s.source(node.Where())))
	}
	return s.Must(bound, nil)
}

func (s spark) choice(e *syntax.Case) *expr.Expr {
	var arms []*expr.Expr
	for i := range e.When {
		when := s.expr(e.When[i])
		if e.Operand != nil {
			if when = s.operator("=", []*expr.Expr{s.expr(e.Operand), when}); when == nil {
				return nil
			}
		}
		arms = append(arms, when, s.expr(e.Then[i]))
	}
	var otherwise *expr.Expr
	if e.Else != nil {
		otherwise = s.expr(e.Else)
	}
	return s.Must(s.Expr.Case(nil, arms, otherwise))
}

func isFloat(e *expr.Expr) bool   { return e.Type.Storage() == page.StoreFloat }
func isDecimal(e *expr.Expr) bool { return e.Type.Kind == page.Decimal }
func isText(e *expr.Expr) bool    { return e.Type.Kind == page.Varchar }
func isNumber(e *expr.Expr) bool  { return e.Type.IsNumeric() }
func isInstant(e *expr.Expr) bool { return e.Type.Storage() == page.StoreStamp }
func isDay(e *expr.Expr) bool     { return e.Type.Kind == page.Date || isInstant(e) }

func every(args []*expr.Expr, test func(*expr.Expr) bool) bool {
	return len(lists.Keep(args, test)) == len(args)
}

func (s spark) doubles(args []*expr.Expr) []*expr.Expr {
	return lists.Map(args, func(e *expr.Expr) *expr.Expr { return s.Cast(e, page.Of(page.Double)) })
}

// refusing is value, but an error for the rows that meet a condition.
func (s spark) refusing(condition *expr.Expr, problem string, value *expr.Expr) *expr.Expr {
	return s.Choose(condition, s.Cast(s.Call("fail", expr.Text(problem)), value.Type), value)
}

// operator returns nil for what it does not know, as do function and cast.
func (s spark) operator(op string, args []*expr.Expr) *expr.Expr {
	if s.exact && slices.ContainsFunc(args, isFloat) && slices.ContainsFunc(args, isDecimal) {
		args = s.doubles(args)
	}
	switch op {
	case "and", "or", "not", "is null":
		return s.Call(op, args...)
	case "=", "<>", "<", "<=", ">", ">=", "is distinct from", "between", "in":
		return s.comparison(op, args)
	case "+", "-", "*":
		const sureScale = 6 // Spark gives up further digits if a result may need more than 38
		if !every(args, isNumber) {
			return nil
		} else if result := s.Call(op, args...); !isDecimal(result) || result.Type.Precision < page.MaxDecimal || result.Type.Scale <= sureScale {
			return result
		}
	case "/":
		if !every(args, isNumber) || slices.ContainsFunc(args, isDecimal) {
			return nil
		}
		args = s.doubles(args)
		return s.refusing(s.Call("=", args[1], expr.BigInt(0)), "division by zero", s.Call(op, args...))
	case "%":
		if every(args, func(e *expr.Expr) bool { return e.Type.IsInteger() }) {
			return s.Call(op, args...)
		}
	case "||":
		if every(args, isText) {
			return s.Call(op, args...)
		}
	case "like":
		if len(args) == 2 && (!args[1].IsConst() || strings.Contains(args[1].Value.Text(), `\`)) {
			args = append(args, expr.Text(`\`))
		}
		return s.Call(op, args...)
	}
	return nil
}

// comparison takes NaN for the greatest number, and equal to itself.
func (s spark) comparison(op string, args []*expr.Expr) *expr.Expr {
	floats := s.exact && slices.ContainsFunc(args, isFloat)
	switch {
	case slices.ContainsFunc(args, func(e *expr.Expr) bool { return e.Type.IsNested() }):
		return nil
	case op == "in" && floats:
		return expr.Or(lists.Map(args[1:], func(item *expr.Expr) *expr.Expr { return s.comparison("=", []*expr.Expr{args[0], item}) })...)
	case op == "in":
		return s.Must(s.Expr.In(args[0], args[1:]))
	case op == "between" && floats:
		return expr.And(s.comparison(">=", args[:2]), s.comparison("<=", []*expr.Expr{args[0], args[2]}))
	case !floats || op == "is distinct from":
		return s.Call(op, args...)
	}
	nans := lists.Map(s.doubles(args), func(e *expr.Expr) *expr.Expr { return s.Call("is_nan", e) })
	return s.Choose(expr.Or(nans...), s.Call(op, nans...), s.Call(op, args...))
}

// sparkCast matches the names of types that mean the same in both dialects.
var sparkCast = regexp.MustCompile(`(?is)^cast\b.*\sas\s+(string|tinyint|smallint|int|integer|bigint|double|date|decimal\s*\([\d\s,]+\))\s*\)$`)

func (s spark) cast(e *expr.Expr, to *page.Type) *expr.Expr {
	switch {
	case to.IsInteger() && isNumber(e) && !e.Type.IsInteger():
		return s.Cast(s.Call("truncate", e), to)
	case to.IsNumeric() && isNumber(e) && (!isFloat(e) || to.Kind == page.Double), to.Kind == page.Date && isDay(e),
		to.Kind == page.Varchar && (isText(e) || e.Type.IsInteger() || e.Type.Kind == page.Date || e.Type.Kind == page.Boolean),
		to.Kind == page.Date && e.IsConst():
		return s.Cast(e, to)
	}
	return nil
}

var (
	sparkDatePattern = regexp.MustCompile(`^((yyyy|MM|dd|HH|mm|ss)[-/:. ]*)+$`)
	sparkTimeUnit    = regexp.MustCompile(`(?i)^(year|quarter|month|week|day|hour|minute|second)$`)
	// unsureRegexp matches the classes and flags that take only ASCII in Java, and all of Unicode in Trino.
	unsureRegexp = regexp.MustCompile(`\\\pL|\(\?\pL`)
	// specialCase has the letters that Java maps by their neighbours, or to several.
	specialCase = map[string]string{"lower": "[İΣ]", "upper": "[ßŉǰΐΰևẖ-ẚὐ-ῼﬀ-ﬗ]"}
)

func (s spark) function(name string, args []*expr.Expr) *expr.Expr {
	first, last, one := args[0], args[len(args)-1], len(args) == 1
	constant := func(e *expr.Expr, pattern *regexp.Regexp) bool {
		return e.IsConst() && isText(e) && pattern.MatchString(e.Value.Text())
	}
	is := func(names ...string) bool { return slices.Contains(names, name) }
	switch {
	case is("coalesce", "nvl", "ifnull"):
		return s.Call("coalesce", args...)
	case is("if"), is("abs", "floor", "ceil") && one && isNumber(first), is("concat") && !one && every(args, isText),
		is("year", "quarter", "month", "day") && isDay(first), is("hour", "minute") && isInstant(first),
		is("round") && isDecimal(first) && last.IsConst(), is("nullif") && !slices.ContainsFunc(args, isFloat):
		return s.Call(name, args...)
	case is("isnull") && one:
		return expr.IsNull(first)
	case is("isnotnull") && one:
		return expr.Not(expr.IsNull(first))
	case is("dayofmonth") && isDay(first):
		return s.Call("day", args...)
	case is("date", "to_date") && one:
		return s.cast(first, page.Of(page.Date))
	case is("date_format") && isDay(first) && constant(last, sparkDatePattern):
		return s.Call("format_datetime", args...)
	case is("date_trunc") && constant(first, sparkTimeUnit) && isInstant(last):
		return s.Call(name, args...)
	case is("trunc") && len(args) == 2 && constant(last, sparkTimeUnit) && first.Type.Kind == page.Date && !strings.EqualFold(last.Value.Text(), "day"):
		return s.Call("date_trunc", last, first)
	case !isText(first):
	case is("length", "char_length", "character_length"):
		return s.Call("length", args...)
	case is("trim", "ltrim", "rtrim") && one:
		return s.Call(name, first, expr.Text(" "))
	case is("substring", "substr") && !one && every(args[1:], func(e *expr.Expr) bool { return e.IsConst() && e.Type.IsInteger() && e.Value.Int() > 0 }):
		return s.Call(name, args...)
	case is("rlike") && s.exact && last.IsConst() && !constant(last, unsureRegexp):
		return s.Call("regexp_like", args...)
	case is("lower", "upper") && s.exact:
		special := s.Call("regexp_like", first, expr.Text(specialCase[name]))
		return s.refusing(special, "Spark's "+name+" has rules of its own for a letter of this text", s.Call(name, args...))
	case is("lower", "upper"):
		return s.Call(name, args...)
	}
	return nil
}
