package variant_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/variant"
)

// The encodings here are worked out from Parquet's VariantEncoding.md and VariantShredding.md.

const keysABC = "\x01\x03\x00\x01\x02\x03abc"

var (
	binary   = page.Of(page.Varbinary)
	metadata = page.Field{Name: "metadata", Type: binary}
	value    = page.Field{Name: "value", Type: binary}
	null     page.Value
)

func row(values ...page.Value) page.Value { return page.RowValue(values) }

func decode(t *page.Type, v page.Value) (string, error) {
	var out page.Block
	if err := variant.Decode(&out, page.Of(page.JSON), page.BlockOf(t, null, v)); err != nil {
		return "", err
	}
	if !out.IsNull(0) {
		return "", errors.New("a NULL row has a value")
	}
	return out.Text(1), nil
}

func decodeBinary(keys, encoded string) (string, error) {
	return decode(page.RowOf(value, metadata), row(page.TextValue(encoded), page.TextValue(keys)))
}

var encodings = map[string]string{
	"\x00":                                 `null`,
	"\x04":                                 `true`,
	"\x08":                                 `false`,
	"\x0c\xff":                             `-1`,
	"\x10\xd2\x04":                         `1234`,
	"\x14\x00\x00\x00\x80":                 `-2147483648`,
	"\x18\xff\xff\xff\xff\xff\xff\xff\x7f": `9223372036854775807`,
	"\x1c\x00\x00\x00\x00\x00\x00\xf8\x3f": `1.5`,
	"\x1c\x00\x00\x00\x00\x00\x00\xf0\x7f": `"Infinity"`,
	"\x20\x02\xe8\x03\x00\x00":             `10`,
	"\x20\x02\x2e\xfb\xff\xff":             `-12.34`,
	"\x2c\x01\x00\x00\x00":                 `"1970-01-02"`,
	"\x30\x01\x00\x00\x00\x00\x00\x00\x00": `"1970-01-01 00:00:00.000001+00:00"`,
	"\x4c\xff\xff\xff\xff\xff\xff\xff\xff": `"1969-12-31 23:59:59.999999999"`,
	"\x44\x40\x42\x0f\x00\x00\x00\x00\x00": `"00:00:01"`,
	"\x38\xcd\xcc\xcc\x3d":                 `0.1`,
	"\x3c\x03\x00\x00\x00abc":              `"YWJj"`,
	"\x40\x02\x00\x00\x00\"\n":             `"\"\n"`,
	"\x09hi":                               `"hi"`,
	"\x03\x02\x00\x01\x04\x04\x03\x00\x00": `[true,[]]`,
	"\x02\x02\x00\x02\x01\x00\x02\x04\x08": `{"a":false,"c":true}`,
	"\x13\x01\x00\x00\x00\x00\x01\x00":     `[null]`,

	"\x28\x01" + strings.Repeat("\x00", 8) + "\x01" + strings.Repeat("\x00", 7): `1844674407370955161.6`,
	"\x50" + strings.Repeat("\xab", 16):                                         `"abababab-abab-abab-abab-abababababab"`,
}

func TestBinary(t *testing.T) {
	for encoded, want := range encodings {
		if got, err := decodeBinary(keysABC, encoded); got != want || err != nil {
			t.Errorf("%q: got %s, %v; want %s", encoded, got, err, want)
		}
	}
}

func TestShredded(t *testing.T) {
	group := func(typed *page.Type) *page.Type {
		return page.RowOf(value, page.Field{Name: "typed_value", Type: typed})
	}
	object := page.RowOf(
		page.Field{Name: "d", Type: group(page.ArrayOf(group(page.Of(page.Varchar))))},
		page.Field{Name: "b", Type: group(page.DecimalOf(9, 2))})
	layout := page.RowOf(metadata, value, page.Field{Name: "typed_value", Type: object})
	missing, text := row(null, null), page.TextValue
	list := page.ListValue([]page.Value{row(null, text("x")), row(text("\x0c\x07"), null), missing})
	for want, parts := range map[string][2]page.Value{
		`null`:               {null, null},
		`"hi"`:               {text("\x09hi"), null},
		`{}`:                 {null, row(missing, missing)},
		`{"b":null}`:         {null, row(missing, row(text("\x00"), null))},
		`{"d":["x",7,null]}`: {null, row(row(null, list), missing)},

		`{"a":false,"b":1.5,"c":true}`: {text("\x02\x02\x00\x02\x01\x00\x02\x04\x08"), row(missing, row(null, page.IntValue(150)))},
	} {
		if got, err := decode(layout, row(text(keysABC), parts[0], parts[1])); got != want || err != nil {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	if _, err := decode(layout, row(text(keysABC), text("\x09hi"), row(missing, missing))); !errors.Is(err, errs.Corrupt) {
		t.Errorf("a string with shredded fields: %v", err)
	}
}

func TestOffsetsThatShareBytesHitTheLimit(t *testing.T) {
	if _, err := decodeBinary(keysABC, strings.Repeat("\x03\x02\x00\x00\x00", 60)+"\x00"); !errors.Is(err, errs.Limit) {
		t.Errorf("got %v, want a limit", err)
	}
}

func FuzzDecode(f *testing.F) {
	for encoded := range encodings {
		f.Add(keysABC, encoded)
	}
	f.Fuzz(func(t *testing.T, keys, encoded string) {
		if text, err := decodeBinary(keys, encoded); err == nil && !json.Valid([]byte(text)) {
			t.Fatalf("not JSON: %s", text)
		}
	})
}
