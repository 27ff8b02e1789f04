package expr

import (
	"math"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
)

// mirrored gives each comparison's twin for swapped operands.
var mirrored = map[string]string{
	"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<=",
	"is distinct from": "is distinct from", "is not distinct from": "is not distinct from",
}

func isOrdering(op string) bool { return mirrored[op] != op }

// comparison takes operands that are held alike.
func comparison(op string, x, y *Expr) *Expr {
	if x.Type.IsNested() && op[0] != 'i' {
		return builtin("nested comparison", x, y, Text(op))
	}
	return builtin(op, x, y)
}

func (b *Builder) compare(op string, x, y *Expr) (*Expr, error) {
	if x.Op == OpConst && y.Op != OpConst {
		op, x, y = mirrored[op], y, x
	}
	if x.isCall("row") && y.Type.Kind == page.Row && len(y.members()) == len(x.Args) && op[0] != 'i' && !x.volatile && !y.volatile {
		return b.compareRows(op, x.Args, y.members())
	}
	x = b.speltFor(x, y)
	args, common, err := b.agree([]*Expr{x, b.asStored(y, x, op)})
	if err != nil {
		return nil, errs.New(errs.Invalid, "cannot apply operator %s to type %s and %s: %w", op, x.Type, y.Type, err)
	}
	if isOrdering(op) && !fn.Orderable(common) {
		return nil, errs.New(errs.Invalid, "cannot apply operator %s to type %s, which has no order", op, common)
	}
	x, y = args[0], args[1]
	if y.Op == OpConst && x.Op != OpConst {
		if e := b.compareInOwnType(op, x, b.convert(y, common)); e != nil {
			return e, nil
		}
	}
	return comparison(op, b.align(x, common), b.align(y, common)), nil
}

// members takes apart a ROW constructor, or a constant ROW or ARRAY.
func (e *Expr) members() []*Expr {
	members := e.fields()
	if members == nil && e.Op == OpConst {
		for i, v := range e.Value.Items() {
			members = append(members, Const(e.Type.Fields[i%len(e.Type.Fields)].Type, v))
		}
	}
	return members
}

// compareRows spells out a comparison of two rows field by field, so that it prunes.
func (b *Builder) compareRows(op string, xs, ys []*Expr) (result *Expr, err error) {
	field := func(op string, i int) *Expr {
		e, failure := b.compare(op, xs[i], ys[i])
		if failure != nil {
			e, err = Bool(false), failure
		}
		return e
	}
	result = field(op, len(xs)-1)
	for i := len(xs) - 2; i >= 0; i-- {
		switch op {
		case "=":
			result = And(field(op, i), result)
		case "<>":
			result = Or(field(op, i), result)
		default:
			result = And(field(op[:1]+"=", i), Or(field(op[:1], i), result))
		}
	}
	return result, err
}

// heldAlike reports whether values of a and b compare as they are stored.
func heldAlike(a, b *page.Type) bool {
	return a.IsInteger() && b.IsInteger() || a.Kind == b.Kind && !a.IsNested() && a.Scale == b.Scale && a.Storage() == b.Storage()
}

// align converts e to t only if it is stored another way.
func (b *Builder) align(e *Expr, t *page.Type) *Expr {
	if heldAlike(e.Type, t) {
		return e
	}
	return b.convert(e, t)
}

// compareInOwnType compares x with a constant of a wider type without converting x, which is
// faster and lets the comparison prune. It returns nil where it cannot.
func (b *Builder) compareInOwnType(op string, x, constant *Expr) *Expr {
	near, side, ok := b.nearest(constant, x.Type)
	switch {
	case !ok || side != 0 && !isOrdering(op):
		return nil
	case side != 0 && (op[0] == '<') == (side < 0): // near is on the side that passes
		op = op[:1] + "="
	case side != 0:
		op = op[:1]
	}
	if e := b.compareInSource(op, x, near); e != nil {
		return e
	}
	return comparison(op, x, near)
}

// nearest returns a value of the narrower type t such that no other lies between it and the
// constant, and whether it is below (-1), equal to (0) or above (1) the constant.
func (b *Builder) nearest(constant *Expr, t *page.Type) (near *Expr, side int, ok bool) {
	wide, v := constant.Type, constant.Value
	if constant.Op != OpConst || v.IsNull() || v.IsNaN() || t.IsNested() || t.Kind == page.Unknown {
		return nil, 0, false
	}
	if t.IsText() {
		return constant, 0, t.Kind == wide.Kind
	}
	if wide.Kind == page.TimestampTZ && t.Kind != page.TimestampTZ {
		s := v.Stamp()
		s.Zone = b.Zone
		v = page.StampValue(s)
	}
	if wide.Equal(t) {
		return constant, 0, true
	}
	narrow, err := cast.Value(v, wide, t, cast.Explicit, b.Zone)
	if err != nil || !b.keepsApart(t, wide, v) {
		return nil, 0, false
	}
	back, err := cast.Value(narrow, t, wide, cast.Explicit, b.Zone)
	return Const(t, narrow), back.Compare(v), err == nil
}

// keepsApart reports whether, around v, distinct values of narrow stay distinct and in order as wide.
func (b *Builder) keepsApart(narrow, wide *page.Type, v page.Value) bool {
	switch {
	case wide.Kind == page.TimestampTZ && narrow.Kind != page.TimestampTZ:
		const day = page.SecondsPerDay * 1e6
		return cast.Offset(b.Zone, v.Stamp().Micros-day) == cast.Offset(b.Zone, v.Stamp().Micros+day)
	case wide.Kind == page.Double && narrow.Kind != page.Real:
		return math.Abs(v.Float())*math.Pow10(narrow.Scale) < 1e15
	case wide.Kind == page.Real:
		return math.Abs(v.Float())*math.Pow10(narrow.Scale) < 1e6
	}
	return true
}

// compareInSource turns a test of the date, year or truncation of a time into a range of the time
// itself, which prunes. It returns nil for any other x.
func (b *Builder) compareInSource(op string, x, constant *Expr) *Expr {
	if len(x.Args) == 0 || op[0] == 'i' || !x.repeatable() {
		return nil
	}
	source := x.Args[len(x.Args)-1]
	if source.Type.Kind != page.Date && source.Type.Kind != page.Timestamp { // the others carry their own zones
		return nil
	}
	start, unit := constant, Text("day")
	switch year := constant.Value.Int(); {
	case x.Op == OpCast && x.Type.Kind == page.Date:
	case x.isCall("year") && year >= 1 && year <= 9999:
		start, unit = builtin("date_add", Text("year"), BigInt(year-1970), Const(page.Of(page.Date), page.IntValue(0))), Text("year")
	case x.isCall("date_trunc") && x.Args[0].Op == OpConst && Equal(builtin("date_trunc", x.Args[0], constant), constant):
		unit = x.Args[0]
	default:
		return nil
	}
	end := b.convert(builtin("date_add", unit, BigInt(1), start), page.Sized(source.Type.Kind, source.Type.Precision))
	if start = b.convert(start, source.Type); start.Op != OpConst || end.Op != OpConst || start.Value.Compare(end.Value) >= 0 {
		return nil
	}
	switch op {
	case "=":
		return And(comparison(">=", source, start), comparison("<", source, end))
	case "<>":
		return Or(comparison("<", source, start), comparison(">=", source, end))
	case "<=":
		return comparison("<", source, end)
	case ">":
		return comparison(">=", source, end)
	}
	return comparison(op, source, start)
}
