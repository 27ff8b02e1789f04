package cast

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/go-faster/jx"

	"github.com/lakesql/lakesql/internal/page"
)

// maxJSONDepth bounds the copying that sorting the keys of nested objects takes.
const maxJSONDepth = 1000

func toJSON(from *page.Type) appender {
	if !HasJSONForm(from) {
		return nil
	}
	return func(dst, src *page.Block, i int) error {
		dst.Data = appendAsJSON(dst.Data, src, i)
		dst.EndBytes()
		return nil
	}
}

// HasJSONForm reports whether t can be cast to JSON.
func HasJSONForm(t *page.Type) bool {
	return t.Kind != page.Varbinary && t.Kind != page.IntervalDay && t.Kind != page.IntervalYear &&
		!slices.ContainsFunc(t.Fields, func(f page.Field) bool { return !HasJSONForm(f.Type) })
}

// appendAsJSON spells a value as CAST does, which is not how the driver returns nested values.
func appendAsJSON(dst []byte, b *page.Block, i int) []byte {
	if b.IsNull(i) {
		return append(dst, "null"...)
	}
	switch t := b.Type; t.Kind {
	case page.Real, page.Double:
		if v := b.Floats[i]; !math.IsNaN(v) && !math.IsInf(v, 0) {
			return AppendJavaFloat(dst, v, FloatWidth(t))
		}
	case page.Date, page.Time, page.Timestamp, page.TimestampTZ:
		return append(page.AppendText(append(dst, '"'), b, i), '"')
	case page.Array:
		dst = append(dst, '[')
		for k, end := b.Span(i); k < end; k++ {
			dst = append(appendAsJSON(dst, b.Children[0], k), ',')
		}
		return closeJSON(dst, ']')
	case page.Map:
		start, members := len(dst), []jsonMember(nil)
		for k, end := b.Span(i); k < end; k++ {
			key, from := jsonKey(b.Children[0], k), len(dst)
			dst = appendAsJSON(append(page.AppendQuoted(dst, string(key)), ':'), b.Children[1], k)
			members = append(members, jsonMember{key, from, len(dst)})
		}
		return asObject(dst, start, members)
	case page.Row:
		dst = append(dst, '{')
		for k, child := range b.Children {
			dst = append(page.AppendQuoted(dst, t.Fields[k].Name), ':')
			dst = append(appendAsJSON(dst, child, i), ',')
		}
		return closeJSON(dst, '}')
	}
	return page.AppendJSON(dst, b, i)
}

func jsonKey(keys *page.Block, k int) []byte {
	if isFloat(keys.Type) {
		return AppendJavaFloat(nil, keys.Floats[k], FloatWidth(keys.Type))
	}
	return page.AppendText(nil, keys, k)
}

// closeJSON ends an array or object in which a comma follows each member.
func closeJSON(dst []byte, bracket byte) []byte {
	return append(bytes.TrimSuffix(dst, []byte(",")), bracket)
}

// A jsonMember is a key, and where "key":value stands in a buffer.
type jsonMember struct {
	key      []byte
	from, to int
}

// asObject replaces the members that fill dst from start on by an object that has them in the order
// of their keys. Of equal keys, the last stays.
func asObject(dst []byte, start int, members []jsonMember) []byte {
	slices.SortStableFunc(members, func(a, b jsonMember) int { return bytes.Compare(a.key, b.key) })
	end := len(dst)
	dst = append(dst, '{')
	for i, m := range members {
		if i+1 == len(members) || !bytes.Equal(m.key, members[i+1].key) {
			dst = append(append(dst, dst[m.from:m.to]...), ',')
		}
	}
	return append(dst[:start], closeJSON(dst, '}')[end:]...)
}

// appendCanonical copies one value with no spaces, sorted keys and one spelling for each number,
// so that equal JSON values are equal text.
func appendCanonical(dst []byte, d *jx.Decoder, depth int) (_ []byte, err error) {
	if depth > maxJSONDepth {
		return dst, errors.New("the JSON is nested more than 1000 deep")
	}
	switch d.Next() {
	case jx.Array:
		dst = append(dst, '[')
		err = d.Arr(func(d *jx.Decoder) (err error) {
			dst, err = appendCanonical(dst, d, depth+1)
			dst = append(dst, ',')
			return err
		})
		return closeJSON(dst, ']'), err
	case jx.Object:
		start, members := len(dst), make([]jsonMember, 0, 16)
		err = d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
			from := len(dst)
			dst, err = appendCanonical(append(page.AppendQuoted(dst, string(key)), ':'), d, depth+1)
			members = append(members, jsonMember{key, from, len(dst)})
			return err
		})
		return asObject(dst, start, members), err
	}
	return AppendJSONScalar(dst, d)
}

// AppendJSONScalar copies the next string, number, boolean or null in its canonical spelling.
func AppendJSONScalar(dst []byte, d *jx.Decoder) ([]byte, error) {
	next := d.Next()
	if next == jx.String {
		text, err := d.StrBytes()
		return page.AppendQuoted(dst, string(text)), err
	}
	raw, err := d.Raw()
	switch raw = bytes.TrimSpace(raw); {
	case next == jx.Number && bytes.ContainsAny(raw, ".eE"):
		if v, err := strconv.ParseFloat(string(raw), 64); err == nil {
			return AppendJavaFloat(dst, v, 64), nil
		}
	case string(raw) == "-0":
		raw = raw[1:]
	}
	return append(dst, raw...), err
}
