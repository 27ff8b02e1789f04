package write

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
)

const (
	targetFileSize = 256 << 20
	// A partition's rows wait in memory until there are this many bytes, since an open file costs more.
	openAtBytes  = 1 << 20
	maxOpenFiles = 16
	maxBuffered  = 256 << 20 // or a quarter of memory_limit
	closingWidth = 8         // files finished at once, which hides the store's latency
)

// A fileSet writes one statement's rows. When rows of many partitions arrive mixed and memory runs
// short, it finishes the fullest partitions' files early, so such input costs files and not memory.
type fileSet struct {
	layout  Layout
	stored  []int
	fields  []page.Field
	created *journal
	split   *partitioner
	account *env.Account
	memory  int64
	open    int
	scratch *page.Page
	files   []File
	mu      sync.Mutex // guards open and files while partitions finish in parallel
}

func newFileSet(layout Layout, created *journal) *fileSet {
	s := &fileSet{
		layout: layout, stored: layout.stored(), created: created,
		split: newPartitioner(layout.Keys), account: layout.Env.Account("a write"),
	}
	for _, i := range s.stored {
		s.fields = append(s.fields, layout.Columns[i])
	}
	s.scratch = page.NewPage(s.fields)
	return s
}

func (s *fileSet) write(ctx context.Context, p *page.Page) error {
	for _, part := range s.split.split(p) {
		if err := s.add(ctx, part, p); err != nil {
			return err
		}
		s.measure(part)
	}
	if limit := min(maxBuffered, s.layout.Env.MemoryLimit/4); s.memory > limit {
		if err := s.shrink(ctx, limit/2); err != nil {
			return err
		}
	}
	return s.account.Set(s.memory)
}

// add gives part its rows of p.
func (s *fileSet) add(ctx context.Context, part *partition, p *page.Page) error {
	if part.out != nil {
		for i, b := range s.scratch.Blocks {
			b.Reset(s.fields[i].Type)
		}
		s.scratch.Len = 0
		s.gather(s.scratch, p, part.rows)
		if err := part.encode(s.scratch); err != nil || part.out.Size() < targetFileSize {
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
	part.file = File{Partition: part.values, Columns: emptyStats(nil, s.fields)}
	if part.file.Path, err = l.Path(part.values); err != nil {
		return err
	}
	s.created.add(l.Store, part.file.Path)
	out, err := readers.Create(ctx, table.CreateRequest{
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
	part.out, part.waiting = out, nil
	for from := 0; from < waiting.Len && err == nil; from += page.BatchRows {
		err = part.encode(waiting.Slice(from, min(from+page.BatchRows, waiting.Len)))
	}
	return err
}

func (part *partition) encode(p *page.Page) error {
	part.file.Rows += int64(p.Len)
	observe(part.file.Columns, p.Blocks)
	return part.out.Write(p)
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
	part.out, part.file.ModTime = nil, s.layout.Env.Clock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open--
	s.files = append(s.files, part.file)
	return nil
}

// shrink finishes files, fullest first, until no more than room bytes are held.
func (s *fileSet) shrink(ctx context.Context, room int64) error {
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
	s.account.Close()
}
