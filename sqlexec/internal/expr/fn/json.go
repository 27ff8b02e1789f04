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
	{sig: "json_extract(document, varchar) -> json", row: withMatch(jsonExtract),
		doc: "What a path such as `$.a[0][\"b c\"]` leads to. NULL if nothing, or if the text is not JSON."},
	{sig: "json_extract_scalar(document, varchar) -> varchar", row: withMatch(jsonScalar), doc: "The same as text, for a string, number or boolean."},
	{sig: "json_size(document, varchar) -> bigint", row: withMatch(jsonSize), doc: "The number of members at a path; 0 for a scalar."},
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
	{sig: "json_query(document, varchar) -> varchar", row: withMatches(onlyMatch(jsonExtract))},
}

func jsonParse(k *Kernel) error { return cast.AppendParsed(k.out, k.text(0), 0) }

func jsonType(value []byte) jx.Type { return jx.DecodeBytes(value).Next() }

// withMatch gives body the value at the path, and is NULL if there is none.
func withMatch(body func(*Kernel, []byte) error) func(*Kernel) error {
	return func(k *Kernel) error {
		path, err := compileOnce(k, k.text(1), parsePlainPath)
		if err != nil {
			return err
		}
		if found, _ := path.match(k.bytes(0)); len(found) > 0 {
			return body(k, found[0])
		}
		return k.putNull()
	}
}

// withMatches gives body nothing if the text is not JSON or a strict path does not fit it.
func withMatches(body func(*Kernel, [][]byte) error) func(*Kernel) error {
	return func(k *Kernel) error {
		path, err := compileOnce(k, k.text(1), parseStandardPath)
		if err != nil {
			return errs.New(errs.Unsupported, "%s", err)
		}
		found, fits := path.match(k.bytes(0))
		if !fits && !path.lax || !jx.Valid(k.bytes(0)) {
			found = nil
		}
		return body(k, found)
	}
}

func onlyMatch(body func(*Kernel, []byte) error) func(*Kernel, [][]byte) error {
	return func(k *Kernel, found [][]byte) error {
		if len(found) != 1 {
			return k.putNull()
		}
		return body(k, found[0])
	}
}

func jsonExtract(k *Kernel, value []byte) error {
	return k.putDecoded(appendCompact(k.out.Data, jx.DecodeBytes(value)))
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

func jsonScalar(k *Kernel, value []byte) error {
	switch d := jx.DecodeBytes(value); d.Next() {
	case jx.String:
		return k.putDecoded(d.StrAppend(k.out.Data))
	case jx.Number, jx.Bool:
		return k.putBytes(value)
	}
	return k.putNull()
}

func jsonValue(k *Kernel, value []byte) error {
	if jsonType(value) == jx.Number && bytes.ContainsAny(value, ".eE") {
		v, _ := strconv.ParseFloat(string(value), 64)
		text, err := cast.Value(page.FloatValue(v), page.Of(page.Double), k.Result, cast.Explicit, 0)
		return k.putTextIf(text.Text(), err == nil)
	}
	return jsonScalar(k, value)
}

func jsonSize(k *Kernel, value []byte) error {
	n := int64(0)
	members(value, func(_, _ []byte) bool { n++; return true })
	return k.putInt(n)
}

// elements returns false unless argument 0 is a JSON array.
func (k *Kernel) elements(visit func(element []byte)) bool {
	return jsonType(k.bytes(0)) == jx.Array && members(k.bytes(0), func(_, element []byte) bool { visit(element); return true })
}

func jsonArrayLength(k *Kernel) error {
	n := int64(0)
	if !k.elements(func([]byte) { n++ }) {
		return k.putNull()
	}
	return k.putInt(n)
}

func jsonArrayGet(k *Kernel) error {
	var all [][]byte
	ok, at := k.elements(func(element []byte) { all = append(all, element) }), k.int(1)
	if at < 0 {
		at += int64(len(all))
	}
	if !ok || at < 0 || at >= int64(len(all)) || jsonType(all[at]) == jx.Null {
		return k.putNull()
	}
	return jsonExtract(k, all[at])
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
	if !jx.Valid(k.bytes(0)) {
		return k.fail("invalid JSON value: %.100s", k.text(0))
	}
	return k.putBool(jsonType(k.bytes(0)) != jx.Array && jsonType(k.bytes(0)) != jx.Object)
}
