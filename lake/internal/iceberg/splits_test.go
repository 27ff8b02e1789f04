package iceberg_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
	"github.com/lakesql/lakesql/lake/internal/write"
	"github.com/lakesql/lakesql/timetravel"
)

const filesPerManifest = 2500

// plannedTable has two manifests of files that do not exist, one for each id. It returns the second manifest too.
func plannedTable(t *testing.T) (dir, second string) {
	t.Helper()
	db, dir := newLake(t, createT)
	for first := int64(0); first < 2*filesPerManifest; first += filesPerManifest {
		iceberg.CommitFiles(t, dir, func(columns []page.Field) (files []write.File) {
			for id := first; id < first+filesPerManifest; id++ {
				stats := write.ColumnStats{Path: columns[:1], Min: page.IntValue(id), Max: page.IntValue(id)}
				files = append(files, write.File{Info: storage.Info{Path: fmt.Sprint(dir, "/", id)}, Rows: 1, Columns: []write.ColumnStats{stats}})
			}
			return files
		})
	}
	return dir, storage.Clean(value(t, db, `SELECT path FROM "t$manifests", "t$snapshots" WHERE added_snapshot_id = snapshot_id AND parent_id IS NOT NULL`))
}

// expectSplits takes count splits, which must be those of the ids from first on.
func expectSplits(t *testing.T, e *env.Env, dir string, first, count int) {
	t.Helper()
	s, err := iceberg.Open(iceberg.Site{Env: e, Store: storage.New(e), Dir: dir}).Snapshot(t.Context(), timetravel.Point{})
	check(t, err)
	wanted, id := domain.Of("id", domain.Ranges(domain.Range{Low: page.IntValue(int64(first))})), first
	for split, err := range s.Splits(t.Context(), table.Constraint{Domain: wanted}) {
		if check(t, err); split.File.Path != fmt.Sprint(dir, "/", id) {
			t.Fatalf("got %s in place of file %d", split.File.Path, id)
		}
		if id++; id == first+count {
			return
		}
	}
	t.Fatalf("the splits end before file %d", id)
}

func TestPlanningResumesWhereTheCacheEnds(t *testing.T) {
	dir, _ := plannedTable(t)
	for _, cacheSize := range []int64{1, 2 << 20, 64 << 20} {
		e := env.New(env.Settings{CacheSize: cacheSize})
		for _, c := range [][2]int{{0, 1}, {0, 1500}, {2400, 200}, {0, 2 * filesPerManifest}, {4999, 1}, {0, 2 * filesPerManifest}} {
			expectSplits(t, e, dir, c[0], c[1])
		}
		if e.CachedBytes() > cacheSize || e.Reserved() != 0 {
			t.Errorf("a cache of %d bytes holds %d, and %d are still reserved", cacheSize, e.CachedBytes(), e.Reserved())
		}
	}
}

func TestFirstSplitNeedsOneManifest(t *testing.T) {
	dir, second := plannedTable(t)
	check(t, os.Remove(second))
	expectSplits(t, env.New(env.Settings{}), dir, 0, 1)
}
