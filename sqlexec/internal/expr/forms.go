package expr

import (
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// formNames are written like functions, but have no entry in the table.
var formNames = []string{"and", "or", "between", "ilike", "if", "coalesce", "ifnull", "try", "typeof", "||", "date",
	"current_timestamp", "localtimestamp", "localtime"}

// formArity gives the least and most arguments of what form builds.
var formArity = map[string][2]int{
	"and": {1, maxNodes}, "or": {1, maxNodes}, "not": {1, 1}, "between": {3, 3}, "ilike": {2, 3}, "[]": {2, 2}, "||": {2, maxNodes},
	"if": {2, 3}, "coalesce": {1, maxNodes}, "nullif": {2, 2}, "ifnull": {2, 2}, "try": {1, 1}, "typeof": {1, 1}, "date": {1, 1}, "contains": {2, 2},
	"row": {1, maxNodes}, "array": {0, maxNodes}, "greatest": {1, maxNodes}, "least": {1, maxNodes},
	"current_timestamp": {0, 1}, "localtimestamp": {0, 1}, "localtime": {0, 1},
}

// form builds the calls that are lazy, or whose type no signature can give. It returns nil for the rest.
func (b *Builder) form(name string, args []*Expr) (*Expr, error) {
	arity, ok := formArity[name]
	if mirrored[name] != "" {
		arity, ok = [2]int{2, 2}, true
	}
	switch {
	case !ok:
		return nil, nil // not a form
	case len(args) < arity[0] || len(args) > arity[1]:
		return nil, errs.New(errs.Invalid, "%s cannot take %d arguments", name, len(args))
	case slices.ContainsFunc(args, isLambda):
		return nil, errs.New(errs.Invalid, "%s cannot take a lambda", name)
	}
	switch name {
	case "and", "or", "not":
		return b.logic(name, args)
	case "between":
		return b.bounding(args[0], func(x *Expr) (*Expr, error) { return b.between(x, args[1], args[2]) })
	case "ilike":
		return b.ilike(args)
	case "[]":
		return b.subscript(args[0], args[1])
	case "||":
		return b.function("concat", args)
	case "if":
		return b.Case(nil, args[:2], append(slices.Clip(args), nil)[2])
	case "coalesce", "array", "greatest", "least":
		return b.ofOneType(name, args)
	case "ifnull":
		return b.ofOneType("coalesce", args)
	case "nullif":
		return b.once(args[0], func(x *Expr) (*Expr, error) { return b.nullIf(x, args[1]) })
	case "try":
		return Try(args[0]), nil
	case "typeof":
		return Const(page.Of(page.Varchar), page.TextValue(args[0].Type.String())), nil
	case "date":
		return b.date(args[0])
	case "contains":
		return b.contains(args[0], args[1])
	case "row":
		return b.construct(name, args, args)
	case "current_timestamp", "localtimestamp", "localtime":
		return b.clock(name, args)
	}
	return b.compare(name, args[0], args[1])
}

func (b *Builder) logic(name string, args []*Expr) (_ *Expr, err error) {
	conditions := make([]*Expr, len(args))
	for i, arg := range args {
		if conditions[i], err = b.Coerce(arg, boolean); err != nil {
			return nil, err
		}
	}
	switch name {
	case "and":
		return And(conditions...), nil
	case "or":
		return Or(conditions...), nil
	}
	return Not(conditions[0]), nil
}

func (b *Builder) between(x, low, high *Expr) (*Expr, error) {
	above, err := b.compare(">=", x, low)
	if err != nil {
		return nil, err
	}
	below, err := b.compare("<=", x, high)
	return And(above, below), err
}

func (b *Builder) ilike(args []*Expr) (_ *Expr, err error) {
	lowered := make([]*Expr, len(args))
	for i, arg := range args {
		if lowered[i], err = b.function("lower", []*Expr{arg}); err != nil {
			return nil, errs.New(errs.Invalid, "ILIKE cannot take type %s", arg.Type)
		}
	}
	return b.function("like", lowered)
}

func (b *Builder) subscript(x, index *Expr) (*Expr, error) {
	if x.Type.Kind != page.Row {
		return b.function("[]", []*Expr{x, index})
	}
	if n := index.Value.Int(); index.Op == OpConst && index.Type.IsInteger() && n >= 1 && n <= int64(len(x.Type.Fields)) {
		return FieldAt(x, int(n-1)), nil
	}
	return nil, errs.New(errs.Invalid, "the subscript of a ROW must be a constant index from 1 to %d, not %s", len(x.Type.Fields), index)
}

func (b *Builder) ofOneType(name string, given []*Expr) (*Expr, error) {
	args, err := b.Unify(given...)
	switch {
	case err != nil:
		return nil, errs.New(errs.Invalid, "%s: %w", name, err)
	case name == "coalesce":
		return simplified(&Expr{Op: OpCoalesce, Type: args[0].Type, Args: args}), nil
	case name == "array":
		return b.construct(name, args, given)
	}
	return b.function(name, args)
}

// construct makes a ROW or ARRAY. A constant one remembers loose parts, as in (a, b) = (?, ?).
func (b *Builder) construct(name string, args, given []*Expr) (*Expr, error) {
	if len(args) == 0 || slices.ContainsFunc(args, func(e *Expr) bool { return e.Op != OpConst }) {
		return b.resolve(name, args)
	}
	fields, values := make([]page.Field, len(args)), make([]page.Value, len(args))
	for i, arg := range args {
		fields[i].Type, values[i] = arg.Type, arg.Value
	}
	t, v := page.RowOf(fields...), page.RowValue(values)
	if name == "array" {
		t, v = page.ArrayOf(args[0].Type), page.ListValue(values)
	}
	e := Const(t, v)
	if slices.ContainsFunc(given, (*Expr).hasLoose) {
		e.parts = slices.Clone(given)
	}
	return e, nil
}

// contains makes the search of a constant array an IN, which is hashed and prunes.
func (b *Builder) contains(array, x *Expr) (*Expr, error) {
	if array.Op != OpConst || array.Type.Kind != page.Array || len(array.Value.Items()) == 0 {
		return b.function("contains", []*Expr{array, x})
	}
	return b.inList(x, array.members())
}

func (b *Builder) nullIf(x, y *Expr) (*Expr, error) {
	same, err := b.compare("=", x, y)
	if err != nil {
		return nil, err
	}
	return builtin("nullif", x, same), nil
}

func (b *Builder) date(x *Expr) (*Expr, error) {
	x, err := b.adapt(x, page.Of(page.Date))
	if err != nil {
		return nil, err
	}
	return b.Cast(x, page.Of(page.Date))
}

func (b *Builder) clock(name string, args []*Expr) (*Expr, error) {
	precision := int64(3)
	if len(args) > 0 {
		if precision = args[0].Value.Int(); args[0].Op != OpConst || !args[0].Type.IsInteger() || precision < 0 || precision > 9 {
			return nil, errs.New(errs.Invalid, "the precision of %s must be a constant from 0 to 9", name)
		}
	}
	kinds := map[string]page.Kind{"current_timestamp": page.TimestampTZ, "localtimestamp": page.Timestamp, "localtime": page.Time}
	now := page.StampOf(b.Now.Truncate(time.Duration(page.Pow10(9 - int(precision)).Lo))) // as now() does: never ahead of the clock
	now.Zone = b.Zone
	return b.Cast(Const(page.Sized(page.TimestampTZ, 9), page.StampValue(now)), page.Sized(kinds[name], int(precision)))
}

// Case builds CASE. whenThen holds the WHENs and THENs in turn. operand and otherwise may be nil.
func (b *Builder) Case(operand *Expr, whenThen []*Expr, otherwise *Expr) (*Expr, error) {
	if operand == nil || len(whenThen) == 2 {
		return b.choice(operand, whenThen, otherwise)
	}
	return b.once(operand, func(operand *Expr) (*Expr, error) { return b.choice(operand, whenThen, otherwise) })
}

func (b *Builder) choice(operand *Expr, whenThen []*Expr, otherwise *Expr) (_ *Expr, err error) {
	if otherwise == nil {
		otherwise = Null()
	}
	args := append(slices.Clone(whenThen), otherwise)
	var results []*Expr
	for i := 0; i < len(whenThen); i += 2 {
		if results = append(results, args[i+1]); operand != nil {
			args[i], err = b.compare("=", operand, args[i])
		} else {
			args[i], err = b.Coerce(args[i], boolean)
		}
		if err != nil {
			return nil, err
		}
	}
	if results, err = b.Unify(append(results, otherwise)...); err != nil {
		return nil, errs.New(errs.Invalid, "the results of CASE: %w", err)
	}
	for i, result := range results {
		args[min(2*i+1, len(args)-1)] = result
	}
	return bounded(simplified(&Expr{Op: OpCase, Type: results[0].Type, Args: args}), nil)
}
