package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// A rel is a logical operator. It names columns by ids that are unique in the statement, so it can be
// moved without rewriting its neighbours. Only exprs may refer to columns of an enclosing query.
type rel struct {
	op      operation
	inputs  []*rel
	defines []int // the columns that it creates
	exprs   []*expr.Expr
	keys    []int
	order   []order.Key
	calls   []call  // one for each of defines
	sources [][]int // for each input or list, the columns that feed defines

	kind      JoinKind
	dependent bool // the right input of the join may refer to the left
	nullAware bool
	distinct  bool
	offset    int64
	count     int64
	always    [][]page.Value
	rows      *page.Page
	source    *source
	shared    *sharedRel
	follows   bool // a use of shared that needs only the rows that the other uses keep
	previous  *Previous
	estimate  float64 // of its rows, once made
}

type operation uint8

const (
	opScan      operation = iota // source, filtered by exprs
	opValues                     // rows
	opFilter                     // exprs are conjuncts
	opExtend                     // the input's columns, and exprs
	opExpand                     // each row once for each of sources
	opAggregate                  // keys and calls
	opWindow                     // the input's columns, and calls over keys and order; count is Window.Top
	opSort                       // by order
	opLimit                      // offset and count
	opJoin                       // exprs are conjuncts, or if nullAware the two sides of IN; a Mark defines one column
	opUnnest                     // the input's columns, the parts of keys, and the ordinality; kind is Inner or Left
	opUnion                      // sources
	opShared                     // sources[0] are columns of shared
	opRecursive                  // sources of the anchor and the step
	opPrevious                   // the last round of an opRecursive
)

// A call is an aggregate or window function.
type call struct {
	function    *agg.Function
	args        []int
	filter      int
	order       []order.Key
	distinct    bool
	ignoreNulls bool
	frame       Frame
}

// A sharedRel runs once for all its uses. It refers to no enclosing query.
type sharedRel struct {
	rel     *rel
	filters []*expr.Expr // one for each use: the rows that it keeps
	uses    []*Project   // whose expressions still name columns by id
}

// inPlace returns a use of s that stands where its relation stood, with the same columns.
func (s *sharedRel) inPlace() *rel {
	all := s.rel.columns().sorted()
	return &rel{op: opShared, shared: s, defines: all, sources: [][]int{all}}
}

func (r *rel) input() *rel { return r.inputs[0] }

// visible returns the inputs whose columns r passes on.
func (r *rel) visible() []*rel {
	switch r.op {
	case opAggregate, opUnion, opRecursive:
		return nil
	case opJoin:
		switch r.kind {
		case Semi, Anti, Mark:
			return r.inputs[:1]
		case RightSemi, RightAnti:
			return r.inputs[1:]
		}
	}
	return r.inputs
}

// columns returns the columns that r yields.
func (r *rel) columns() columnSet {
	set := columnSet{}
	var collect func(*rel)
	collect = func(r *rel) {
		if set.add(r.defines...); r.op == opAggregate {
			set.add(r.keys...)
		}
		for _, input := range r.visible() {
			collect(input)
		}
	}
	collect(r)
	return set
}

func (r *rel) walk(visit func(*rel)) {
	visit(r)
	for _, input := range r.inputs {
		input.walk(visit)
	}
}

func (r *rel) contains(test func(*rel) bool) bool {
	return test(r) || slices.ContainsFunc(r.inputs, func(input *rel) bool { return input.contains(test) })
}

// free returns the columns of enclosing queries that r refers to.
func (r *rel) free() columnSet {
	used := columnSet{}
	r.walk(func(r *rel) { used.addUsed(r.exprs...) })
	r.walk(func(r *rel) {
		for _, id := range r.defines {
			delete(used, id)
		}
	})
	return used
}

// rewriteAll replaces parts of every expression in r and below.
func (r *rel) rewriteAll(replace func(*expr.Expr) *expr.Expr) {
	r.walk(func(r *rel) {
		r.exprs = mapped(r.exprs, func(e *expr.Expr) *expr.Expr { return e.Rewrite(replace) })
	})
}

// isOneRow reports whether r is sure to yield exactly one row.
func (r *rel) isOneRow() bool {
	switch r.op {
	case opValues:
		return r.rows.Len == 1
	case opAggregate:
		return len(r.keys) == 0
	case opExtend, opSort, opWindow:
		return r.input().isOneRow()
	}
	return false
}

func oneRow() *rel { return &rel{op: opValues, rows: &page.Page{Len: 1}} }

func over(input *rel, r rel) *rel {
	r.inputs = []*rel{input}
	return &r
}

func filter(input *rel, predicates ...*expr.Expr) *rel {
	conjuncts := expr.Conjuncts(expr.And(predicates...))
	if len(conjuncts) == 0 {
		return input
	}
	return over(input, rel{op: opFilter, exprs: conjuncts})
}

func extend(input *rel, ids []int, exprs []*expr.Expr) *rel {
	if len(ids) == 0 {
		return input
	}
	return over(input, rel{op: opExtend, defines: ids, exprs: exprs})
}

func join(kind JoinKind, left, right *rel, conditions ...*expr.Expr) *rel {
	return &rel{op: opJoin, kind: kind, inputs: []*rel{left, right}, exprs: expr.Conjuncts(expr.And(conditions...))}
}

func distinct(input *rel, keys []int) *rel {
	return over(input, rel{op: opAggregate, keys: unique(keys)})
}
