// Package regex finds what Trino's regular expressions do. Trino runs Java's syntax on the Joni engine,
// which no Go library reads, and none can be stopped in the middle of a match.
//
// A search backtracks. If that takes much longer than reading the text, it starts again and remembers
// where it has failed, which takes linear time unless the pattern has back-references or look-around.
package regex

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/errs"
)

// A Regexp is a pattern and the state of its search, for one goroutine.
type Regexp struct {
	// Names has an entry for each group, empty if it has no name. Group 0 is the whole match.
	Names []string

	tree               *node
	quick, remembering *program
	canRemember        bool

	// Where a match may start.
	prefix, required string
	anchored         bool
	first            *[256]bool // nil if anywhere

	machine
}

// Compile parses a pattern. Searches tell spend of their work, and stop if it fails.
func Compile(pattern string, spend func(work int) error) (*Regexp, error) {
	p := parser{rest: pattern, names: []string{""}, spend: spend}
	tree := p.choice()
	if p.rest != "" {
		p.fail("a parenthesis closes nothing")
	} else if p.highest >= len(p.names) {
		p.fail("there is no group %d to refer to", p.highest)
	}
	if p.err != nil {
		return nil, p.err
	}
	tree.unfold(map[rune]*node{})
	re := &Regexp{Names: p.names, tree: tree, canRemember: p.highest == 0, required: tree.required(), machine: machine{spend: spend}}
	if re.quick = newProgram(tree, len(p.names), false); re.quick == nil {
		return nil, errs.New(errs.Limit, "a regular expression has more than %d parts, once its repeats are written out", maxInstructions)
	}
	lead := tree.leading()
	if re.anchored = lead.kind == assertion && lead.text == "A"; lead.kind == literal {
		re.prefix = lead.text
	}
	if re.anchored || len(re.prefix) >= len(re.required) {
		re.required = ""
	}
	if first := new([256]bool); tree.markFirst(first) {
		re.first = first
	}
	return re, nil
}

// Find returns the first match from a byte of text on, as where each group starts and ends, or -1
// twice for one that took no part. It is valid until the next call, and nil if there is none.
func (re *Regexp) Find(text string, from int) ([]int32, error) {
	const patience = 32 // steps for each byte
	if from > len(text) || re.required != "" && !strings.Contains(text[from:], re.required) {
		return nil, nil
	}
	re.text, re.origin, re.failures = text, from, re.failures[:0]
	limit := maxSteps
	if re.canRemember {
		limit = min(limit, patience*(len(text)-from)+1000)
	}
	match, err := re.search(re.quick, limit)
	if err == nil || limit == maxSteps || !errors.Is(err, errTooLong) {
		return match, err
	}
	return re.search(re.startRemembering(), maxSteps)
}

func (re *Regexp) startRemembering() *program {
	const mostBits = 1 << 28
	if re.remembering == nil {
		re.remembering = newProgram(re.tree, len(re.Names), true)
	}
	if re.canRemember = re.remembering != nil; !re.canRemember || int(re.remembering.forks)*(len(re.text)+1) > mostBits {
		return re.quick
	}
	re.failures = append(re.failures, make([]uint64, int(re.remembering.forks)*(len(re.text)+1)/64+1)...)
	return re.remembering
}

func (re *Regexp) search(p *program, limit int) ([]int32, error) {
	re.begin(p, limit)
	for at := re.origin; at <= len(re.text); at = After(re.text, at) {
		if at = re.nextStart(at); at < 0 {
			break
		}
		if end := re.run(0, at, anyEnd); end >= 0 {
			re.slots[0], re.slots[1] = int32(at), int32(end)
			return re.slots[:2*len(re.Names)], re.settle()
		} else if re.err != nil {
			return nil, re.err
		}
	}
	return nil, re.settle()
}

// nextStart returns the first position from at on where a match may start, or -1.
func (re *Regexp) nextStart(at int) int {
	switch {
	case re.anchored && at > 0:
		return -1
	case re.prefix != "":
		if skipped := strings.Index(re.text[at:], re.prefix); skipped >= 0 {
			return at + skipped
		}
		return -1
	case re.first == nil || re.anchored:
		return at
	}
	for first, text := re.first, re.text; at < len(text); at++ {
		if first[text[at]] && utf8.RuneStart(text[at]) {
			return at
		}
	}
	return -1
}

// After returns where the character at a position of text ends, which is past the text at its end.
func After(text string, at int) int {
	for at++; at < len(text) && !utf8.RuneStart(text[at]); {
		at++
	}
	return at
}
