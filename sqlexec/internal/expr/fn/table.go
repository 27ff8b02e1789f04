// Package fn holds the scalar functions and operators: one table of signatures, the choice of an
// overload, and the kernels that run on blocks.
package fn

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lakesql/lakesql/internal/page"
)

// An overload is one signature of a function. Of those that fit a call, the first in the table wins.
type overload struct {
	sig string // "name|alias(parameter, optional?, repeated...) -> result"; see parsePattern
	doc string // left out where the entry before says it all

	// One of these three is the body.
	row   func(*Kernel) error                     // appends the result for the current row
	batch func(*Kernel) error                     // fills in every row
	keep  func(*Kernel, []int32) ([]int32, error) // filters rows, in place, to where the result is TRUE

	quick func(*Kernel) bool                            // if set, is tried before row
	types func(params []*page.Type) (*page.Type, error) // if set, gives the result type, and may change params

	traits trait
}

type trait uint8

const (
	seesNulls trait = 1 << iota // a NULL argument does not by itself make the result NULL
	volatile                    // two calls with equal arguments may differ
	total                       // never fails
	internal                    // SQL reaches it only through another form
)

type group struct {
	title     string
	overloads []overload
}

var groups = []group{
	{"Comparison", comparisons},
	{"Arithmetic", arithmetic},
	{"Mathematics", mathematics},
	{"Bits", bitwise},
	{"Strings", stringFunctions},
	{"Splitting", splitting},
	{"Patterns", patterns},
	{"Binary", binaryFunctions},
	{"URLs", urls},
	{"Date and time arithmetic", timeArithmetic},
	{"Date and time parts", timeParts},
	{"Date and time conversion", timeConversions},
	{"JSON", jsonFunctions},
	{"Arrays and rows", arrays},
	{"Arrays as sets", arraySets},
	{"Maps", mapFunctions},
	{"Lambdas", lambdaFunctions},
	{"Session and others", sessionFunctions},
}

var byName = sync.OnceValue(func() map[string][]*overload {
	index := map[string][]*overload{}
	for _, g := range groups {
		for i := range g.overloads {
			names, _, _ := strings.Cut(g.overloads[i].sig, "(")
			for name := range strings.SplitSeq(names, "|") {
				index[name] = append(index[name], &g.overloads[i])
			}
		}
	}
	return index
})

// Exists reports whether a function or operator has the given lower-case name.
func Exists(name string) bool { return byName()[name] != nil }

// Names returns the name of every function and operator.
func Names() []string { return slices.Sorted(maps.Keys(byName())) }

// An Entry describes one overload for the manual.
type Entry struct {
	Group, Signature, Summary string
}

// Catalog lists the overloads in the order of the table.
func Catalog() (entries []Entry) {
	for _, g := range groups {
		for _, o := range g.overloads {
			if o.traits&internal == 0 {
				entries = append(entries, Entry{g.title, o.sig, o.doc})
			}
		}
	}
	return entries
}
