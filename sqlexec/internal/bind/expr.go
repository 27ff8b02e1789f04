package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A binder binds the expressions of one clause. Subqueries, aggregates and window functions become
// columns that its block computes later.
type binder struct {
	*Pass
	scope      *scope
	block      *block   // nil where subqueries are not allowed
	clause     string   // for errors
	groups     *grouper // if the query has GROUP BY
	aggregates bool
	windows    bool
}

// A block is what one SELECT, or one clause outside any, has yet to compute.
type block struct {
	source     *scope // the names that aggregates see
	firstOwn   int    // columns before this one belong to enclosing queries
	subqueries []*subquery
	aggregates []*pendingCall
	aggregated map[callKey][]*pendingCall
	windowed   []*pendingCall
	named      []syntax.NamedWindow
}

func (p *Pass) binder(s *scope, clause string) binder {
	return binder{Pass: p, scope: s, block: &block{source: s, aggregated: map[callKey][]*pendingCall{}}, clause: clause}
}

func (b binder) in(clause string) binder {
	b.clause = clause
	return b
}

// constant evaluates an expression that refers to no column.
func (p *Pass) constant(e syntax.Expr, clause string) *expr.Expr {
	bound := binder{Pass: p, clause: clause}.expr(e)
	if !p.OK() || bound.IsConst() {
		return bound
	}
	value, err := bound.Eval()
	return p.Must(expr.Const(bound.Type, value), err)
}

// constantAs returns the value of a constant in the given type, and refuses NULL.
func (p *Pass) constantAs(e syntax.Expr, t *page.Type, clause string) page.Value {
	bound := p.constant(e, clause)
	coerced, err := p.Expr.Coerce(bound, t)
	if err != nil {
		p.invalid("%s must be of type %s: %w", clause, t, err)
	}
	if !p.OK() {
		return page.Value{}
	}
	value, err := coerced.Eval()
	if p.Fail(err); value.IsNull() {
		p.invalid("%s cannot be NULL", clause)
	}
	return value
}

// predicate binds a condition, which may be absent.
func (b binder) predicate(e syntax.Expr) *expr.Expr {
	if e == nil {
		return expr.Bool(true)
	}
	bound := b.expr(e)
	coerced, err := b.Expr.Coerce(bound, page.Of(page.Boolean))
	if err != nil {
		b.invalid("%s must be a boolean, not %s", b.clause, bound.Type)
	}
	return b.Must(coerced, nil)
}

func (b binder) exprs(list []syntax.Expr) []*expr.Expr { return lists.Map(list, b.expr) }

func (b binder) optional(e syntax.Expr) *expr.Expr {
	if e == nil {
		return nil
	}
	return b.expr(e)
}

// operands binds the parts of a node, and then points errors at the node itself.
func (b binder) operands(node syntax.Expr, list ...syntax.Expr) []*expr.Expr {
	args := b.exprs(list)
	b.at(node.Where())
	return args
}

// expr finds the keys of GROUP BY as soon as they are bound, because what is built on them may be
// simplified until they no longer show in it.
func (b binder) expr(node syntax.Expr) *expr.Expr {
	if !b.OK() {
		return logical.Unknown()
	}
	b.at(node.Where())
	b.countNode()
	return b.groups.keyOr(b.node(node))
}

func (b binder) node(node syntax.Expr) *expr.Expr {
	switch e := node.(type) {
	case *syntax.Ident:
		return b.resolve(b.scope, []string{e.Name})
	case *syntax.Dot:
		if parts := dottedName(e); parts != nil {
			return b.resolve(b.scope, parts)
		}
		return b.Must(expr.Field(b.operands(e, e.Base)[0], e.Name))
	case *syntax.Literal:
		return b.literal(e)
	case *syntax.Typed:
		return b.Must(b.Expr.Literal(e.Type.Kind.String(), e.Text))
	case *syntax.Interval:
		return b.Must(expr.Interval(e.Text, e.Negative, e.First, e.Last))
	case *syntax.Param:
		return b.argument(e)
	case *syntax.Operator:
		return b.operator(e)
	case *syntax.Call:
		return b.function(e)
	case *syntax.Cast:
		arg := b.operands(e, e.Arg)[0]
		if e.Try {
			return b.Must(b.Expr.TryCast(arg, e.Type))
		}
		return b.Cast(arg, e.Type)
	case *syntax.Case:
		return b.caseExpr(e)
	case *syntax.Row:
		return b.Call("row", b.operands(e, e.Items...)...)
	case *syntax.Array:
		return b.Call("array", b.operands(e, e.Items...)...)
	case *syntax.Subquery:
		return b.scalar(e)
	case *syntax.Exists:
		return b.exists(e)
	case *syntax.Quantified:
		if e.Array != nil {
			args := b.operands(e, e.Left, e.Array)
			return b.Must(b.Expr.Quantified(e.Op, e.All, args[0], args[1]))
		}
		return b.quantified(e)
	case *syntax.Lambda:
		b.invalid("a lambda can only be the argument of a function")
	case *syntax.Default:
		// DEFAULT is not reserved, so a column may be called that.
		if found, _ := b.scope.lookup([]string{"default"}); found != nil {
			return b.only(found, "default").value
		}
		b.invalid("DEFAULT can only be a whole value in INSERT or UPDATE")
	}
	return logical.Unknown()
}

// dottedName returns the parts of a.b.c, or nil if e is anything else.
func dottedName(e syntax.Expr) (parts []string) {
	for {
		switch node := e.(type) {
		case *syntax.Dot:
			parts, e = append(parts, node.Name), node.Base
		case *syntax.Ident:
			parts = append(parts, node.Name)
			slices.Reverse(parts)
			return parts
		default:
			return nil
		}
	}
}

func (b binder) literal(e *syntax.Literal) *expr.Expr {
	switch e.Kind {
	case syntax.Null:
		return expr.Null()
	case syntax.Boolean:
		return expr.Bool(e.Text == "true")
	case syntax.String:
		return expr.Text(e.Text)
	case syntax.Binary:
		return expr.Const(page.Of(page.Varbinary), page.TextValue(e.Text))
	}
	return b.Must(expr.Number(e.Text))
}

func (b binder) operator(e *syntax.Operator) *expr.Expr {
	args := b.operands(e, e.Args...)
	if e.Op == "in" {
		return b.Must(b.Expr.In(args[0], args[1:]))
	}
	return b.Call(e.Op, args...)
}

func (b binder) caseExpr(e *syntax.Case) *expr.Expr {
	operand := b.optional(e.Operand)
	var arms []*expr.Expr
	for i := range e.When {
		arms = append(arms, b.expr(e.When[i]), b.expr(e.Then[i]))
	}
	otherwise := b.optional(e.Else)
	b.at(e.Span)
	return b.Must(b.Expr.Case(operand, arms, otherwise))
}

func (b binder) function(e *syntax.Call) *expr.Expr {
	switch {
	case e.Name == "current_time":
		b.Fail(errs.Unsupportedf("current_time, a TIME WITH TIME ZONE (see localtime),"))
	case e.Name == "reduce_agg":
		return b.reduceAgg(e)
	case !expr.Exists(e.Name) && !agg.IsAggregate(e.Name) && !agg.IsWindow(e.Name) && e.Name != "grouping":
		b.unknown("function %q does not exist%s", e.Name, functionHint(e.Name))
	case e.Over != nil:
		return b.windowCall(e)
	case agg.IsAggregate(e.Name) || agg.IsWindow(e.Name):
		return b.aggregateCall(e)
	case e.Name == "grouping":
		return b.groupingCall(e)
	case e.Name == "database" && len(e.Args) == 0, e.Name == "current_schema":
		return expr.Const(page.Of(page.Varchar), page.TextValue(b.defaultSchema()))
	case e.Star || e.Distinct || e.Filter != nil || e.OrderBy != nil || e.IgnoreNulls:
		b.invalid("%s is not an aggregate function, so it takes no *, DISTINCT, ORDER BY, FILTER or IGNORE NULLS", e.Name)
	}
	args := lists.Map(e.Args, b.functionArgument)
	if b.at(e.Span); !b.OK() {
		return logical.Unknown()
	}
	return b.Call(e.Name, args...)
}

func isWord(name string) bool { return name[0] >= 'a' && !strings.Contains(name, " ") }

func functionNames() []string {
	return slices.Concat(lists.Keep(fn.Names(), isWord), agg.Names(), []string{"coalesce", "grouping", "if", "ifnull", "reduce_agg", "try", "typeof"})
}

func (b binder) functionArgument(arg syntax.Expr) *expr.Expr {
	lambda, ok := arg.(*syntax.Lambda)
	if !ok {
		return b.expr(arg)
	}
	return expr.Lambda(len(lambda.Params), func(params []*expr.Expr) (*expr.Expr, error) {
		fields := make([]field, len(params))
		for i, param := range lambda.Params {
			fields[i] = field{name: param.Name, value: params[i]}
			if slices.ContainsFunc(fields[:i], func(f field) bool { return strings.EqualFold(f.name, param.Name) }) {
				b.invalid("the lambda has two parameters called %q", param.Name)
			}
		}
		body := binder{Pass: b.Pass, scope: b.scope.with(fields), groups: b.groups, clause: "a lambda"}.expr(lambda.Body)
		return body, b.Err
	})
}

// reduceAgg folds the array of a group's values, so that it never needs the function that combines two states.
func (b binder) reduceAgg(e *syntax.Call) *expr.Expr {
	if len(e.Args) != 4 {
		b.invalid("reduce_agg takes a value, a first state, a function of a state and a value, and a function of two states")
		return logical.Unknown()
	}
	values := *e
	values.Name, values.Args = "array_agg", e.Args[:1]
	values.Filter = &syntax.Operator{Span: e.Span, Op: "not", Args: []syntax.Expr{&syntax.Operator{Span: e.Span, Op: "is null", Args: values.Args}}}
	if e.Filter != nil {
		values.Filter = &syntax.Operator{Span: e.Span, Op: "and", Args: []syntax.Expr{e.Filter, values.Filter}}
	}
	array, first := b.expr(&values), b.constant(e.Args[1], "the first state of reduce_agg")
	if first.Value.IsNull() {
		b.invalid("the first state of reduce_agg cannot be NULL")
	}
	unchanged := expr.Lambda(1, func(state []*expr.Expr) (*expr.Expr, error) { return state[0], nil })
	result := b.Call("reduce", array, first, b.functionArgument(e.Args[2]), unchanged)
	b.Call("reduce", expr.NullOf(page.ArrayOf(result.Type)), expr.NullOf(result.Type), b.functionArgument(e.Args[3]), unchanged) // for its errors
	return result
}
