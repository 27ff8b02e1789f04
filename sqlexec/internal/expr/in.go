package expr

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
)

// In returns x IN (list). A Go slice in the list stands for its elements.
func (b *Builder) In(x *Expr, list []*Expr) (*Expr, error) {
	if x.Type.Kind != page.Array && slices.ContainsFunc(list, (*Expr).isSlice) {
		var spread []*Expr
		for _, item := range list {
			if item.isSlice() {
				spread = append(spread, item.members()...)
			} else {
				spread = append(spread, item)
			}
		}
		list = spread
	}
	if len(list) == 1 || AllConst(list) {
		return b.inList(x, list)
	}
	return b.bounding(x, func(x *Expr) (*Expr, error) { return b.inList(x, list) })
}

// Quantified returns x op ANY (array), or x op ALL (array).
func (b *Builder) Quantified(op string, all bool, x, array *Expr) (_ *Expr, err error) {
	if array.loose && array.Type.Kind == page.Varchar {
		if array, err = arrayOfText(array.Value.Text()); err != nil {
			return nil, err
		}
	}
	switch isList := array.isSlice() || array.IsConst() && array.Type.Kind == page.Array && !array.isNull(); {
	case isList && op == "=" && !all:
		return b.inList(x, array.members())
	case isList && op == "<>" && all:
		in, err := b.inList(x, array.members())
		if err != nil {
			return nil, err
		}
		return Not(in), nil
	case isList && len(array.members()) == 0:
		return Bool(all), nil
	case array.Type.Kind != page.Array && array.Type.Kind != page.Unknown:
		return nil, errs.New(errs.Invalid, "ANY and ALL take a query or an ARRAY, not type %s", array.Type)
	}
	if array, err = b.adapt(array, page.ArrayOf(x.Type)); err != nil {
		return nil, err
	}
	return b.once(x, func(x *Expr) (*Expr, error) {
		test := Lambda(1, func(element []*Expr) (*Expr, error) { return b.compare(op, x, element[0]) })
		return b.function(map[bool]string{false: "any_match", true: "all_match"}[all], []*Expr{array, test})
	})
}

var arrayElement = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^\s*(?:"((?:[^"\\]|\\.)*)"|([^",{}\\\s](?:[^",{}\\]*[^",{}\\\s])?))\s*(?:,|$)`)
})

// arrayOfText reads {1,"a b",NULL}, which is how pq.Array passes a slice.
func arrayOfText(text string) (*Expr, error) {
	rest, opened := strings.CutPrefix(text, "{")
	rest, closed := strings.CutSuffix(rest, "}")
	var items []page.Value
	for unescape := strings.NewReplacer(`\\`, `\`, `\`, ""); rest != "" || !opened || !closed; {
		m := arrayElement().FindStringSubmatch(rest)
		if m == nil || !opened || !closed {
			return nil, errs.New(errs.Invalid, "ANY and ALL take a query or an ARRAY, and '%.40s' is not the text of one", text)
		}
		if items, rest = append(items, page.Value{}), rest[len(m[0]):]; !strings.EqualFold(m[2], "null") {
			items[len(items)-1] = page.TextValue(unescape.Replace(m[1]) + m[2])
		}
	}
	return Argument(page.ArrayOf(page.Of(page.Varchar)), page.ListValue(items)), nil
}

func (e *Expr) isSlice() bool {
	return e.isNull() && e.parts != nil || e.hasLoose() && e.Type.Kind == page.Array
}

func (b *Builder) inList(x *Expr, list []*Expr) (*Expr, error) {
	x = b.speltFor(x, list...)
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
