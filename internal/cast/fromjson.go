package cast

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-faster/jx"

	"github.com/lakesql/lakesql/internal/page"
)

var errJSONShape = errors.New("the JSON has another shape")

func (r rules) fromJSON(to *page.Type) appender {
	p := parser{zone: r.zone, lenient: r.mode == Assign, knownFields: r.mode == Assign}
	if to.Kind == page.Unknown {
		return nil
	}
	return func(dst, src *page.Block, i int) error {
		text := src.Text(i)
		if r.mode == Assign && to.IsText() && strings.IndexAny(text, "[{") == 0 { // tables store JSON as its text
			dst.Data = append(dst.Data, text...)
			if lost := endText(dst); len(lost) > 0 {
				return errTooLong
			}
			return nil
		}
		return p.appendDocument(dst, text)
	}
}

// appendDocument reads text, which must be one JSON value, as dst's type.
func (p parser) appendDocument(dst *page.Block, text string) error {
	d := jx.DecodeStr(text)
	if err := p.decode(dst, d); err != nil {
		return jsonError(err)
	}
	if !errors.Is(d.Skip(), io.EOF) {
		return errors.New("invalid JSON: text follows the value")
	}
	return nil
}

// jsonError drops the wrapping that jx adds at each level.
func jsonError(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

func (p parser) decode(dst *page.Block, d *jx.Decoder) (err error) {
	to, next := dst.Type, d.Next()
	switch {
	case isJSON(to):
		dst.Data, err = appendCanonical(dst.Data, d, 0)
		dst.EndBytes()
		return err
	case next == jx.Null:
		dst.AppendNull()
		return d.Null()
	case next == jx.Array && to.Kind == page.Array:
		err = d.Arr(func(d *jx.Decoder) error { return p.decode(dst.Children[0], d) })
		dst.EndNested()
		return err
	case next == jx.Object && to.Kind == page.Map:
		return p.decodeMap(dst, d)
	case next == jx.Array && to.Kind == page.Row:
		return p.decodeRowByPosition(dst, d)
	case next == jx.Object && to.Kind == page.Row:
		return p.decodeRowByName(dst, d)
	case to.IsNested():
		return errJSONShape
	}
	return p.decodeScalar(dst, d)
}

func (p parser) decodeScalar(dst *page.Block, d *jx.Decoder) error {
	numeric := dst.Type.IsNumeric() || dst.Type.Kind == page.Boolean
	switch d.Next() {
	case jx.String:
		text, err := d.StrBytes()
		if err != nil {
			return err
		}
		return p.appendString(dst, text)
	case jx.Bool:
		v, err := d.Bool()
		switch {
		case err != nil:
			return err
		case numeric:
			return appendBoolAs(dst, v)
		}
		return p.append(dst, strconv.FormatBool(v))
	case jx.Number:
		text, err := d.Raw()
		if err != nil {
			return err
		}
		return p.appendNumber(dst, string(bytes.TrimSpace(text)))
	}
	return errJSONShape
}

func (p parser) appendString(dst *page.Block, text []byte) (err error) {
	switch {
	case dst.Type.Kind == page.Varbinary:
		dst.Data, err = base64.StdEncoding.AppendDecode(dst.Data, text)
		dst.EndBytes()
		return err
	case dst.Type.IsText():
		dst.Data = append(dst.Data, text...)
		if lost := endText(dst); len(lost) > 0 && p.knownFields {
			return errTooLong
		}
		return nil
	case dst.Type.Kind == page.Timestamp:
		p.zone = 0 // page.AppendJSON marks a wall clock as UTC
	}
	return p.append(dst, string(text))
}

func (p parser) appendNumber(dst *page.Block, text string) error {
	switch to := dst.Type; {
	case to.Kind == page.Decimal || to.IsInteger():
		return appendDecimalText(dst, text)
	case to.Kind == page.Boolean:
		v, _ := strconv.ParseFloat(text, 64) // the decoder has checked it
		dst.AppendBool(v != 0)
		return nil
	case to.IsText() && !p.lenient && strings.ContainsAny(text, ".eE"):
		v, _ := strconv.ParseFloat(text, 64)
		text = string(appendScientific(nil, v, 64))
	}
	return p.append(dst, text)
}

func (p parser) decodeMap(dst *page.Block, d *jx.Decoder) error {
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		if err := p.appendString(dst.Children[0], key); err != nil {
			return err
		}
		return p.decode(dst.Children[1], d)
	})
	if err != nil {
		return err
	}
	return EndMap(dst)
}

func (p parser) decodeRowByPosition(dst *page.Block, d *jx.Decoder) error {
	rest := dst.Children
	err := d.Arr(func(d *jx.Decoder) error {
		if len(rest) == 0 {
			return errJSONShape
		}
		child := rest[0]
		rest = rest[1:]
		return p.decode(child, d)
	})
	if err == nil && len(rest) > 0 {
		return errJSONShape
	}
	dst.EndNested()
	return err
}

func (p parser) decodeRowByName(dst *page.Block, d *jx.Decoder) error {
	err := d.Obj(func(d *jx.Decoder, key string) error {
		k := p.field(dst.Type.Fields, key)
		switch {
		case k < 0 && p.knownFields:
			return fmt.Errorf("there is no field %q", key)
		case k < 0:
			return d.Skip()
		case dst.Children[k].Len > dst.Len:
			return fmt.Errorf("duplicate field %q", key)
		}
		return p.decode(dst.Children[k], d)
	})
	for _, child := range dst.Children {
		if child.Len == dst.Len {
			child.AppendNull()
		}
	}
	dst.EndNested()
	return err
}

func (p parser) field(fields []page.Field, key string) int {
	k := page.Find(fields, key)
	if k >= 0 {
		return k
	}
	if k, err := strconv.Atoi(strings.TrimPrefix(key, "field")); err == nil && k >= 0 && k < len(fields) && fields[k].Name == "" {
		return k
	}
	// Go spells zip_code as ZipCode.
	return slices.IndexFunc(fields, func(f page.Field) bool {
		return p.lenient && strings.EqualFold(strings.ReplaceAll(f.Name, "_", ""), key)
	})
}
