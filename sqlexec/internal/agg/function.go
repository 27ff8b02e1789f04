// Package agg holds the aggregate and window functions.
package agg

import (
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A Function is an aggregate or window function, resolved for the types of its arguments.
type Function struct {
	Name   string
	Args   []*page.Type // what the arguments must be cast to
	Result *page.Type

	accumulator func() Accumulator                 // aggregates only
	window      func(*Window) (*page.Block, error) // the others
	reach       Reach
}

// An Entry describes a function for the manual.
type Entry struct {
	Name, Signature, Summary string
	Window                   bool // it needs OVER
}

type definition struct {
	signature, summary string
	minArgs, maxArgs   int
	// bind fills in a Function whose Args are the types given, or reports that they do not fit.
	bind func(*Function) bool
}

// IsAggregate reports whether name, in lower case, is an aggregate function.
func IsAggregate(name string) bool { return aggregates[name].bind != nil }

// IsWindow reports whether name, in lower case, is a function that needs OVER.
func IsWindow(name string) bool { return windowFunctions[name].bind != nil }

// Names lists every function.
func Names() []string {
	return append(slices.Sorted(maps.Keys(aggregates)), slices.Sorted(maps.Keys(windowFunctions))...)
}

// Catalog describes every function, the aggregates first.
func Catalog() []Entry {
	var entries []Entry
	for _, name := range Names() {
		d := definitionOf(name)
		entries = append(entries, Entry{name, name + d.signature, d.summary, IsWindow(name)})
	}
	return entries
}

func definitionOf(name string) definition {
	if IsWindow(name) {
		return windowFunctions[name]
	}
	return aggregates[name]
}

// Resolve finds an aggregate. count(*) is count without arguments.
func Resolve(name string, args []*page.Type) (*Function, error) {
	if IsWindow(name) {
		return nil, errs.New(errs.Invalid, "window function %s requires an OVER clause", name)
	}
	return ResolveWindow(name, args)
}

// ResolveWindow finds a function that is called with OVER, which may be an aggregate.
func ResolveWindow(name string, args []*page.Type) (*Function, error) {
	d := definitionOf(name)
	if d.bind == nil {
		return nil, errs.New(errs.Invalid, "%s is not an aggregate or window function%s", name, errs.Suggest(name, Names()))
	}
	f := &Function{Name: name, Args: slices.Clone(args)}
	if len(args) < d.minArgs || len(args) > d.maxArgs || !d.bind(f) {
		given := make([]string, len(args))
		for i, t := range args {
			given[i] = t.String()
		}
		return nil, errs.New(errs.Invalid, "unexpected parameters (%s) for function %s; expected %s%s",
			strings.Join(given, ", "), name, name, d.signature)
	}
	return f, nil
}

// OnEmpty returns the result of an aggregate over no rows.
func (f *Function) OnEmpty() page.Value {
	acc, out := f.accumulator(), page.NewBlock(f.Result)
	acc.Grow(1)
	_ = acc.Result(out, []int32{0}) // only values can overflow
	return out.Value(0)
}

// coerce asks for argument i, if there is one, as the given kind, and reports whether it converts.
func (f *Function) coerce(i int, kind page.Kind) bool {
	if i >= len(f.Args) {
		return true
	}
	t := f.Args[i]
	f.Args[i] = page.Of(kind)
	switch kind {
	case page.BigInt:
		return t.IsInteger() || t.Kind == page.Unknown
	case page.Real, page.Double:
		return t.IsNumeric() || t.Kind == page.Unknown
	case page.Varchar:
		return t.IsText() || t.Kind == page.Unknown
	}
	return t.Kind == kind || t.Kind == page.Unknown
}

func (f *Function) returns(t *page.Type, accumulator func() Accumulator) bool {
	f.Result, f.accumulator = t, accumulator
	return true
}

func orderable(t *page.Type) bool {
	return t.Kind != page.Map && t.Kind != page.JSON && t.Kind != page.Variant &&
		!slices.ContainsFunc(t.Fields, func(f page.Field) bool { return !orderable(f.Type) })
}
