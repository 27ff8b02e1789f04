package regex

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A span is the characters from first to last.
type span struct{ first, last rune }

// A set is spans that ascend and do not touch.
type set []span

func setOf(spans ...span) (s set) {
	for _, next := range slices.SortedFunc(slices.Values(spans), func(a, b span) int { return cmp.Compare(a.first, b.first) }) {
		if n := len(s); n > 0 && next.first <= s[n-1].last+1 {
			s[n-1].last = max(s[n-1].last, next.last)
		} else {
			s = append(s, next)
		}
	}
	return s
}

func union(sets ...set) set { return setOf(slices.Concat(sets...)...) }

func (s set) inverse() (gaps set) {
	next := rune(0)
	for _, taken := range s {
		if taken.first > next {
			gaps = append(gaps, span{next, taken.first - 1})
		}
		next = taken.last + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, span{next, unicode.MaxRune})
	}
	return gaps
}

func (s set) intersection(t set) set { return union(s.inverse(), t.inverse()).inverse() }

func (s set) has(r rune) bool {
	i, _ := slices.BinarySearchFunc(s, r, func(x span, r rune) int { return cmp.Compare(x.last, r) })
	return i < len(s) && s[i].first <= r
}

// folded adds the other cases of each letter.
func (s set) folded() set {
	spans := slices.Clone(s)
	for _, x := range s {
		for _, cased := range unicode.CaseRanges {
			for r := max(x.first, rune(cased.Lo)); r <= min(x.last, rune(cased.Hi)); r++ {
				for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
					if other < x.first || other > x.last {
						spans = append(spans, span{other, other})
					}
				}
			}
		}
	}
	return setOf(spans...)
}

// A class is a set that is quick to test.
type class struct {
	set   set
	first [256]bool // whether a member may start with this byte
	plain bool      // it has all characters beyond ASCII or none, so the first byte decides
}

func newClass(s set) *class {
	wide := s.intersection(set{{utf8.RuneSelf, unicode.MaxRune}})
	c := &class{set: s, plain: len(wide) == 0 || wide[0] == span{utf8.RuneSelf, unicode.MaxRune}}
	for b := range c.first {
		c.first[b] = b < utf8.RuneSelf && s.has(rune(b)) || b >= utf8.RuneSelf && len(wide) > 0
	}
	return c
}

// width returns the size of the member at a position of text, or 0 if there is none.
func (c *class) width(text string, at int) int {
	switch {
	case at >= len(text) || !c.first[text[at]]:
		return 0
	case text[at] < utf8.RuneSelf:
		return 1
	}
	if r, size := utf8.DecodeRuneInString(text[at:]); c.plain || c.set.has(r) {
		return size
	}
	return 0
}

var (
	everything = set{{0, unicode.MaxRune}}
	// shorthands are \d, \s and \w, which know only ASCII.
	shorthands = map[rune]set{'d': {{'0', '9'}}, 's': {{'\t', '\r'}, {' ', ' '}}, 'w': {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}}
)

func tableSet(tables ...*unicode.RangeTable) set {
	var spans []span
	add := func(first, last, stride rune) {
		if stride == 1 {
			spans = append(spans, span{first, last})
		}
		for r := first; stride > 1 && r <= last; r += stride {
			spans = append(spans, span{r, r})
		}
	}
	for _, table := range tables {
		for _, x := range table.R16 {
			add(rune(x.Lo), rune(x.Hi), rune(x.Stride))
		}
		for _, x := range table.R32 {
			add(rune(x.Lo), rune(x.Hi), rune(x.Stride))
		}
	}
	return setOf(spans...)
}

var (
	alphabetic = []*unicode.RangeTable{unicode.L, unicode.Nl, unicode.Other_Alphabetic}
	wordParts  = append(slices.Clip(alphabetic), unicode.M, unicode.Nd, unicode.Pc)
)

// posixSet returns a class such as [:alpha:]. Unlike Java's, these cover all of Unicode.
func posixSet(name string) set {
	switch name {
	case "alpha", "alphabetic", "javaalphabetic":
		return tableSet(alphabetic...)
	case "alnum":
		return union(posixSet("alpha"), posixSet("digit"))
	case "word":
		return tableSet(wordParts...)
	case "digit", "javadigit":
		return tableSet(unicode.Nd)
	case "xdigit":
		return tableSet(unicode.ASCII_Hex_Digit)
	case "upper", "uppercase", "javauppercase":
		return tableSet(unicode.Lu, unicode.Other_Uppercase)
	case "lower", "lowercase", "javalowercase":
		return tableSet(unicode.Ll, unicode.Other_Lowercase)
	case "space", "javawhitespace":
		return tableSet(unicode.White_Space)
	case "blank":
		return union(tableSet(unicode.Zs), set{{'\t', '\t'}})
	case "cntrl":
		return tableSet(unicode.Cc)
	case "punct":
		return tableSet(unicode.P)
	case "graph":
		return tableSet(unicode.White_Space, unicode.Cc, unicode.Cn, unicode.Cs).inverse()
	case "print":
		return union(posixSet("graph"), tableSet(unicode.Zs))
	case "ascii":
		return set{{0, unicode.MaxASCII}}
	case "any":
		return everything
	}
	return nil
}

// blocks has a line for each of Unicode's blocks: its first and last code points, and its name.
//
//go:embed blocks.txt
var blocks string

func looseName(name string) string {
	return strings.ToLower(strings.NewReplacer(" ", "", "_", "", "-", "").Replace(name))
}

// propertySet returns what \p{name} stands for, or nil.
func propertySet(name string) set {
	name = looseName(name)
	if s := posixSet(name); s != nil {
		return s
	}
	for alias, category := range unicode.CategoryAliases {
		if looseName(alias) == name {
			return tableSet(unicode.Categories[category])
		}
	}
	for _, tables := range []map[string]*unicode.RangeTable{unicode.Categories, unicode.Scripts, unicode.Properties} {
		for known, table := range tables {
			if strings.EqualFold(strings.ReplaceAll(known, "_", ""), name) {
				return tableSet(table)
			}
		}
	}
	for line := range strings.Lines(blocks) {
		if fields := strings.Fields(line); "in"+fields[2] == name {
			first, _ := strconv.ParseInt(fields[0], 16, 32)
			last, _ := strconv.ParseInt(fields[1], 16, 32)
			return set{{rune(first), rune(last)}}
		}
	}
	return nil
}
