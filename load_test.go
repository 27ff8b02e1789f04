package lakesql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"
)

const rowsPerVersion = 2000

// A ledger is a table whose every version can be told from its rows: version v has the batches 1
// to v, and every row's seen is v.
type ledger struct {
	name             string
	begun, committed atomic.Int64
}

func (l *ledger) advance(db *sql.DB) error {
	version := l.begun.Add(1)
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	_, err1 := tx.Exec("UPDATE "+l.name+" SET seen = ?", version)
	_, err2 := tx.Exec("INSERT INTO "+l.name+" SELECT $1, $1, n, 'k' || CAST(n % 4 AS varchar) FROM "+numbers(rowsPerVersion), version)
	if err := errors.Join(err1, err2, tx.Commit()); err != nil {
		return err
	}
	l.committed.Store(version)
	return nil
}

// ledgerQueries each give a version first, and then what follows from it.
var ledgerQueries = []struct {
	sql  string
	rest func(v int64) string
}{
	{"SELECT max(seen), min(seen), count(*), sum(batch) FROM %[1]s", func(v int64) string { return fmt.Sprintf("%d,%d,%d", v, v*rowsPerVersion, v*(v+1)/2*rowsPerVersion) }},
	{"SELECT seen, count(DISTINCT n), count(*) FROM %[1]s WHERE key = 'k1' GROUP BY 1", func(v int64) string { return fmt.Sprintf("%d,%d", rowsPerVersion/4, v*rowsPerVersion/4) }},
	{"SELECT seen, batch, n FROM %[1]s ORDER BY batch DESC, n DESC LIMIT 1", func(v int64) string { return fmt.Sprintf("%d,%d", v, rowsPerVersion-1) }},
	{"SELECT max(a.seen), min(b.seen), count(*) FROM %[1]s a JOIN %[1]s b ON a.n = b.n AND b.batch = 1", func(v int64) string { return fmt.Sprintf("%d,%d", v, v*rowsPerVersion) }},
}

// check runs one query, which it may cancel or leave early, and holds any answer against the versions.
func (l *ledger) check(db *sql.DB, r *rand.Rand) (answered bool, err error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if r.IntN(3) == 0 {
		defer time.AfterFunc(time.Duration(r.IntN(20_000))*time.Microsecond, cancel).Stop()
	}
	if r.IntN(4) == 0 {
		var n int64
		return false, unlessCancelled(db.QueryRowContext(ctx, "SELECT n FROM "+l.name).Scan(&n))
	}
	oldest, query := l.committed.Load(), ledgerQueries[r.IntN(len(ledgerQueries))]
	got, err := answer(ctx, db, fmt.Sprintf(query.sql, l.name))
	if err != nil {
		return false, unlessCancelled(err)
	}
	for v := oldest; v <= l.begun.Load(); v++ {
		if got == strconv.FormatInt(v, 10)+","+query.rest(v) {
			return true, nil
		}
	}
	return false, fmt.Errorf("%s on %s gave %q, which is no version from %d to %d", query.sql, l.name, got, oldest, l.begun.Load())
}

func unlessCancelled(err error) error {
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// resources returns the live heap, and the open files where the system lists them.
func resources() (heap uint64, files int) {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	open, _ := os.ReadDir("/proc/self/fd")
	return stats.HeapAlloc, len(open)
}

func TestManyReadersBesideAWriter(t *testing.T) {
	const readers, queriesEach, versions = 64, 6, 5
	dir := t.TempDir()
	run(t, openDSN(t, dir), "CREATE TABLE warm AS SELECT 1 AS n") // whatever is set up once is not a leak
	before := goleak.IgnoreCurrent()
	heap, files := resources()

	db, c := openDB(t, Config{Location: dir, Threads: 4, MemoryLimit: 1 << 30})
	ledgers := []*ledger{{name: "delta"}, {name: "iceberg"}}
	for _, l := range ledgers {
		run(t, db, fmt.Sprintf("CREATE TABLE %s (batch bigint, seen bigint, n bigint, key varchar) WITH (table_type = '%[1]s', partitioned_by = ARRAY['key'])", l.name))
		if err := l.advance(db); err != nil {
			t.Fatal(err)
		}
	}
	var writing atomic.Bool
	var answers atomic.Int64
	var all sync.WaitGroup
	writing.Store(true)
	all.Go(func() {
		defer writing.Store(false)
		for i := range 2 * (versions - 1) {
			if err := ledgers[i%2].advance(db); err != nil {
				t.Error(err)
				return
			}
		}
	})
	for seed := range uint64(readers) {
		all.Go(func() {
			r := rand.New(rand.NewPCG(seed, 11))
			for i := 0; i < queriesEach || writing.Load(); i++ {
				answered, err := ledgers[r.IntN(2)].check(db, r)
				if err != nil {
					t.Error(err)
					return
				}
				if answered {
					answers.Add(1)
				}
				time.Sleep(time.Duration(i*i) * 20 * time.Millisecond) // leaves the writer its share of two cores
			}
		})
	}
	all.Wait()
	if err := db.Close(); err != nil || answers.Load() < readers {
		t.Errorf("%d answers were checked; %v", answers.Load(), err)
	}
	goleak.VerifyNone(t, before)
	if heapNow, filesNow := resources(); heapNow > heap+2<<20 || filesNow > files || c.env.Reserved() != 0 {
		t.Errorf("heap %d to %d, open files %d to %d, %d bytes reserved", heap, heapNow, files, filesNow, c.env.Reserved())
	}
}

func TestQueriesShareOneMemoryLimit(t *testing.T) {
	db, c := openDB(t, Config{Location: "mem://", MemoryLimit: 16 << 20})
	sorted := "SELECT n FROM " + numbers(100_000) + " ORDER BY -n"
	var open []*sql.Rows
	var err error
	for err == nil && len(open) < 30 {
		var rows *sql.Rows
		if rows, err = db.Query(sorted); err != nil {
			t.Fatal(err)
		}
		rows.Next()
		open, err = append(open, rows), rows.Err()
	}
	if err != nil || c.env.Reserved() > 16<<20 {
		t.Errorf("%d sorts hold %d bytes, %v", len(open), c.env.Reserved(), err)
	}
	for _, rows := range open {
		_ = rows.Close()
	}
	expect(t, db, "99999", sorted+" LIMIT 1")
}
