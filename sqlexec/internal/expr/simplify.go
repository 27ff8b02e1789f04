package expr

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

// simplified completes a new node, and returns it or something simpler that means the same.
func simplified(e *Expr) *Expr {
	switch e.Op {
	case OpAnd, OpOr:
		return connect(e.Op, e.Args)
	case OpCase:
		return folded(decidedCase(e))
	case OpCoalesce:
		return folded(decidedCoalesce(e))
	case OpField:
		if row := e.Args[0]; row.isCall("row") {
			return row.Args[e.Index]
		}
	case OpCall:
		if e.call.Strict() && slices.ContainsFunc(e.Args, (*Expr).isNull) {
			return Const(e.Type, page.Value{})
		}
		if mirror, ok := mirrored[e.Name]; ok && e.Args[0].Op == OpConst && e.Args[1].Op != OpConst {
			return comparison(mirror, e.Args[1], e.Args[0])
		}
	}
	return folded(summarized(e))
}

// folded evaluates e if it is constant. One that fails is left to fail if a row ever reaches it.
func folded(e *Expr) *Expr {
	if e.Op == OpConst || e.Op == OpLambda || e.column != noColumn || e.freeParam != noParam || e.volatile {
		return e
	}
	v, err := e.Eval()
	if err != nil {
		return e
	}
	return Const(e.Type, v)
}

// firm returns e without its readiness to take another type.
func firm(e *Expr) *Expr {
	if e.loose {
		return Const(e.Type, e.Value)
	}
	return e
}

func decidedCase(e *Expr) *Expr {
	var args []*Expr
	otherwise := e.Args[len(e.Args)-1]
	for i := 0; i+1 < len(e.Args); i += 2 {
		if e.Args[i].IsTrue() {
			otherwise = e.Args[i+1]
			break
		}
		if !e.Args[i].NeverTrue() {
			args = append(args, e.Args[i], e.Args[i+1])
		}
	}
	if args == nil {
		return firm(otherwise)
	}
	e.Args = append(args, otherwise)
	return summarized(e)
}

func decidedCoalesce(e *Expr) *Expr {
	e.Args = slices.DeleteFunc(slices.Clone(e.Args), (*Expr).isNull)
	switch {
	case len(e.Args) == 0:
		return Const(e.Type, page.Value{})
	case len(e.Args) == 1 || e.Args[0].Op == OpConst:
		return firm(e.Args[0])
	}
	return summarized(e)
}

// And joins BOOLEAN conditions, passing over any that is nil. With none, it is TRUE.
func And(args ...*Expr) *Expr { return connect(OpAnd, args) }

// Or joins BOOLEAN conditions, passing over any that is nil. With none, it is FALSE.
func Or(args ...*Expr) *Expr { return connect(OpOr, args) }

func connect(op Op, args []*Expr) *Expr {
	decisive := op == OpOr
	var kept []*Expr
	for _, arg := range args {
		switch {
		case arg == nil:
		case arg.Op == op:
			kept = append(kept, arg.Args...)
		case arg.isNull():
			kept = append(kept, Const(boolean, page.Value{}))
		case arg.Op != OpConst:
			kept = append(kept, arg)
		case arg.Value.Bool() == decisive:
			return Bool(decisive)
		}
	}
	switch len(kept) {
	case 0:
		return Bool(!decisive)
	case 1:
		return kept[0]
	}
	return folded(summarized(&Expr{Op: op, Type: boolean, Args: kept}))
}

var negated = map[string]string{
	"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<",
	"is distinct from": "is not distinct from", "is not distinct from": "is distinct from",
}

// Not negates a BOOLEAN condition, as far inside it as keeps the meaning.
func Not(e *Expr) *Expr {
	switch {
	case e.isCall("not"):
		return e.Args[0]
	case e.Op == OpAnd || e.Op == OpOr:
		args := make([]*Expr, len(e.Args))
		for i, arg := range e.Args {
			args[i] = Not(arg)
		}
		return connect(OpAnd+OpOr-e.Op, args)
	case e.Op == OpCall && negated[e.Name] != "":
		// NaN is neither below a number nor at or above it.
		if !isOrdering(e.Name) || e.Args[0].Type.Storage() != page.StoreFloat {
			return comparison(negated[e.Name], e.Args[0], e.Args[1])
		}
	}
	return builtin("not", e)
}

// IsNull returns e IS NULL.
func IsNull(e *Expr) *Expr { return builtin("is null", e) }

// Try returns e, or NULL in the rows whose values make it fail.
func Try(e *Expr) *Expr {
	if !e.mayFail {
		return e
	}
	return simplified(&Expr{Op: OpTry, Type: e.Type, Args: []*Expr{e}})
}

// FieldAt returns field i of a ROW, counting from 0.
func FieldAt(row *Expr, i int) *Expr {
	return simplified(&Expr{Op: OpField, Type: row.Type.Fields[i].Type, Args: []*Expr{row}, Index: i})
}
