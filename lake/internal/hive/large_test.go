package hive_test

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
)

// largeFolder fills table t with 30 partitions of 40 files, and counts the listings that take in all of it or one partition.
func largeFolder(t *testing.T, store *ct.Store) (put func(path, query string), listings *atomic.Int64) {
	file := ct.DataFile(t, "PARQUET", "SELECT 1 AS id")
	for i := range 1200 {
		ct.Must(t, storage.Put(t.Context(), store, fmt.Sprintf("t/p=%d/%d.parquet", 10+i/40, i), file))
	}
	listings = new(atomic.Int64)
	store.Watch(func(operation, path string) error {
		if operation == "list" && (path == "t" || strings.HasPrefix(path, "t/p=")) {
			listings.Add(1)
		}
		return nil
	})
	return func(path, query string) {
		ct.Must(t, storage.Put(t.Context(), store, "t/"+path, ct.DataFile(t, "PARQUET", "SELECT "+query)))
	}, listings
}

func TestOnePartitionOfALargeFolder(t *testing.T) {
	store := ct.NewStore(t)
	put, _ := largeFolder(t, store)
	fresh := func() ct.DB { return ct.Open(t, store.Root) }
	whole := fresh().Want("SELECT sum(id) FROM t", "1200")
	if work := fresh().Want("SELECT sum(id) FROM t WHERE p = 11", "40"); work.BytesRead > whole.BytesRead/10 || work.PartitionsSkipped != 29 {
		t.Errorf("one partition took %+v, and all %+v", work, whole)
	}
	fresh().Want("SELECT count(*) FROM t WHERE p = 99", "0")

	// No guess sees these files.
	put("p=11/z.parquet", "5000000000 AS id, 'x' AS rare")
	fresh().Want("SELECT max(id) FROM t WHERE p = 11", "5000000000")
	fresh().Want("SELECT count(rare) FROM t WHERE p = 12", "0")
	fresh().Fails("SELECT absent FROM t WHERE p = 12", errs.Invalid, "absent")
	db := fresh()
	db.Want("SELECT * FROM t WHERE p = 12 LIMIT 1", "1,NULL,12")
	put("p=13/z.parquet", "1 AS id, true AS later")
	db.Want("SELECT * FROM t WHERE p = 13 ORDER BY later LIMIT 1", "1,NULL,true,13")
	put("p=09/z.parquet", "7 AS id")
	db.Want("SELECT id, p FROM t WHERE p < '1'", "7,09")
}

func TestADeclaredTableIsListedOnlyWhereItIsRead(t *testing.T) {
	store := ct.NewStore(t)
	db := ct.Open(t, store.Root)
	db.Run("CREATE TABLE t (id integer, p bigint) WITH (table_type = 'hive', partitioned_by = ARRAY['p'])")
	_, listings := largeFolder(t, store)
	if db.Run("INSERT INTO t VALUES (2, 11)"); listings.Load() > 0 {
		t.Errorf("an INSERT made %d listings of data", listings.Load())
	}
	db.Want("SELECT sum(id) FROM t WHERE p = 12", "40")
	listings.Store(0)
	if db.Want("SELECT sum(id) FROM t WHERE p = 12", "40"); listings.Load() != 2 {
		t.Errorf("one partition took %d listings", listings.Load())
	}
	db.Want("SELECT sum(id) FROM t WHERE p = 11", "42")
	db.Want("SELECT (SELECT sum(id) FROM t WHERE p = 11) + (SELECT sum(id) FROM t WHERE p > 11)", "1162")
}

// The time of one partition of 100 files should hardly depend on the number of others.
func BenchmarkOnePartition(b *testing.B) {
	for _, files := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			dir, file := b.TempDir(), ct.DataFile(b, "PARQUET", "SELECT 1 AS id")
			for i := range files {
				if folder := fmt.Sprintf("%s/t/p=%d", dir, i/100); i%100 == 0 {
					ct.Put(b, folder+"/0.parquet", file)
				} else {
					ct.Must(b, os.Link(folder+"/0.parquet", fmt.Sprintf("%s/%d.parquet", folder, i%100)))
				}
			}
			for b.Loop() {
				ct.Open(b, dir).Want("SELECT sum(id) FROM t WHERE p = 7", "100")
			}
		})
	}
}
