package fn

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A Session is what a function may know of the statement that calls it.
type Session struct {
	Context               context.Context // ends with the statement
	Zone                  page.Zone
	Now                   time.Time
	Catalog, Schema, User string
}

// An Arg is an argument as Resolve sees it: a value, or a lambda.
type Arg struct {
	Type  *page.Type
	Arity int
	// Lambda gives the type of the body for the given parameters. Its last call is the one that holds.
	Lambda func(params []*page.Type) (*page.Type, error)
}

// A Call is a function resolved for some arguments. It is immutable.
type Call struct {
	Params []*page.Type // to which each argument, or the body of each lambda, must be converted
	Result *page.Type

	name     string
	overload *overload
	session  Session
}

// Volatile reports whether two runs on the same arguments may differ.
func (c *Call) Volatile() bool { return c.overload.traits&volatile != 0 }

// Total reports whether the call never fails.
func (c *Call) Total() bool { return c.overload.traits&total != 0 }

// Strict reports whether a NULL argument always makes the result NULL.
func (c *Call) Strict() bool { return c.overload.traits&seesNulls == 0 }

// Selective reports whether Kernel.Keep can be used.
func (c *Call) Selective() bool { return c.overload.keep != nil }

// Resolve picks the overload of an existing function that fits args.
func Resolve(name string, args []Arg, session Session) (*Call, error) {
	for _, o := range byName()[name] {
		head, result, _ := strings.Cut(o.sig, " -> ")
		params, bound := parsePattern("call"+head[strings.IndexByte(head, '('):]), bindings{}
		if !bound.bindValues(&params, args) {
			continue
		}
		if err := bound.bindLambdas(name, &params, args); err != nil {
			return nil, err
		}
		returns := parsePattern(result)
		c := &Call{Params: bound.parameters(&params, args), Result: bound.typeOf(&returns), name: name, overload: o, session: session}
		if o.types == nil {
			return c, nil
		}
		var err error
		c.Result, err = o.types(c.Params)
		return c, err
	}
	return nil, mismatch(name, args)
}

func (b bindings) bindValues(params *pattern, args []Arg) bool {
	if params.part(0, len(args)) == nil {
		return false
	}
	for i, arg := range args {
		switch p := params.part(i, len(args)); {
		case (p.name == "function") != (arg.Lambda != nil):
			return false
		case arg.Lambda != nil && arg.Arity != len(p.parts)-1, arg.Lambda == nil && !b.bind(p, arg.Type):
			return false
		}
	}
	return true
}

// bindLambdas goes round again when a body widens its own parameter, as reduce's may.
func (b bindings) bindLambdas(name string, params *pattern, args []Arg) error {
	for i, arg := range args {
		for widened := arg.Lambda != nil; widened; {
			parts := params.part(i, len(args)).parts
			types, returns := make([]*page.Type, arg.Arity), &parts[arg.Arity]
			for k := range types {
				types[k] = b.typeOf(&parts[k])
			}
			body, err := arg.Lambda(types)
			if err != nil {
				return err
			}
			before := maps.Clone(b)
			if !b.bind(returns, body) {
				return errs.New(errs.Invalid, "the lambda of %s returns type %s, not %s", name, body, before.typeOf(returns))
			}
			now := b[returns.name]
			if widened = before[returns.name] != nil && !before[returns.name].Equal(now); widened && now.Kind == page.Decimal {
				b[returns.name] = page.DecimalOf(page.MaxDecimal, now.Scale) // or a sum would gain a digit each round
			}
			if widened && len(now.String()) > maxTypeText {
				return errs.New(errs.Invalid, "the type that the lambda of %s returns never settles", name)
			}
		}
	}
	return nil
}

const maxTypeText = 10_000

func (b bindings) parameters(params *pattern, args []Arg) []*page.Type {
	types := make([]*page.Type, len(args))
	for i, arg := range args {
		if p := params.part(i, len(args)); arg.Lambda != nil {
			types[i] = b.typeOf(&p.parts[arg.Arity])
		} else {
			types[i] = b.parameter(p, arg.Type)
		}
	}
	return types
}

func mismatch(name string, args []Arg) error {
	var given, known []string
	for _, arg := range args[:min(len(args), 20)] {
		if arg.Lambda != nil {
			given = append(given, "function")
		} else {
			given = append(given, arg.Type.String())
		}
	}
	if name[0] < 'a' {
		return errs.New(errs.Invalid, "cannot apply operator %s to type %s", name, strings.Join(given, " and "))
	}
	for _, o := range byName()[name] {
		head, _, _ := strings.Cut(o.sig, " -> ")
		known = append(known, name+head[strings.IndexByte(head, '('):])
	}
	return errs.New(errs.Invalid, "function %s cannot take argument types (%s); expected %s", name, strings.Join(given, ", "), strings.Join(known, " or "))
}
