package delta

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

const (
	maxActionBytes = 64 << 20 // one line of the log
	windowBytes    = 4 << 20  // one request for a large commit
	smallBytes     = 512 << 10
)

func (f *logFile) isJSON() bool { return strings.HasSuffix(f.Path, ".json") }

// isSmall reports whether f is read whole, along with others, and not streamed.
func (f *logFile) isSmall() bool { return f.isJSON() && f.Size <= smallBytes }

// A fileReader reads a file of the log from its start.
type fileReader struct {
	read         func(p []byte, offset int64) error
	offset, size int64
}

func (r *fileReader) Read(p []byte) (int, error) {
	if r.offset == r.size {
		return 0, io.EOF
	}
	p = p[:min(int64(len(p)), r.size-r.offset)]
	if err := r.read(p, r.offset); err != nil {
		return 0, err
	}
	r.offset += int64(len(p))
	return len(p), nil
}

// eachLine hands use the lines of f that are not blank, while it returns true.
func (l *log) eachLine(ctx context.Context, f logFile, use func(line []byte) (bool, error)) error {
	lines := bufio.NewScanner(&fileReader{size: f.Size, read: func(p []byte, offset int64) error {
		return l.Store.ReadAt(ctx, f.Info, p, offset)
	}})
	lines.Buffer(make([]byte, min(f.Size+1, windowBytes)), maxActionBytes)
	for number := 1; lines.Scan() && lines.Err() == nil; number++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		if more, err := use(line); err != nil {
			return malformed(fmt.Sprintf("line %d of %s", number, f.Path), err)
		} else if !more {
			return nil
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return errs.New(errs.Limit, "%s has a line of over %d MiB", f.Path, maxActionBytes>>20)
	case errors.Is(err, fs.ErrNotExist):
		return errs.New(errs.FileRemoved, "%s was removed from the log while it was in use", f.Path)
	}
	return lines.Err()
}

// readJSON streams a commit, a compacted file or a JSON checkpoint.
func (l *log) readJSON(ctx context.Context, f logFile) iter.Seq2[*actions, error] {
	return func(yield func(*actions, error) bool) {
		var p parser
		run, count, more := new(actions), 0, true
		removed := map[fileKey]bool{}
		err := l.eachLine(ctx, f, func(line []byte) (bool, error) {
			if count++; count > page.BatchRows {
				more, run, count = yield(run, nil), new(actions), 1
			}
			if !more {
				return false, nil
			}
			adds, removes := len(run.adds), len(run.removes)
			err := p.parseLine(run, line)
			if f.kind == compactedFile {
				run.dropRemoved(removed, adds, removes)
			}
			return true, err
		})
		if more {
			yield(run, err)
		}
	}
}

// dropRemoved looks at the actions from the given positions on, and drops an add that follows a
// remove of its file. Some writers compact commits by joining them, newest first, unreconciled.
func (a *actions) dropRemoved(removed map[fileKey]bool, adds, removes int) {
	for _, f := range a.removes[removes:] {
		removed[f.key()] = true
	}
	if len(a.adds) > adds && removed[a.adds[adds].key()] {
		a.adds = a.adds[:adds]
	}
}

// skim returns the header of a JSON file, and passes over its other lines unparsed.
func (l *log) skim(ctx context.Context, f logFile) (header, error) {
	if !f.isJSON() {
		return header{}, nil
	}
	if c, ok := env.Peek[contents](ctx, l.Env, contentsKey(f)); ok && c.complete {
		return c.header(), nil
	}
	return env.Cached(ctx, l.Env, "delta.header "+f.key, func(ctx context.Context) (header, int64, error) {
		var p parser
		var found actions
		err := l.eachLine(ctx, f, func(line []byte) (bool, error) {
			if isFileAction(line) {
				return true, nil
			}
			found = actions{header: found.header}
			err := p.parseLine(&found, line)
			return !found.definesTable() || found.info == nil, err
		})
		return found.header, found.header.footprint(), err
	})
}

// isFileAction may miss one, but is never wrong: a line holds one action, though a few writers spell
// out the others as null.
func isFileAction(line []byte) bool {
	return bytes.HasPrefix(line, []byte(`{"add":{`)) || bytes.HasPrefix(line, []byte(`{"remove":{`)) ||
		bytes.HasPrefix(line, []byte(`{"add": {`)) || bytes.HasPrefix(line, []byte(`{"remove": {`))
}
