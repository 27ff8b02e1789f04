package hive

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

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

// pinnedCommits say, of each commit of ours that a snapshot has met, whether it had ended by then.
type pinnedCommits struct {
	listings atomic.Int64 // of the marks, counted as each begins

	mu          sync.Mutex
	unpublished map[string]bool // by the last listing
	counts      map[string]bool
}

// keepPublished takes files that have just been listed. Only marks that are listed after that can speak for
// them, and the partitions that wait together share one such listing.
func (p *pinnedCommits) keepPublished(ctx context.Context, site Site, completed []string, files []storage.Info) ([]storage.Info, error) {
	before := p.listings.Load()
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.counts == nil {
		p.counts = map[string]bool{}
	}
	for _, file := range files {
		commit, count := commitOf(file)
		if _, decided := p.counts[commit]; decided || count == 0 {
			continue
		}
		if p.listings.Load() == before || p.unpublished == nil {
			p.listings.Add(1)
			p.unpublished = nil
			marks, err := site.Marks(ctx)
			if err != nil {
				return nil, err
			}
			p.unpublished = unpublished(marks, completed)
		}
		p.counts[commit] = !p.unpublished[commit]
	}
	return slices.DeleteFunc(files, func(file storage.Info) bool {
		commit, count := commitOf(file)
		return count > 0 && !p.counts[commit]
	}), nil
}
