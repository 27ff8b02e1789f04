package write

import (
	"context"
	"sync"

	"github.com/lakesql/lakesql/internal/storage"
)

// A journal lists the files that a Writer has started. It is safe for concurrent use.
type journal struct {
	mu     sync.Mutex
	files  map[string]storage.FS
	wanted []string // those that any commit names
}

func (j *journal) add(store storage.FS, path string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.files == nil {
		j.files = map[string]storage.FS{}
	}
	j.files[path] = store
}

func (j *journal) addWanted(store storage.FS, path string) {
	j.add(store, path)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.wanted = append(j.wanted, path)
}

// keep takes the files of a commit off the list.
func (j *journal) keep(files []File) {
	for _, f := range files {
		delete(j.files, f.Path)
	}
	for _, path := range j.wanted {
		delete(j.files, path)
	}
}

// discard removes the listed files. No version names them, so one that stays costs only space.
func (j *journal) discard(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyFor)
	defer cancel()
	for path, store := range j.files {
		_ = store.Remove(ctx, path)
	}
	j.files = nil
}
