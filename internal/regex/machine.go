package regex

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/errs"
)

const (
	maxSteps      = 100_000_000
	maxStack      = 4 << 20
	stepsPerSpend = 1 << 14
	anyEnd        = -1
)

var errTooLong = errs.New(errs.Limit, "a regular expression backtracks past the limit of %d steps or %d open choices for one match", maxSteps, maxStack)

// A frame is a choice to come back to: an instruction, and the positions from at down to lowest.
// With a negative instruction, it is a slot and the value to put back.
type frame struct{ instruction, at, lowest int32 }

// A machine runs programs.
type machine struct {
	spend    func(work int) error
	text     string
	origin   int
	code     []instruction
	slots    []int32
	stack    []frame
	failures []uint64 // a bit for each fork and position

	fuel, reserve int // the steps until the next look at spend, and those after it
	filled        int // what fuel was at the last look
	err           error
}

func (m *machine) begin(p *program, limit int) {
	m.code, m.stack, m.err = p.code, m.stack[:0], nil
	m.fuel = min(limit, stepsPerSpend)
	m.reserve, m.filled = limit-m.fuel, m.fuel
	m.slots = slices.Grow(m.slots[:0], int(p.slots))[:p.slots]
	for i := range m.slots {
		m.slots[i] = -1
	}
}

func (m *machine) refuel() bool {
	if m.reserve += m.fuel; m.err == nil && (m.reserve <= 0 || len(m.stack) > maxStack) {
		m.err = errTooLong
	} else if m.err == nil {
		m.err = m.settle()
	}
	if m.err != nil {
		return false
	}
	m.fuel = min(m.reserve, stepsPerSpend)
	m.reserve, m.filled = m.reserve-m.fuel, m.fuel
	return true
}

// settle tells spend of the steps since the last look.
func (m *machine) settle() error { return m.spend(m.filled - m.fuel) }

// run returns where the match from an instruction and a position ends, which must be at wantedEnd
// unless that is anyEnd, or returns -1.
func (m *machine) run(next int32, at, wantedEnd int) int {
	code, text, base := m.code, m.text, len(m.stack)
	for {
		if m.fuel--; m.fuel < 0 && !m.refuel() {
			return -1
		}
		i := &code[next]
		next++
		switch i.op {
		case matchText:
			if at < len(text) && text[at] == i.text[0] && (len(i.text) == 1 || strings.HasPrefix(text[at:], i.text)) {
				at += len(i.text)
				continue
			}
		case matchOne:
			if size := i.class.width(text, at); size > 0 {
				at += size
				continue
			}
		case matchRun:
			lowest, end := i.run(text, at)
			if m.fuel -= (end - at) / 4; lowest >= 0 {
				if at = end; end > lowest {
					m.stack = append(m.stack, frame{next, int32(before(text, end)), int32(lowest)})
				}
				continue
			}
		case fork:
			if i.slot < 0 || !m.hasFailed(i.slot, at) {
				m.stack, next = append(m.stack, frame{i.second, int32(at), int32(at)}), i.first
				continue
			}
		case jump:
			next = i.first
			continue
		case save:
			m.stack = append(m.stack, frame{^i.slot, m.slots[i.slot], 0})
			m.slots[i.slot] = int32(at)
			continue
		case leaveIfIdle:
			if m.slots[i.slot] == int32(at) {
				next = i.first
			}
			continue
		case assert:
			if m.holds(i.text[0], at) {
				continue
			}
		case matchGroup:
			if at = m.repeatGroup(i.node, at); at >= 0 {
				continue
			}
		case subMatch:
			if at, next = m.runInner(i, next, at), i.first; at >= 0 {
				continue
			}
		case succeed:
			if wantedEnd == anyEnd || at == wantedEnd {
				return at
			}
		}
		if next, at = m.backtrack(base); next < 0 {
			return -1
		}
	}
}

func (m *machine) backtrack(base int) (next int32, at int) {
	for len(m.stack) > base {
		top := &m.stack[len(m.stack)-1]
		next, at = top.instruction, int(top.at)
		if next >= 0 && top.at > top.lowest {
			top.at = int32(before(m.text, at))
			return next, at
		}
		if m.stack = m.stack[:len(m.stack)-1]; next >= 0 {
			return next, at
		}
		m.slots[^next] = int32(at)
	}
	return -1, 0
}

func before(text string, at int) int {
	for at--; at > 0 && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}

// run returns where the shortest run from at ends, or -1, and where the longest does.
func (i *instruction) run(text string, at int) (lowest, end int) {
	c, count := i.class, 0
	for ; count < i.least && at < len(text) && text[at] < utf8.RuneSelf; count, at = count+1, at+1 {
		if !c.first[text[at]] {
			return -1, at
		}
	}
	for lowest = -1; ; count++ {
		if count == i.least {
			if lowest = at; c.plain && i.most == unbounded {
				for at < len(text) && c.first[text[at]] {
					at++
				}
				return lowest, at
			}
		}
		size := c.width(text, at)
		if size == 0 || count == i.most {
			return lowest, at
		}
		at += size
	}
}

// hasFailed reports whether a fork was reached here before, which can only have led to no match.
func (m *machine) hasFailed(fork int32, at int) bool {
	bit := uint(int(fork)*(len(m.text)+1) + at)
	word, mask := &m.failures[bit/64], uint64(1)<<(bit%64)
	had := *word&mask != 0
	*word |= mask
	return had
}

// runInner runs an atomic group or a look-around, and returns the position after it, or -1.
func (m *machine) runInner(i *instruction, body int32, at int) int {
	base, end := len(m.stack), -1
	if i.node.kind != lookBehind {
		end = m.run(body, at, anyEnd)
	}
	for start, count := at, 0; i.node.kind == lookBehind && end < 0 && start >= 0 && count <= i.most && m.err == nil; count++ {
		if count >= i.least {
			end = m.run(body, start, at)
		}
		start = before(m.text, start)
	}
	if m.err != nil {
		m.stack = m.stack[:0]
		return -1
	}
	// Its choices are final, but its groups are to be undone if what follows fails.
	m.stack = m.stack[:base+len(slices.DeleteFunc(m.stack[base:], func(f frame) bool { return f.instruction >= 0 }))]
	switch {
	case end >= 0 == i.node.negated:
		return -1
	case i.node.kind == atomic:
		return end
	}
	return at
}

func (m *machine) repeatGroup(n *node, at int) int {
	from, to := m.slots[2*n.group], m.slots[2*n.group+1]
	if from < 0 || to < from || at+int(to-from) > len(m.text) {
		return -1
	}
	m.fuel -= int(to-from) / 16
	if was, is := m.text[from:to], m.text[at:at+int(to-from)]; was == is || n.fold && strings.EqualFold(was, is) {
		return at + len(is)
	}
	return -1
}

func (m *machine) holds(assertion byte, at int) bool {
	rest := m.text[at:]
	switch assertion {
	case 'A':
		return at == 0
	case 'G':
		return at == m.origin
	case 'z':
		return rest == ""
	case 'Z':
		return rest == "" || rest == "\n"
	case '^':
		return at == 0 || rest != "" && m.text[at-1] == '\n'
	case '$':
		return rest == "" || rest[0] == '\n'
	}
	left, _ := utf8.DecodeLastRuneInString(m.text[:at])
	right, _ := utf8.DecodeRuneInString(rest)
	return isWord(left) != isWord(right) == (assertion == 'b')
}

// isWord is what \b goes by. Unlike \w, it knows every script.
func isWord(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' || r == '_'
	}
	return r != utf8.RuneError && unicode.In(r, wordParts...)
}
