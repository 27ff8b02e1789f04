package expr

import (
	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
)

// Cast returns CAST(e AS t).
func (b *Builder) Cast(e *Expr, t *page.Type) (*Expr, error) {
	if e.loose && (e.Type.IsText() || e.Type.Kind == page.JSON) && t.IsNested() { // JSON text, or Go's structs
		return b.cast(e, t, cast.Assign)
	}
	return b.cast(e, t, cast.Explicit)
}

// TryCast returns TRY_CAST(e AS t).
func (b *Builder) TryCast(e *Expr, t *page.Type) (*Expr, error) { return b.cast(e, t, cast.Try) }

// Assign converts e for storing in a column of type t.
func (b *Builder) Assign(e *Expr, t *page.Type) (_ *Expr, err error) {
	// The cast itself reads other text more strictly than a comparison would.
	if !t.IsNumeric() && t.Kind != page.JSON && (!t.IsNested() || e.parts != nil) {
		if e, err = b.adapt(e, t); err != nil {
			return nil, err
		}
	}
	converted, err := b.cast(e, t, cast.Assign)
	if err != nil {
		return nil, errs.New(errs.Invalid, "cannot store a value of type %s in a column of type %s", e.Type, t)
	}
	return converted, nil
}

// Coerce converts e to t, if SQL does so without being asked.
func (b *Builder) Coerce(e *Expr, t *page.Type) (*Expr, error) {
	adapted, err := b.adapt(e, t)
	if err != nil {
		return nil, err
	}
	if !cast.Implicit(adapted.Type, t) {
		return nil, errs.New(errs.Invalid, "expected type %s, but %.100s has type %s", t, e, e.Type)
	}
	return b.convert(adapted, t), nil
}

func (b *Builder) cast(e *Expr, t *page.Type, mode cast.Mode) (*Expr, error) {
	if e.nanos != nil && t.IsNumeric() {
		e = e.nanos
	}
	if e.isMisencoded() && t.Kind != page.Varbinary && t.Kind != page.UUID {
		return nil, notUTF8(e.Value.Text())
	}
	if _, err := cast.New(e.Type, t, mode, b.Zone); err != nil {
		return nil, err
	}
	return firm(b.converted(e, t, mode)), nil
}

// convert makes a conversion that is known to exist.
func (b *Builder) convert(e *Expr, t *page.Type) *Expr { return b.converted(e, t, cast.Explicit) }

func (b *Builder) converted(e *Expr, t *page.Type, mode cast.Mode) *Expr {
	switch {
	case e.Type.Equal(t):
		return e
	case e.isNull():
		return Const(t, page.Value{})
	case e.Op == OpConst && e.Type.Kind == page.Varchar && t.Kind == page.Varchar && (t.Precision == 0 || len(e.Value.Text()) <= t.Precision):
		widened := *e // still loose, so that VALUES can be unified and then assigned
		widened.Type = t
		return &widened
	}
	op := OpCast
	if mode == cast.Try {
		op = OpTryCast
	}
	return simplified(&Expr{Op: op, Type: t, Args: []*Expr{e}, mode: mode, zone: b.Zone})
}

// Unify converts args to their common type.
func (b *Builder) Unify(args ...*Expr) ([]*Expr, error) {
	unified, common, err := b.agree(args)
	for i := 0; err == nil && i < len(unified); i++ {
		unified[i] = b.convert(unified[i], common)
	}
	return unified, err
}

// agree adapts the loose among args to the rest, and finds the common type of all.
func (b *Builder) agree(args []*Expr) (adapted []*Expr, common *page.Type, err error) {
	common, args = page.Of(page.Unknown), lists.Map(args, func(arg *Expr) *Expr { return b.speltFor(arg, args...) })
	widen := func(t *page.Type) error {
		wider, ok := cast.Common(common, t)
		if !ok {
			return errs.New(errs.Invalid, "types %s and %s do not go together", common, t)
		}
		common = wider
		return nil
	}
	for _, arg := range args {
		if !arg.hasLoose() {
			if err := widen(arg.Type); err != nil {
				return nil, nil, err
			}
		}
	}
	for _, arg := range args { // with nothing firm, text gives way to the other arguments
		if common.Kind == page.Unknown && !arg.Type.IsText() {
			common = arg.Type
		}
	}
	target, adapted := common, make([]*Expr, len(args))
	for i, arg := range args {
		if adapted[i], err = b.adapt(arg, target); err == nil {
			err = widen(adapted[i].Type)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return adapted, common, nil
}
