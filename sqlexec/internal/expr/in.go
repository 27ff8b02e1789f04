package expr

import (
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
)

// In returns x IN (list). A list that is one Go slice stands for its elements.
func (b *Builder) In(x *Expr, list []*Expr) (*Expr, error) {
	if len(list) == 1 && list[0].isSlice() && x.Type.Kind != page.Array {
		list = list[0].members()
	}
	if len(list) == 1 || AllConst(list) {
		return b.inList(x, list)
	}
	return b.bounding(x, func(x *Expr) (*Expr, error) { return b.inList(x, list) })
}

func (e *Expr) isSlice() bool {
	return e.isNull() && e.parts != nil || e.hasLoose() && e.Type.Kind == page.Array
}

func (b *Builder) inList(x *Expr, list []*Expr) (*Expr, error) {
	args := append([]*Expr{x}, lists.Map(list, func(item *Expr) *Expr { return b.asStored(item, x, "=") })...)
	args, common, err := b.agree(args)
	if err != nil {
		return nil, errs.New(errs.Invalid, "IN: %w", err)
	}
	var constants, tests []*Expr
	for _, item := range args[1:] {
		if item.Op == OpConst {
			constants = append(constants, item)
			continue
		}
		test, err := b.compare("=", args[0], item)
		if err != nil {
			return nil, err
		}
		tests = append(tests, test)
	}
	if len(constants) > 0 {
		tests = append(tests, And(append(b.fieldsIn(args[0], constants), b.inConstants(args[0], constants, common))...))
	}
	return bounded(Or(tests...), nil)
}

// fieldsIn returns what (a, b) IN (...) implies for a and for b, which prunes.
func (b *Builder) fieldsIn(x *Expr, constants []*Expr) (tests []*Expr) {
	if !x.isCall("row") || slices.ContainsFunc(constants, (*Expr).isNull) {
		return nil
	}
	for i, field := range x.Args {
		if !field.repeatable() {
			continue
		}
		list := make([]*Expr, len(constants))
		for n, row := range constants {
			list[n] = Const(row.Type.Fields[i].Type, row.Value.Items()[i])
		}
		if test, err := b.inList(field, list); err == nil {
			tests = append(tests, test)
		}
	}
	return tests
}

func (b *Builder) inConstants(x *Expr, constants []*Expr, common *page.Type) *Expr {
	own, wide := []*Expr{x}, []*Expr{b.align(x, common)}
	for _, item := range constants {
		if heldAlike(item.Type, x.Type) && heldAlike(item.Type, common) {
			wide = append(wide, item)
			if own != nil {
				own = append(own, item)
			}
			continue
		}
		item = b.convert(item, common)
		if item.Op != OpConst { // it does not fit, which is an error once a row gets here
			return comparison("=", wide[0], item)
		}
		wide = append(wide, item)
		switch near, side, ok := b.nearest(item, x.Type); {
		case own == nil:
		case item.isNull():
			own = append(own, Const(x.Type, page.Value{}))
		case !ok:
			own = nil
		case side == 0:
			own = append(own, near)
		}
	}
	if len(own) > 1 {
		wide = own
	}
	if len(wide) == 2 {
		return comparison("=", wide[0], wide[1])
	}
	return simplified(&Expr{Op: OpIn, Type: boolean, Args: wide, set: lazySet(wide[0].Type, wide[1:])})
}
