package hive

import (
	"sync"

	"github.com/lakesql/lakesql/internal/storage"
)

// mostPinnedFiles keeps the memory of a scan from growing with its table.
const mostPinnedFiles = 100_000

// pinnedFiles are the files of each folder as a snapshot first found them.
type pinnedFiles struct {
	mu    sync.Mutex
	files map[string][]storage.Info
	count int
}

func (p *pinnedFiles) get(dir string, list func() ([]storage.Info, error)) ([]storage.Info, error) {
	p.mu.Lock()
	files, ok := p.files[dir]
	p.mu.Unlock()
	if ok {
		return files, nil
	}
	files, err := list()
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if first, ok := p.files[dir]; ok {
		return first, nil
	}
	if p.count += 1 + len(files); p.count <= mostPinnedFiles {
		if p.files == nil {
			p.files = map[string][]storage.Info{}
		}
		p.files[dir] = files
	}
	return files, nil
}
