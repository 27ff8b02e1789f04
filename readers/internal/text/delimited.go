package text

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// hiveSeparators has a byte for each level of nesting.
var hiveSeparators = func() []byte {
	separators := []byte{1, 2, 3, 4, 5, 6, 7, 8, 11, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 28, 29, 30, 31}
	for b := range 128 {
		separators = append(separators, byte(128+b))
	}
	return separators
}()

// delimited is LazySimpleSerDe.
type delimited struct {
	scalars
	separators     []byte
	null           string
	escape         byte
	escaped        bool
	escapedEndings bool // \n and \r stand for line endings
	lastTakesRest  bool
	rawBinary      bool
	shortBooleans  bool
	unescaped      []byte
}

func delimitedOf(properties map[string]string, s scalars, transcoded bool) (func() dialect, error) {
	d := delimited{
		scalars: s, separators: slices.Clone(hiveSeparators), null: `\N`,
		escapedEndings: isTrue(properties["serialization.escape.crlf"]),
		lastTakesRest:  isTrue(properties["serialization.last.column.takes.rest"]),
		rawBinary:      strings.EqualFold(properties["hive.serialization.decode.binary.as.base64"], "false"),
		shortBooleans:  isTrue(properties["hive.lazysimple.extended_boolean_literal"]),
	}
	for level, text := range [...]string{
		cmp.Or(properties["field.delim"], properties["serialization.format"]),
		cmp.Or(properties["collection.delim"], properties["colelction.delim"]), // as Hive 1 and 2 spell it
		properties["mapkey.delim"],
	} {
		if d.separators[level] = delimiter(text, d.separators[level]); transcoded && d.separators[level] >= utf8.RuneSelf {
			return nil, errs.Unsupportedf("a delimiter outside ASCII in text that is not UTF-8")
		}
	}
	if null, ok := properties["serialization.null.format"]; ok {
		d.null = null
	}
	var escape string
	escape, d.escaped = properties["escape.delim"]
	d.escape = delimiter(escape, '\\')
	return func() dialect { return new(d) }, nil
}

// delimiter reads a byte's number, or else takes the low byte of the first character, as Hive does.
func delimiter(text string, fallback byte) byte {
	if text == "" {
		return fallback
	}
	if n, err := strconv.ParseInt(text, 10, 8); err == nil {
		return byte(n)
	}
	first, _ := utf8.DecodeRuneInString(text)
	return byte(first)
}

// cut splits text at the first separator that is not escaped. Without one, rest is nil.
func (d *delimited) cut(text []byte, separator byte) (first, rest []byte) {
	for at := 0; at < len(text); at++ {
		switch {
		case text[at] == separator:
			return text[:at], text[at+1:]
		case d.escaped && text[at] == d.escape:
			at++
		}
	}
	return text, nil
}

// nextField is cut for the fields of a line or a ROW.
func (d *delimited) nextField(text []byte, level int, last bool) (field, rest []byte) {
	if last && d.lastTakesRest {
		return text, nil
	}
	return d.cut(text, d.separators[level])
}

func (d *delimited) split(line []byte, cells [][]byte) (bool, error) {
	for i := 0; i < len(cells) && line != nil; i++ {
		cells[i], line = d.nextField(line, 0, i == len(cells)-1)
	}
	return true, nil
}

func (d *delimited) newParser(t *page.Type) parser { return d.parserAt(t, 1) }

// parserAt returns a parser that also takes nil and the NULL sequence.
func (d *delimited) parserAt(t *page.Type, level int) parser {
	var parse parser
	switch {
	case t.IsNested() && level+1 >= len(d.separators):
		parse = func(*page.Block, []byte) error { return errs.Unsupportedf("text nested more than %d deep", level) }
	case t.Kind == page.Array:
		parse = d.arrayParser(t, level)
	case t.Kind == page.Map:
		parse = d.mapParser(t, level)
	case t.Kind == page.Row:
		parse = d.rowParser(t, level)
	default:
		parse = d.scalar
	}
	return func(dst *page.Block, cell []byte) error {
		if cell == nil || string(cell) == d.null {
			return appendNull(dst, cell)
		}
		return parse(dst, cell)
	}
}

func (d *delimited) scalar(dst *page.Block, cell []byte) error {
	switch {
	case dst.Type.Kind == page.Varbinary:
		if d.rawBinary || !appendBase64(dst, cell) {
			dst.AppendBytes(cell)
		}
		return nil
	case dst.Type.Kind == page.Boolean && d.shortBooleans && len(cell) == 1 && bytes.ContainsAny(cell, "tT1fF0"):
		dst.AppendBool(bytes.ContainsAny(cell, "tT1"))
		return nil
	case d.escaped && bytes.IndexByte(cell, d.escape) >= 0:
		cell = d.unescape(cell)
	}
	return d.appendOrNull(dst, cell)
}

func (d *delimited) unescape(cell []byte) []byte {
	d.unescaped = d.unescaped[:0]
	for at := 0; at < len(cell); at++ {
		b := cell[at]
		if b == d.escape && at+1 < len(cell) {
			at++
			switch b = cell[at]; {
			case b == 'n' && d.escapedEndings:
				b = '\n'
			case b == 'r' && d.escapedEndings:
				b = '\r'
			}
		}
		d.unescaped = append(d.unescaped, b)
	}
	return d.unescaped
}

// listParser calls add with each item of an ARRAY or MAP.
func (d *delimited) listParser(t *page.Type, level int, start func(*page.Block), add parser) parser {
	most := mostItems(t)
	return func(dst *page.Block, cell []byte) error {
		start(dst)
		for more := len(cell) > 0; more; more = cell != nil {
			var item []byte
			item, cell = d.cut(cell, d.separators[level])
			if dst.Children[0].Len >= most {
				return errTooManyItems
			}
			if err := add(dst, item); err != nil {
				return err
			}
		}
		dst.EndNested()
		return nil
	}
}

func (d *delimited) arrayParser(t *page.Type, level int) parser {
	element := d.parserAt(t.Fields[0].Type, level+1)
	return d.listParser(t, level, func(*page.Block) {}, func(dst *page.Block, item []byte) error {
		return element(dst.Children[0], item)
	})
}

// mapParser keeps the first of entries with one key, and none whose key is NULL.
func (d *delimited) mapParser(t *page.Type, level int) parser {
	parseKey, parseValue := d.parserAt(t.Fields[0].Type, level+2), d.parserAt(t.Fields[1].Type, level+2)
	var seen keySet
	return d.listParser(t, level, func(dst *page.Block) { seen.start(dst.Children[0]) }, func(dst *page.Block, entry []byte) error {
		key, value := d.cut(entry, d.separators[level+1])
		if err := parseKey(dst.Children[0], key); err != nil || !seen.admit(dst.Children[0]) {
			return err
		}
		return parseValue(dst.Children[1], value)
	})
}

func (d *delimited) rowParser(t *page.Type, level int) parser {
	parsers := make([]parser, len(t.Fields))
	for i, f := range t.Fields {
		if parsers[i] = appendNull; !f.Unread {
			parsers[i] = d.parserAt(f.Type, level+1)
		}
	}
	return func(dst *page.Block, cell []byte) error {
		for i, parse := range parsers {
			var field []byte
			field, cell = d.nextField(cell, level, i == len(parsers)-1)
			if err := parse(dst.Children[i], field); err != nil {
				return err
			}
		}
		dst.EndNested()
		return nil
	}
}
