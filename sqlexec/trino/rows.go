package trino

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

type column struct {
	Name, Type    string
	TypeSignature signature
}

func fieldsOf(columns []column) ([]page.Field, error) {
	fields := make([]page.Field, len(columns))
	for i, column := range columns {
		t, ok := column.TypeSignature.sqlType(0)
		if !ok {
			return nil, errs.New(errs.Unsupported, "column %q has Trino's type %s, which is not supported: CAST it", column.Name, column.Type)
		}
		fields[i] = page.Field{Name: column.Name, Type: t}
	}
	return fields, nil
}

// A rowDecoder turns the JSON of a response's rows into pages.
type rowDecoder struct {
	fields  []page.Field
	page    *page.Page
	decoder jx.Decoder
	rows    jx.ArrIter
	open    bool
	err     error
	text    []byte
}

func newRowDecoder(fields []page.Field) *rowDecoder {
	return &rowDecoder{fields: fields, page: page.NewPage(fields)}
}

func (d *rowDecoder) reset(data []byte) {
	d.decoder.ResetBytes(data)
	d.rows, d.err = d.decoder.ArrIter()
	d.open = true
}

// next returns nil when the response has no more rows.
func (d *rowDecoder) next() (*page.Page, error) {
	d.page.Len = 0
	for i, block := range d.page.Blocks {
		block.Reset(d.fields[i].Type)
	}
	for d.err == nil && d.open && d.page.Len < page.BatchRows {
		if d.open = d.rows.Next(); d.open {
			d.err = d.appendFields(d.page.Blocks)
			d.page.Len++
		} else {
			d.err = d.rows.Err()
		}
	}
	switch {
	case d.err != nil:
		return nil, errs.New(errs.Data, "a row that Trino sent: %w", page.NotEOF(d.err))
	case d.page.Len == 0:
		return nil, nil
	}
	return d.page, nil
}

func (d *rowDecoder) appendFields(blocks []*page.Block) error {
	count := 0
	err := d.decoder.Arr(func(*jx.Decoder) error {
		if count++; count > len(blocks) {
			return d.decoder.Skip()
		}
		return d.appendValue(blocks[count-1])
	})
	if err == nil && count != len(blocks) {
		return fmt.Errorf("%d values, in place of %d", count, len(blocks))
	}
	return err
}

func (d *rowDecoder) appendValue(dst *page.Block) (err error) {
	switch token := d.decoder.Next(); {
	case token == jx.Null:
		dst.AppendNull()
		return d.decoder.Null()
	case dst.Type.Kind == page.Row:
		err = d.appendFields(dst.Children)
	case dst.Type.Kind == page.Array:
		err = d.decoder.Arr(func(*jx.Decoder) error { return d.appendValue(dst.Children[0]) })
	case dst.Type.Kind == page.Map:
		err = d.decoder.ObjBytes(func(_ *jx.Decoder, key []byte) error {
			if err := appendScalar(dst.Children[0], key); err != nil {
				return err
			}
			return d.appendValue(dst.Children[1])
		})
	case token == jx.String:
		if d.text, err = d.decoder.StrAppend(d.text[:0]); err != nil {
			return err
		}
		return appendScalar(dst, d.text)
	default:
		raw, err := d.decoder.Raw()
		if err != nil {
			return err
		}
		return appendScalar(dst, raw)
	}
	dst.EndNested()
	return err
}

func appendScalar(dst *page.Block, text []byte) (err error) {
	switch dst.Type.Kind {
	case page.Varchar, page.JSON:
		dst.AppendBytes(text)
	case page.Varbinary:
		dst.Data, err = base64.StdEncoding.AppendDecode(dst.Data, text)
		dst.EndBytes()
	case page.IntervalYear:
		return appendInterval(dst, string(text), 1, 12)
	case page.IntervalDay:
		return appendInterval(dst, string(text), 1, 24, 60, 60, 1000)
	default:
		err = cast.AppendParsed(dst, unsafe.String(unsafe.SliceData(text), len(text)), 0)
		if err == nil && dst.Type.Kind == page.TimestampTZ && isRepeated(dst.Stamps[len(dst.Stamps)-1]) {
			return fmt.Errorf("its zone's clocks show %s twice, and Trino does not say which time is meant: select it AT TIME ZONE 'UTC'", text)
		}
	}
	return err
}

// isRepeated reports whether clocks are put back so that they show an instant's time again.
func isRepeated(first page.Stamp) bool {
	const microsPerDay = 24 * 60 * 60 * 1_000_000
	later := cast.Offset(first.Zone, first.Micros+microsPerDay)
	back := cast.Offset(first.Zone, first.Micros) - later
	return back > 0 && cast.Offset(first.Zone, first.Micros+back) == later
}

// appendInterval reads -1-2 or -1 02:03:04.005. Each part has the given number of steps in the one before.
func appendInterval(dst *page.Block, text string, steps ...int64) error {
	parts := strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	if len(parts) != len(steps) {
		return fmt.Errorf("%q is not an interval", text)
	}
	var total int64
	for i, part := range parts {
		n, err := strconv.ParseInt(part, 10, 64)
		if err != nil {
			return err
		}
		total = total*steps[i] + n
	}
	if strings.HasPrefix(text, "-") {
		total = -total
	}
	dst.AppendInt(total)
	return nil
}
