package text

import (
	"bytes"
	"io"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
)

const leastRead = 32 << 10

// A lineReader cuts text at LF, CR or CRLF, as Hadoop does. Unlike bufio.Scanner, it searches a long
// line once, and never takes what came before a failure for a last line.
type lineReader struct {
	src    io.Reader
	buffer []byte
	start  int   // of the next line in buffer
	offset int64 // of the next line in the text
	ended  bool
}

func (r *lineReader) reset(src io.Reader, offset int64) {
	*r = lineReader{src: src, buffer: r.buffer[:0], offset: offset}
}

// next returns a line that is valid until the next call, or io.EOF.
func (r *lineReader) next() ([]byte, error) {
	for searched := 0; ; {
		rest := r.buffer[r.start:]
		end := searched + lineEnd(rest[searched:])
		switch {
		case end > maxLineBytes:
			return nil, errs.New(errs.Limit, "a line is longer than %d bytes", maxLineBytes)
		case r.ended && len(rest) == 0:
			return nil, io.EOF
		case end+1 < len(rest) || r.ended: // what follows a CR is known
			size := min(end+1, len(rest))
			if bytes.HasPrefix(rest[end:], []byte("\r\n")) {
				size++
			}
			r.start, r.offset = r.start+size, r.offset+int64(size)
			return rest[:end], nil
		}
		searched = end
		if err := r.fill(); err != nil {
			return nil, err
		}
	}
}

// lineEnd returns the position of the first CR or LF, or the length of text.
func lineEnd(text []byte) int {
	for _, ending := range [...]byte{'\n', '\r'} {
		if at := bytes.IndexByte(text, ending); at >= 0 {
			text = text[:at]
		}
	}
	return len(text)
}

func (r *lineReader) fill() error {
	if r.start > 0 {
		r.buffer, r.start = append(r.buffer[:0], r.buffer[r.start:]...), 0
	}
	if cap(r.buffer)-len(r.buffer) < leastRead/2 {
		r.buffer = slices.Grow(r.buffer, min(max(leastRead, len(r.buffer)), maxLineBytes+leastRead-len(r.buffer)))
	}
	n, err := r.src.Read(r.buffer[len(r.buffer):min(cap(r.buffer), len(r.buffer)+2*leastRead)])
	r.buffer = r.buffer[:len(r.buffer)+n]
	if r.ended = err == io.EOF; r.ended {
		return nil
	}
	return err
}
