package loose

import (
	"bytes"
	"strconv"
	"unsafe"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// borrowed returns text as a string that lasts no longer than it does.
func borrowed(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

func trimmed(text []byte) []byte {
	if n := len(text); n > 0 && (text[0] == ' ' || text[n-1] == ' ') {
		return bytes.Trim(text, " ")
	}
	return text
}

// A converter adds a value's text, which is not NULL, to a block.
type converter func(dst *page.Block, text []byte) error

// newConverter reads values as a column of one file spells them.
func newConverter(column *evidence, t *page.Type) converter {
	switch {
	case t.Kind == page.Varchar && t.Precision == 0:
		return func(dst *page.Block, text []byte) error { dst.AppendBytes(text); return nil }
	case t.IsText():
		return appendBounded
	case t.Kind == page.Boolean && column.seen == booleans:
		return func(dst *page.Block, text []byte) error { dst.AppendBool(text[0]|0x20 == 't'); return nil }
	case t.IsNumeric():
		return numberConverter(column, t)
	case t.Kind == page.Date || t.Storage() == page.StoreStamp:
		return dateConverter(column)
	}
	return appendParsed
}

func appendParsed(dst *page.Block, text []byte) error {
	return cast.AppendParsed(dst, borrowed(text), 0)
}

func appendBounded(dst *page.Block, text []byte) error {
	value, err := cast.Value(page.TextValue(string(text)), page.Of(page.Varchar), dst.Type, cast.Assign, 0)
	dst.AppendValue(value)
	return err
}

func numberConverter(column *evidence, t *page.Type) converter {
	var plain []byte
	respell := func(dst *page.Block, text []byte) error {
		var ok bool
		if plain, ok = respellNumber(plain[:0], text, column.comma.Value); ok && (column.comma.OK || !bytes.ContainsRune(text, ',')) {
			if appendParsed(dst, plain) == nil {
				return nil
			}
		} else if ok {
			return errs.New(errs.Data, "%q could have a decimal comma or thousands: %s", text, option("decimal_separator => ','"))
		}
		return appendParsed(dst, text)
	}
	switch {
	case t.Kind == page.BigInt:
		return func(dst *page.Block, text []byte) error {
			if v, err := strconv.ParseInt(borrowed(text), 10, 64); err == nil {
				dst.AppendInt(v)
			} else {
				return respell(dst, text)
			}
			return nil
		}
	case t.Kind == page.Double && !column.comma.Value:
		return func(dst *page.Block, text []byte) error {
			if v, err := strconv.ParseFloat(borrowed(text), 64); err == nil && column.seen == numbers {
				dst.AppendFloat(v)
			} else {
				return respell(dst, text)
			}
			return nil
		}
	}
	return respell
}

func dateConverter(column *evidence) converter {
	var iso []byte
	return func(dst *page.Block, text []byte) error {
		if isISO(text) && appendParsed(dst, text) == nil {
			return nil
		}
		var ordered bool
		switch iso, ordered = respellDate(iso[:0], text, column.dayFirst.Value); {
		case ordered && !column.dayFirst.OK:
			return errs.New(errs.Data, "%q could have its day or its month first: %s", text, option("day_first => true"))
		case len(iso) > 0 && appendParsed(dst, iso) == nil:
			return nil
		}
		return errs.New(errs.Data, "cannot read %.100q as %s", text, dst.Type)
	}
}
