package fn

import (
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/like"
)

var patterns = []overload{
	{sig: "like(varchar, varchar) -> boolean", keep: keepLike, traits: total,
		doc: "`x LIKE pattern [ESCAPE c]`, where `%` is any text and `_` any character. `ILIKE` ignores case."},
	{sig: "like(varchar, varchar, varchar) -> boolean", keep: keepLike},
	{sig: "regexp_like(varchar, varchar) -> boolean", row: regexpLike, doc: "Whether the pattern matches anywhere."},
	{sig: "regexp_count(varchar, varchar) -> bigint", doc: "The number of matches.",
		row: searching(-1, func(k *Kernel, s search) error { return k.putInt(int64(len(s.found))) })},
	{sig: "regexp_position(varchar, varchar, bigint?, bigint?) -> integer", row: regexpPosition,
		doc: "Where the first or nth match from a position starts, or -1."},
	{sig: "regexp_extract(varchar(n), varchar, bigint?) -> varchar(n)", row: searching(1, regexpExtract), doc: "The first match, or a group of it."},
	{sig: "regexp_extract_all(varchar(n), varchar, bigint?) -> array(varchar(n))", row: searching(-1, regexpExtract), doc: "The same for every match."},
	{sig: "regexp_split(varchar(n), varchar) -> array(varchar(n))", row: searching(-1, regexpSplit), doc: "The text between the matches."},
	{sig: "regexp_replace(varchar, varchar, varchar?) -> varchar", row: searching(-1, regexpReplace),
		doc: "Replaces or removes every match. `$1` and `${name}` stand for groups."},
	{sig: "regexp_replace(varchar, varchar, function(array(varchar), varchar)) -> varchar", row: searching(-1, regexpTransform),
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

func regexpLike(k *Kernel) error {
	re, err := compileOnce(k, k.text(1), compileRegexp)
	if err != nil {
		return err
	}
	found, err := re.matches(k.text(0))
	k.out.AppendBool(found)
	return err
}

// A search is a pattern and its matches in one text.
type search struct {
	*javaRegexp
	text  string
	found [][]int
}

// searching gives body the first n matches in argument 0, or all if n is -1.
func searching(n int, body func(*Kernel, search) error) func(*Kernel) error {
	return func(k *Kernel) error {
		s, err := k.searchIn(k.text(0), n)
		if err != nil {
			return err
		}
		return body(k, s)
	}
}

func (k *Kernel) searchIn(text string, n int) (s search, err error) {
	if s.javaRegexp, err = compileOnce(k, k.text(1), compileRegexp); err == nil {
		s.text = text
		s.found, err = s.find(text, n)
	}
	return s, err
}

func regexpPosition(k *Kernel) error {
	text, start, n, u := k.text(0), k.intOr(2, 1), k.intOr(3, 1), k.units()
	if start < 1 || n < 1 {
		return k.fail("the start and the occurrence cannot be smaller than 1")
	}
	s, err := k.searchIn(text[u.offset(text, start-1):], -1)
	switch {
	case err != nil:
		return err
	case n > int64(len(s.found)) || start > u.count(text)+1:
		return k.putInt(-1)
	}
	return k.putInt(start + u.count(s.text[:s.found[n-1][0]]))
}

func (s search) appendGroup(dst *page.Block, match []int, group int) {
	if match[2*group] < 0 {
		dst.AppendNull()
	} else {
		dst.AppendText(s.text[match[2*group]:match[2*group+1]])
	}
}

func regexpExtract(k *Kernel, s search) error {
	group := k.intOr(2, 0)
	switch {
	case group < 0 || group >= int64(len(s.names)):
		return k.fail("the pattern has %d groups, so there is no group %d", len(s.names)-1, group)
	case k.Result.Kind == page.Array:
		for _, match := range s.found {
			s.appendGroup(k.elementsOut(), match, int(group))
		}
		return k.putNested()
	case len(s.found) == 0:
		return k.putNull()
	}
	s.appendGroup(k.out, s.found[0], int(group))
	return nil
}

func regexpSplit(k *Kernel, s search) error {
	text, done := s.text, 0
	for _, match := range s.found {
		k.out.Children[0].AppendText(text[done:match[0]])
		done = match[1]
	}
	k.out.Children[0].AppendText(text[done:])
	return k.putNested()
}

func regexpReplace(k *Kernel, s search) error {
	text, done, start := s.text, 0, len(k.out.Data)
	for _, match := range s.found {
		k.out.Data, done = append(k.out.Data, text[done:match[0]]...), match[1]
		if err := k.expand(s, k.textOr(2, ""), match); err != nil {
			return err
		}
		if err := k.checkSize(int64(len(k.out.Data) - start)); err != nil {
			return err
		}
	}
	return k.putText(text[done:])
}

// expand appends a replacement in Java's syntax.
func (k *Kernel) expand(s search, template string, match []int) error {
	for template != "" {
		c, rest := template[0], template[1:]
		switch {
		case c == '\\' && rest != "":
			k.out.Data, template = append(k.out.Data, rest[0]), rest[1:]
		case c != '\\' && c != '$':
			k.out.Data, template = append(k.out.Data, c), rest
		default:
			var group int
			if group, template = s.groupReference(rest); group < 0 {
				return k.fail("illegal replacement sequence: '%.100s'", k.text(2))
			}
			if match[2*group] >= 0 {
				k.out.Data = append(k.out.Data, s.text[match[2*group]:match[2*group+1]]...)
			}
		}
	}
	return nil
}

// groupReference reads what follows a $: a name in braces, or as many digits as still name a group.
func (re *javaRegexp) groupReference(text string) (group int, rest string) {
	if name, rest, ok := strings.Cut(text, "}"); ok && text[0] == '{' {
		return re.group(name[1:]), rest
	}
	group, rest = -1, text
	for end := 1; end <= len(text); end++ {
		n, err := strconv.ParseUint(text[:end], 10, 16)
		if err != nil || int(n) >= len(re.names) {
			break
		}
		group, rest = int(n), text[end:]
	}
	return group, rest
}

func regexpTransform(k *Kernel, s search) error {
	text, groups := s.text, &k.scratch[0]
	groups.Reset(page.ArrayOf(page.Of(page.Varchar)))
	k.rows = k.rows[:0]
	for _, match := range s.found {
		for g := 1; g < len(s.names); g++ {
			s.appendGroup(groups.Children[0], match, g)
		}
		groups.EndNested()
		k.rows = append(k.rows, int32(k.i))
	}
	replacements, err := k.lambdas[0](k.rows, groups)
	if err != nil {
		return err
	}
	done := 0
	for i, match := range s.found {
		if replacements.IsNull(i) {
			k.out.Truncate(k.out.Len)
			return k.putNull()
		}
		k.out.Data, done = append(append(k.out.Data, text[done:match[0]]...), bytesAt(replacements, i)...), match[1]
	}
	return k.putText(text[done:])
}
