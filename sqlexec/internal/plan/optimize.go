package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// optimize returns a physical plan that yields the given columns of r.
func (p *Planner) optimize(r *rel, outputs []int) Node {
	if !p.ok() {
		return nil
	}
	p.offset = None
	r = p.decorrelate(r)
	for i := 0; i < len(p.shared); i++ { // decorrelation may add to the list
		p.shared[i].rel = p.decorrelate(p.shared[i].rel)
	}
	if !p.ok() {
		return nil
	}
	shared := usersFirst(r)
	r = p.pushDown(r, nil)
	for _, s := range shared {
		s.rel = p.pushDown(s.rel, conjunctsOf(expr.Or(s.filters...)))
	}
	for _, s := range slices.Backward(shared) {
		s.rel = p.orderJoins(s.rel)
	}
	return p.lowerAll(p.orderJoins(r), outputs)
}

// usersFirst lists the shared relations below root, each before those that it uses.
func usersFirst(root *rel) []*sharedRel {
	var found []*sharedRel
	seen := map[*sharedRel]bool{}
	var visit func(*rel)
	visit = func(r *rel) {
		if r.op == opShared && !seen[r.shared] {
			seen[r.shared] = true
			r.shared.rel.walk(visit)
			found = append(found, r.shared)
		}
	}
	root.walk(visit)
	slices.Reverse(found)
	return found
}

func (p *Planner) share(r *rel) *sharedRel {
	if r.readsOuterRound() {
		p.fail(errs.Unsupportedf("this kind of subquery in the step of a recursive query"))
	}
	p.shared = append(p.shared, &sharedRel{rel: r})
	return p.shared[len(p.shared)-1]
}
