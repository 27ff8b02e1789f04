package loose

import (
	"bytes"
	"cmp"
	"context"
	"math"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// stretchBytes is a variable so that tests can cut small files in many places.
var stretchBytes int64 = 4 << 20

// surveyedRows is a batch whose cells stay in the nearest cache.
const surveyedRows = 256

// A stretch is the records that start in one range of the text.
type stretch struct {
	start, end  int64
	rows, lines int64
	root        *evidence
	err         error // met after lines
}

// surveyRecords reads the first stretch through w, and the others side by side. Each of those has to
// guess where its first record starts, and is read again if the one before it ends elsewhere, as when
// a quoted line break lay between them.
func (s *Survey) surveyRecords(ctx context.Context, e *env.Env, blob *format.Blob, w *window) error {
	size, limit := format.NewInput(blob).Size, w.offset()+stretchBytes
	if !s.wrapping.Splittable() {
		size, limit = 0, math.MaxInt64
	}
	lines := w.line()
	add := func(next *stretch) error {
		if next.err != nil {
			return atLine(lines+next.lines, next.err)
		}
		if s.root == nil {
			s.root = next.root
		} else {
			s.root.add(next.root)
		}
		s.units, s.lines = append(s.units, format.Unit{Offset: next.start, Length: next.end - next.start, Rows: next.rows}), append(s.lines, lines)
		lines += next.lines
		return ctx.Err()
	}
	last := s.surveyStretch(ctx, w, limit)
	if err := add(last); err != nil {
		return err
	}
	bounds := func(yield func(int64) bool) {
		for from := limit; from < size && yield(from); from += stretchBytes {
		}
	}
	guessed := func(ctx context.Context, from int64) (*stretch, error) {
		return s.surveyFrom(ctx, blob, from-1, from+stretchBytes, true), nil
	}
	from := limit
	for next, err := range env.Ahead(ctx, e.Threads, bounds, guessed) {
		if from += stretchBytes; err != nil {
			return err
		}
		if next.start != last.end {
			next = s.surveyFrom(ctx, blob, last.end, from, false)
		}
		if last = next; next.end > next.start || next.err != nil {
			if err := add(next); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (s *Survey) surveyFrom(ctx context.Context, blob *format.Blob, offset, limit int64, guess bool) *stretch {
	in, w := format.NewInput(blob), &window{newline: s.newline}
	defer in.CloseStreams()
	defer w.close()
	if err := w.open(ctx, in, s.wrapping, offset); err != nil {
		return &stretch{start: -1, err: err}
	}
	if guess {
		line := bytes.IndexByte(w.data, s.newline) + 1
		skipped := s.grammar.resume(w.data[line:])
		if line == 0 || skipped < 0 {
			return &stretch{start: -1}
		}
		w.at = line + skipped
	}
	return s.surveyStretch(ctx, w, limit)
}

func (s *Survey) surveyStretch(ctx context.Context, w *window, limit int64) *stretch {
	next, root := s.grammar.newSurveyor()
	t, firstLine, checked := &stretch{start: w.offset(), root: root}, w.line(), w.at
	for t.err == nil && w.offset() < limit && !w.isExhausted() {
		rows, err := next(w, int(min(limit-w.base, math.MaxInt32)))
		t.rows += int64(rows)
		if t.err = err; err == errShort { //nolint:errorlint // it is never wrapped
			if t.err = cmp.Or(w.checkText(checked), ctx.Err()); t.err == nil {
				checked, t.err = 0, w.slide()
			}
		}
	}
	if t.err == nil {
		t.err = w.checkText(checked)
	}
	t.end, t.lines = w.offset(), w.line()-firstLine
	return t
}
