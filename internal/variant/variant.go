// Package variant turns Parquet's variant encoding, shredded or not, into JSON text.
package variant

import (
	"bytes"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// Stores reports whether a file's column of type t can hold variants.
func Stores(t *page.Type) bool {
	_, err := layoutOf(t)
	return err == nil
}

// Decode makes dst a flat block of type t, which is JSON or VARIANT, with the text of each row of
// src. That is a ROW of metadata, and of value, typed_value or both, in any shape.
func Decode(dst *page.Block, t *page.Type, src *page.Block) error {
	root, err := layoutOf(src.Type)
	if err != nil {
		return err
	}
	dst.Reset(t)
	var w writer
	for row := range src.Len {
		if src.IsNull(row) {
			dst.AppendNull()
			continue
		}
		group, i := src.At(row)
		if w.keys, err = parseDictionary(group.Children[root.metadata].Bytes(i)); err != nil {
			return err
		}
		w.out, w.start = dst.Data, len(dst.Data)
		if err := w.shredded(root, group, i); err != nil {
			return err
		}
		dst.Data = w.out
		dst.EndBytes()
	}
	return nil
}

// A layout locates the parts of one variant in a group of columns; -1 stands for an absent part.
type layout struct {
	metadata, value, typed int
	element                *layout // if typed_value is an array
	fields                 []field // if it is an object; sorted by key
}

type field struct {
	*layout
	key   []byte
	child int
}

func layoutOf(t *page.Type) (*layout, error) {
	root, err := groupLayout(t)
	if err == nil && (root.metadata < 0 || t.Fields[root.metadata].Type.Storage() != page.StoreBytes) {
		return nil, errs.Corruptf("%s has no binary metadata, so it is not a variant", t)
	}
	return root, err
}

func groupLayout(t *page.Type) (*layout, error) {
	l := &layout{metadata: page.Find(t.Fields, "metadata"), value: page.Find(t.Fields, "value"), typed: page.Find(t.Fields, "typed_value")}
	if t.Kind != page.Row || l.value < 0 && l.typed < 0 || l.value >= 0 && t.Fields[l.value].Type.Storage() != page.StoreBytes {
		return nil, errs.Corruptf("%s is not the layout of a variant", t)
	}
	if l.typed < 0 {
		return l, nil
	}
	var err error
	switch typed := t.Fields[l.typed].Type; typed.Kind {
	case page.Array:
		l.element, err = groupLayout(typed.Fields[0].Type)
	case page.Row:
		for i, f := range typed.Fields {
			inner, err := groupLayout(f.Type)
			if err != nil {
				return nil, err
			}
			l.fields = append(l.fields, field{inner, []byte(f.Name), i})
		}
		slices.SortFunc(l.fields, func(a, b field) int { return bytes.Compare(a.key, b.key) })
	case page.Map, page.IntervalDay, page.IntervalYear:
		err = errs.Unsupportedf("a variant shredded as %s", typed)
	}
	return l, err
}

// parts returns the columns that are not NULL in row i of group.
func (l *layout) parts(group *page.Block, i int) (value, typed *page.Block) {
	present := func(child int) *page.Block {
		if child < 0 || group.Children[child].IsNull(i) {
			return nil
		}
		return group.Children[child]
	}
	return present(l.value), present(l.typed)
}

func (w *writer) shredded(l *layout, group *page.Block, i int) error {
	value, typed := l.parts(group, i)
	switch {
	case typed == nil && value == nil:
		w.out = append(w.out, "null"...)
	case typed == nil:
		return w.binary(value.Bytes(i), 0)
	case typed.Type.Kind == page.Row:
		return w.object(l, value, typed, i)
	case value != nil:
		return errs.Corruptf("variant has both a value and a typed_value that is not an object")
	case typed.Type.Kind == page.Array:
		w.out = append(w.out, '[')
		for k, end := typed.Span(i); k < end; k++ {
			w.separate()
			if err := w.shredded(l.element, typed.Children[0], k); err != nil {
				return err
			}
		}
		w.out = append(w.out, ']')
	default:
		w.scalar(typed, i)
	}
	return w.checkLimits(0)
}

// object merges the shredded fields with those left in value, in the order of their keys.
func (w *writer) object(l *layout, value, typed *page.Block, i int) (err error) {
	var rest container
	if value != nil {
		encoded := value.Bytes(i)
		if len(encoded) == 0 || encoded[0]&3 != basicObject {
			return errs.Corruptf("variant has shredded fields beside a value that is not an object")
		}
		if rest, err = parseContainer(encoded); err != nil {
			return err
		}
	}
	w.out = append(w.out, '{')
	fields := l.fields
	for k := range rest.size {
		key, err := w.keys.key(rest.ids.at(k))
		if err != nil {
			return err
		}
		before, _ := slices.BinarySearchFunc(fields, key, compareKey)
		if err := w.fields(fields[:before], typed, i); err != nil {
			return err
		}
		fields = fields[before:]
		if _, isShredded := slices.BinarySearchFunc(l.fields, key, compareKey); isShredded {
			continue // the specification lets readers trust the shredded field
		}
		w.separate()
		w.key(key)
		if err := w.binary(rest.item(k), 1); err != nil {
			return err
		}
	}
	err = w.fields(fields, typed, i)
	w.out = append(w.out, '}')
	return err
}

func compareKey(f field, key []byte) int { return bytes.Compare(f.key, key) }

func (w *writer) fields(fields []field, typed *page.Block, i int) error {
	for _, f := range fields {
		group := typed.Children[f.child]
		if value, inner := f.parts(group, i); value == nil && inner == nil {
			continue
		}
		w.separate()
		w.key(f.key)
		if err := w.shredded(f.layout, group, i); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) scalar(b *page.Block, i int) {
	switch t := b.Type; t.Kind {
	case page.Decimal:
		w.decimal(b.Value(i).Wide(), t.Scale)
	case page.Date:
		w.date(b.Ints[i])
	case page.Timestamp, page.TimestampTZ:
		w.stamp(b.Stamps[i], t.Kind == page.TimestampTZ)
	default:
		w.out = page.AppendJSON(w.out, b, i)
	}
}
