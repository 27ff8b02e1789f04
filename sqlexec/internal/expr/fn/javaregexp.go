package fn

import (
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2"

	"github.com/lakesql/lakesql/internal/errs"
)

// maxBacktracking bounds one search by the engine that can take exponential time.
const maxBacktracking = time.Second

// A javaRegexp finds the matches that Trino would. Package regexp, which takes linear time, does
// so for most patterns and texts; a backtracking engine takes the rest.
type javaRegexp struct {
	linear       *regexp.Regexp // nil for look-around and back-references
	backtracking *regexp2.Regexp
	names        []string // by group; 0 is the whole match
	required     string   // text that every match contains

	// What the two engines would read differently.
	dollar   bool // in Java, $ also matches before a last newline
	boundary bool // \b knows letters beyond ASCII
	empty    bool // an empty match may come right after another
}

// regexpToken matches the parts of a pattern that need a second look, and those that hide such parts.
var regexpToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\\k<\w+>|\\[pPx]\{\w+\}\+?|\\.|\[\^?\]?(?:\\.|[^\]])*\]|\((?:\?P?<[A-Za-z]\w*>|\?[a-z]*m[a-z]*[:)]|\?)?|\$|[*+?}]\+`)
})

var posixClasses = strings.NewReplacer(`{Alpha}`, `{L}`, `{Lower}`, `{Ll}`, `{Upper}`, `{Lu}`, `{Digit}`, `{Nd}`, `{Punct}`, `{P}`)

func compileRegexp(source string) (_ *javaRegexp, err error) {
	re, multiline := &javaRegexp{names: []string{""}}, false
	source = regexpToken().ReplaceAllStringFunc(source, func(token string) string {
		switch name, named := strings.CutSuffix(token, ">"); {
		case strings.HasPrefix(token, `\Q`):
			return regexp.QuoteMeta(strings.TrimSuffix(token[2:], `\E`))
		case strings.HasPrefix(token, `\k<`):
			return `(?:\` + strconv.Itoa(re.group(name[3:])) + `)`
		case token == "(" || token[0] == '(' && named: // by number only, since the engines number names differently
			_, name, _ = strings.Cut(name, "<")
			re.names = append(re.names, name)
			return "("
		case token[0] == '(':
			multiline = multiline || strings.Contains(token, "m")
		case token[0] == '[' && strings.Contains(token, "&&"):
			err = errs.Unsupportedf("&& in a character class")
		case token[0] != '\\' && strings.HasSuffix(token, "+"):
			err = errs.Unsupportedf("a possessive repeat in a regular expression")
		}
		re.dollar, re.boundary = re.dollar || token == "$", re.boundary || strings.EqualFold(token, `\b`)
		return posixClasses.Replace(token)
	})
	if err != nil {
		return nil, err
	}
	if re.linear, err = regexp.Compile(source); err == nil {
		re.empty = re.linear.MatchString("")
		tree, _ := syntax.Parse(source, syntax.Perl) // it has just compiled
		re.required = requiredText(tree)
	}
	if !multiline {
		source = regexpToken().ReplaceAllStringFunc(source, func(token string) string {
			if token == "$" {
				return `(?=\n?\z)`
			}
			return token
		})
	}
	if re.backtracking, err = regexp2.Compile(source, regexp2.RE2); err == nil {
		re.backtracking.MatchTimeout = maxBacktracking
	} else if re.linear == nil {
		return nil, err
	}
	return re, nil
}

// requiredText returns the longest literal that the pattern cannot match without. Looking for it
// first is many times faster than either engine.
func requiredText(tree *syntax.Regexp) (longest string) {
	switch tree.Op {
	case syntax.OpLiteral:
		if text := string(tree.Rune); tree.Flags&syntax.FoldCase == 0 && !strings.ContainsRune(text, utf8.RuneError) {
			return text
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			if text := requiredText(part); len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}

// group returns the number of a named group, or -1.
func (re *javaRegexp) group(name string) int {
	for g, known := range re.names {
		if known == name && name != "" {
			return g
		}
	}
	return -1
}

// isLinear reports whether package regexp finds the right first match in text.
func (re *javaRegexp) isLinear(text string) bool {
	differs := re.dollar && strings.HasSuffix(text, "\n") || re.boundary && utf8.RuneCountInString(text) != len(text)
	return re.backtracking == nil || re.linear != nil && !differs
}

func (re *javaRegexp) matches(text string) (bool, error) {
	if re.isLinear(text) {
		return strings.Contains(text, re.required) && re.linear.MatchString(text), nil
	}
	found, err := re.find(text, 1)
	return len(found) > 0, err
}

// find returns the first n matches, or all if n is -1, each as where its groups start and end.
func (re *javaRegexp) find(text string, n int) (matches [][]int, err error) {
	if !strings.Contains(text, re.required) {
		return nil, nil
	}
	if re.isLinear(text) && (n == 1 || !re.empty || re.backtracking == nil) {
		return re.linear.FindAllStringSubmatchIndex(text, n), nil
	}
	var offsets []int // by character
	for at := range text {
		offsets = append(offsets, at)
	}
	offsets = append(offsets, len(text))
	m, err := re.backtracking.FindStringMatch(text)
	for ; m != nil; m, err = re.backtracking.FindNextMatch(m) {
		var match []int
		for g := range re.names {
			if group := m.GroupByNumber(g); group != nil && len(group.Captures) > 0 {
				match = append(match, offsets[group.Index], offsets[group.Index+group.Length])
			} else {
				match = append(match, -1, -1)
			}
		}
		if matches = append(matches, match); len(matches) == n {
			break
		}
	}
	if err != nil { // its message would repeat the whole text
		return nil, errs.New(errs.Limit, "a regular expression backtracks for more than %s", maxBacktracking)
	}
	return matches, nil
}
