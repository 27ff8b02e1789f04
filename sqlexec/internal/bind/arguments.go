package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

func (p *Pass) checkArguments() {
	args := p.request.Args
	if arity := p.text.Arity(); arity >= 0 && arity != len(args) && !p.request.Checking {
		p.invalid("the statement takes %d arguments, but got %d", arity, len(args))
	}
}

func (p *Pass) argument(param *syntax.Param) *expr.Expr {
	if p.request.Checking {
		return expr.Null()
	}
	arg := p.argumentFor(param)
	if arg.Rows != nil {
		p.invalid("the argument for %s is a table's rows, which only INSERT INTO t VALUES ? takes", p.source(param.Span))
	}
	if !p.OK() {
		return logical.Unknown()
	}
	return p.Must(expr.Bound(arg.Type, arg.Value))
}

func (p *Pass) argumentFor(param *syntax.Param) table.Argument {
	args, i := p.request.Args, param.Ordinal-1
	if param.Name != "" {
		if i = slices.IndexFunc(args, func(a table.Argument) bool { return a.Name == param.Name }); i < 0 {
			i = slices.IndexFunc(args, func(a table.Argument) bool { return strings.EqualFold(a.Name, param.Name) })
		}
	}
	if i < 0 || i >= len(args) || len(p.views) > 0 {
		names := lists.Map(args, func(a table.Argument) string { return a.Name })
		p.invalid("no argument for the parameter %s%s", p.source(param.Span), errs.Suggest(param.Name, names))
		return table.Argument{}
	}
	return args[i]
}
