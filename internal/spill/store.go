package spill

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
)

// A Store keeps chunks of bytes in memory for as long as nobody needs that more, and otherwise in a
// file. It is safe for concurrent use.
type Store struct {
	file          file
	gauge         *env.Gauge
	held, written atomic.Int64

	mu       sync.Mutex
	resident []*Chunk // some may have been dropped since
	borrows  bool
}

// A Chunk is some bytes in a Store.
type Chunk struct {
	data   []byte // nil if they are in the file
	offset int64
	size   int
}

// NewStore returns an empty store, which must be closed. what names its user in errors, as in
// "a sort". gauge, which may be nil, is told of the bytes in memory.
func NewStore(e *env.Env, what string, gauge *env.Gauge) *Store {
	return &Store{file: file{env: e, what: what}, gauge: gauge}
}

// Written returns the bytes that have ever gone to disk.
func (s *Store) Written() int64 { return s.written.Load() }

// Put stores a copy of data.
func (s *Store) Put(data []byte) (_ *Chunk, err error) {
	c, size := &Chunk{size: len(data)}, int64(len(data))
	if size == 0 {
		return c, nil
	}
	if !s.file.env.Borrow(size, s.held.Load()) {
		s.written.Add(size)
		c.offset, err = s.file.append(data)
		return c, err
	}
	c.data = slices.Clone(data)
	s.held.Add(size)
	s.gauge.Add(size)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.resident = append(s.resident, c); !s.borrows {
		s.borrows = true
		s.file.env.AddBorrower(s)
	}
	return c, nil
}

// Get returns the bytes of c, which it may read into buffer.
func (s *Store) Get(c *Chunk, buffer *[]byte) ([]byte, error) {
	s.mu.Lock()
	data, offset := c.data, c.offset
	s.mu.Unlock()
	if data != nil || c.size == 0 {
		return data, nil
	}
	*buffer = page.Resized((*buffer)[:0], c.size)
	return *buffer, s.file.readAt(*buffer, offset)
}

// Drop frees the memory of a chunk that will not be read again.
func (s *Store) Drop(c *Chunk) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.free(c)
	c.offset = -1 // so that a Get fails, rather than return another's bytes
}

func (s *Store) free(c *Chunk) {
	size := int64(len(c.data))
	s.file.env.Repay(size)
	s.held.Add(-size)
	s.gauge.Add(-size)
	c.data = nil
}

// GiveBack moves chunks to the file. If that fails they stay, and a later Put meets the same fault.
func (s *Store) GiveBack(n int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ; n > 0 && len(s.resident) > 0; s.resident = s.resident[:len(s.resident)-1] {
		c := s.resident[len(s.resident)-1]
		if c.data == nil {
			continue
		}
		offset, err := s.file.append(c.data)
		if err != nil {
			return
		}
		c.offset, n = offset, n-int64(c.size)
		s.written.Add(int64(c.size))
		s.free(c)
	}
}

// Close frees everything. The store may be used again.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.borrows {
		s.file.env.RemoveBorrower(s)
	}
	for _, c := range s.resident {
		s.free(c)
	}
	s.file.close()
	s.resident, s.borrows = nil, false
}
