package fn

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/regex"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/like"
)

var patterns = []overload{
	{sig: "like(varchar, varchar) -> boolean", keep: keepLike, traits: total,
		doc: "`x LIKE pattern [ESCAPE c]`, where `%` is any text and `_` any character. `ILIKE` ignores case."},
	{sig: "like(varchar, varchar, varchar) -> boolean", keep: keepLike},
	{sig: "regexp_like(varchar, varchar) -> boolean", keep: keepMatching, doc: "Whether the pattern matches anywhere."},
	{sig: "regexp_count(varchar, varchar) -> bigint", doc: "The number of matches.",
		row: searching(-1, func(k *Kernel, s search) error { return k.putInt(int64(s.len())) })},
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
	n, spend := 0, k.spend
	for _, r := range rows {
		if pattern == nil || !fixed {
			var err error
			k.i = int(r)
			if pattern, err = k.likePattern(); err != nil {
				return nil, err
			}
		}
		rows[n] = r
		text := bytesAt(k.args[0], int(r))
		matches, err := pattern.Match(text, spend)
		if err == nil {
			err = k.spend(len(text))
		}
		if err != nil {
			return nil, err
		}
		n += count(matches)
	}
	return rows[:n], nil
}

func (k *Kernel) likePattern() (*like.Pattern, error) {
	if !k.has(2) {
		return compileOnce(k, k.text(1), func(text string) (*like.Pattern, error) { return like.Compile([]byte(text)), nil })
	}
	return compileOnce(k, k.text(2)+"\xff"+k.text(1), func(string) (*like.Pattern, error) { return like.CompileEscaped(k.bytes(1), k.bytes(2)) })
}

func (k *Kernel) regexp() (*regex.Regexp, error) {
	return compileOnce(k, k.text(1), func(pattern string) (*regex.Regexp, error) { return regex.Compile(pattern, k.spend) })
}

func keepMatching(k *Kernel, rows []int32) ([]int32, error) {
	n := 0
	for _, r := range rows {
		k.i = int(r)
		s, err := k.searchFrom(0, 1)
		if err != nil {
			return nil, err
		}
		rows[n] = r
		n += count(len(s.found) > 0)
	}
	return rows[:n], nil
}

// A search is the matches of a pattern in one text.
type search struct {
	names []string // by group
	text  string
	found []int32 // for each match in turn, where each group starts and ends
}

func (s search) len() int { return len(s.found) / (2 * len(s.names)) }

func (s search) match(i int) []int32 { return s.found[2*len(s.names)*i:] }

// searching gives body the first n matches in argument 0, or all if n is -1.
func searching(n int64, body func(*Kernel, search) error) func(*Kernel) error {
	return func(k *Kernel) error {
		s, err := k.searchFrom(0, n)
		if err != nil {
			return err
		}
		return body(k, s)
	}
}

func (k *Kernel) searchFrom(at int, n int64) (search, error) {
	re, err := k.regexp()
	if err != nil {
		return search{}, err
	}
	text, found := k.text(0), k.matches[:0]
	for ; n != 0; n-- {
		match, err := re.Find(text, at)
		if err == nil {
			err = k.checkSize(int64(len(found) / 4))
		}
		if err != nil {
			return search{}, err
		} else if match == nil {
			break
		}
		if found, at = append(found, match...), int(match[1]); match[0] == match[1] {
			at = regex.After(text, at)
		}
	}
	k.matches = found
	return search{re.Names, text, found}, k.spend(len(text))
}

func regexpPosition(k *Kernel) error {
	text, start, n, u := k.text(0), k.intOr(2, 1), k.intOr(3, 1), k.units()
	if start < 1 || n < 1 {
		return k.fail("the start and the occurrence cannot be smaller than 1")
	}
	s, err := k.searchFrom(u.offset(text, start-1), n)
	switch {
	case err != nil:
		return err
	case n > int64(s.len()) || start > u.count(text):
		return k.putInt(-1)
	}
	return k.putInt(1 + u.count(text[:s.match(int(n - 1))[0]]))
}

func (s search) appendGroup(dst *page.Block, match []int32, group int) {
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
		for i := range s.len() {
			s.appendGroup(k.elementsOut(), s.match(i), int(group))
		}
		return k.putNested()
	case len(s.found) == 0:
		return k.putNull()
	}
	s.appendGroup(k.out, s.found, int(group))
	return nil
}

func regexpSplit(k *Kernel, s search) error {
	text, done := s.text, int32(0)
	for i := range s.len() {
		match := s.match(i)
		k.out.Children[0].AppendText(text[done:match[0]])
		done = match[1]
	}
	k.out.Children[0].AppendText(text[done:])
	return k.putNested()
}

func regexpReplace(k *Kernel, s search) error {
	text, done, start := s.text, int32(0), len(k.out.Data)
	for i := range s.len() {
		match := s.match(i)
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
func (k *Kernel) expand(s search, template string, match []int32) error {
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
func (s search) groupReference(text string) (group int, rest string) {
	if name, rest, ok := strings.Cut(text, "}"); ok && len(name) > 1 && text[0] == '{' {
		return slices.Index(s.names, name[1:]), rest
	}
	group, rest = -1, text
	for end := 1; end <= len(text); end++ {
		n, err := strconv.ParseUint(text[:end], 10, 16)
		if err != nil || int(n) >= len(s.names) {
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
	for i := range s.len() {
		match := s.match(i)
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
	done := int32(0)
	for i := range s.len() {
		match := s.match(i)
		if replacements.IsNull(i) {
			k.out.Truncate(k.out.Len)
			return k.putNull()
		}
		k.out.Data, done = append(append(k.out.Data, text[done:match[0]]...), bytesAt(replacements, i)...), match[1]
	}
	return k.putText(text[done:])
}
