package readers

import (
	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/variant"
)

// A reshaper applies a shape to blocks, for one goroutine.
type reshaper struct {
	*shape
	converter *cast.Converter
	inner     []*reshaper
	flat, out page.Block
}

func newReshaper(s *shape, mode cast.Mode, zone page.Zone) (r *reshaper, err error) {
	r = &reshaper{shape: s, inner: make([]*reshaper, len(s.children))}
	for i, child := range s.children {
		if r.inner[i], err = newReshaper(child, mode, zone); err != nil {
			return nil, err
		}
	}
	if s.index >= 0 && s.children == nil && !s.misfit && !s.isVariant() && !s.from.Equal(s.field.Type) {
		r.converter, err = cast.New(s.from, s.field.Type, mode, zone)
	}
	return r, err
}

// apply returns src as the table's type, valid until the next call.
func (r *reshaper) apply(src *page.Block) (*page.Block, error) {
	switch {
	case r.misfit:
		return r.onlyNulls(r.flat.Flatten(src))
	case r.converter != nil && r.from.Kind == page.BigInt && r.field.Type.Kind == page.Double:
		src = r.flat.Flatten(src)
		for i, n := range src.Ints[:src.Len] {
			if f := float64(n); (f == 1<<63 || int64(f) != n) && !src.IsNull(i) {
				return nil, errs.New(errs.Data, "the file has the bigint %d, which the table's double cannot hold exactly", n)
			}
		}
		return r.converter.Convert(src)
	case r.converter != nil:
		return r.converter.Convert(src)
	case r.isVariant():
		return &r.out, variant.Decode(&r.out, r.field.Type, src)
	case r.children == nil:
		return src, nil
	}
	src = r.flat.Flatten(src)
	children := r.out.Children[:0]
	for _, child := range r.inner {
		if child.index < 0 {
			children = append(children, child.absent(src))
			continue
		}
		block, err := child.apply(src.Children[child.index])
		if err != nil {
			return nil, err
		}
		children = append(children, block)
	}
	r.out = page.Block{Type: r.field.Type, Len: src.Len, Nulls: src.Nulls, Offsets: src.Offsets, Children: children}
	return &r.out, nil
}

func (r *reshaper) onlyNulls(src *page.Block) (*page.Block, error) {
	r.out.Reset(r.field.Type)
	for i := range src.Len {
		if !src.IsNull(i) {
			return nil, r.errMisfit()
		}
		r.out.AppendNull()
	}
	return &r.out, nil
}

// absent fills in a field that the file lacks, or that the query does not read.
func (r *reshaper) absent(row *page.Block) *page.Block {
	if r.field.Unread || r.field.Default.IsNull() {
		if r.out.Type == nil {
			r.out.Reset(r.field.Type)
		}
		for r.out.Len < row.Len {
			r.out.AppendNull()
		}
		return r.out.Slice(0, row.Len)
	}
	r.out.Reset(r.field.Type)
	for i := range row.Len {
		if row.IsNull(i) {
			r.out.AppendNull()
		} else {
			r.out.AppendValue(r.field.Default)
		}
	}
	return &r.out
}
