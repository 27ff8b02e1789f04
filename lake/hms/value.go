package hms

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/apache/thrift/lib/go/thrift"
)

// A value is any Thrift value. Records are held whole, so that one which is read, changed and
// sent back keeps the fields of Hive versions that this package does not know. The zero value
// is an absent field, and its accessors give zero values.
type value struct {
	kind         thrift.TType
	key, element thrift.TType // of a container
	number       int64        // a boolean, an integer, or the bits of a double
	text         string
	items        []value // of a list or set; a map's keys and values take turns
	fields       fields
}

// fields are those of a struct, by the ids of hive_metastore.thrift.
type fields map[int16]value

func record(f fields) value    { return value{kind: thrift.STRUCT, fields: f} }
func text(s string) value      { return value{kind: thrift.STRING, text: s} }
func int16Of(n int16) value    { return value{kind: thrift.I16, number: int64(n)} }
func int32Of(n int) value      { return value{kind: thrift.I32, number: int64(n)} }
func int64Of(n int64) value    { return value{kind: thrift.I64, number: n} }
func (v value) present() bool  { return v.kind != thrift.STOP }
func (v value) float() float64 { return math.Float64frombits(uint64(v.number)) }

func boolean(b bool) value {
	if b {
		return value{kind: thrift.BOOL, number: 1}
	}
	return value{kind: thrift.BOOL}
}

func listOf[T any](element thrift.TType, items []T, encode func(T) value) value {
	list := value{kind: thrift.LIST, element: element, items: make([]value, len(items))}
	for i, item := range items {
		list.items[i] = encode(item)
	}
	return list
}

func itemsOf[T any](list value, decode func(value) T) []T {
	items := make([]T, len(list.items))
	for i, item := range list.items {
		items[i] = decode(item)
	}
	return items
}

func textList(items []string) value { return listOf(thrift.STRING, items, text) }

func (v value) texts() []string { return itemsOf(v, func(item value) string { return item.text }) }

func textMap(m map[string]string) value {
	v := value{kind: thrift.MAP, key: thrift.STRING, element: thrift.STRING}
	for _, key := range slices.Sorted(maps.Keys(m)) {
		v.items = append(v.items, text(key), text(m[key]))
	}
	return v
}

func (v value) textMap() map[string]string {
	m := make(map[string]string, len(v.items)/2)
	for i := 0; i+1 < len(v.items); i += 2 {
		m[v.items[i].text] = v.items[i+1].text
	}
	return m
}

// maxDepth is far above the nesting of any record of the metastore.
const maxDepth = 32

func readValue(ctx context.Context, in thrift.TProtocol, kind thrift.TType, depth int) (value, error) {
	v := value{kind: kind}
	if depth > maxDepth {
		return v, fmt.Errorf("a value is nested more than %d deep", maxDepth)
	}
	var err error
	switch kind {
	case thrift.BOOL, thrift.BYTE:
		v.number, err = widen(in.ReadByte(ctx))
	case thrift.I16:
		v.number, err = widen(in.ReadI16(ctx))
	case thrift.I32:
		v.number, err = widen(in.ReadI32(ctx))
	case thrift.I64, thrift.DOUBLE:
		v.number, err = in.ReadI64(ctx)
	case thrift.STRING:
		v.text, err = in.ReadString(ctx)
	case thrift.STRUCT:
		v.fields, err = readFields(ctx, in, depth)
	case thrift.LIST, thrift.SET, thrift.MAP:
		err = v.readItems(ctx, in, depth)
	default:
		err = fmt.Errorf("a value has the unknown type %d", kind)
	}
	return v, err
}

func widen[T int8 | int16 | int32](n T, err error) (int64, error) { return int64(n), err }

// readFields, like its siblings, leaves out the calls that do nothing in the binary protocol.
func readFields(ctx context.Context, in thrift.TProtocol, depth int) (fields, error) {
	f := fields{}
	for {
		_, kind, id, err := in.ReadFieldBegin(ctx)
		if err != nil || kind == thrift.STOP {
			return f, err
		}
		if f[id], err = readValue(ctx, in, kind, depth+1); err != nil {
			return nil, err
		}
	}
}

func (v *value) readItems(ctx context.Context, in thrift.TProtocol, depth int) (err error) {
	var count int
	if v.kind == thrift.MAP {
		v.key, v.element, count, err = in.ReadMapBegin(ctx)
		count *= 2
	} else {
		v.element, count, err = in.ReadListBegin(ctx)
	}
	for i := 0; i < count && err == nil; i++ {
		kind := v.element
		if v.kind == thrift.MAP && i%2 == 0 {
			kind = v.key
		}
		var item value
		item, err = readValue(ctx, in, kind, depth+1)
		v.items = append(v.items, item)
	}
	return err
}

func (v value) write(ctx context.Context, out thrift.TProtocol) error {
	switch v.kind {
	case thrift.BOOL, thrift.BYTE:
		return out.WriteByte(ctx, int8(v.number))
	case thrift.I16:
		return out.WriteI16(ctx, int16(v.number))
	case thrift.I32:
		return out.WriteI32(ctx, int32(v.number))
	case thrift.I64, thrift.DOUBLE:
		return out.WriteI64(ctx, v.number)
	case thrift.STRING:
		return out.WriteString(ctx, v.text)
	case thrift.STRUCT:
		return v.fields.Write(ctx, out)
	}
	var err error
	if v.kind == thrift.MAP {
		err = out.WriteMapBegin(ctx, v.key, v.element, len(v.items)/2)
	} else {
		err = out.WriteListBegin(ctx, v.element, len(v.items))
	}
	for i := 0; i < len(v.items) && err == nil; i++ {
		err = v.items[i].write(ctx, out)
	}
	return err
}

// Write and Read make fields a thrift.TStruct, to serve as a call's arguments and result.
func (f fields) Write(ctx context.Context, out thrift.TProtocol) error {
	for _, id := range slices.Sorted(maps.Keys(f)) {
		if !f[id].present() {
			continue
		}
		if err := out.WriteFieldBegin(ctx, "", f[id].kind, id); err != nil {
			return err
		}
		if err := f[id].write(ctx, out); err != nil {
			return err
		}
	}
	return out.WriteFieldStop(ctx)
}

func (f fields) Read(ctx context.Context, in thrift.TProtocol) error {
	read, err := readFields(ctx, in, 0)
	maps.Copy(f, read)
	return err
}
