// Package delta reads and writes Delta Lake tables, as PROTOCOL.md of delta-io/delta defines them.
package delta

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
	"github.com/lakesql/lakesql/timetravel"
)

// A Location is where a table lies.
type Location struct {
	Env      *env.Env
	Store    *storage.Store
	Dir      string // holds _delta_log
	ReadOnly error  // if set, why the table may not be written
	Name     string // what statements call the table, for an error that suggests one
	Fence    write.Fence
	// Ratifier is set for a catalog-managed table, which cannot be read without it.
	Ratifier Ratifier
}

// A log is the way to one table's files. All that is worth keeping is in the Env's cache.
type log struct {
	Location
	dir       string
	committer committer
}

func newLog(at Location) *log {
	l := &log{Location: at, dir: storage.Join(at.Dir, logFolder)}
	if l.committer = (storeCommitter{l}); at.Ratifier != nil {
		l.committer = catalogCommitter{l}
	}
	return l
}

// Open returns the table at a location, without I/O. If there is none, Snapshot gives errs.TableNotFound.
func Open(at Location) table.Table { return newLog(at) }

// Snapshot implements table.Table.
func (l *log) Snapshot(ctx context.Context, point timetravel.Point) (table.Snapshot, error) {
	st, err := l.stateAt(ctx, point)
	if err != nil {
		return nil, l.named(err)
	}
	s, err := l.withClustering(ctx, st)
	if err != nil {
		return nil, l.named(err)
	}
	return s, nil
}

func (l *log) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", l.Dir, err)
}

// locate returns the location of a path in the log. One that is absolute and out of reach may date
// from before the table was copied here, and is then looked for under the table's folder.
func (l *log) locate(uri string) string {
	decoded := decodedPath(uri)
	if !storage.IsAbsolute(uri) {
		return storage.Join(l.Dir, decoded)
	}
	location, folder := storage.Clean(decoded), "/"+path.Base(l.Dir)+"/"
	if i := strings.LastIndex(location, folder); i >= 0 && l.Store.Check(location) != nil {
		return storage.Join(l.Dir, location[i+len(folder):])
	}
	return location
}

// width returns how many small files of the log to read at once. On a remote store it covers, in
// one round trip, the 100 commits that some writers leave between checkpoints.
func (l *log) width() int {
	if storage.IsRemote(l.Dir) {
		return 128
	}
	return min(16*l.Env.Threads, 128) // each is so little work that a shorter queue leaves threads idle
}
