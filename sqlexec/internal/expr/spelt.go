package expr

import (
	"slices"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
)

// Spelt returns the date, time or number that the text of a partition key spells, and any other e as it is.
func (b *Builder) Spelt(e *Expr) *Expr {
	if e.Type.Spells == nil {
		return e
	}
	return b.converted(e, e.Type.Spells, cast.Assign)
}

// speltFor is Spelt if one of the others is no text, and goes with what e spells.
func (b *Builder) speltFor(e *Expr, others ...*Expr) *Expr {
	meets := func(other *Expr) bool {
		_, ok := cast.Common(e.Type.Spells, other.Type)
		return ok && other.Type.Kind != page.Unknown
	}
	if e.Type.Spells != nil && slices.ContainsFunc(others, meets) {
		return b.Spelt(e)
	}
	return e
}
