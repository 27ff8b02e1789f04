package text

import (
	"bytes"
	"encoding/base64"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
	"unsafe"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/cast/timelayout"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

var errNotUTF8 = errs.New(errs.Data, "the text is not UTF-8; set the table's serialization.encoding to its character set, such as windows-1252")

// scalars reads single values by Hive's rules, which the three formats share.
type scalars struct {
	layouts  []timelayout.Layout // of timestamp.formats
	thisYear int
}

func scalarsOf(properties map[string]string) (s scalars, err error) {
	s.thisYear = time.Now().Year()
	s.layouts, err = timestampLayouts(properties["timestamp.formats"])
	return s, err
}

// borrowed views a cell as a string that nothing may keep.
func borrowed(cell []byte) string { return unsafe.String(unsafe.SliceData(cell), len(cell)) }

// appendOrNull adds NULL for a cell that is no value of dst's type, as Hive does.
func (s scalars) appendOrNull(dst *page.Block, cell []byte) error {
	if dst.Type.IsText() && !utf8.Valid(cell) {
		return errNotUTF8
	}
	if !s.append(dst, borrowed(cell)) {
		dst.AppendNull()
	}
	return nil
}

// append reports whether text is a value of dst's type. Text that is too long is cut.
func (s scalars) append(dst *page.Block, text string) bool {
	switch dst.Type.Kind {
	case page.Boolean:
		if !isTrue(text) && !strings.EqualFold(text, "false") {
			return false
		}
	case page.TinyInt, page.SmallInt, page.Integer, page.BigInt:
		return appendInteger(dst, text)
	case page.Real, page.Double:
		// Java spells the special values in just one way.
		if word := strings.TrimLeft(text, " +-"); word != "" && word[0] > '9' && word != "NaN" && word != "Infinity" {
			return false
		}
	case page.Decimal:
		if text != strings.TrimSpace(text) {
			return false
		}
	case page.Date:
		return appendDate(dst, text)
	case page.Timestamp, page.TimestampTZ:
		if s.appendFormatted(dst, text) {
			return true
		}
	}
	return (text != "" || dst.Type.Storage() == page.StoreBytes) && cast.AppendParsed(dst, text, 0) == nil
}

// appendInteger drops a fraction.
func appendInteger(dst *page.Block, text string) bool {
	whole, fraction, _ := strings.Cut(text, ".")
	if whole == "" || fraction != "" && strings.Trim(fraction, "0123456789") != "" {
		return false
	}
	n, err := strconv.ParseInt(whole, 10, 64)
	if least, greatest := cast.IntRange(dst.Type); err != nil || n < least || n > greatest {
		return false
	}
	dst.AppendInt(n)
	return true
}

// appendDate ignores what follows a space, and lets a day or month that is too large run over.
func appendDate(dst *page.Block, text string) bool {
	text, _, _ = strings.Cut(strings.TrimSpace(text), " ")
	var parts [3]int
	rest := text
	for i := range parts {
		var digits string
		digits, rest, _ = strings.Cut(rest, "-")
		n, err := strconv.ParseUint(digits, 10, 16)
		if parts[i] = int(n); err != nil || i > 0 && len(digits) > 2 || i == 2 && rest != "" {
			return text != "" && cast.AppendParsed(dst, text, 0) == nil
		}
	}
	dst.AppendInt(time.Date(parts[0], time.Month(parts[1]), parts[2], 0, 0, 0, 0, time.UTC).Unix() / page.SecondsPerDay)
	return true
}

// appendBase64 takes either alphabet, with or without padding, and reports whether cell is in one.
func appendBase64(dst *page.Block, cell []byte) bool {
	encoding := base64.RawStdEncoding
	if bytes.ContainsAny(cell, "-_") {
		encoding = base64.RawURLEncoding
	}
	data, err := encoding.AppendDecode(dst.Data, bytes.TrimRight(cell, "="))
	if err != nil {
		return false
	}
	dst.Data = data
	dst.EndBytes()
	return true
}
