package govalue

import (
	"database/sql/driver"
	"encoding/json"
	"reflect"
	"time"
	"unsafe"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// An Encoder adds the Go value at p to dst, as INSERT would take it as an argument. Reflection is
// spent on making one, so that a value costs only a call. It is for one goroutine. After an error,
// dst may hold part of a row.
type Encoder func(dst *page.Block, p unsafe.Pointer) error

var (
	timeType    = reflect.TypeFor[time.Time]()
	valuerType  = reflect.TypeFor[driver.Valuer]()
	rawJSONType = reflect.TypeFor[json.RawMessage]()
)

// NewEncoder returns the Encoder of a Go type into a SQL type. zone is the session's.
func NewEncoder(from reflect.Type, to *page.Type, zone page.Zone) (Encoder, error) {
	kind := from.Kind()
	switch {
	case kind == reflect.Interface:
		dynamic := Dynamic(zone)
		return func(dst *page.Block, p unsafe.Pointer) error {
			return dynamic(dst, reflect.NewAt(from, p).Elem().Elem())
		}, nil
	case kind == reflect.Pointer:
		return pointerEncoder(from, to, zone)
	case from.PkgPath() == "database/sql" && IsNullable(from):
		return nullableEncoder(from, to, zone)
	case reflect.PointerTo(from).Implements(valuerType):
		return valuerEncoder(from, zone), nil
	}
	if encode, natural := scalarEncoder(from, to); encode != nil {
		return converting(encode, from, natural, to, zone)
	}
	switch {
	case (kind == reflect.Slice || kind == reflect.Array) && to.Kind == page.Array:
		return listEncoder(from, to, zone)
	case kind == reflect.Map && to.Kind == page.Map:
		return mapEncoder(from, to, zone)
	case kind == reflect.Struct && to.Kind == page.Row:
		return rowEncoder(from, to, zone)
	case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map || kind == reflect.Struct:
		if to.IsNested() || to.IsText() || to.Kind == page.JSON || to.Kind == page.Variant {
			return converting(documentEncoder(from), from, documentType(to), to, zone)
		}
	}
	return nil, misfit(from, to)
}

func misfit(from reflect.Type, to *page.Type) error {
	return errs.New(errs.Invalid, "a Go %s does not go into %s", from, to)
}

// converting follows encode, which gives the type natural, with INSERT's cast.
func converting(encode Encoder, from reflect.Type, natural, to *page.Type, zone page.Zone) (Encoder, error) {
	if natural.Equal(to) {
		return encode, nil
	}
	mode := cast.Assign
	if natural.Kind == page.UUID {
		mode = cast.Explicit
	}
	converter, err := cast.New(natural, to, mode, zone)
	if err != nil {
		return nil, misfit(from, to)
	}
	var one page.Block
	return func(dst *page.Block, p unsafe.Pointer) error {
		one.Reset(natural)
		if err := encode(&one, p); err != nil {
			return err
		}
		converted, err := converter.Convert(&one)
		if err == nil {
			dst.AppendFrom(converted, 0)
		}
		return err
	}, nil
}

func pointerEncoder(from reflect.Type, to *page.Type, zone page.Zone) (Encoder, error) {
	encode, err := NewEncoder(from.Elem(), to, zone)
	return behind(encode, 0), err
}

// behind returns the Encoder of a pointer, given that of what lies offset bytes into its target.
func behind(encode Encoder, offset uintptr) Encoder {
	return func(dst *page.Block, p unsafe.Pointer) error {
		if p = *(*unsafe.Pointer)(p); p == nil {
			dst.AppendNull()
			return nil
		}
		return encode(dst, unsafe.Add(p, offset))
	}
}

// IsNullable reports whether t is laid out as sql.NullString and its kin are.
func IsNullable(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 2 && t.Implements(valuerType) &&
		t.Field(1).Name == "Valid" && t.Field(1).Type.Kind() == reflect.Bool
}

func nullableEncoder(from reflect.Type, to *page.Type, zone page.Zone) (Encoder, error) {
	encode, err := NewEncoder(from.Field(0).Type, to, zone)
	valid := from.Field(1).Offset
	return func(dst *page.Block, p unsafe.Pointer) error {
		if !*(*bool)(unsafe.Add(p, valid)) {
			dst.AppendNull()
			return nil
		}
		return encode(dst, p)
	}, err
}

func valuerEncoder(from reflect.Type, zone page.Zone) Encoder {
	dynamic := Dynamic(zone)
	return func(dst *page.Block, p unsafe.Pointer) error {
		valuer, _ := reflect.TypeAssert[driver.Valuer](reflect.NewAt(from, p))
		value, err := valuer.Value()
		switch {
		case err != nil:
			return errs.New(errs.Invalid, "%w", err)
		case !driver.IsValue(value):
			return errs.New(errs.Invalid, "the Value method of %s returned a %T", from, value)
		}
		return dynamic(dst, reflect.ValueOf(value))
	}
}

// Dynamic returns an encoder for one column whose values' Go types are known only when they come.
// The zero reflect.Value is NULL.
func Dynamic(zone page.Zone) func(*page.Block, reflect.Value) error {
	type known struct {
		encode Encoder
		copy   reflect.Value
	}
	byType := map[reflect.Type]known{}
	return func(dst *page.Block, v reflect.Value) (err error) {
		if !v.IsValid() {
			dst.AppendNull()
			return nil
		}
		k, ok := byType[v.Type()]
		if !ok {
			if k.encode, err = NewEncoder(v.Type(), dst.Type, zone); err != nil {
				return err
			}
			k.copy = reflect.New(v.Type())
			byType[v.Type()] = k
		}
		k.copy.Elem().Set(v)
		return k.encode(dst, k.copy.UnsafePointer())
	}
}
