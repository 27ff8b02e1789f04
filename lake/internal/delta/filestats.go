package delta

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// recorded is what one file's statistics say of a column, as its writer put it.
type recorded struct {
	min, max page.Value // NULL if unknown
	nulls    table.Known[int64]
}

// A statsReader parses the statistics of some columns, from one file after another.
type statsReader struct {
	root    statsNode
	widened bool
	decoder jx.Decoder
	text    []byte

	rows    table.Known[int64] // deleted ones included
	columns []recorded
}

// A statsNode is a ROW on the way to wanted columns, or one of those.
type statsNode struct {
	children map[string]*statsNode // by physical name
	t        *page.Type
	column   int
}

// newStatsReader reads the columns that paths lead to.
func (s *schema) newStatsReader(paths ...[]page.Field) *statsReader {
	r := &statsReader{widened: s.widened, columns: make([]recorded, len(paths))}
	for i, path := range paths {
		node := &r.root
		for _, f := range path {
			if node.children == nil {
				node.children = map[string]*statsNode{}
			}
			if node.children[physicalName(f)] == nil {
				node.children[physicalName(f)] = &statsNode{t: f.Type}
			}
			node = node.children[physicalName(f)]
		}
		node.column = i
	}
	return r
}

type statsSection uint8

const (
	minValues statsSection = iota
	maxValues
	nullCounts
)

// read takes in one file. Statistics that cannot be parsed say nothing.
func (r *statsReader) read(stats string) {
	r.rows = table.Known[int64]{}
	clear(r.columns)
	r.decoder.ResetBytes(unsafe.Slice(unsafe.StringData(stats), len(stats)))
	if err := r.readSections(); err != nil {
		r.rows = table.Known[int64]{}
		clear(r.columns)
	}
}

func (r *statsReader) readSections() error {
	members, err := r.decoder.ObjIter()
	for err == nil && members.Next() {
		switch string(members.Key()) {
		case "numRecords":
			if r.rows, err = r.readCount(); len(r.columns) == 0 {
				return err
			}
		case "minValues":
			err = r.readNode(&r.root, minValues)
		case "maxValues":
			err = r.readNode(&r.root, maxValues)
		case "nullCount":
			err = r.readNode(&r.root, nullCounts)
		default:
			err = r.decoder.Skip()
		}
	}
	if err != nil {
		return err
	}
	return members.Err()
}

func (r *statsReader) readNode(node *statsNode, section statsSection) (err error) {
	d := &r.decoder
	switch {
	case node == nil:
	case node.children != nil && d.Next() == jx.Object:
		return d.ObjBytes(func(_ *jx.Decoder, name []byte) error { return r.readNode(node.children[string(name)], section) })
	case node.t == nil || node.t.IsNested(): // writers disagree on what they count in an array or a map
	case section == nullCounts:
		r.columns[node.column].nulls, err = r.readCount()
		return err
	case section == minValues:
		r.columns[node.column].min, err = r.readValue(node.t)
		return err
	default:
		r.columns[node.column].max, err = r.readValue(node.t)
		return err
	}
	return d.Skip()
}

// readScalar returns the text of a string, number or boolean, which is valid until the next call.
func (r *statsReader) readScalar() (text string, ok bool, err error) {
	switch d := &r.decoder; d.Next() {
	case jx.String:
		r.text, err = d.StrAppend(r.text[:0])
	case jx.Number, jx.Bool:
		var raw jx.Raw
		raw, err = d.Raw()
		r.text = append(r.text[:0], bytes.TrimSpace(raw)...)
	default:
		return "", false, d.Skip()
	}
	return unsafe.String(unsafe.SliceData(r.text), len(r.text)), err == nil, err
}

func (r *statsReader) readCount() (table.Known[int64], error) {
	text, ok, err := r.readScalar()
	if !ok {
		return table.Known[int64]{}, err
	}
	count, malformed := strconv.ParseInt(text, 10, 64)
	return table.Known[int64]{Value: count, OK: malformed == nil && count >= 0}, nil
}

func (r *statsReader) readValue(t *page.Type) (page.Value, error) {
	text, ok, err := r.readScalar()
	if !ok {
		return page.Value{}, err
	}
	return parseBound(text, t), nil
}

// parseBound returns NULL for text that cannot be trusted to bound values of type t.
func parseBound(text string, t *page.Type) page.Value {
	switch t.Kind {
	case page.Varchar:
		return page.TextValue(strings.Clone(text))
	case page.Varbinary, page.JSON:
		return page.Value{}
	case page.TinyInt, page.SmallInt, page.Integer, page.BigInt:
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return page.IntValue(n)
		}
		return page.Value{}
	case page.Date:
		text = strings.TrimSuffix(text, "T00:00:00Z") // as statistics from a struct are spelt
	case page.Decimal:
		if text == "9223372036854775807" || text == "-9223372036854775808" {
			return page.Value{} // a writer that goes through 64 bits stops here
		}
	case page.TimestampTZ:
		if instant, err := time.Parse(time.RFC3339, text); err == nil {
			return page.StampValue(page.StampOf(instant))
		}
	}
	if v, err := cast.Parse(text, t, 0); err == nil && !v.IsNaN() {
		return v
	}
	return page.Value{}
}

// bounds returns what may safely be concluded about a column of the last file read.
func (r *statsReader) bounds(column int, t *page.Type) domain.Bounds {
	c := r.columns[column]
	b := domain.Bounds{NoNulls: c.nulls == table.Know[int64](0), AllNull: c.nulls.OK && c.nulls == r.rows && r.rows.Value > 0}
	if !c.min.IsNull() && !c.max.IsNull() && t.Kind != page.Varchar && c.min.Compare(c.max) > 0 {
		return b
	}
	if !c.min.IsNull() {
		b.Min = r.loosen(c.min, t, -1)
	}
	if !c.max.IsNull() {
		b.Max = r.loosen(c.max, t, +1)
	}
	return b
}

// Before wholeMinutesSince some zones' offsets had seconds, which writers drop in spelling a bound.
var wholeMinutesSince = time.Date(1972, time.January, 8, 0, 0, 0, 0, time.UTC).UnixMicro()

// loosen moves a recorded bound down or up, past all that writers lose in recording it.
func (r *statsReader) loosen(v page.Value, t *page.Type, direction int64) page.Value {
	switch t.Kind {
	case page.Varchar:
		// A bound may be a prefix, with a mark after it or in place of bytes that are not UTF-8.
		prefix, _, _ := strings.Cut(v.Text(), "\ufffd")
		if direction > 0 {
			prefix = strings.TrimRight(prefix, "\x7f") + "\xff\xff"
		}
		return page.TextValue(prefix)
	case page.Timestamp, page.TimestampTZ:
		micros := v.Stamp().Micros
		if t.Kind == page.TimestampTZ && micros < wholeMinutesSince {
			return page.StampValue(page.Stamp{Micros: micros + time.Minute.Microseconds()*direction})
		}
		if direction > 0 || micros <= 0 { // cut to milliseconds, perhaps towards 1970
			return page.StampValue(page.Stamp{Micros: micros + 999*direction})
		}
	case page.Decimal:
		if unscaled := v.Wide(); !unscaled.Fits(15) { // it may have passed through a double
			slack, _ := unscaled.Abs().QuoRem(page.Widen(direction << 48))
			loose, _ := unscaled.Add(slack)
			return page.DecimalValue(t, loose)
		}
	case page.Double:
		if narrow := float64(float32(v.Float())); r.widened && !math.IsInf(narrow, 0) && (narrow > v.Float()) == (direction > 0) {
			return page.FloatValue(narrow) // it may be the short spelling of a float
		}
	}
	return v
}

// liveRows returns the number of rows in f, which was the last file read, that are not deleted.
func (r *statsReader) liveRows(f *file) table.Known[int64] {
	rows := r.rows
	if f.vector != nil {
		rows.Value -= f.vector.Cardinality
	}
	if !rows.OK || rows.Value < 0 {
		return table.Known[int64]{}
	}
	return rows
}
