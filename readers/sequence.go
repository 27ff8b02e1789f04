package readers

import (
	"context"
	"errors"
	"io"
	"iter"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// opensAhead is how many splits a sequence opens at once.
const opensAhead = 16

// A sequence reads splits in order, with one reader.
type sequence struct {
	scanner *scanner
	splits  iter.Seq2[table.Split, error]
	reader  table.PartReader
	pull    func() ([]table.Part, error, bool)
	stop    func()
	parts   []table.Part
	err     error
}

// Read gives the sequence a scanner of its own, so that closing it releases the parts that it opened.
func (s *scanner) Read(splits iter.Seq2[table.Split, error]) page.Source {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := &scanner{env: s.env, wishes: s.wishes, quiet: true, matcher: s.matcher.Clone(), unread: map[*openSplit]int{}}
	return &sequence{scanner: own, splits: splits, reader: own.NewReader()}
}

func (q *sequence) Next(ctx context.Context) (*page.Page, error) {
	for q.err == nil {
		p, err := q.reader.Next(ctx)
		if err == nil {
			return p, nil
		}
		if q.err = err; errors.Is(err, io.EOF) {
			q.err = q.advance(ctx)
		}
	}
	return nil, q.err
}

func (q *sequence) advance(ctx context.Context) error {
	if q.pull == nil {
		q.pull, q.stop = iter.Pull2(q.opened(ctx))
	}
	for len(q.parts) == 0 {
		parts, err, more := q.pull()
		if !more {
			return io.EOF
		}
		if q.parts = parts; err != nil {
			return err
		}
	}
	next := q.parts[0]
	q.parts = q.parts[1:]
	return q.reader.Start(ctx, next)
}

func (q *sequence) opened(ctx context.Context) iter.Seq2[[]table.Part, error] {
	type listed struct {
		split table.Split
		err   error
	}
	listing := func(yield func(listed) bool) {
		for split, err := range q.splits {
			if !yield(listed{split, err}) || err != nil {
				return
			}
		}
	}
	return env.Ahead(ctx, opensAhead, listing, func(ctx context.Context, l listed) ([]table.Part, error) {
		if l.err != nil {
			return nil, page.NotEOF(l.err)
		}
		return q.scanner.Open(ctx, l.split)
	})
}

func (q *sequence) Close() error {
	if q.stop != nil {
		q.stop()
	}
	q.err = io.EOF
	defer q.scanner.Close()
	return q.reader.Close()
}
