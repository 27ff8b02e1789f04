package govalue

import (
	"database/sql"
	"encoding"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/go-faster/jx"
)

// readsJSON reports whether dst takes even an array or object whole.
func readsJSON(dst reflect.Value) bool {
	_, ok := dst.Addr().Interface().(json.Unmarshaler)
	return ok || dst.Kind() == reflect.String
}

func unquoted(raw []byte) string {
	if text, err := jx.DecodeBytes(raw).Str(); err == nil {
		return text
	}
	return string(raw)
}

// plainValue returns a scalar as a bool, int64, float64 or string.
func plainValue(raw []byte) any {
	text := unquoted(raw)
	switch raw[0] {
	case '"':
		return text
	case 't', 'f':
		return raw[0] == 't'
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	v, _ := strconv.ParseFloat(text, 64) // the document is valid
	return v
}

// decodeLeaf offers a Scanner only scalars, since the Scan of a struct or slice may itself call Into.
func decodeLeaf(raw []byte, dst reflect.Value) error {
	if custom, ok := dst.Addr().Interface().(json.Unmarshaler); ok {
		return custom.UnmarshalJSON(raw)
	}
	custom, ok := dst.Addr().Interface().(sql.Scanner)
	if !ok || raw[0] == '[' || raw[0] == '{' {
		return setText(unquoted(raw), dst)
	}
	value := plainValue(raw)
	if _, inexact := value.(float64); inexact {
		value = string(raw) // as the driver returns a decimal
	}
	err := custom.Scan(value)
	if at, notTime := time.Parse(time.RFC3339, unquoted(raw)); err != nil && notTime == nil {
		return custom.Scan(at)
	}
	return err
}

// setText fills dst from a scalar or a map key.
func setText(text string, dst reflect.Value) (err error) {
	if custom, ok := dst.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return custom.UnmarshalText([]byte(text))
	}
	var value any
	switch t := dst.Type(); {
	case t.Kind() == reflect.String, t.Kind() == reflect.Interface && t.NumMethod() == 0:
		value = text
	case t.Kind() == reflect.Bool:
		value, err = strconv.ParseBool(text)
	case dst.CanInt():
		value, err = strconv.ParseInt(text, 10, t.Bits())
	case dst.CanUint():
		value, err = strconv.ParseUint(text, 10, t.Bits())
	case dst.CanFloat():
		value, err = strconv.ParseFloat(text, t.Bits())
	case t.Kind() == reflect.Slice && t.Elem() == reflect.TypeFor[byte]():
		value, err = base64.StdEncoding.DecodeString(text)
	}
	if value == nil || err != nil {
		return fmt.Errorf("the value %.40q does not fit %s", text, dst.Type())
	}
	dst.Set(reflect.ValueOf(value).Convert(dst.Type()))
	return nil
}
