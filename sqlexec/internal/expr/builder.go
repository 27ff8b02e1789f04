package expr

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
)

// maxNodes bounds an expression, with every use of a shared part counted.
const maxNodes = 2_000_000

// A Builder makes the expressions of one statement, checking and converting their types.
type Builder struct {
	Context               context.Context // ends with the statement, and stops its expressions
	Zone                  page.Zone
	Now                   time.Time
	Catalog, Schema, User string

	params int // how many lambda parameters are in scope
}

// Exists reports whether a scalar function has the given name.
func Exists(name string) bool {
	name = strings.ToLower(name)
	return fn.Exists(name) || slices.Contains(formNames, name)
}

// Call applies a function or an operator.
func (b *Builder) Call(name string, args ...*Expr) (*Expr, error) {
	name = strings.ToLower(name)
	if !Exists(name) {
		return nil, errs.New(errs.Invalid, "function %q does not exist%s", name, errs.Suggest(name, append(fn.Names(), formNames...)))
	}
	e, err := b.form(name, args)
	if e == nil && err == nil {
		e, err = b.function(name, args)
	}
	return bounded(e, err)
}

func bounded(e *Expr, err error) (*Expr, error) {
	if err == nil && e.size > maxNodes {
		return nil, errs.New(errs.Limit, "an expression has more than %d parts", maxNodes)
	}
	return e, err
}

// function calls an entry of the table. If none fits, it tries loose arguments as other types.
func (b *Builder) function(name string, args []*Expr) (*Expr, error) {
	e, err := b.resolve(name, args)
	if err == nil || slices.ContainsFunc(args, isLambda) {
		return e, err
	}
	for guess := range b.guesses(args) {
		if e, err := b.resolve(name, guess); err == nil {
			return e, nil
		}
	}
	if i := slices.IndexFunc(args, (*Expr).isMisencoded); i >= 0 {
		err = notUTF8(args[i].Value.Text())
	}
	return nil, err
}

func (b *Builder) resolve(name string, given []*Expr) (*Expr, error) {
	args, described := slices.Clone(given), make([]fn.Arg, len(given))
	for i, arg := range given {
		if described[i].Type = arg.Type; isLambda(arg) {
			described[i] = fn.Arg{Arity: arg.Index, Lambda: func(params []*page.Type) (_ *page.Type, err error) {
				if args[i], err = b.bindLambda(arg, params); err != nil {
					return nil, err
				}
				return args[i].Type, nil
			}}
		}
	}
	call, err := fn.Resolve(name, described, fn.Session{Context: b.Context, Zone: b.Zone, Now: b.Now, Catalog: b.Catalog, Schema: b.Schema, User: b.User})
	if err != nil {
		return nil, err
	}
	for i, arg := range args {
		if !isLambda(arg) {
			args[i] = b.convert(arg, call.Params[i])
			continue
		}
		last := len(arg.Args) - 1
		args[i] = lambda(arg.Index, arg.Args[:last], b.convert(arg.Args[last], call.Params[i]))
	}
	return simplified(&Expr{Op: OpCall, Type: call.Result, Name: name, Args: args, call: call}), nil
}

// builtin calls a function that is known to take args as they are, and needs no session.
func builtin(name string, args ...*Expr) *Expr {
	e, err := new(Builder).resolve(name, args)
	if err != nil {
		panic(err)
	}
	return e
}

// Lambda stands for a lambda among the arguments of Call, which calls body, perhaps more than
// once, when it knows the types of the parameters.
func Lambda(params int, body func(params []*Expr) (*Expr, error)) *Expr {
	return &Expr{Op: OpLambda, Type: page.Of(page.Unknown), Index: params, bind: body}
}

func isLambda(e *Expr) bool { return e.Op == OpLambda }

func (b *Builder) bindLambda(unbound *Expr, types []*page.Type) (*Expr, error) {
	first, params := b.params, make([]*Expr, len(types))
	for i, t := range types {
		params[i] = summarized(&Expr{Op: OpParam, Type: t, Index: first + i})
	}
	b.params += len(types)
	body, err := unbound.bind(params)
	if b.params = first; err != nil {
		return nil, err
	}
	return lambda(first, params, body), nil
}

func lambda(first int, params []*Expr, body *Expr) *Expr {
	return summarized(&Expr{Op: OpLambda, Type: body.Type, Index: first, Args: append(slices.Clip(params), body)})
}

// Field returns the field of a ROW that has the given name.
func Field(row *Expr, name string) (*Expr, error) {
	if row.Type.Kind != page.Row {
		return nil, errs.New(errs.Invalid, "cannot take field %q of %s, whose type is %s", name, row, row.Type)
	}
	i := page.Find(row.Type.Fields, name)
	if i < 0 {
		return nil, errs.New(errs.Invalid, "%s has no field %q%s", row, name, errs.Suggest(name, page.Names(row.Type.Fields)))
	}
	return FieldAt(row, i), nil
}
