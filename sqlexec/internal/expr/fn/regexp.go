package fn

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/like"
)

var patterns = []overload{
	{sig: "like(varchar, varchar) -> boolean", keep: keepLike, traits: total,
		doc: "`x LIKE pattern [ESCAPE c]`, where `%` is any text and `_` any character. `ILIKE` ignores case."},
	{sig: "like(varchar, varchar, varchar) -> boolean", keep: keepLike},
	{sig: "regexp_like(varchar, varchar) -> boolean", doc: "Whether the pattern matches anywhere.",
		row: withRegexp(func(k *Kernel, re *javaRegexp) error { return k.putBool(re.Match(k.bytes(0))) })},
	{sig: "regexp_count(varchar, varchar) -> bigint", doc: "The number of matches.",
		row: withRegexp(func(k *Kernel, re *javaRegexp) error { return k.putInt(int64(len(re.findAll(k.text(0))))) })},
	{sig: "regexp_position(varchar, varchar, bigint?, bigint?) -> integer", row: withRegexp(regexpPosition),
		doc: "Where the first or nth match from a position starts, or -1."},
	{sig: "regexp_extract(varchar(n), varchar, bigint?) -> varchar(n)", row: withRegexp(regexpExtract), doc: "The first match, or a group of it."},
	{sig: "regexp_extract_all(varchar(n), varchar, bigint?) -> array(varchar(n))", row: withRegexp(regexpExtractAll), doc: "The same for every match."},
	{sig: "regexp_split(varchar(n), varchar) -> array(varchar(n))", row: withRegexp(regexpSplit), doc: "The text between the matches."},
	{sig: "regexp_replace(varchar, varchar, varchar?) -> varchar", row: withRegexp(regexpReplace),
		doc: "Replaces or removes every match. `$1` and `${name}` stand for groups."},
	{sig: "regexp_replace(varchar, varchar, function(array(varchar), varchar)) -> varchar", row: withRegexp(regexpTransform),
		doc: "Replaces every match by a function of its groups."},
}

func keepLike(k *Kernel, rows []int32) ([]int32, error) {
	fixed := k.args[1].Shape == page.Constant && k.args[len(k.args)-1].Shape == page.Constant
	var pattern *like.Pattern
	n := 0
	for _, r := range rows {
		if pattern == nil || !fixed {
			var err error
			k.i = int(r)
			if pattern, err = k.likePattern(); err != nil {
				return nil, err
			}
		}
		rows[n] = r
		n += count(pattern.Match(bytesAt(k.args[0], int(r))))
	}
	return rows[:n], nil
}

func (k *Kernel) likePattern() (*like.Pattern, error) {
	if !k.has(2) {
		return compileOnce(k, k.text(1), func(text string) (*like.Pattern, error) { return like.Compile([]byte(text)), nil })
	}
	return compileOnce(k, k.text(2)+"\xff"+k.text(1), func(string) (*like.Pattern, error) { return like.CompileEscaped(k.bytes(1), k.bytes(2)) })
}

// A javaRegexp finds the matches that Java would.
type javaRegexp struct {
	*regexp.Regexp
	// after matches one character and then the pattern. Java takes an empty match that comes right
	// after another match, and package regexp passes over it.
	after *regexp.Regexp
}

func compileRegexp(source string) (*javaRegexp, error) {
	re, err := regexp.Compile(source)
	if bad, ok := errors.AsType[*syntax.Error](err); ok && (bad.Code == syntax.ErrInvalidPerlOp || bad.Code == syntax.ErrInvalidEscape ||
		bad.Code == syntax.ErrInvalidRepeatOp || strings.HasPrefix(bad.Expr, "(?<=") || strings.HasPrefix(bad.Expr, "(?<!")) {
		return nil, errs.New(errs.Unsupported, "%.20s in a regular expression is not supported: the syntax is RE2, without look-around, back-references or possessive repeats", bad.Expr)
	}
	if err != nil {
		return nil, err
	}
	compiled := &javaRegexp{Regexp: re}
	if prefix, _ := re.LiteralPrefix(); prefix == "" {
		compiled.after, _ = regexp.Compile(`\A(?s:.)(?:` + source + `)`) // fails only after an open \Q
	}
	return compiled, nil
}

func (re *javaRegexp) findAll(text string) (matches [][]int) {
	found := re.FindAllStringSubmatchIndex(text, -1)
	for i, m := range found {
		matches = append(matches, m)
		if re.after == nil || m[0] == m[1] || i+1 < len(found) && found[i+1][0] == m[1] {
			continue
		}
		_, size := utf8.DecodeLastRuneInString(text[:m[1]])
		if empty := re.after.FindStringSubmatchIndex(text[m[1]-size:]); empty != nil {
			for g, at := range empty {
				if at >= 0 {
					empty[g] = m[1]
				}
			}
			matches = append(matches, empty)
		}
	}
	return matches
}

func withRegexp(body func(*Kernel, *javaRegexp) error) func(*Kernel) error {
	return func(k *Kernel) error {
		re, err := compileOnce(k, k.text(1), compileRegexp)
		if err != nil {
			return err
		}
		return body(k, re)
	}
}

func regexpPosition(k *Kernel, re *javaRegexp) error {
	text, start, n := k.text(0), k.intOr(2, 1), k.intOr(3, 1)
	if start < 1 || n < 1 {
		return k.fail("the start and the occurrence cannot be smaller than 1")
	}
	rest := text[k.units().offset(text, start-1):]
	if matches := re.findAll(rest); n <= int64(len(matches)) && start <= k.units().count(text)+1 {
		return k.putInt(start + k.units().count(rest[:matches[n-1][0]]))
	}
	return k.putInt(-1)
}

func (k *Kernel) checkGroup(re *javaRegexp, group int64) error {
	if group < 0 || group > int64(re.NumSubexp()) {
		return k.fail("the pattern has %d groups, so there is no group %d", re.NumSubexp(), group)
	}
	return nil
}

func appendGroup(dst *page.Block, text string, match []int, group int64) {
	if match == nil || match[2*group] < 0 {
		dst.AppendNull()
	} else {
		dst.AppendText(text[match[2*group]:match[2*group+1]])
	}
}

func regexpExtract(k *Kernel, re *javaRegexp) error {
	if err := k.checkGroup(re, k.intOr(2, 0)); err != nil {
		return err
	}
	appendGroup(k.out, k.text(0), re.FindStringSubmatchIndex(k.text(0)), k.intOr(2, 0))
	return nil
}

func regexpExtractAll(k *Kernel, re *javaRegexp) error {
	if err := k.checkGroup(re, k.intOr(2, 0)); err != nil {
		return err
	}
	for _, match := range re.findAll(k.text(0)) {
		appendGroup(k.out.Children[0], k.text(0), match, k.intOr(2, 0))
	}
	return k.putNested()
}

func regexpSplit(k *Kernel, re *javaRegexp) error {
	text, done := k.text(0), 0
	for _, match := range re.findAll(text) {
		k.out.Children[0].AppendText(text[done:match[0]])
		done = match[1]
	}
	k.out.Children[0].AppendText(text[done:])
	return k.putNested()
}

func regexpReplace(k *Kernel, re *javaRegexp) error {
	text, done, start := k.text(0), 0, len(k.out.Data)
	for _, match := range re.findAll(text) {
		k.out.Data, done = append(k.out.Data, text[done:match[0]]...), match[1]
		if err := k.expand(re, k.textOr(2, ""), text, match); err != nil {
			return err
		}
		if err := k.checkSize(int64(len(k.out.Data) - start)); err != nil {
			return err
		}
	}
	return k.putText(text[done:])
}

// expand appends a replacement in Java's syntax.
func (k *Kernel) expand(re *javaRegexp, template, text string, match []int) error {
	for template != "" {
		c, rest := template[0], template[1:]
		switch {
		case c == '\\' && rest != "":
			k.out.Data, template = append(k.out.Data, rest[0]), rest[1:]
		case c != '\\' && c != '$':
			k.out.Data, template = append(k.out.Data, c), rest
		default:
			var group int
			if group, template = re.groupReference(rest); group < 0 {
				return k.fail("illegal replacement sequence: '%.100s'", k.text(2))
			}
			if match[2*group] >= 0 {
				k.out.Data = append(k.out.Data, text[match[2*group]:match[2*group+1]]...)
			}
		}
	}
	return nil
}

// groupReference reads what follows a $: a name in braces, or as many digits as still name a group.
func (re *javaRegexp) groupReference(text string) (group int, rest string) {
	if name, rest, ok := strings.Cut(text, "}"); ok && text[0] == '{' {
		return re.SubexpIndex(name[1:]), rest
	}
	group, rest = -1, text
	for end := 1; end <= len(text); end++ {
		n, err := strconv.ParseUint(text[:end], 10, 16)
		if err != nil || int(n) > re.NumSubexp() {
			break
		}
		group, rest = int(n), text[end:]
	}
	return group, rest
}

func regexpTransform(k *Kernel, re *javaRegexp) error {
	text, groups := k.text(0), &k.scratch[0]
	matches := re.findAll(text)
	groups.Reset(page.ArrayOf(page.Of(page.Varchar)))
	k.rows = k.rows[:0]
	for _, match := range matches {
		for g := range re.NumSubexp() {
			appendGroup(groups.Children[0], text, match, int64(g+1))
		}
		groups.EndNested()
		k.rows = append(k.rows, int32(k.i))
	}
	replacements, err := k.lambdas[0](k.rows, groups)
	if err != nil {
		return err
	}
	done := 0
	for i, match := range matches {
		if replacements.IsNull(i) {
			k.out.Truncate(k.out.Len)
			return k.putNull()
		}
		k.out.Data, done = append(append(k.out.Data, text[done:match[0]]...), bytesAt(replacements, i)...), match[1]
	}
	return k.putText(text[done:])
}
