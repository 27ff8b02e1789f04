package text

import (
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/regex"
)

// maxLineWork bounds the steps of matching one line, since a pattern with look-around can take for ever.
const maxLineWork = 100_000_000

// matched is RegexSerDe: each group of a pattern is a column, and a line that does not match is a row of NULLs.
type matched struct {
	scalars
	pattern *regex.Regexp
	work    int
}

func isRegexSerDe(properties map[string]string) bool {
	return strings.HasSuffix(properties["serialization.lib"], ".RegexSerDe")
}

func matchedOf(properties map[string]string, s scalars, columns int) (func() dialect, error) {
	pattern, ok := properties["input.regex"]
	if !ok {
		return nil, errs.New(errs.Invalid, "the table's RegexSerDe has no input.regex")
	}
	flags := "(?s)"
	if isTrue(properties["input.regex.case.insensitive"]) {
		flags = "(?si)"
	}
	compile := func() (d *matched, err error) {
		d = &matched{scalars: s}
		d.pattern, err = regex.Compile(flags+`\A(?:`+pattern+`)\z`, d.spend)
		return d, err
	}
	switch d, err := compile(); {
	case err != nil:
		return nil, errs.New(errs.Invalid, "the table's input.regex: %w", err)
	case len(d.pattern.Names)-1 != columns:
		return nil, errs.New(errs.Invalid, "the table has %d columns, but its input.regex has %d groups", columns, len(d.pattern.Names)-1)
	}
	return func() dialect {
		d, _ := compile() // it has compiled before
		return d
	}, nil
}

func (d *matched) spend(work int) error {
	if d.work += work; d.work > maxLineWork {
		return errs.New(errs.Limit, "the table's input.regex takes more than %d steps on this line", maxLineWork)
	}
	return nil
}

func (d *matched) split(line []byte, cells [][]byte) (bool, error) {
	if d.work = 0; line == nil {
		line = []byte{} // a nil cell would be NULL
	}
	groups, err := d.pattern.Find(string(line), 0)
	for i := 0; groups != nil && i < len(cells); i++ {
		if start, end := groups[2*i+2], groups[2*i+3]; start >= 0 {
			cells[i] = line[start:end]
		}
	}
	return true, err
}

func (d *matched) newParser(t *page.Type) parser {
	if t.IsNested() {
		return func(*page.Block, []byte) error { return errs.Unsupportedf("a RegexSerDe column of type %s", t) }
	}
	return d.appendOrNull
}
