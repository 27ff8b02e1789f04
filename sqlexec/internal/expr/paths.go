package expr

import (
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
)

// jointPaths finds the calls that extract from one JSON document in every row, and returns for each
// a field of one call that does the work of all.
func jointPaths(exprs []*Expr) map[uint64]substitute {
	var documents []*Expr
	calls, known := map[int][]*Expr{}, Index{}
	var gather func(*Expr) bool
	gather = func(e *Expr) bool {
		switch {
		case e.Op == OpCoalesce || e.Op == OpLet:
			e.Args[0].Walk(gather)
		case e.Op == OpCall && len(e.Args) == 2 && e.Args[1].Op == OpConst && !e.volatile && fn.ExtractsJSON(e.Name, e.Args[1].Value.Text()):
			n, found := known.Find(e.Args[0])
			if !found {
				n, documents = len(documents), append(documents, e.Args[0])
				known.Put(e.Args[0], n)
			}
			calls[n] = append(calls[n], e)
		}
		return e.Op == OpCall || e.Op == OpCast || e.Op == OpTryCast || e.Op == OpIn
	}
	for _, e := range exprs {
		e.Walk(gather)
	}
	substitutes := map[uint64]substitute{}
	for n, document := range documents {
		distinct, args := Unique(calls[n]), []*Expr{document}
		if len(distinct) == 1 {
			continue
		}
		for _, call := range distinct {
			args = append(args, NullOf(call.Type), Text(call.Name), call.Args[1])
		}
		joint := builtin("json paths", args...)
		for i, call := range distinct {
			substitutes[call.hash] = substitute{call, FieldAt(joint, i)}
		}
	}
	return substitutes
}

// A substitute is a quicker way to the value of an expression.
type substitute struct{ of, quicker *Expr }
