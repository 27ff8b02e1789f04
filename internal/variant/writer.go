package variant

import (
	"bytes"
	"math"
	"time"
	"unsafe"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// Offsets may point many times at the same bytes, so a small value can spell an enormous text.
const (
	maxTextBytes = 32 << 20
	maxDepth     = 1000
)

// A writer spells variants as JSON, with dates and times as Spark and Trino spell them.
type writer struct {
	out   []byte
	start int // where the current row begins in out
	keys  dictionary
}

func (w *writer) checkLimits(depth int) error {
	switch {
	case depth > maxDepth:
		return errs.New(errs.Limit, "variant is nested more than %d levels deep", maxDepth)
	case len(w.out)-w.start > maxTextBytes:
		return errs.New(errs.Limit, "variant is over %d MiB as JSON", maxTextBytes>>20)
	case len(w.out) > page.MaxBlockBytes:
		return errs.New(errs.Limit, "one batch of variants is over %d MiB as JSON", page.MaxBlockBytes>>20)
	}
	return nil
}

// separate writes a comma, unless an object or array has just been opened.
func (w *writer) separate() {
	if last := w.out[len(w.out)-1]; last != '{' && last != '[' {
		w.out = append(w.out, ',')
	}
}

func (w *writer) quote(text []byte) {
	w.out = page.AppendQuoted(w.out, unsafe.String(unsafe.SliceData(text), len(text)))
}

func (w *writer) key(text []byte) {
	w.quote(text)
	w.out = append(w.out, ':')
}

func (w *writer) float(v float64, width int) {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		w.out = append(page.AppendFloat(append(w.out, '"'), v, width), '"')
		return
	}
	w.out = page.AppendFloat(w.out, v, width)
}

// decimal drops trailing zeros, since shredding may store a number at any scale.
func (w *writer) decimal(unscaled page.Int128, scale int) {
	if w.out = page.AppendDecimal(w.out, unscaled, scale); scale > 0 {
		w.out = bytes.TrimSuffix(bytes.TrimRight(w.out, "0"), []byte("."))
	}
}

func (w *writer) date(days int64) {
	w.out = append(page.AppendDate(append(w.out, '"'), days), '"')
}

func (w *writer) time(nanos int64) {
	w.out = time.Unix(0, nanos).UTC().AppendFormat(w.out, `"15:04:05.999999999"`)
}

func (w *writer) stamp(s page.Stamp, zoned bool) {
	layout := `"2006-01-02 15:04:05.999999999"`
	if zoned {
		layout = `"2006-01-02 15:04:05.999999999-07:00"`
	}
	w.out = s.Time().UTC().AppendFormat(w.out, layout)
}
