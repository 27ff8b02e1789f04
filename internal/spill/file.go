// Package spill keeps pages in temporary files that no other user can read, and that go when the
// process does, however it ends.
package spill

import (
	"cmp"
	"os"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

var (
	folderOption = env.TextOption("spill_dir", "")
	limitOption  = env.SizeOption("spill_limit", 100<<30)
)

// A file is safe for concurrent use, and takes no room before the first append.
type file struct {
	env  *env.Env
	what string

	mu   sync.Mutex
	file *os.File
	size int64
}

// append adds data, and returns its offset.
func (f *file) append(data []byte) (int64, error) {
	file, offset, err := f.extend(int64(len(data)))
	if err != nil {
		return 0, err
	}
	_, err = file.WriteAt(data, offset)
	return offset, f.explain(err)
}

func (f *file) extend(n int64) (_ *os.File, offset int64, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	offset, f.size = f.size, f.size+n
	if limit := limitOption.Of(f.env); f.env.AddSpilled(n) > limit {
		return nil, 0, errs.New(errs.Limit, "%s needs more than memory_limit (%s) and spill_limit (%s) leave",
			f.what, env.FormatSize(f.env.MemoryLimit), env.FormatSize(limit))
	}
	if f.file == nil {
		f.file, err = createNameless(f.folder())
	}
	return f.file, offset, f.explain(err)
}

// readAt fills data from an offset that append returned.
func (f *file) readAt(data []byte, offset int64) error {
	f.mu.Lock()
	file := f.file
	f.mu.Unlock()
	_, err := file.ReadAt(data, offset)
	return f.explain(err)
}

func (f *file) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.file != nil {
		_ = f.file.Close() // its contents are of no more use
	}
	f.env.AddSpilled(-f.size)
	f.file, f.size = nil, 0
}

func (f *file) folder() string { return cmp.Or(folderOption.Of(f.env), os.TempDir()) }

// explain leaves the cause unwrapped, so that a missing folder cannot pass for a table's missing file.
func (f *file) explain(err error) error {
	if err == nil {
		return nil
	}
	return errs.New(errs.Limit, "%s does not fit in memory_limit (%s), and cannot spill to %s, which spill_dir changes: %s",
		f.what, env.FormatSize(f.env.MemoryLimit), f.folder(), err.Error())
}
