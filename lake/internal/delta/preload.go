package delta

import (
	"context"
	"io"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// preloadBytes is the size up to which a remote checkpoint is fetched in one request. Planning reads
// nearly all of it, which would otherwise take a round trip each for the footer, the metadata and
// every few megabytes of adds.
const preloadBytes = 16 << 20

func (l *log) parquetFile(f logFile) table.File {
	file := table.File{Info: f.Info, Store: l.Store, Format: table.Parquet}
	if storage.IsRemote(f.Path) && f.Size > 0 && f.Size <= min(preloadBytes, l.cacheRoom()/4) {
		file.Store = preloaded{l.Store, l.Env, f}
	}
	return file
}

// cacheRoom returns the bytes that the cache can be expected to keep.
func (l *log) cacheRoom() int64 { return min(l.Env.CacheSize, l.Env.MemoryLimit/2) }

// preloaded is a store that reads one file from a cached copy.
type preloaded struct {
	storage.FS
	env  *env.Env
	file logFile
}

func preloadKey(f logFile) string { return "delta.bytes " + f.key }

func (p preloaded) ReadAt(ctx context.Context, _ storage.Info, into []byte, offset int64) error {
	data, err := env.Cached(ctx, p.env, preloadKey(p.file), func(ctx context.Context) ([]byte, int64, error) {
		data := make([]byte, p.file.Size)
		return data, p.file.Size, p.FS.ReadAt(ctx, p.file.Info, data, 0)
	})
	if err == nil && copy(into, data[min(offset, p.file.Size):]) < len(into) {
		return io.ErrUnexpectedEOF
	}
	return err
}
