package iceberg

import (
	"os"
	"path"
	"strings"

	"github.com/lakesql/lakesql/internal/storage"
)

// A rebaser turns the paths that metadata records into the locations of the files.
type rebaser struct {
	recorded string // the table's location, as it is spelt
	dir      string
	moved    bool
}

func newRebaser(recorded, dir string) rebaser {
	r := rebaser{recorded: strings.TrimRight(recorded, "/"), dir: storage.Clean(recorded)}
	if dir != "" {
		r.dir, r.moved = storage.Clean(dir), storage.Clean(dir) != r.dir
	}
	return r
}

func (r rebaser) locate(recorded string) string {
	if !r.moved {
		return storage.Clean(recorded)
	}
	// Writers differ in whether they spell the scheme and host, so only the paths are compared.
	// Files that lay beside the table moved with it for as long as the two locations end alike.
	from, to, file := pathOf(r.recorded), r.dir, pathOf(recorded)
	for {
		if rest, ok := strings.CutPrefix(file, strings.TrimSuffix(from, "/")+"/"); ok {
			return storage.Join(to, rest)
		}
		if _, inside := storage.Relative(r.dir, recorded); inside || path.Base(from) != path.Base(to) || path.Dir(from) == "/" {
			return storage.Clean(recorded)
		}
		from, to = path.Dir(from), storage.Dir(to)
	}
}

func pathOf(location string) string {
	_, _, rest := storage.Split(location)
	return "/" + strings.TrimPrefix(rest, "/")
}

// isCopy tells a table that was moved from one that is merely reached through a symbolic link.
func (r rebaser) isCopy() bool {
	if !r.moved || !storage.IsLocal(r.dir) || !storage.IsLocal(r.recorded) {
		return r.moved
	}
	here, err := os.Stat(r.dir)
	if err != nil {
		return true
	}
	there, err := os.Stat(storage.Clean(r.recorded))
	return err != nil || !os.SameFile(here, there)
}

// record undoes locate. Other engines take a local path without a scheme for one on HDFS.
func (r rebaser) record(location string) string {
	if rest, inside := storage.Relative(r.dir, location); inside {
		return storage.Join(r.recorded, rest)
	}
	return withScheme(location)
}

func withScheme(location string) string {
	if storage.IsLocal(location) {
		return "file://" + pathOf(location)
	}
	return location
}
