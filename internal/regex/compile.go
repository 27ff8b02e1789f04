package regex

import (
	"strings"
	"unicode/utf8"
)

const maxInstructions = 1 << 18

type opcode uint8

const (
	matchText opcode = iota
	matchOne
	matchRun // a greedy repeat of one class, which needs only one entry on the stack
	fork     // goes on with first, and with second if that fails
	jump
	save        // notes the position in a slot
	leaveIfIdle // jumps out of a loop whose turn, noted in a slot, took no text
	assert
	matchGroup
	subMatch // runs the instructions that follow as a pattern of their own, then jumps
	succeed
)

type instruction struct {
	op            opcode
	first, second int32
	slot          int32 // for a fork, its row of the table of failures, or -1
	least, most   int
	text          string
	class         *class
	node          *node
}

// A program is a compiled pattern.
type program struct {
	code  []instruction
	slots int32 // two for each group, then one for each loop that may take no text
	forks int32 // that remember their failures

	remembering bool // forks take the place of runs, so that no position is tried twice
	inside      int  // the depth of subMatch, where a failure says nothing of the whole
}

// newProgram returns nil if the pattern is too large.
func newProgram(tree *node, groups int, remembering bool) *program {
	p := &program{slots: int32(2 * groups), remembering: remembering}
	p.emit(tree)
	if p.add(instruction{op: succeed}); p.full() {
		return nil
	}
	return p
}

func (p *program) full() bool  { return len(p.code) > maxInstructions }
func (p *program) here() int32 { return int32(len(p.code)) }

func (p *program) add(i instruction) int32 {
	p.code = append(p.code, i)
	return p.here() - 1
}

func (p *program) addFork() int32 {
	i := instruction{op: fork, first: p.here() + 1, slot: -1}
	if p.remembering && p.inside == 0 {
		i.slot = p.forks
		p.forks++
	}
	return p.add(i)
}

func (p *program) emit(n *node) {
	if p.full() {
		return
	}
	switch n.kind {
	case literal:
		p.add(instruction{op: matchText, text: n.text})
	case oneOf:
		p.add(instruction{op: matchOne, class: n.class})
	case sequence:
		for _, part := range n.parts {
			p.emit(part)
		}
	case choice:
		p.emitChoice(n.parts)
	case repetition:
		p.emitRepetition(n)
	case capture:
		p.add(instruction{op: save, slot: int32(2 * n.group)})
		p.emit(n.parts[0])
		p.add(instruction{op: save, slot: int32(2*n.group + 1)})
	case assertion:
		p.add(instruction{op: assert, text: n.text})
	case reference:
		p.add(instruction{op: matchGroup, node: n})
	default:
		least, most := n.parts[0].length()
		start := p.add(instruction{op: subMatch, node: n, least: least, most: most})
		p.inside++
		p.emit(n.parts[0])
		p.inside--
		p.add(instruction{op: succeed})
		p.code[start].first = p.here()
	}
}

func (p *program) emitChoice(parts []*node) {
	var exits []int32
	for _, part := range parts[:len(parts)-1] {
		start := p.addFork()
		p.emit(part)
		exits = append(exits, p.add(instruction{op: jump}))
		p.code[start].second = p.here()
	}
	p.emit(parts[len(parts)-1])
	for _, exit := range exits {
		p.code[exit].first = p.here()
	}
}

func (p *program) emitRepetition(n *node) {
	body := n.parts[0]
	if c := body.oneCharacter(); c != nil && (n.least == n.most || !n.lazy && (!p.remembering || p.inside > 0)) {
		p.add(instruction{op: matchRun, class: c, least: n.least, most: n.most})
		return
	}
	for turn := 0; turn < n.least && !p.full(); turn++ {
		before := p.here()
		if p.emit(body); p.here() == before {
			break
		}
	}
	var forks []int32
	if n.most == unbounded {
		forks = append(forks, p.emitLoop(body))
	}
	for turn := n.least; n.most != unbounded && turn < n.most && !p.full(); turn++ {
		forks = append(forks, p.addFork())
		p.emit(body)
	}
	for _, at := range forks {
		i := &p.code[at]
		if i.second = p.here(); n.lazy {
			i.first, i.second = i.second, i.first
		}
	}
}

func (p *program) emitLoop(body *node) (start int32) {
	start = p.addFork()
	if least, _ := body.length(); least > 0 {
		p.emit(body)
	} else {
		slot := p.slots
		p.slots++
		p.add(instruction{op: save, slot: slot})
		p.emit(body)
		p.add(instruction{op: leaveIfIdle, slot: slot, first: p.here() + 2})
	}
	p.add(instruction{op: jump, first: start})
	return start
}

// oneCharacter returns the class of a node that matches just one character, or nil.
func (n *node) oneCharacter() *class {
	switch r, size := utf8.DecodeRuneInString(n.text); {
	case n.kind == sequence && len(n.parts) == 1:
		return n.parts[0].oneCharacter()
	case n.kind == literal && size == len(n.text):
		return newClass(set{{r, r}})
	}
	return n.class
}

// length bounds the characters that n matches.
func (n *node) length() (least, most int) {
	switch n.kind {
	case literal:
		least = utf8.RuneCountInString(n.text)
		return least, least
	case oneOf:
		return 1, 1
	case assertion, lookAhead, lookBehind:
		return 0, 0
	case reference:
		return 0, unbounded
	}
	for i, part := range n.parts {
		switch low, high := part.length(); {
		case n.kind == repetition:
			least, most = low*n.least, high*n.most
		case n.kind == choice && i > 0:
			least, most = min(least, low), max(most, high)
		default:
			least, most = least+low, most+high
		}
	}
	return min(least, unbounded), min(most, unbounded)
}

// unfold spells out the text that is to match in any case. In capitals, ß is SS.
func (n *node) unfold(classes map[rune]*node) {
	letter := func(r rune) *node {
		if classes[r] == nil {
			classes[r] = setNode(set{{r, r}}.folded())
		}
		return classes[r]
	}
	for _, part := range n.parts {
		part.unfold(classes)
	}
	if n.kind != literal || !n.fold {
		return
	}
	text := strings.NewReplacer("ss", "ß", "SS", "ß").Replace(n.text)
	*n = node{kind: sequence}
	for _, r := range text {
		if r == 'ß' {
			n.parts = append(n.parts, wrap(choice, wrap(sequence, letter('s'), letter('s')), setNode(set{{'ß', 'ß'}, {'ẞ', 'ẞ'}})))
		} else {
			n.parts = append(n.parts, letter(r))
		}
	}
}

// leading returns the part with which every match starts.
func (n *node) leading() *node {
	if (n.kind == sequence || n.kind == capture) && len(n.parts) > 0 {
		return n.parts[0].leading()
	}
	return n
}

// markFirst marks the bytes that a match of n may start with, and reports whether n must take one.
func (n *node) markFirst(first *[256]bool) (takes bool) {
	switch n.kind {
	case literal:
		first[n.text[0]] = true
		return true
	case oneOf, reference:
		for b := range first {
			first[b] = first[b] || n.kind == reference || n.class.first[b]
		}
		return n.kind == oneOf
	case assertion, lookAhead, lookBehind:
		return false
	case choice:
		takes = true
		for _, part := range n.parts {
			takes = part.markFirst(first) && takes
		}
		return takes
	}
	for _, part := range n.parts {
		if part.markFirst(first) {
			return n.kind != repetition || n.least > 0
		}
	}
	return false
}

// required returns the longest text that every match holds.
func (n *node) required() (longest string) {
	if n.kind == literal {
		return n.text
	}
	if n.kind == sequence || n.kind == capture || n.kind == atomic || n.kind == repetition && n.least > 0 {
		for _, part := range n.parts {
			if text := part.required(); len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}
