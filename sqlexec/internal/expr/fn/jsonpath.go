package fn

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A jsonPath is one of SQL/JSON. It leads from a document to values inside it.
type jsonPath struct {
	steps []pathStep
	lax   bool // a step adapts to an array where it expects none, and the other way round
	found [][]byte
}

type pathStep struct {
	key      string
	index    int  // -1 if key is no number
	bracket  bool // a subscript, as against a member
	wildcard bool
	last     bool
}

var stepPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\.([\pL\pN_:]+|\*)|\."([^"]*)"|\[\s*(\w+|\*)\s*\]|\["((?:[^"\\]|\\["\\])*)"\]|\['([^']*)'\])`)
})

func parseSteps(text string) (steps []pathStep, ok bool) {
	for text, ok = strings.CutPrefix(text, "$"); ok && text != ""; {
		m := stepPattern().FindStringSubmatch(text)
		if m == nil {
			return nil, false
		}
		step := pathStep{key: m[1] + m[2] + m[3] + m[5] + strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(m[4]), index: -1}
		step.bracket, step.wildcard = m[3] != "", m[1] == "*" || m[3] == "*"
		step.last = m[3] == "last"
		if n, err := strconv.ParseUint(step.key, 10, 31); err == nil {
			step.index = int(n)
		}
		steps, text = append(steps, step), text[len(m[0]):]
	}
	return steps, ok
}

func parsePlainPath(text string) ([]pathStep, error) {
	steps, ok := parseSteps(text)
	for _, step := range steps {
		ok = ok && !step.wildcard
	}
	if !ok {
		return nil, fmt.Errorf("invalid JSON path: '%.100s'", text)
	}
	return steps, nil
}

func parseStandardPath(text string) (*jsonPath, error) {
	mode, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	steps, ok := parseSteps(strings.TrimSpace(rest))
	for _, step := range steps {
		ok = ok && (!step.bracket || step.wildcard || step.last || step.index >= 0)
	}
	if mode = strings.ToLower(mode); !ok || mode != "lax" && mode != "strict" {
		return nil, fmt.Errorf("the JSON path '%.100s' is not supported: only lax or strict, then $ with members, subscripts and *", text)
	}
	return &jsonPath{steps: steps, lax: mode == "lax"}, nil
}

// match returns the values that p leads to, valid until the next call, and whether every step found something.
func (p *jsonPath) match(document []byte) (found [][]byte, fits bool) {
	p.found = p.found[:0]
	if !isValidJSON(document) {
		return nil, false
	}
	fits = p.follow(bytes.TrimSpace(document), p.steps)
	return p.found, fits
}

func (p *jsonPath) follow(value []byte, steps []pathStep) (fits bool) {
	if len(steps) == 0 {
		p.found = append(p.found, value)
		return true
	}
	step, isArray := &steps[0], value[0] == '['
	if step.bracket != isArray {
		return p.lax && p.adapt(value, steps)
	}
	index := step.index
	if step.last {
		members(value, func(_, _ []byte) bool { index++; return true })
	}
	var chosen []byte // of equal keys, the last
	at, fits := -1, step.wildcard
	members(value, func(key, member []byte) bool {
		switch at++; {
		case step.wildcard:
			fits = p.follow(member, steps[1:]) && fits
		case isArray && at == index, !isArray && string(key) == step.key:
			chosen = member
		}
		return true
	})
	return fits || chosen != nil && p.follow(chosen, steps[1:])
}

// adapt takes a lone value as an array of one, and a member of an array as that of each element.
func (p *jsonPath) adapt(value []byte, steps []pathStep) bool {
	if steps[0].bracket {
		return (steps[0].wildcard || steps[0].last || steps[0].index == 0) && p.follow(value, steps[1:])
	}
	return members(value, func(_, element []byte) bool {
		if element[0] == '{' {
			p.follow(element, steps)
		}
		return true
	})
}
