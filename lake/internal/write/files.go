package write

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
)

const (
	usualFileSize = 256 << 20
	// A partition's rows wait in memory until there are this many bytes, since an open file costs more.
	openAtBytes  = 1 << 20
	maxOpenFiles = 16
	maxBuffered  = 256 << 20 // or a quarter of memory_limit
	closingWidth = 8         // files finished at once, which hides the store's latency
)

// A fileSet writes one statement's rows. When rows of many partitions arrive mixed and memory runs
// short, it finishes the fullest partitions' files early, so such input costs files and not memory.
type fileSet struct {
	layout       Layout
	origin       origin
	budget       *budget
	stored       []int
	fields       []page.Field
	created      *journal
	split        *partitioner
	account      *env.Account
	memory       int64
	open         int
	view, chosen page.Page
	files        []File
	mu           sync.Mutex // guards open and files while partitions finish in parallel
	// An upload outlives the call that starts it, and ends only with the set, or with a call that is cancelled.
	uploads    context.Context
	endUploads context.CancelFunc
}

// A budget is the memory that the file sets of one statement divide among them.
type budget struct {
	limit int64
	sets  atomic.Int64
}

func newBudget(e *env.Env) *budget { return &budget{limit: min(maxBuffered, e.MemoryLimit/4)} }

func newFileSet(layout Layout, created *journal, o origin) *fileSet {
	return newBudget(layout.Env).newFileSet(layout, created, o)
}

func (b *budget) newFileSet(layout Layout, created *journal, o origin) *fileSet {
	s := &fileSet{origin: o, budget: b, created: created, split: newPartitioner(layout.Keys), account: layout.Env.Account("a write")}
	s.uploads, s.endUploads = context.WithCancel(context.Background())
	switch o {
	case inserted:
		layout.Lineage = nil
	case recorded:
		layout = layout.forChanges()
	default:
		layout = layout.withLineage()
	}
	s.layout, s.stored = layout, layout.stored()
	for _, i := range s.stored {
		s.fields = append(s.fields, layout.Columns[i])
	}
	b.sets.Add(1)
	return s
}

// heed lets ctx end the uploads until the returned function is called, which gives such a failure ctx's own error.
func (s *fileSet) heed(ctx context.Context) func(*error) {
	stop := context.AfterFunc(ctx, s.endUploads)
	return func(err *error) {
		if !stop() && *err != nil {
			*err = ctx.Err()
		}
	}
}

func (s *fileSet) write(ctx context.Context, p *page.Page) (err error) {
	defer s.heed(ctx)(&err)
	if half := p.Len / 2; half > 0 && p.FlatBytes(0, p.Len) > 2*page.BatchBytes {
		if err := s.write(ctx, p.Slice(0, half)); err != nil {
			return err
		}
		return s.write(ctx, p.Slice(half, p.Len))
	}
	for _, part := range s.split.split(p) {
		if err := s.add(ctx, part, p); err != nil {
			return err
		}
		s.measure(part)
	}
	return s.fit(ctx)
}

// fit keeps s within its share of the budget.
func (s *fileSet) fit(ctx context.Context) error {
	if limit := s.budget.limit / s.budget.sets.Load(); s.memory > limit {
		if err := s.shrink(ctx, limit/2); err != nil {
			return err
		}
	}
	return s.account.Set(s.memory)
}

// absorb takes over the rows of other that no file has yet.
func (s *fileSet) absorb(ctx context.Context, other *fileSet) (err error) {
	defer s.heed(ctx)(&err)
	for name, theirs := range other.split.partitions {
		if theirs.waiting == nil {
			continue
		}
		part := s.split.partitions[name]
		if part == nil {
			part = &partition{values: theirs.values}
			s.split.partitions[name] = part
		}
		switch {
		case part.out != nil:
			err = part.encode(theirs.waiting)
		case part.waiting == nil:
			part.waiting = theirs.waiting
		default:
			appendPage(part.waiting, theirs.waiting)
		}
		if err != nil {
			return err
		}
		theirs.waiting = nil
		other.measure(theirs)
		s.measure(part)
	}
	return errors.Join(other.account.Set(other.memory), s.account.Set(s.memory))
}

// closeAll closes file sets of one origin.
func closeAll(ctx context.Context, sets []*fileSet) ([]File, error) {
	for i := 1; i < len(sets); i++ {
		if err := sets[0].absorb(ctx, sets[i]); err != nil {
			return nil, err
		}
	}
	files := make([][]File, len(sets))
	err := inParallel(ctx, len(sets), len(sets), func(_, i int) (err error) {
		files[i], err = sets[i].close(ctx)
		return err
	})
	return slices.Concat(files...), err
}

// add gives part its rows of p.
func (s *fileSet) add(ctx context.Context, part *partition, p *page.Page) error {
	if part.out != nil {
		if err := part.encode(s.choose(p, part.rows)); err != nil || part.out.Size() < s.layout.fileSize() {
			return err
		}
		return s.finish(ctx, part)
	}
	if part.waiting == nil {
		part.waiting = page.NewPage(s.fields)
	}
	if s.gather(part.waiting, p, part.rows); s.open < maxOpenFiles && part.waiting.Size() >= openAtBytes {
		return s.start(ctx, part)
	}
	return nil
}

// choose returns the stored columns of some rows, which ascend.
func (s *fileSet) choose(p *page.Page, rows []int32) *page.Page {
	s.view.Len, s.view.Blocks = p.Len, s.view.Blocks[:0]
	for _, column := range s.stored {
		s.view.Blocks = append(s.view.Blocks, p.Blocks[column])
	}
	if len(rows) == p.Len {
		return &s.view
	}
	s.chosen.Select(&s.view, rows)
	return &s.chosen
}

func (s *fileSet) gather(dst, src *page.Page, rows []int32) {
	for i, column := range s.stored {
		dst.Blocks[i].AppendRows(src.Blocks[column], rows)
	}
	dst.Len += len(rows)
}

func (s *fileSet) measure(part *partition) {
	s.memory -= part.memory
	switch {
	case part.out != nil:
		part.memory = part.out.Buffered()
	case part.waiting != nil:
		part.memory = part.waiting.Size()
	default:
		part.memory = 0
	}
	s.memory += part.memory
}

// start opens a file for the rows that wait.
func (s *fileSet) start(ctx context.Context, part *partition) (err error) {
	l := &s.layout
	part.described = len(s.fields) - len(l.Lineage)
	part.file = File{Partition: part.values, Columns: emptyStats(nil, s.fields[:part.described]), HasLineage: len(l.Lineage) > 0, origin: s.origin}
	if part.file.Path, err = l.Path(part.values); err != nil {
		return err
	}
	s.created.add(l.Store, part.file.Path)
	upload, end := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(s.uploads, end)
	out, err := readers.Create(upload, table.CreateRequest{
		Env: l.Env, File: table.File{Info: part.file.Info, Store: l.Store, Format: l.Format},
		Columns: s.fields, Dialect: l.Dialect, Compression: l.Compression,
	})
	if err != nil {
		return err
	}
	s.mu.Lock()
	s.open++
	s.mu.Unlock()
	waiting := part.waiting
	part.out, part.observer, part.waiting = out, new(observer), nil
	return part.encode(waiting)
}

// encode adds rows to the open file.
func (part *partition) encode(p *page.Page) (err error) {
	part.file.Rows += int64(p.Len)
	part.observer.observe(part.file.Columns, p.Blocks[:part.described])
	if p.Len <= page.BatchRows {
		return part.out.Write(p)
	}
	for from := 0; from < p.Len && err == nil; from += page.BatchRows {
		err = part.out.Write(p.Slice(from, min(from+page.BatchRows, p.Len)))
	}
	return err
}

// finish turns all that part holds into a file.
func (s *fileSet) finish(ctx context.Context, part *partition) (err error) {
	if part.out == nil {
		if err := s.start(ctx, part); err != nil {
			return err
		}
	}
	if part.file.Size, err = part.out.Close(); err != nil {
		return err
	}
	part.out, part.observer, part.file.ModTime = nil, nil, s.layout.Env.Clock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open--
	s.files = append(s.files, part.file)
	return nil
}

// shrink finishes files, fullest first, until no more than room bytes are held.
func (s *fileSet) shrink(ctx context.Context, room int64) (err error) {
	defer s.heed(ctx)(&err)
	parts := slices.SortedFunc(maps.Values(s.split.partitions), func(a, b *partition) int { return cmp.Compare(b.memory, a.memory) })
	group, ctx := env.NewGroup(ctx)
	group.SetLimit(closingWidth)
	for _, part := range parts {
		if s.memory > room && (part.out != nil || part.waiting != nil) {
			s.memory -= part.memory
			part.memory = 0
			group.Go(func() error { return s.finish(ctx, part) })
		}
	}
	return group.Wait()
}

// close finishes every file and returns them all.
func (s *fileSet) close(ctx context.Context) ([]File, error) {
	if err := s.shrink(ctx, -1); err != nil {
		return nil, err
	}
	slices.SortStableFunc(s.files, func(a, b File) int { return slices.CompareFunc(a.Partition, b.Partition, page.Value.Compare) })
	return s.files, nil
}

// release drops the files that are unfinished, and the memory.
func (s *fileSet) release() {
	for _, part := range s.split.partitions {
		if part.out != nil {
			part.out.Abort()
		}
	}
	s.endUploads()
	s.account.Close()
	s.budget.sets.Add(-1)
}

func (l *Layout) fileSize() int64 { return cmp.Or(l.FileSize, usualFileSize) }
