package bind

import (
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// growth counts the work that the length of a statement does not bound. A view or a WITH query is
// bound at each use, so a few lines that build on each other can stand for billions.
type growth struct {
	bound           map[*syntax.Query]bool
	depth           int
	repeating       bool
	repeatedQueries int
	repeatedNodes   int
}

// enter counts a query, until the function that it returns is called.
func (p *Pass) enter(q *syntax.Query) (leave func()) {
	wasRepeating := p.repeating
	if p.repeating = p.bound[q] || len(p.views) > 0; p.repeating {
		p.repeatedQueries++
	}
	p.bound[q] = true
	p.depth++
	p.checkGrowth(p.repeatedQueries, maxRepeatedQueries, "repeated queries")
	p.checkGrowth(p.depth, maxQueryDepth, "levels")
	return func() { p.depth, p.repeating = p.depth-1, wasRepeating }
}

func (p *Pass) countNode() {
	if p.repeating {
		p.repeatedNodes++
		p.checkGrowth(p.repeatedNodes, maxRepeatedNodes, "repeated expressions")
	}
}

func (p *Pass) checkGrowth(count, limit int, what string) {
	if count > limit {
		p.Fail(errs.New(errs.Limit, "with its views and WITH queries written out, the statement has more %s than the limit of %d", what, limit))
	}
}
