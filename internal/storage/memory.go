package storage

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

const memScheme = "mem"

// NewMemory returns an empty back end that behaves as an object store, and dates files by clock.
func NewMemory(clock func() time.Time) FS {
	return &memory{clock: clock, files: map[string]memoryFile{}}
}

type memory struct {
	clock  func() time.Time
	mu     sync.RWMutex
	files  map[string]memoryFile
	paths  []string // sorted
	writes int
}

type memoryFile struct {
	info Info
	data []byte
}

func (m *memory) get(path string) (memoryFile, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if file, ok := m.files[path]; ok {
		return file, nil
	}
	return memoryFile{}, fs.ErrNotExist
}

// put writes all the files, which it keeps, or none.
func (m *memory) put(files map[string][]byte, replace bool) error {
	now := m.clock()
	m.mu.Lock()
	defer m.mu.Unlock()
	for path := range files {
		if _, exists := m.files[path]; exists && !replace {
			return fs.ErrExist
		}
	}
	for path, data := range files {
		if i, exists := slices.BinarySearch(m.paths, path); !exists {
			m.paths = slices.Insert(m.paths, i, path)
		}
		m.writes++
		m.files[path] = memoryFile{Info{Path: path, Size: int64(len(data)), ModTime: now, Version: strconv.Itoa(m.writes)}, data}
	}
	return nil
}

// PutAllIfAbsent publishes files of one mem:// in one step, or none with fs.ErrExist.
func (s *Store) PutAllIfAbsent(ctx context.Context, files map[string][]byte) error {
	var shared *memory
	byPath := map[string][]byte{}
	for location, data := range files {
		fsys, path, err := s.routeWrite(ctx, location)
		m, inMemory := fsys.(*memory)
		if err == nil && (!inMemory || shared != nil && m != shared) {
			err = errs.Unsupportedf("publishing several files in one step, outside one mem://,")
		}
		if named(&err, "write", location); err != nil {
			return Unwritten(err)
		}
		env.Add(ctx, env.BytesWritten, int64(len(data)))
		shared, byPath[path] = m, bytes.Clone(data)
	}
	if shared == nil {
		return nil
	}
	return shared.put(byPath, false)
}

func (m *memory) Stat(_ context.Context, path string) (Info, error) {
	file, err := m.get(path)
	return file.info, err
}

func (m *memory) List(_ context.Context, dir string, how Listing) iter.Seq2[Info, error] {
	return func(yield func(Info, error) bool) {
		for _, entry := range m.entries(strings.TrimPrefix(dir+"/", "/"), how) {
			if !yield(entry, nil) {
				return
			}
		}
	}
}

func (m *memory) entries(prefix string, how Listing) (entries []Info) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	i, _ := slices.BinarySearch(m.paths, prefix+how.After)
	for i < len(m.paths) && strings.HasPrefix(m.paths[i], prefix) {
		entry := m.files[m.paths[i]].info
		i++
		if name, _, nested := strings.Cut(entry.Path[len(prefix):], "/"); nested && !how.Recursive {
			entry = Info{Path: prefix + name, IsDir: true}
			i, _ = slices.BinarySearch(m.paths, entry.Path+string('/'+1))
		}
		if entry.Path > prefix+how.After {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b Info) int { return strings.Compare(a.Path, b.Path) })
	return entries
}

func (m *memory) ReadAt(_ context.Context, wanted Info, p []byte, offset int64) error {
	file, err := m.get(wanted.Path)
	switch {
	case err != nil:
		return err
	case wanted.Version != "" && wanted.Version != file.info.Version:
		return ErrChanged
	case offset < 0 || offset > file.info.Size-int64(len(p)):
		return io.ErrUnexpectedEOF
	}
	copy(p, file.data[offset:])
	return nil
}

func (m *memory) ReadAll(_ context.Context, path string, limit int64) ([]byte, Info, error) {
	file, err := m.get(path)
	if file.info.Size > limit {
		return nil, Info{}, TooLarge(file.info.Size, limit)
	}
	return bytes.Clone(file.data), file.info, err
}

func (m *memory) Create(_ context.Context, path string) (Writer, error) {
	return &memoryWriter{memory: m, path: path}, nil
}

func (m *memory) PutIfAbsent(_ context.Context, path string, data []byte) error {
	return m.put(map[string][]byte{path: bytes.Clone(data)}, false)
}

func (m *memory) Remove(_ context.Context, path string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i, exists := slices.BinarySearch(m.paths, path); exists {
		m.paths = slices.Delete(m.paths, i, i+1)
		delete(m.files, path)
	}
	return nil
}

// under returns the paths of a file or of a folder's files.
func (m *memory) under(path string) []string {
	if _, isFile := m.files[path]; isFile {
		return []string{path}
	}
	first, _ := slices.BinarySearch(m.paths, path+"/")
	end, _ := slices.BinarySearch(m.paths, path+string('/'+1))
	return m.paths[first:end]
}

func (m *memory) Rename(_ context.Context, from, to string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	moved := m.under(from)
	if len(moved) == 0 {
		return fs.ErrNotExist
	} else if len(m.under(to)) > 0 {
		return fs.ErrExist
	}
	for _, path := range moved {
		file := m.files[path]
		delete(m.files, path)
		file.info.Path = to + path[len(from):]
		m.files[file.info.Path] = file
	}
	m.paths = slices.Sorted(maps.Keys(m.files))
	return nil
}

type memoryWriter struct {
	bytes.Buffer
	memory        *memory
	path          string
	ended, spares bool
}

func (w *memoryWriter) Close() error {
	if w.ended {
		return fs.ErrClosed
	}
	w.ended = true
	return w.memory.put(map[string][]byte{w.path: bytes.Clone(w.Bytes())}, !w.spares)
}

func (w *memoryWriter) Spare() { w.spares = true }

func (w *memoryWriter) Abort() { w.ended = true }
