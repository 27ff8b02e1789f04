package plan

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A commonTable is an entry of WITH. It is bound anew at each use, so that each has its own filters
// and columns, unless it is worth running once.
type commonTable struct {
	*syntax.CommonTable
	scope  *scope
	shared *sharedRel
	fields []field // of shared

	binding  bool
	previous *relation // while its recursive step is being bound, until that has used it
}

func (p *Planner) withScope(q *syntax.Query, outer *scope) *scope {
	seen := map[string]bool{}
	for _, written := range q.With {
		name := strings.ToLower(written.Name.Name)
		if seen[name] {
			p.at(written.Name.Span)
			p.invalid("WITH has two queries called %q", written.Name.Name)
		}
		seen[name] = true
		c := &commonTable{CommonTable: written, scope: outer}
		if outer = (&scope{parent: outer, common: c}); c.Recursive {
			c.scope = outer
		}
	}
	return outer
}

func (s *scope) commonTable(name string) *commonTable {
	for ; s != nil; s = s.parent {
		if s.common != nil && strings.EqualFold(s.common.Name.Name, name) {
			return s.common
		}
	}
	return nil
}

func (p *Planner) useCommon(c *commonTable) relation {
	switch {
	case c.previous != nil:
		previous := *c.previous
		c.previous = nil
		return previous
	case c.binding:
		p.invalid("WITH query %q may refer to itself only once, in the last part of a UNION", c.Name.Name)
		return p.placeholder()
	case c.shared != nil:
		return p.useShared(c.shared, c.fields)
	}
	c.binding = true
	r := p.commonQuery(c)
	c.binding = false
	if p.ok() && c.Uses > 1 && r.rel.contains(isWorthSharing) && len(r.rel.free()) == 0 && !r.rel.readsOuterRound() {
		c.shared, c.fields = p.share(r.rel), r.fields
		return p.useShared(c.shared, c.fields)
	}
	return r
}

// isWorthSharing holds for operators that keep their rows anyway, or that could give other rows if
// they ran again.
func isWorthSharing(r *rel) bool {
	return r.op == opAggregate || r.op == opWindow || r.op == opLimit || r.op == opRecursive ||
		slices.ContainsFunc(r.exprs, func(e *expr.Expr) bool { return !e.Deterministic() })
}

// readsOuterRound reports whether r is part of the step of a recursion that encloses it.
func (r *rel) readsOuterRound() bool {
	unmatched := 0
	r.walk(func(r *rel) {
		switch r.op {
		case opPrevious:
			unmatched++
		case opRecursive:
			unmatched--
		}
	})
	return unmatched > 0
}

func (p *Planner) useShared(shared *sharedRel, fields []field) relation {
	r := relation{fields: p.withColumns(fields)}
	r.rel = &rel{op: opShared, shared: shared, defines: r.ids(), sources: [][]int{relation{fields: fields}.ids()}}
	return r
}

func (p *Planner) commonQuery(c *commonTable) relation {
	union, ok := c.Query.Body.(*syntax.SetOperation)
	if !c.Recursive || !ok || union.Operator != "union" {
		r := p.query(c.Query, c.scope)
		return relation{r.rel, p.renamed(r.fields, c.Columns)}
	}
	if q := c.Query; q.With != nil || q.OrderBy != nil || q.Limit != nil || q.Offset != nil {
		p.at(c.Name.Span)
		p.fail(errs.Unsupportedf("WITH, ORDER BY, OFFSET or LIMIT on a recursive query as a whole"))
	}
	last := len(union.Inputs) - 1
	anchor := p.body(&syntax.SetOperation{Span: union.Span, Operator: "union", All: true, Inputs: union.Inputs[:last]}, c.scope)
	anchor.fields = p.renamed(anchor.fields, c.Columns)
	return p.recursion(c, anchor, union)
}

func (p *Planner) recursion(c *commonTable, anchor relation, union *syntax.SetOperation) relation {
	previous := relation{fields: p.withColumns(anchor.fields)}
	types := typesOf(p.refs(anchor.ids()))
	previous.rel = &rel{op: opPrevious, defines: previous.ids(), previous: &Previous{Columns: types}}
	c.previous = &previous
	step := p.body(union.Inputs[len(union.Inputs)-1], c.scope)
	c.previous = nil
	if p.at(union.Span); len(step.fields) != len(types) {
		p.invalid("the queries of UNION differ in their number of columns: %d and %d", len(types), len(step.fields))
	}
	if !p.ok() {
		return p.placeholder()
	}
	exprs := p.refs(step.ids())
	for i, t := range types {
		if !cast.Implicit(exprs[i].Type, t) {
			p.invalid("column %q of the recursive query starts as %s and goes on as %s; cast the first", anchor.fields[i].name, t, exprs[i].Type)
		}
		exprs[i] = p.cast(exprs[i], t)
	}
	step = p.converted(step, exprs)
	r := p.unionAll([]relation{anchor, step})
	r.rel.op, r.rel.distinct, r.rel.previous = opRecursive, !union.All, previous.rel.previous
	return r
}
