package optimize

import (
	"time"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// domainThrough finds the values of a column from those of a function of it that keeps their order.
func (p pruner) domainThrough(f *expr.Expr, set domain.Set) domain.Domain {
	const mostRanges = 1000
	if len(f.Args) == 0 || set.HasNull() || len(set.Ranges()) > mostRanges {
		return domain.Domain{}
	}
	column := f.Args[len(f.Args)-1]
	path, preimage := p.pathOf(column), beforeCast
	if isPeriod(f, column.Type) {
		preimage = p.beforePeriod
	} else if !isExactCast(f, column.Type) {
		return domain.Domain{}
	}
	ranges := make([]domain.Range, len(set.Ranges()))
	for i, r := range set.Ranges() {
		var ok bool
		if ranges[i], ok = preimage(f, column.Type, r); !ok {
			return domain.Domain{}
		}
	}
	if path == nil {
		return domain.Domain{}
	}
	return domain.Of(domain.Path(path...), domain.Ranges(ranges...))
}

// isExactCast reports whether f converts whole numbers or days without loss.
func isExactCast(f *expr.Expr, from *page.Type) bool {
	to := f.Type.Kind
	return f.Op == expr.OpCast && (from.IsInteger() && (to == page.Decimal || to == page.Double && from.Kind != page.BigInt) ||
		from.Kind == page.Date && to == page.Timestamp)
}

// beforeCast may round either way, because it closes the range.
func beforeCast(f *expr.Expr, from *page.Type, r domain.Range) (domain.Range, bool) {
	low, lowErr := cast.Value(r.Low, f.Type, from, cast.Explicit, 0)
	high, highErr := cast.Value(r.High, f.Type, from, cast.Explicit, 0)
	return domain.Range{Low: low, High: high}, lowErr == nil && highErr == nil
}

// isPeriod reports whether f gives the day or year of a time, or truncates one.
func isPeriod(f *expr.Expr, from *page.Type) bool {
	return (from.Kind == page.Date || from.Storage() == page.StoreStamp) &&
		(f.Op == expr.OpCast && f.Type.Kind == page.Date || f.IsCall("date", "year") || f.IsCall("date_trunc") && f.Args[0].IsConst())
}

// beforePeriod returns the times from the start of r's first period up to the end of its last.
func (p pruner) beforePeriod(f *expr.Expr, from *page.Type, r domain.Range) (domain.Range, bool) {
	first, last := int64(0), int64(1)
	if !f.IsCall("date_trunc") { // whose bound may lie inside a period
		if r.LowOpen {
			first = 1
		}
		if r.HighOpen {
			last = 0
		}
	}
	low, lowOK := p.periodsAfter(f, from, r.Low, first)
	high, highOK := p.periodsAfter(f, from, r.High, last)
	return domain.Range{Low: p.anyZone(low, from, -1), High: p.anyZone(high, from, 1), HighOpen: true}, lowOK && highOK
}

// periodsAfter moves on from a result of f, and returns that time in the type of f's argument.
func (p pruner) periodsAfter(f *expr.Expr, t *page.Type, v page.Value, periods int64) (page.Value, bool) {
	const lastYear = 9999
	start, unit := expr.Const(f.Type, v), expr.Text("day")
	switch {
	case v.IsNull():
		return v, true
	case f.IsCall("year"):
		if v.Int() < 1 || v.Int() > lastYear {
			return v, false
		}
		newYear := time.Date(int(v.Int()), time.January, 1, 0, 0, 0, 0, time.UTC)
		start, unit = expr.Const(page.Of(page.Date), page.IntValue(page.DateOf(newYear))), expr.Text("year")
	case f.IsCall("date_trunc"):
		if unit = f.Args[0]; t.Kind == page.TimestampTZ {
			start = expr.Const(f.Type, page.StampValue(page.StampOf(v.Stamp().Time())))
		}
	}
	moved, err := p.builder.Call("date_add", unit, expr.BigInt(periods), start)
	if err != nil || !moved.IsConst() {
		return v, false
	}
	converted, err := cast.Value(moved.Value, moved.Type, t, cast.Explicit, 0)
	return converted, err == nil
}

// anyZone moves a bound on instants outwards, far enough for a period to start in any zone. A table's
// instants are in UTC, except that partition values may take the session's zone.
func (p pruner) anyZone(v page.Value, t *page.Type, direction time.Duration) page.Value {
	const margin = 4 * 24 * time.Hour // an offset, and the days by which months differ
	if v.IsNull() || t.Kind != page.TimestampTZ || p.builder.Zone == 0 {
		return v
	}
	return page.StampValue(page.StampOf(v.Stamp().Time().Add(direction * margin)))
}
