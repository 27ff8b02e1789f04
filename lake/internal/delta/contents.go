package delta

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/lakesql/lakesql/internal/env"
)

// contents are the parsed actions of a file of the log: all of them, or as many as some query needed.
type contents struct {
	runs     []*actions
	size     int64
	complete bool
}

func contentsKey(f logFile) string { return "delta.actions " + f.key }

func (c *contents) add(f logFile, run *actions) {
	run.key = f.key + " " + strconv.Itoa(len(c.runs))
	c.runs = append(c.runs, run)
	c.size += run.footprint()
}

func (c contents) header() (h header) {
	for _, run := range c.runs {
		h.fill(run.header)
	}
	return h
}

func (l *log) readSmall(ctx context.Context, f logFile) (contents, error) {
	return env.Cached(ctx, l.Env, contentsKey(f), func(ctx context.Context) (contents, int64, error) {
		c := contents{complete: true}
		for run, err := range l.readJSON(ctx, f) {
			if err != nil {
				return contents{}, 0, err
			}
			c.add(f, run)
		}
		return c, c.size, nil
	})
}

// An opened file of the log comes with what is known of it.
type opened struct {
	logFile
	contents
}

// open yields files in order, reading the small ones ahead.
func (l *log) open(ctx context.Context, files iter.Seq[logFile]) iter.Seq2[opened, error] {
	return env.Ahead(ctx, l.width(), files, func(ctx context.Context, f logFile) (opened, error) {
		if f.isSmall() {
			c, err := l.readSmall(ctx, f)
			return opened{f, c}, err
		}
		c, _ := env.Peek[contents](ctx, l.Env, contentsKey(f))
		return opened{f, c}, nil
	})
}

// openNewestFirst is open for commits. It starts no goroutine until one is missing from the cache.
func (l *log) openNewestFirst(ctx context.Context, commits []logFile) iter.Seq2[opened, error] {
	return func(yield func(opened, error) bool) {
		for i, f := range slices.Backward(commits) {
			c, ok := env.Peek[contents](ctx, l.Env, contentsKey(f))
			if !ok {
				l.open(ctx, newestFirst(commits[:i+1]))(yield)
				return
			}
			if !yield(opened{f, c}, nil) {
				return
			}
		}
	}
}

func newestFirst(files []logFile) iter.Seq[logFile] {
	return func(yield func(logFile) bool) {
		for _, f := range slices.Backward(files) {
			if !yield(f) {
				return
			}
		}
	}
}

// runs streams the actions of f: those that are cached, and the rest from the store. It caches as
// far as the caller reads, up to half of the cache.
func (s *snapshot) runs(ctx context.Context, f opened) iter.Seq2[*actions, error] {
	return func(yield func(*actions, error) bool) {
		for _, run := range f.runs {
			if !yield(run, nil) {
				return
			}
		}
		if !f.complete {
			s.readRest(ctx, f, yield)
		}
	}
}

func (s *snapshot) readRest(ctx context.Context, f opened, yield func(*actions, error) bool) {
	source := s.readJSON
	if !f.isJSON() {
		source = s.readAdds
	}
	known, position := len(f.runs), 0
	c := contents{runs: slices.Clip(f.runs), size: f.size}
	keep := func() { env.Put(s.Env, contentsKey(f.logFile), c, c.size) }
	for run, err := range source(ctx, f.logFile) {
		if position++; err == nil && position <= known {
			continue
		}
		if err == nil && c.size < s.cacheRoom()/2 {
			c.add(f.logFile, run)
			keep()
		}
		if !yield(run, err) || err != nil {
			return
		}
	}
	if c.complete = position == len(c.runs); c.complete {
		s.Env.Forget(preloadKey(f.logFile))
		keep()
	}
}
