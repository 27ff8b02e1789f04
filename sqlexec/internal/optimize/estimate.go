package optimize

import (
	"cmp"
	"math"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// Guesses for what statistics leave open.
const (
	guessedRows        = 1e6
	guessedColumnBytes = 4 // for each row, compressed
	guessedElements    = 10
)

// An estimator guesses sizes from the statistics that have been read, and changes no node. It
// remembers its answers, so a rule that changes what a node yields must make a new node.
type estimator struct {
	*logical.Builder
	known   map[logical.Node]float64
	columns map[int]column // as the node that defines each yields it
}

// A column is what is known of the values of one.
type column struct {
	source    logical.Node // the scan or other node whose rows these values are from
	distinct  float64      // after the source's filters
	whole     float64      // the same, before them
	tableRows float64      // also before them
	narrowed  float64      // the share of the values that passes the filters on this very column
	nulls     float64      // as a share of the rows
	low, high float64      // NaN if unknown
	counted   bool         // otherwise the distinct values may be far fewer
}

func newEstimator(p *logical.Plan) *estimator {
	return &estimator{p.Builder, map[logical.Node]float64{}, map[int]column{}}
}

// unknownColumn describes values of which it is only known how many rows hold them.
func unknownColumn(source logical.Node, rows float64) column {
	return column{source: source, distinct: rows, whole: rows, tableRows: rows, narrowed: 1, low: math.NaN(), high: math.NaN()}
}

// rows estimates the rows of n, as at least 1.
func (p *estimator) rows(n logical.Node) float64 {
	if p.known[n] == 0 {
		rows := min(max(p.countRows(n), 1), math.MaxFloat32)
		p.known[n] = rows
		p.describeColumns(n, rows)
	}
	return p.known[n]
}

func (p *estimator) countRows(node logical.Node) float64 {
	total := 0.0
	for _, input := range logical.Inputs(node) {
		total += p.rows(*input)
	}
	switch n := node.(type) {
	case *logical.Scan:
		return p.scanRows(n)
	case *logical.Values:
		return float64(n.Rows.Len)
	case *logical.Filter:
		if join, ok := n.Input.(*logical.Join); ok && join.Kind == logical.Left {
			right := logical.Columns(join.Sides[1])
			unmatched, others := lists.Partition(n.Conjuncts, func(e *expr.Expr) bool { return e.IsCall("is null") && right.Owns(e) })
			if len(unmatched) > 0 {
				return p.joinRows(&logical.Join{Kind: logical.Anti, Sides: join.Sides, Conditions: join.Conditions}) * p.share(others, nil)
			}
		}
		return total * p.share(n.Conjuncts, nil)
	case *logical.Expand:
		return total * float64(len(n.Sources))
	case *logical.Aggregate:
		return p.groups(p.Refs(n.Keys), total)
	case *logical.Limit:
		if n.Count != logical.None {
			return min(float64(n.Count), total)
		}
	case *logical.Join:
		return p.joinRows(n)
	case *logical.Unnest:
		return total * guessedElements
	case *logical.Use:
		return p.rows(n.Shared.Input)
	case *logical.Previous:
		return guessedElements
	}
	return total
}

func (p *estimator) scanRows(n *logical.Scan) float64 {
	rows, stats := guessedRows, cmp.Or(n.Table.Stats, &table.Stats{})
	if stats.Rows.OK {
		rows = max(stats.Rows.Value, 1)
	} else if stats.Bytes.OK {
		rows = max(stats.Bytes.Value/float64(guessedColumnBytes*max(len(n.Table.Snapshot.Definition().Columns), 1)), 1)
	}
	for i, id := range n.Defines {
		p.columns[id] = tableColumn(n, rows, n.Columns[i].Type, stats.Columns[n.Columns[i].Name])
	}
	narrowed := map[int]float64{}
	share := p.share(n.Filters, narrowed)
	for _, id := range n.Defines {
		c := p.columns[id]
		c.narrowed = cmp.Or(narrowed[id], 1)
		// A value is gone only if the other filters drop all of its rows.
		c.distinct = max(c.whole*c.narrowed*(1-math.Pow(1-min(share/c.narrowed, 1), rows/c.whole)), 1)
		p.columns[id] = c
	}
	return rows * share
}

func tableColumn(source logical.Node, rows float64, t *page.Type, stats table.ColumnStats) column {
	c := unknownColumn(source, rows)
	c.low, c.high, c.nulls = numberOf(stats.Min), numberOf(stats.Max), stats.NullFraction.Value
	if stats.Distinct.OK {
		c.whole, c.counted = min(max(stats.Distinct.Value, 1), rows), true
	}
	if span := c.high - c.low + 1; t.Storage() == page.StoreInt && span >= 1 && span <= c.whole {
		c.whole, c.counted = span, true
	}
	if t.Kind == page.Boolean {
		c.whole, c.counted = min(2, rows), true
	}
	c.distinct = c.whole
	return c
}

func (p *estimator) describeColumns(node logical.Node, rows float64) {
	for i, id := range logical.Defines(node) {
		c := unknownColumn(node, rows)
		switch n := node.(type) {
		case *logical.Scan:
			continue
		case *logical.Extend:
			c = p.valuesOf(n.Exprs[i], rows)
		case *logical.Use:
			c = p.valuesOf(p.Ref(n.Sources[i]), rows)
		case *logical.Expand:
			c = p.merged(n, n.Sources, i)
		case *logical.Union:
			c = p.merged(n, n.Sources, i)
		}
		p.columns[id] = c
	}
}

// merged describes a column that several feed. They are taken to draw on the same values, but for constants.
func (p *estimator) merged(node logical.Node, sources [][]int, at int) (widest column) {
	constants := 0.0
	for _, list := range sources {
		if c := p.columns[list[at]]; c.distinct >= widest.distinct {
			widest = c
		}
		if p.columns[list[at]].distinct == 1 {
			constants++
		}
	}
	widest.source, widest.distinct = node, max(widest.distinct, constants)
	widest.whole = max(widest.whole, widest.distinct)
	return widest
}

// valuesOf describes an expression over so many rows.
func (p *estimator) valuesOf(e *expr.Expr, rows float64) column {
	const daysPerYear = 365
	e = e.WithoutWidening()
	ids, c := e.Columns(), unknownColumn(nil, rows)
	switch {
	case len(ids) == 0 && e.Deterministic():
		c.distinct, c.whole, c.counted = 1, 1, true
	case len(ids) == 1 && p.columns[ids[0]].whole > 0:
		c = p.columns[ids[0]]
		if e.IsCall("year") && e.Args[0].Type.Kind == page.Date && c.counted {
			c.distinct, c.whole = c.distinct/daysPerYear+1, c.whole/daysPerYear+1
		}
		if e.Op != expr.OpColumn {
			c.low, c.high = math.NaN(), math.NaN()
		}
	}
	c.distinct = min(c.distinct, rows)
	return c
}

// groups estimates the distinct combinations of some keys. Those of one source have no more than it has rows.
func (p *estimator) groups(keys []*expr.Expr, rows float64) float64 {
	var sources []logical.Node
	bySource := map[logical.Node]float64{}
	for _, key := range keys {
		c := p.valuesOf(key, rows)
		if bySource[c.source] == 0 {
			sources, bySource[c.source] = append(sources, c.source), 1
		}
		bySource[c.source] = min(bySource[c.source]*c.distinct, cmp.Or(p.known[c.source], rows))
	}
	possible := 1.0
	for _, source := range sources {
		possible = min(possible*bySource[source], rows)
	}
	return possible
}

func (p *estimator) joinRows(n *logical.Join) float64 {
	const leastUnmatched = 0.25 // the keys that are missing are what an anti join looks for
	left, right := p.rows(n.Sides[0]), p.rows(n.Sides[1])
	if n.Kind == logical.Single || n.Kind == logical.Mark {
		return left
	}
	var keys []keyPair
	var sides [2][]*expr.Expr
	isLeft, isRight := logical.Columns(n.Sides[0]).Owns, logical.Columns(n.Sides[1]).Owns
	others := lists.Keep(n.Conditions, func(e *expr.Expr) bool {
		eq, ok := logical.EqualityAcross(e, isLeft, isRight)
		if ok {
			keys = append(keys, keyPair{p.valuesOf(eq.Left, left), p.valuesOf(eq.Right, right)})
			sides[0], sides[1] = append(sides[0], eq.Left), append(sides[1], eq.Right)
		}
		return !ok
	})
	share := matchingShare(keys) * p.share(others, nil)
	leftMatched, rightMatched := min(share*p.groups(sides[1], right), 1), min(share*p.groups(sides[0], left), 1)
	pairs := left * right * share
	switch n.Kind {
	case logical.Semi:
		return left * leftMatched
	case logical.RightSemi:
		return right * rightMatched
	case logical.Anti:
		return left * max(1-leftMatched, leastUnmatched)
	case logical.RightAnti:
		return right * max(1-rightMatched, leastUnmatched)
	case logical.Left:
		return max(pairs, left)
	case logical.Right:
		return max(pairs, right)
	case logical.Full:
		return max(pairs, left, right)
	}
	return pairs
}
