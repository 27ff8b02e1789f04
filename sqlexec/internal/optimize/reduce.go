package optimize

import (
	"context"
	"maps"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// sinkSemiJoins moves each selective semi join onto the side of an inner join that it tests.
func sinkSemiJoins(_ context.Context, p *logical.Plan) {
	bottomUp(p, func(n *logical.Join) logical.Node {
		if n.Kind != logical.Semi {
			return n
		}
		return newEstimator(p).sunk(n)
	})
}

func (p *estimator) sunk(semi *logical.Join) logical.Node {
	below, right := semi.Sides[0], semi.Sides[1]
	_, extends := below.(*logical.Extend)
	condition := expr.And(semi.Conditions...)
	if join, ok := below.(*logical.Join); !extends && (!ok || join.Kind != logical.Inner) || !condition.Deterministic() || condition.MayFail() {
		return semi
	}
	for _, side := range logical.Inputs(below) {
		columns := logical.Columns(*side)
		maps.Copy(columns, logical.Columns(right))
		if lower := logical.Joined(logical.Semi, *side, right, condition); columns.Covers(condition) && (extends || p.rows(lower) < p.rows(*side)/2) {
			*side = p.sunk(lower)
			return below
		}
	}
	return semi
}

// reductionRatio is how many times larger one side must be for the other to be worth reading twice.
const reductionRatio = 20

// reduceLargeSides drops the rows that match no key of a join's small side, before the large side is
// held in memory: by an aggregation, or by a kind of join whose sides cannot be swapped.
func reduceLargeSides(_ context.Context, p *logical.Plan) { each(p, newEstimator(p).reduceLargeSide) }

func (p *estimator) reduceLargeSide(n *logical.Join) {
	small, large := &n.Sides[0], &n.Sides[1]
	if n.Kind == logical.Right || n.Kind == logical.Inner && p.rows(*small) > p.rows(*large) {
		small, large = large, small
	}
	if n.Kind == logical.Full || n.NullAware || p.rows(*small)*reductionRatio > p.rows(*large) || logical.ReadsOuterRound(*small) {
		return
	}
	held, holds := large, n.Kind == logical.Single || n.Kind == logical.Mark
	tested := logical.Columns(*large)
	if aggregate := aggregationAtop(*large); aggregate != nil {
		held, holds, tested = &aggregate.Input, true, logical.SetOf(aggregate.Keys...)
	}
	own := logical.Columns(*small)
	keys := lists.Keep(n.Conditions, func(e *expr.Expr) bool {
		_, ok := logical.EqualityAcross(e, own.Owns, tested.Owns)
		return ok && !e.MayFail()
	})
	if !holds || len(keys) == 0 {
		return
	}
	used := lists.Keep(expr.And(keys...).Columns(), own.Has)
	shared, copies := p.Share(*small), p.Copies(used)
	again := &logical.Use{Shared: shared, Defines: copies, Sources: used}
	*small, *held = shared.InPlace(), logical.Joined(logical.Semi, *held, again, lists.Map(keys, logical.Substitute(used, p.Refs(copies)).Apply)...)
}

// aggregationAtop returns the aggregation that a node is, apart from extensions and filters, or nil.
func aggregationAtop(node logical.Node) *logical.Aggregate {
	switch n := node.(type) {
	case *logical.Extend, *logical.Filter:
		return aggregationAtop(*logical.Inputs(n)[0])
	case *logical.Aggregate:
		if n.Always == nil {
			return n
		}
	}
	return nil
}
