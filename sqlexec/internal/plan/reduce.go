package plan

import (
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// reductionRatio is how many times larger one side must be for the other to be worth reading twice.
const reductionRatio = 20

// reduceLargeSide drops the rows that match no key of a join's small side, before the large side is
// held in memory: by an aggregation, or by a kind of join whose sides cannot be swapped.
func (p *Planner) reduceLargeSide(r *rel) {
	small, large := &r.inputs[0], &r.inputs[1]
	if r.kind == Right || r.kind == Inner && p.rows(*small) > p.rows(*large) {
		small, large = large, small
	}
	if r.kind == Full || r.nullAware || p.rows(*small)*reductionRatio > p.rows(*large) || (*small).readsOuterRound() {
		return
	}
	held, holds := large, r.kind == Single || r.kind == Mark
	tested := (*large).columns()
	if aggregate := aggregationAtop(*large); aggregate != nil {
		held, holds, tested = &aggregate.inputs[0], true, setOf(aggregate.keys...)
	}
	own := (*small).columns()
	keys, _ := partition(r.exprs, func(e *expr.Expr) bool {
		_, ok := equalityAcross(e, own.owns, tested.owns)
		return ok && !e.MayFail()
	})
	if !holds || len(keys) == 0 {
		return
	}
	used := kept(expr.And(keys...).Columns(), own.has)
	shared := p.share(*small)
	copies := p.copies(used)
	again := &rel{op: opShared, shared: shared, defines: copies, sources: [][]int{used}}
	*small, *held = shared.inPlace(), join(Semi, *held, again, mapped(keys, substitutionOf(used, p.refs(copies)).apply)...)
}

// aggregationAtop returns the aggregation that r is, apart from extensions and filters, or nil.
func aggregationAtop(r *rel) *rel {
	for r.op == opExtend || r.op == opFilter {
		r = r.input()
	}
	if r.op != opAggregate || r.always != nil {
		return nil
	}
	return r
}
