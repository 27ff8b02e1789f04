package text

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-faster/jx"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// jsonLines is Hive's JsonSerDe, or OpenX's, which makes NULL of a value that does not convert.
type jsonLines struct {
	scalars
	openX           bool
	ignoreMalformed bool
	caseSensitive   bool
	dotsInKeys      bool
	properties      map[string]string
	columns         *fieldFinder
	decoder         jx.Decoder
	text            []byte
}

func jsonOf(properties map[string]string, s scalars, columns []page.Field) func() dialect {
	return func() dialect {
		d := &jsonLines{scalars: s, properties: properties, openX: strings.Contains(properties["serialization.lib"], "openx")}
		if d.openX {
			d.ignoreMalformed = isTrue(properties["ignore.malformed.json"])
			d.caseSensitive = strings.EqualFold(properties["case.insensitive"], "false")
			d.dotsInKeys = isTrue(properties["dots.in.keys"])
		}
		d.columns = d.newFinder(columns)
		return d
	}
}

// A fieldFinder matches the keys of an object to the fields of a ROW or a table.
type fieldFinder struct {
	places  map[string][]int
	decoder jx.Decoder
}

func (d *jsonLines) newFinder(fields []page.Field) *fieldFinder {
	f := &fieldFinder{places: map[string][]int{}}
	for i, field := range fields {
		key := strings.ToLower(field.Name)
		if mapped, ok := d.properties["mapping."+key]; ok && d.openX {
			if key = mapped; !d.caseSensitive {
				key = strings.ToLower(key)
			}
		}
		f.places[key] = append(f.places[key], i)
	}
	for i := range fields {
		if internal := fmt.Sprint("_col", i); !d.openX && f.places[internal] == nil {
			f.places[internal] = []int{i}
		}
	}
	return f
}

// find sets the cell of each field that object has. Of two keys for one field, the last wins.
func (d *jsonLines) find(f *fieldFinder, object []byte, cells [][]byte) error {
	f.decoder.ResetBytes(object)
	return f.decoder.ObjBytes(func(decoder *jx.Decoder, key []byte) error {
		places := f.places[string(key)]
		if places == nil && (!d.caseSensitive || d.dotsInKeys) {
			name := borrowed(key)
			if !d.caseSensitive {
				name = strings.ToLower(name)
			}
			if places = f.places[name]; places == nil && d.dotsInKeys {
				places = f.places[strings.ReplaceAll(name, ".", "_")]
			}
		}
		value, err := decoder.Raw()
		for _, i := range places {
			cells[i] = trimSpace(value)
		}
		return err
	})
}

func trimSpace(text []byte) []byte { return bytes.Trim(text, " \t") }

func (d *jsonLines) split(line []byte, cells [][]byte) (bool, error) {
	if line = trimSpace(line); len(line) == 0 {
		return false, nil
	}
	err := d.find(d.columns, line, cells)
	// Hive would silently drop a second object.
	if err == nil && d.columns.decoder.Next() == jx.Object {
		err = errs.Corruptf("a second object follows the first")
	}
	switch {
	case err == nil:
	case d.ignoreMalformed:
		clear(cells)
	case !utf8.Valid(line):
		return false, errNotUTF8
	default:
		return false, errs.Corruptf("each line must be one JSON object: %w", page.NotEOF(err))
	}
	return true, nil
}

func (d *jsonLines) newParser(t *page.Type) parser {
	var parse parser
	switch t.Kind {
	case page.Array:
		parse = d.arrayParser(t)
	case page.Map:
		parse = d.mapParser(t)
	case page.Row:
		parse = d.rowParser(t)
	default:
		parse = d.scalar
	}
	return func(dst *page.Block, value []byte) error {
		if value == nil || value[0] == 'n' || d.openX && t.IsNested() && string(value) == `""` {
			return appendNull(dst, value)
		}
		return parse(dst, value)
	}
}

func mismatch(value []byte, t *page.Type) error {
	return errs.New(errs.Data, "the JSON value %.60s is not of type %s", value, t)
}

func (d *jsonLines) scalar(dst *page.Block, value []byte) (err error) {
	text := value
	switch value[0] {
	case '"':
		d.decoder.ResetBytes(value)
		if d.text, err = d.decoder.StrAppend(d.text[:0]); err != nil {
			return errs.Corruptf("bad JSON string: %w", page.NotEOF(err))
		}
		text = d.text
	case '{', '[':
		compact := bytes.NewBuffer(d.text[:0])
		if !dst.Type.IsText() || json.Compact(compact, value) != nil {
			return mismatch(value, dst.Type)
		}
		d.text, text = compact.Bytes(), compact.Bytes()
	}
	return d.appendText(dst, text)
}

func (d *jsonLines) appendText(dst *page.Block, text []byte) error {
	switch t := dst.Type; {
	case t.IsText():
		return d.appendOrNull(dst, text)
	case t.Kind == page.Boolean:
		dst.AppendBool(isTrue(borrowed(text)))
	case t.Kind == page.Varbinary && d.openX:
		if !appendBase64(dst, text) {
			dst.AppendNull()
		}
	case d.append(dst, borrowed(text)), d.appendNumber(dst, borrowed(text)):
	case d.openX || t.Kind == page.Decimal && !isNumber(borrowed(text)):
		dst.AppendNull()
	default:
		return mismatch(text, t)
	}
	return nil
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// appendNumber reads an integer that has an exponent and, for OpenX, a date or time since 1970.
func (d *jsonLines) appendNumber(dst *page.Block, text string) bool {
	const exactFloats, millisDigits = 1 << 53, 13
	switch kind := dst.Type.Kind; {
	case dst.Type.IsInteger():
		v, err := strconv.ParseFloat(text, 64)
		return err == nil && math.Abs(v) < exactFloats && appendInteger(dst, strconv.FormatInt(int64(v), 10))
	case d.openX && kind == page.Date:
		days, err := strconv.ParseInt(text, 10, 32)
		if err != nil || days < -cast.MaxDays || days > cast.MaxDays {
			return false
		}
		dst.AppendInt(days)
		return true
	case d.openX && dst.Type.Storage() == page.StoreStamp:
		if len(text) >= millisDigits && !strings.Contains(text, ".") {
			return appendEpoch(dst, text, 3)
		}
		return appendEpoch(dst, text, 0)
	}
	return false
}
