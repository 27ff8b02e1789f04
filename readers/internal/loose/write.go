package loose

import (
	"bytes"
	"cmp"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

type writer struct {
	out          io.Writer
	compressor   io.Closer
	appendRow    func(dst []byte, p *page.Page, row int) []byte
	text         []byte
	refusesNulls bool // a row of only NULLs would not be read back
}

// Create starts a CSV file, or one of JSON lines. It is a format.Creator.
func Create(out io.Writer, request table.CreateRequest) (format.Writer, error) {
	w := &writer{out: out}
	_, extension, compression := table.LooseName(request.File.Path)
	switch compression {
	case "":
	case ".gz", ".gzip":
		compressor := gzip.NewWriter(out)
		w.out, w.compressor = compressor, compressor
	case ".zst", ".zstd":
		compressor, err := zstd.NewWriter(out, zstd.WithEncoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		w.out, w.compressor = compressor, compressor
	default:
		return nil, errs.Unsupportedf("writing a %s file", compression)
	}
	if request.File.Format == table.JSON {
		w.appendRow = jsonRows(request.Columns)
		return w, nil
	}
	separator := byte(',')
	if extension == ".tsv" {
		separator = '\t'
	}
	c := &csvRows{separator: cmp.Or(request.Export.Separator, separator)}
	for i, column := range request.Columns {
		if request.Export.NoHeader {
			break
		}
		w.text = c.endField(c.appendField(w.text, []byte(column.Name)), i == len(request.Columns)-1)
	}
	w.appendRow = c.appendRow
	w.refusesNulls = !request.Export.KeepEmpty && len(request.Columns) > 1 &&
		!slices.ContainsFunc(request.Columns, func(f page.Field) bool { return f.Type.Storage() != page.StoreBytes })
	return w, nil
}

func (w *writer) Write(p *page.Page) error {
	for row := range p.Len {
		if w.refusesNulls && isAllNull(p, row) {
			return errs.New(errs.Data, "a row of only NULL texts would pass for an empty row of the CSV file, and be left out when that is read: "+
				"give keep_empty_rows to both COPY and read_csv, or write Parquet or JSON")
		}
		if w.text = w.appendRow(w.text, p, row); len(w.text) >= windowBytes {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func isAllNull(p *page.Page, row int) bool {
	return !slices.ContainsFunc(p.Blocks, func(b *page.Block) bool { return !b.IsNull(row) })
}

func (w *writer) flush() error {
	_, err := w.out.Write(w.text)
	w.text = w.text[:0]
	return err
}

func (w *writer) Buffered() int64 { return int64(len(w.text)) }

func (w *writer) Close() error {
	if err := w.flush(); err != nil || w.compressor == nil {
		return err
	}
	return w.compressor.Close()
}

// appendValue spells a value so that reading it gives its kind back: a whole DOUBLE keeps its point,
// and an instant has its offset, which every reader knows, for its zone's name.
func appendValue(dst []byte, b *page.Block, i int) []byte {
	switch b.Type.Kind {
	case page.Real, page.Double:
		start := len(dst)
		if dst = page.AppendText(dst, b, i); !bytes.ContainsAny(dst[start:], ".eEnN") {
			dst = append(dst, ".0"...)
		}
		return dst
	case page.TimestampTZ:
		stamp := b.Stamps[i]
		offset := cast.Offset(stamp.Zone, stamp.Micros)
		if stamp.Zone = 0; offset%60e6 == 0 {
			stamp.Zone, _ = page.OffsetZone(int(offset / 60e6))
		}
		dst = page.AppendStamp(dst, cast.Wall(stamp), &page.Type{Kind: page.Timestamp, Precision: b.Type.Precision})
		return stamp.Time().AppendFormat(dst, "-07:00")
	}
	return page.AppendText(dst, b, i)
}

type csvRows struct {
	separator byte
	value     []byte
}

func (c *csvRows) appendRow(dst []byte, p *page.Page, row int) []byte {
	// Separators alone would pass for a spreadsheet's empty row. In a column that is not text, "" is NULL too.
	marked := -1
	if len(p.Blocks) > 1 && isAllNull(p, row) {
		marked = slices.IndexFunc(p.Blocks, func(b *page.Block) bool { return b.Type.Storage() != page.StoreBytes })
	}
	for i, b := range p.Blocks {
		if i == marked {
			dst = append(dst, `""`...)
		} else if !b.IsNull(row) {
			flat, at := b.At(row)
			c.value = appendValue(c.value[:0], flat, at)
			dst = c.appendField(dst, c.value)
		}
		dst = c.endField(dst, i == len(p.Blocks)-1)
	}
	return dst
}

func (c *csvRows) appendField(dst, text []byte) []byte {
	// Unquoted, any of the usual separators could be taken for the file's.
	isSpecial := func(b byte) bool {
		return b == c.separator || b == '"' || b == '\n' || b == '\r' || b == ',' || b == ';' || b == '\t' || b == '|'
	}
	if len(text) > 0 && text[0] != ' ' && text[len(text)-1] != ' ' && !slices.ContainsFunc(text, isSpecial) {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	for _, b := range text {
		if dst = append(dst, b); b == '"' {
			dst = append(dst, b)
		}
	}
	return append(dst, '"')
}

func (c *csvRows) endField(dst []byte, last bool) []byte {
	if last {
		return append(dst, '\n')
	}
	return append(dst, c.separator)
}

func jsonRows(columns []page.Field) func([]byte, *page.Page, int) []byte {
	keys := make([][]byte, len(columns))
	for i, column := range columns {
		keys[i] = append(page.AppendQuoted([]byte{','}, column.Name), ':')
	}
	keys[0][0] = '{'
	return func(dst []byte, p *page.Page, row int) []byte {
		for i, b := range p.Blocks {
			dst = append(dst, keys[i]...)
			switch flat, at := b.At(row); {
			case b.IsNull(row):
				dst = append(dst, "null"...)
			case b.Type.Storage() == page.StoreFloat && !math.IsNaN(flat.Floats[at]-flat.Floats[at]):
				dst = appendValue(dst, flat, at)
			case b.Type.Kind == page.Date || b.Type.Storage() == page.StoreStamp:
				dst = append(appendValue(append(dst, '"'), flat, at), '"')
			default:
				dst = page.AppendJSON(dst, b, row)
			}
		}
		return append(dst, "}\n"...)
	}
}
