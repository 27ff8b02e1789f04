package fn

import (
	"bytes"
	"strconv"

	"github.com/go-faster/jx"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

var jsonFunctions = []overload{
	{sig: "json_parse(varchar) -> json", row: jsonParse, doc: "Reads JSON text, or fails. Keys are sorted."},
	{sig: "json_format(json) -> varchar", row: identity, traits: total, doc: "The JSON text."},
	{sig: "json_extract(document, varchar) -> json", batch: extractOne,
		doc: "What a path such as `$.a[0][\"b c\"]` leads to. NULL if nothing, or if the text is not JSON."},
	{sig: "json_extract_scalar(document, varchar) -> varchar", batch: extractOne, doc: "The same as text, for a string, number or boolean."},
	{sig: "json_size(document, varchar) -> bigint", batch: extractOne, doc: "The number of members at a path; 0 for a scalar."},
	{sig: "json paths(document, any...) -> row", batch: extractSeveral, types: extractedType, traits: internal | seesNulls},
	{sig: "->(document, bigint) -> json", row: followArrow,
		doc: "A member by its key, an element from 0 or from the end if negative, or what a path leads to. `->>` gives it as text."},
	{sig: "->(document, varchar) -> json", row: followArrow},
	{sig: "->>(document, bigint) -> varchar", row: followArrow},
	{sig: "->>(document, varchar) -> varchar", row: followArrow},
	{sig: "json_array_length(document) -> bigint", row: jsonArrayLength, traits: total, doc: "NULL for anything but an array."},
	{sig: "json_array_get(document, bigint) -> json", row: jsonArrayGet, traits: total, doc: "An element, counting from 0, or from the end if negative."},
	{sig: "json_array_contains(document, bigint) -> boolean", row: jsonArrayContains, traits: total, doc: "Whether an array holds a scalar."},
	{sig: "json_array_contains(document, double) -> boolean", row: jsonArrayContains, traits: total},
	{sig: "json_array_contains(document, boolean) -> boolean", row: jsonArrayContains, traits: total},
	{sig: "json_array_contains(document, varchar) -> boolean", row: jsonArrayContains, traits: total},
	{sig: "is_json_scalar(document) -> boolean", row: isJSONScalar, doc: "False for an array or an object."},
	{sig: "json_exists(document, varchar) -> boolean", row: withMatches(func(k *Kernel, found [][]byte) error { return k.putBool(len(found) > 0) }),
		doc: "SQL/JSON, with a path of members, subscripts and `*` after `lax` or `strict`."},
	{sig: "json_value(document, varchar) -> varchar", row: withMatches(onlyMatch(jsonValue))},
	{sig: "json value returning(document, varchar, T) -> T", row: jsonValueReturning, traits: internal | seesNulls},
	{sig: "json_query(document, varchar) -> varchar", row: withMatches(onlyMatch(putCompact))},
}

func jsonParse(k *Kernel) error { return cast.AppendParsed(k.out, k.text(0), 0) }

// withMatches gives body nothing if the text is not JSON or a strict path does not fit it.
func withMatches(body func(*Kernel, [][]byte) error) func(*Kernel) error {
	return func(k *Kernel) error {
		path, err := compileOnce(k, k.text(1), parseStandardPath)
		if err != nil {
			return errs.New(errs.Unsupported, "%s", err)
		}
		found, fits := path.match(k.bytes(0))
		if !fits && !path.lax {
			found = nil
		}
		return body(k, found)
	}
}

func jsonValueReturning(k *Kernel) error {
	if k.isNull(0) || k.isNull(1) {
		return k.putNull()
	}
	return withMatches(onlyMatch(jsonValue))(k)
}

func onlyMatch(put extractor) func(*Kernel, [][]byte) error {
	return func(k *Kernel, found [][]byte) error {
		if len(found) != 1 {
			return k.putNull()
		}
		return put(k.out, found[0])
	}
}

func putCompact(out *page.Block, value []byte) (err error) {
	if out.Data, err = appendCompact(out.Data, jx.DecodeBytes(value)); err != nil {
		return errs.New(errs.Data, "invalid JSON: %w", err)
	}
	out.EndBytes()
	return nil
}

// appendCompact copies a value without its spaces, and with its keys in their order.
func appendCompact(dst []byte, d *jx.Decoder) (_ []byte, err error) {
	member := func(d *jx.Decoder) (err error) {
		dst, err = appendCompact(dst, d)
		dst = append(dst, ',')
		return err
	}
	var bracket byte
	switch d.Next() {
	case jx.Array:
		dst, bracket = append(dst, '['), ']'
		err = d.Arr(member)
	case jx.Object:
		dst, bracket = append(dst, '{'), '}'
		err = d.Obj(func(d *jx.Decoder, key string) error {
			dst = append(page.AppendQuoted(dst, key), ':')
			return member(d)
		})
	default:
		return cast.AppendJSONScalar(dst, d)
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), bracket), err
}

func putScalar(out *page.Block, value []byte) (err error) {
	switch {
	case value[0] == 'n' || isContainer(value, 0):
		out.AppendNull()
	case value[0] != '"':
		out.AppendBytes(value)
	case bytes.IndexByte(value, '\\') < 0:
		out.AppendBytes(value[1 : len(value)-1])
	default:
		if out.Data, err = jx.DecodeBytes(value).StrAppend(out.Data); err != nil {
			return errs.New(errs.Data, "invalid JSON: %w", err)
		}
		out.EndBytes()
	}
	return nil
}

// jsonValue converts a scalar as CAST would convert the SQL value that it stands for.
func jsonValue(out *page.Block, value []byte) error {
	if value[0] == 'n' || isContainer(value, 0) {
		return putScalar(out, value)
	}
	t, v := scalarOf(value)
	converted, err := cast.Value(v, t, out.Type, cast.Explicit, 0)
	if err != nil {
		converted = page.Value{}
	}
	out.AppendValue(converted)
	return nil
}

func scalarOf(value []byte) (*page.Type, page.Value) {
	switch value[0] {
	case '"':
		text, _ := jx.DecodeBytes(value).Str() // the document is valid
		return page.Of(page.Varchar), page.TextValue(text)
	case 't', 'f':
		return page.Of(page.Boolean), page.BoolValue(value[0] == 't')
	}
	if t, v, err := cast.ParseDecimal(string(value)); err == nil && !bytes.ContainsAny(value, ".eE") {
		return t, v
	}
	v, _ := strconv.ParseFloat(string(value), 64)
	return page.Of(page.Double), page.FloatValue(v)
}

func putSize(out *page.Block, value []byte) error {
	n := int64(0)
	members(value, func(_, _ []byte) bool { n++; return true })
	out.AppendInt(n)
	return nil
}

// elements returns false unless argument 0 is a JSON array.
func (k *Kernel) elements(visit func(element []byte)) bool {
	return byteAt(k.bytes(0), skipSpace(k.bytes(0), 0)) == '[' && members(k.bytes(0), func(_, element []byte) bool { visit(element); return true })
}

func jsonArrayLength(k *Kernel) error {
	n := int64(0)
	if !k.elements(func([]byte) { n++ }) {
		return k.putNull()
	}
	return k.putInt(n)
}

// elementAt counts from the end if at is negative. It returns nil if there is no such element.
func (k *Kernel) elementAt(at int64) (found []byte) {
	if at < 0 && !k.elements(func([]byte) { at++ }) {
		return nil
	}
	k.elements(func(element []byte) {
		if at--; at == -1 {
			found = element
		}
	})
	return found
}

func jsonArrayGet(k *Kernel) error {
	if value := k.elementAt(k.int(1)); value != nil && value[0] != 'n' {
		return putCompact(k.out, value)
	}
	return k.putNull()
}

func jsonArrayContains(k *Kernel) error {
	sought, i := k.at(1)
	found := false
	isArray := k.elements(func(element []byte) {
		switch d := jx.DecodeBytes(element); sought.Type.Kind {
		case page.Varchar:
			text, err := d.StrBytes()
			found = found || err == nil && bytes.Equal(text, sought.Bytes(i))
		case page.Double:
			v, err := d.Float64()
			found = found || err == nil && v == sought.Floats[i] && bytes.ContainsAny(element, ".eE")
		default:
			k.buf = page.AppendText(k.buf[:0], sought, i)
			found = found || bytes.Equal(element, k.buf)
		}
	})
	if !isArray {
		return k.putNull()
	}
	return k.putBool(found)
}

func isJSONScalar(k *Kernel) error {
	if !isValidJSON(k.bytes(0)) {
		return k.fail("invalid JSON value: %.100s", k.text(0))
	}
	return k.putBool(!isContainer(k.bytes(0), skipSpace(k.bytes(0), 0)))
}
