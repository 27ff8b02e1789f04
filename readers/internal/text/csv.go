package text

import (
	"bytes"
	"cmp"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

var errOpenQuote = errs.Corruptf("a quoted field is not closed: in Hive's CSV a field cannot hold a line break")

// csv is OpenCSVSerde. It departs from RFC 4180 where that does, which rules out encoding/csv.
type csv struct {
	scalars
	separator     []byte
	quote, escape byte
}

func csvOf(properties map[string]string, s scalars) (func() dialect, error) {
	character := func(key, fallback string) rune {
		first, _ := utf8.DecodeRuneInString(cmp.Or(properties[key], fallback))
		return first
	}
	separator, quote, escape := character("separatorChar", ","), character("quoteChar", `"`), character("escapeChar", `"`)
	if escape == '"' {
		escape = '\\' // the serde takes its writer's default to mean its parser's
	}
	switch {
	case quote >= utf8.RuneSelf || escape >= utf8.RuneSelf:
		return nil, errs.Unsupportedf("a CSV quoteChar or escapeChar outside ASCII")
	case separator == quote || separator == escape || quote == escape && quote != 0:
		return nil, errs.New(errs.Invalid, "the table's separatorChar, quoteChar and escapeChar must differ")
	}
	d := &csv{s, []byte(string(separator)), byte(quote), byte(escape)}
	return func() dialect { return d }, nil
}

// A csvLine is read from left to right, while the text of its fields overwrites what has been read.
type csvLine struct {
	text       []byte
	at, filled int
}

func (l *csvLine) keep(b byte) {
	l.text[l.filled] = b
	l.filled++
}

func (l *csvLine) startsWith(text []byte) bool {
	return l.at < len(l.text) && l.text[l.at] == text[0] && bytes.HasPrefix(l.text[l.at:], text)
}

func (l *csvLine) takeIf(b byte) bool {
	if l.at == len(l.text) || l.text[l.at] != b {
		return false
	}
	l.keep(b)
	l.at++
	return true
}

func (d *csv) split(text []byte, cells [][]byte) (_ bool, err error) {
	line := csvLine{text: text}
	for i := 0; i < len(cells) && len(text) > 0; i++ {
		if cells[i], err = d.field(&line); err != nil || line.at == len(text) {
			break
		}
		line.at += len(d.separator)
	}
	return true, err
}

// field reads up to a separator that is not quoted, or the end of the line. A quote that opens in the
// middle of a field and never closes makes the field NULL, as in Hive.
func (d *csv) field(l *csvLine) ([]byte, error) {
	from, start := l.filled, l.at
	opensQuoted := l.at < len(l.text) && l.text[l.at] == d.quote
	var quoted, begun bool
	for afterSeparator := false; l.at < len(l.text); {
		atSeparator := l.startsWith(d.separator)
		if atSeparator && !quoted {
			break
		}
		b := l.text[l.at]
		l.at++
		switch {
		case b == d.escape:
			// An escape character before anything else is dropped.
			if (quoted || begun) && !l.takeIf(d.quote) {
				l.takeIf(d.escape)
			}
		case b != d.quote:
			l.keep(b)
			begun = true
		case (quoted || begun) && l.takeIf(d.quote):
			begun = !begun
		default:
			if l.at-1 != start && !afterSeparator {
				d.innerQuote(l, from)
			}
			quoted, begun = !quoted, !begun
		}
		afterSeparator = atSeparator
	}
	switch {
	case quoted && opensQuoted:
		return nil, errOpenQuote
	case quoted:
		return nil, nil
	}
	return l.text[from:l.filled], nil
}

// innerQuote handles a quote that does not start a field. Unless it ends one, or is among the line's
// first three characters, it drops the white space before it or else is text.
func (d *csv) innerQuote(l *csvLine, from int) {
	switch {
	case l.at <= 3 || l.at == len(l.text) || l.startsWith(d.separator):
	case l.filled > from && len(bytes.TrimSpace(l.text[from:l.filled])) == 0:
		l.filled = from
	default:
		l.keep(d.quote)
	}
}

// newParser also reads the types that Glue lets a CSV table declare.
func (d *csv) newParser(t *page.Type) parser {
	if t.IsNested() {
		return func(*page.Block, []byte) error { return errs.Unsupportedf("a CSV column of type %s", t) }
	}
	return d.appendOrNull
}
