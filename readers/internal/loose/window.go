package loose

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
	"github.com/lakesql/lakesql/readers/internal/text"
)

const (
	windowBytes    = 256 << 10
	maxRecordBytes = 64 << 20
)

// errShort says that the window ends inside a record, and that there is more text.
var errShort = errors.New("the record goes on")

// A window slides over a file's text.
type window struct {
	src     io.Reader
	data    []byte
	at      int   // of the next record in data
	base    int64 // of data in the text
	lines   int64 // ended before data
	newline byte
	final   bool // data reaches the end of the text
}

// open turns to an offset of the text, which must be 0 unless the file is stored as it is read.
func (w *window) open(ctx context.Context, in *format.Input, wrapping text.Wrapping, offset int64) error {
	streams, err := in.Streams(ctx, []format.Range{{Offset: offset, Length: in.Size - offset}})
	if err != nil {
		return err
	}
	size := windowBytes
	if wrapping.Splittable() {
		size = int(min(windowBytes, in.Size-offset+1))
	}
	*w = window{data: format.Refit(w.data, size), base: offset, newline: w.newline}
	if w.src, err = wrapping.Unwrap(streams[0]); err != nil {
		return explain(page.NotEOF(err))
	}
	return w.slide()
}

func (w *window) close() {
	format.Release(w.data)
	w.data = nil
}

func (w *window) offset() int64 { return w.base + int64(w.at) }

func (w *window) isExhausted() bool { return w.final && w.at == len(w.data) }

// line returns how many lines have ended before the next record.
func (w *window) line() int64 { return w.lines + int64(bytes.Count(w.data[:w.at], []byte{w.newline})) }

// slide drops the records that have been read, and reads more. It grows for one that fills it.
func (w *window) slide() error {
	old, rest := w.data, w.data[w.at:]
	w.lines, w.base, w.at = w.line(), w.offset(), 0
	if len(rest) > cap(old)/2 {
		if len(rest) >= maxRecordBytes {
			w.data = append(old[:0], rest...)
			return errs.New(errs.Limit, "a record is longer than %d MB; a quote that is not closed would do that", maxRecordBytes>>20)
		}
		w.data = format.Refit(nil, 2*cap(old))
		defer format.Release(old)
	}
	w.data = append(w.data[:0], rest...)
	for len(w.data) < cap(w.data) && !w.final {
		n, err := w.src.Read(w.data[len(w.data):cap(w.data)])
		w.data = w.data[:len(w.data)+n]
		if w.final = err == io.EOF; err != nil && !w.final {
			return explain(page.NotEOF(err))
		}
	}
	return nil
}

// explain takes a failure that is not the store's for a decompressor's.
func explain(err error) error {
	_, hasKind := errors.AsType[*errs.Error](err)
	if _, ofStore := errors.AsType[*fs.PathError](err); hasKind || ofStore {
		return err
	}
	return errs.Corruptf("bad compressed data: %w", err)
}

// short is the error for a record that reaches the end of the window.
func (w *window) short(ifFinal string) error {
	if w.final {
		return errs.Corruptf("%s", ifFinal)
	}
	return errShort
}

// checkText refuses bytes that are not UTF-8 from a position up to the next record, and moves to them.
func (w *window) checkText(from int) error {
	if utf8.Valid(w.data[from:w.at]) {
		return nil
	}
	for w.at = from; ; {
		r, size := utf8.DecodeRune(w.data[w.at:])
		if r == utf8.RuneError && size == 1 {
			return errs.Corruptf("the byte 0x%X is not UTF-8: save the file as UTF-8, or %s", w.data[w.at], option("encoding => 'windows-1252'"))
		}
		w.at += size
	}
}

// option words the advice to read a file through a table function.
func option(example string) string { return "give read_csv or read_json an option such as " + example }

func atLine(linesBefore int64, err error) error { return fmt.Errorf("line %d: %w", linesBefore+1, err) }
