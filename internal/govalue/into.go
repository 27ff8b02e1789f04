package govalue

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-faster/jx"

	"github.com/lakesql/lakesql/internal/errs"
)

// Into returns a Scanner that replaces what dst points to. NULL, at any depth, gives the zero value.
func Into(dst any) sql.Scanner { return scanner{dst} }

type scanner struct{ dst any }

func (s scanner) Scan(src any) error {
	dst := reflect.ValueOf(s.dst)
	if dst.Kind() != reflect.Pointer || dst.IsNil() {
		return errs.New(errs.Invalid, "Into needs a pointer that is not nil, not %T", s.dst)
	}
	text := []byte("null")
	switch src := src.(type) {
	case nil:
	case string:
		text = []byte(src)
	case []byte:
		text = bytes.Clone(src)
	default:
		text = nil
	}
	if !jx.Valid(text) {
		return errs.New(errs.Invalid, "Into takes an ARRAY, MAP, ROW or JSON column, and this %T is not JSON", src)
	}
	// A fresh value, so that nothing scanned from an earlier row is written over.
	fresh := reflect.New(dst.Type().Elem()).Elem()
	if err := decode(jx.DecodeBytes(text), fresh); err != nil {
		return errs.New(errs.Data, "scanning into %T: %w", s.dst, err)
	}
	dst.Elem().Set(fresh)
	return nil
}

// decode fills dst, which is zero, from the next value of a valid document.
func decode(d *jx.Decoder, dst reflect.Value) error {
	next := d.Next()
	switch {
	case next == jx.Null:
		return d.Null()
	case dst.Kind() == reflect.Pointer:
		dst.Set(reflect.New(dst.Type().Elem()))
		return decode(d, dst.Elem())
	case dst.Kind() == reflect.Interface && dst.NumMethod() == 0:
		return decodeAny(d, dst)
	case next != jx.Array && next != jx.Object || readsJSON(dst):
		raw, err := d.Raw()
		if err != nil {
			return err
		}
		return decodeLeaf(bytes.TrimSpace(raw), dst)
	case next == jx.Array && (dst.Kind() == reflect.Slice || dst.Kind() == reflect.Array):
		return decodeList(d, dst)
	case next == jx.Object && dst.Kind() == reflect.Map:
		return decodeMap(d, dst)
	case next == jx.Object && dst.Kind() == reflect.Struct:
		return decodeStruct(d, dst)
	}
	return fmt.Errorf("a JSON %s does not fit %s", next, dst.Type())
}

func decodeList(d *jx.Decoder, dst reflect.Value) error {
	if dst.Kind() == reflect.Slice {
		dst.Set(reflect.MakeSlice(dst.Type(), 0, 0))
	}
	elements, err := d.ArrIter()
	n := 0
	for ; err == nil && elements.Next(); n++ {
		if dst.Kind() == reflect.Slice {
			dst.Grow(1)
			dst.SetLen(n + 1)
		}
		if n == dst.Len() {
			return fmt.Errorf("the array has too many elements for %s", dst.Type())
		}
		if err := decode(d, dst.Index(n)); err != nil {
			return fmt.Errorf("element %d: %w", n+1, err)
		}
	}
	return err
}

func eachMember(d *jx.Decoder, visit func(key string) error) error {
	members, err := d.ObjIter()
	for err == nil && members.Next() {
		key := string(members.Key())
		if err := visit(key); err != nil {
			return fmt.Errorf("%q: %w", key, err)
		}
	}
	return err
}

func decodeMap(d *jx.Decoder, dst reflect.Value) error {
	dst.Set(reflect.MakeMap(dst.Type()))
	return eachMember(d, func(text string) error {
		key, value := reflect.New(dst.Type().Key()).Elem(), reflect.New(dst.Type().Elem()).Elem()
		if err := errors.Join(setText(text, key), decode(d, value)); err != nil {
			return err
		}
		dst.SetMapIndex(key, value)
		return nil
	})
}

// decodeStruct passes over the fields that dst lacks, unless it lacks them all.
func decodeStruct(d *jx.Decoder, dst reflect.Value) error {
	fields := fieldsOf(dst.Type())
	var unmatched []string
	matched := false
	err := eachMember(d, func(key string) error {
		path, ok := fields.find(key)
		if !ok {
			unmatched = append(unmatched, strconv.Quote(key))
			return d.Skip()
		}
		matched = true
		return decode(d, fieldAt(dst, path))
	})
	if err == nil && !matched && unmatched != nil {
		return fmt.Errorf("%s has no exported field for any of %s", dst.Type(), strings.Join(unmatched, ", "))
	}
	return err
}

func decodeAny(d *jx.Decoder, dst reflect.Value) error {
	var t reflect.Type
	switch d.Next() {
	case jx.Array:
		t = reflect.TypeFor[[]any]()
	case jx.Object:
		t = reflect.TypeFor[map[string]any]()
	default:
		raw, err := d.Raw()
		if err == nil {
			dst.Set(reflect.ValueOf(plainValue(bytes.TrimSpace(raw))))
		}
		return err
	}
	value := reflect.New(t).Elem()
	err := decode(d, value)
	dst.Set(value)
	return err
}
