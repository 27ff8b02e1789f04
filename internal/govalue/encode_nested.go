package govalue

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

func listEncoder(from reflect.Type, to *page.Type, zone page.Zone) (Encoder, error) {
	encode, err := NewEncoder(from.Elem(), to.Fields[0].Type, zone)
	stride, length := from.Elem().Size(), -1
	if from.Kind() == reflect.Array {
		length = from.Len()
	}
	return func(dst *page.Block, p unsafe.Pointer) error {
		n := length
		if n < 0 {
			header := *(*[]struct{})(p)
			if header == nil {
				dst.AppendNull()
				return nil
			}
			p, n = unsafe.Pointer(unsafe.SliceData(header)), len(header)
		}
		for i := range n {
			if err := encode(dst.Children[0], unsafe.Add(p, uintptr(i)*stride)); err != nil {
				return fmt.Errorf("element %d: %w", i+1, err)
			}
		}
		dst.EndNested()
		return nil
	}, err
}

// mapEncoder sorts the entries by key, since Go's own order is random.
func mapEncoder(from reflect.Type, to *page.Type, zone page.Zone) (Encoder, error) {
	encodeKey, err := NewEncoder(from.Key(), to.Fields[0].Type, zone)
	if err != nil {
		return nil, err
	}
	encodeValue, err := NewEncoder(from.Elem(), to.Fields[1].Type, zone)
	key, value := reflect.New(from.Key()), reflect.New(from.Elem())
	var keys, values page.Block
	var entries reflect.MapIter
	var order []int32
	return func(dst *page.Block, p unsafe.Pointer) error {
		m := reflect.NewAt(from, p).Elem()
		if m.IsNil() {
			dst.AppendNull()
			return nil
		}
		keys.Reset(to.Fields[0].Type)
		values.Reset(to.Fields[1].Type)
		for entries.Reset(m); entries.Next(); {
			key.Elem().SetIterKey(&entries)
			value.Elem().SetIterValue(&entries)
			if err := encodeKey(&keys, key.UnsafePointer()); err != nil {
				return err
			}
			if err := encodeValue(&values, value.UnsafePointer()); err != nil {
				return err
			}
		}
		order = page.AllRows(order, keys.Len)
		slices.SortFunc(order, func(a, b int32) int { return page.Compare(&keys, int(a), &keys, int(b)) })
		dst.Children[0].AppendRows(&keys, order)
		dst.Children[1].AppendRows(&values, order)
		if err := cast.EndMap(dst); err != nil {
			return errs.New(errs.Data, "%w", err)
		}
		return nil
	}, err
}

// rowEncoder leaves NULL the fields that the struct lacks.
func rowEncoder(from reflect.Type, to *page.Type, zone page.Zone) (Encoder, error) {
	matched, err := Match(from, to.Fields)
	if err != nil {
		return nil, err
	}
	encoders := make([]Encoder, len(matched))
	for i, field := range matched {
		if field == nil {
			encoders[i] = func(dst *page.Block, _ unsafe.Pointer) error { dst.AppendNull(); return nil }
			continue
		}
		encode, err := NewEncoder(field.Go.Type, to.Fields[i].Type, zone)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Go.Name, err)
		}
		encoders[i] = field.Within(from, encode)
	}
	return func(dst *page.Block, p unsafe.Pointer) error {
		for i, encode := range encoders {
			if err := encode(dst.Children[i], p); err != nil {
				return fmt.Errorf("field %q: %w", to.Fields[i].Name, err)
			}
		}
		dst.EndNested()
		return nil
	}, nil
}

// Within turns the Encoder of a field into one that is given the whole struct.
func (f Field) Within(record reflect.Type, encode Encoder) Encoder {
	offset, encode := descend(record, f.index, encode)
	return func(dst *page.Block, p unsafe.Pointer) error { return encode(dst, unsafe.Add(p, offset)) }
}

// descend returns the offset of the field at index, or of the first embedded pointer on the way
// there, and the Encoder of what lies at it.
func descend(t reflect.Type, index []int, encode Encoder) (offset uintptr, _ Encoder) {
	for n, i := range index {
		if t.Kind() == reflect.Pointer {
			inner, encode := descend(t.Elem(), index[n:], encode)
			return offset, behind(encode, inner)
		}
		offset, t = offset+t.Field(i).Offset, t.Field(i).Type
	}
	return offset, encode
}

// documentType is what JSON text is taken for: a text column gets it as it is.
func documentType(to *page.Type) *page.Type {
	if to.IsText() || to.Kind == page.Varbinary {
		return page.Of(page.Varchar)
	}
	return page.Of(page.JSON)
}

// documentEncoder spells a collection as JSON.
func documentEncoder(from reflect.Type) Encoder {
	var text []byte
	return func(dst *page.Block, p unsafe.Pointer) error {
		t, value, err := convert(reflect.NewAt(from, p).Elem().Interface(), 0)
		if err != nil || value.IsNull() {
			dst.AppendNull()
			return err
		}
		text = typed{t, value}.appendJSON(text[:0])
		return appendText(dst, string(text))
	}
}
