// Package cast converts values between types, for SQL and for scans.
package cast

import (
	"errors"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A Mode says which conversions exist, and what becomes of a value that does not convert.
type Mode uint8

// The modes.
const (
	Explicit Mode = iota // CAST
	Try                  // TRY_CAST: a value that does not convert is NULL
	Assign               // INSERT and UPDATE: text is never cut short, and is read as Parse reads it
	Widen                // from what a file may hold for a column to the column's type
	Hive                 // Widen, and Hive's coercions; a leaf that does not convert is NULL
)

// These are cheap to return for each row of a TRY_CAST; failure adds the value and the type.
var (
	errRange   = errors.New("out of range")
	errSyntax  = errors.New("not a valid value")
	errInexact = errors.New("too many digits after the point")
	errTooLong = errors.New("too long")
)

// An appender adds row i of the flat block src, which is not NULL, to dst. After an error, dst
// may hold part of a row.
type appender func(dst, src *page.Block, i int) error

func (add appender) orNull(dst, src *page.Block, i int) error {
	if src.Nulls != nil && src.Nulls[i] {
		dst.AppendNull()
		return nil
	}
	return add(dst, src, i)
}

func (add appender) nullOnFailure() appender {
	return func(dst, src *page.Block, i int) error {
		if had := dst.Len; add(dst, src, i) != nil {
			dst.Truncate(had)
			dst.AppendNull()
		}
		return nil
	}
}

// rules picks the conversions of one mode.
type rules struct {
	mode Mode
	zone page.Zone
}

func (r rules) scanning() bool { return r.mode == Widen || r.mode == Hive }

// find returns nil if the mode has no such conversion.
func (r rules) find(from, to *page.Type) appender {
	switch {
	case from.Kind == page.Unknown:
		return func(dst, _ *page.Block, _ int) error { dst.AppendNull(); return nil }
	case r.relabels(from, to):
		return func(dst, src *page.Block, i int) error { dst.AppendFrom(src, i); return nil }
	case from.IsNested() && from.Kind == to.Kind:
		return r.nested(from, to)
	case !r.allows(from, to):
		return nil
	}
	add := r.scalar(from, to)
	if add != nil && r.mode == Hive {
		return add.nullOnFailure()
	}
	return add
}

func (r rules) scalar(from, to *page.Type) appender {
	switch {
	case isJSON(from):
		return r.fromJSON(to)
	case from.IsText() || from.Kind == page.Varbinary:
		return r.fromBytes(from, to)
	case isJSON(to):
		return toJSON(from)
	case to.IsText():
		return r.toText(from)
	case from.IsNumeric() || from.Kind == page.Boolean:
		return r.fromNumber(from, to)
	}
	return r.fromTime(from, to)
}

func isJSON(t *page.Type) bool  { return t.Kind == page.JSON || t.Kind == page.Variant }
func isFloat(t *page.Type) bool { return t.Kind == page.Real || t.Kind == page.Double }
func isStamp(t *page.Type) bool { return t.Storage() == page.StoreStamp }

// A Converter converts the blocks of one column. It is for one goroutine.
type Converter struct {
	to      *page.Type
	relabel bool
	bulk    bulk // nil if there is no fast path
	add     appender

	out, view, flat page.Block
	dict, converted *page.Block // converted is nil if an entry of dict does not convert
}

// New returns a converter, or an error if the mode has no such conversion. The fields of a ROW
// go by position. zone is the session's, for timestamps that gain one.
func New(from, to *page.Type, mode Mode, zone page.Zone) (*Converter, error) {
	r := rules{mode, zone}
	c := &Converter{to: to, relabel: r.relabels(from, to), bulk: r.bulk(from, to), add: r.find(from, to)}
	if c.add == nil {
		return nil, errs.New(errs.Invalid, "cannot cast %s to %s", from, to)
	}
	if mode == Try {
		c.add = c.add.nullOnFailure()
	}
	return c, nil
}

// Convert takes a block of any shape. The result is borrowed until the next call, and may share
// the buffers of src.
func (c *Converter) Convert(src *page.Block) (*page.Block, error) {
	if src.Shape != page.Flat {
		if src.Dict != c.dict {
			// An entry that fails may be one that no row uses, so it is no error yet.
			c.dict = src.Dict
			c.converted, _ = c.convertFlat(new(page.Block), new(page.Block), src.Dict)
		}
		if c.converted != nil {
			c.view = page.Block{Type: c.to, Len: src.Len, Shape: src.Shape, IDs: src.IDs, Dict: c.converted}
			return &c.view, nil
		}
		src = c.flat.Flatten(src)
	}
	return c.convertFlat(&c.out, &c.view, src)
}

// convertFlat fills out, or makes view an alias of src where only the type differs.
func (c *Converter) convertFlat(out, view, src *page.Block) (*page.Block, error) {
	if c.relabel {
		*view = *src
		view.Type = c.to
		return view, nil
	}
	if c.bulk != nil {
		if out.Resize(c.to, src.Len); c.bulk(out, src) {
			if src.Nulls != nil {
				copy(out.MakeNulls(), src.Nulls)
			}
			return out, nil
		}
	}
	out.Reset(c.to)
	for i := range src.Len {
		if err := c.add.orNull(out, src, i); err != nil {
			return nil, failure(string(page.AppendText(nil, src, i)), c.to, err)
		}
	}
	return out, nil
}

func failure(value string, to *page.Type, cause error) error {
	return errs.New(errs.Data, "cannot cast '%.100s' to %s: %w", value, to, cause)
}

// Value converts one value.
func Value(v page.Value, from, to *page.Type, mode Mode, zone page.Zone) (page.Value, error) {
	c, err := New(from, to, mode, zone)
	if err != nil {
		return page.Value{}, err
	}
	b, err := c.Convert(page.BlockOf(from, v))
	if err != nil {
		return page.Value{}, err
	}
	return b.Value(0), nil
}
