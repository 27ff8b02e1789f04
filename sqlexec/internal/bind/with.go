package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A commonTable is an entry of WITH. It is bound anew at each use, so that each has its own filters
// and columns, unless it is worth running once.
type commonTable struct {
	*syntax.CommonTable
	scope  *scope
	shared *logical.Shared
	fields []field // of shared

	binding  bool
	previous *relation // while its recursive step is being bound, until that has used it
}

func (p *Pass) withScope(q *syntax.Query, outer *scope) *scope {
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

func (p *Pass) useCommon(c *commonTable) relation {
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
	if p.OK() && c.Uses > 1 && isWorthSharing(r.node) && len(logical.Free(r.node)) == 0 && !logical.ReadsOuterRound(r.node) {
		c.shared, c.fields = p.Share(r.node), r.fields
		return p.useShared(c.shared, c.fields)
	}
	return r
}

// maxRereadRelations is the most that a WITH query may read at each use. Holding the rows of a plain
// scan or a small join tends to cost more than making them again, with that use's own filters.
const maxRereadRelations = 3

func isWorthSharing(query logical.Node) bool {
	relations := 0
	return logical.Contains(query, func(n logical.Node) bool {
		switch n.(type) {
		case *logical.Aggregate, *logical.Window, *logical.Limit, *logical.Recursive:
			return true // it keeps its rows anyway, or could give others if it ran again
		case *logical.Scan, *logical.Values, *logical.Use:
			relations++
		}
		return relations > maxRereadRelations || slices.ContainsFunc(logical.Exprs(n), func(e *expr.Expr) bool { return !e.Deterministic() })
	})
}

func (p *Pass) useShared(shared *logical.Shared, fields []field) relation {
	r := relation{fields: p.withColumns(fields)}
	r.node = &logical.Use{Shared: shared, Defines: r.ids(), Sources: relation{fields: fields}.ids()}
	return r
}

func (p *Pass) commonQuery(c *commonTable) relation {
	union, ok := c.Query.Body.(*syntax.SetOperation)
	if !c.Recursive || !ok || union.Operator != "union" {
		r := p.query(c.Query, c.scope)
		return relation{r.node, p.renamed(r.fields, c.Columns)}
	}
	if q := c.Query; q.With != nil || q.OrderBy != nil || q.Limit != nil || q.Offset != nil {
		p.at(c.Name.Span)
		p.Fail(errs.Unsupportedf("WITH, ORDER BY, OFFSET or LIMIT on a recursive query as a whole"))
	}
	last := len(union.Inputs) - 1
	anchor := p.body(&syntax.SetOperation{Span: union.Span, Operator: "union", All: true, Inputs: union.Inputs[:last]}, c.scope)
	anchor.fields = p.renamed(anchor.fields, c.Columns)
	return p.recursion(c, anchor, union)
}

func (p *Pass) recursion(c *commonTable, anchor relation, union *syntax.SetOperation) relation {
	previous := relation{fields: p.withColumns(anchor.fields)}
	types := expr.Types(p.Refs(anchor.ids()))
	round := &logical.Previous{Defines: previous.ids()}
	previous.node = round
	c.previous = &previous
	step := p.body(union.Inputs[len(union.Inputs)-1], c.scope)
	c.previous = nil
	if p.at(union.Span); len(step.fields) != len(types) {
		p.invalid("the queries of UNION differ in their number of columns: %d and %d", len(types), len(step.fields))
	}
	if !p.OK() {
		return p.placeholder()
	}
	exprs := p.Refs(step.ids())
	for i, t := range types {
		if !cast.Implicit(exprs[i].Type, t) {
			p.invalid("column %q of the recursive query starts as %s and goes on as %s; cast the first", anchor.fields[i].name, t, exprs[i].Type)
		}
		exprs[i] = p.Cast(exprs[i], t)
	}
	step = p.converted(step, exprs)
	r := p.unionAll([]relation{anchor, step})
	r.node = &logical.Recursive{Union: *r.node.(*logical.Union), Previous: round, Distinct: !union.All}
	return r
}
