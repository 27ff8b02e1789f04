package lakesql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/lakesql/lakesql/internal/storage"
)

// A fault is what one request does in place of its work.
type fault func(ctx context.Context, cancel context.CancelFunc) error

var faults = map[string]fault{
	"error":      func(context.Context, context.CancelFunc) error { return errors.New("injected") },
	"end":        func(context.Context, context.CancelFunc) error { return fmt.Errorf("connection lost: %w", io.EOF) },
	"short read": func(context.Context, context.CancelFunc) error { return io.ErrUnexpectedEOF },
	"vanished":   func(context.Context, context.CancelFunc) error { return fs.ErrNotExist },
	"stall": func(ctx context.Context, giveUp context.CancelFunc) error {
		giveUp()
		<-ctx.Done()
		return ctx.Err()
	},
}

// faultyStore spoils one request, counting each entry of a listing as one.
type faultyStore struct {
	storage.FS
	calls  atomic.Int64
	at     int64
	fault  fault
	cancel context.CancelFunc
}

func (s *faultyStore) strike(ctx context.Context) error {
	if s.calls.Add(1) == s.at {
		return s.fault(ctx, s.cancel)
	}
	return nil
}

func (s *faultyStore) Stat(ctx context.Context, path string) (storage.Info, error) {
	if err := s.strike(ctx); err != nil {
		return storage.Info{}, err
	}
	return s.FS.Stat(ctx, path)
}

func (s *faultyStore) ReadAt(ctx context.Context, file storage.Info, p []byte, offset int64) error {
	if err := s.strike(ctx); err != nil {
		return errors.Join(err, s.FS.ReadAt(ctx, file, p[:len(p)/2], offset))
	}
	return s.FS.ReadAt(ctx, file, p, offset)
}

func (s *faultyStore) ReadAll(ctx context.Context, path string, limit int64) ([]byte, storage.Info, error) {
	data, info, err := s.FS.ReadAll(ctx, path, limit)
	if err := s.strike(ctx); err != nil {
		return data[:len(data)/2], info, err
	}
	return data, info, err
}

func (s *faultyStore) List(ctx context.Context, dir string, how storage.Listing) iter.Seq2[storage.Info, error] {
	return func(yield func(storage.Info, error) bool) {
		for entry, err := range s.FS.List(ctx, dir, how) {
			if err == nil {
				err = s.strike(ctx)
			}
			if !yield(entry, err) || err != nil {
				return
			}
		}
	}
}

// faultTables has deletes, a checkpoint, and files too large for one request.
func faultTables(t *testing.T) string {
	dir := t.TempDir()
	db := openDSN(t, dir)
	for name, properties := range map[string]string{
		"delta": "checkpoint_interval = 2", "iceberg": "table_type = 'iceberg'", "hive": "table_type = 'hive', format = 'ORC'",
	} {
		run(t, db,
			fmt.Sprintf("CREATE TABLE %s (n bigint, noise varbinary, key integer) WITH (%s, partitioned_by = ARRAY['key'])", name, properties),
			"INSERT INTO "+name+" SELECT n, sha512(to_utf8(CAST(n AS varchar))), 0 FROM "+numbers(10_000),
			"INSERT INTO "+name+" VALUES (-1, NULL, 1), (-2, NULL, 1), (-3, NULL, 2)")
		if name != "hive" {
			run(t, db, "DELETE FROM "+name+" WHERE n = -2")
		}
	}
	return dir
}

func TestAFaultAtAnyRequestGivesTheAnswerOrAnError(t *testing.T) {
	own, sales := os.DirFS(faultTables(t)), os.DirFS("testdata/sales/apac")
	const totals = "SELECT count(*), sum(n), sum(length(noise)) FROM "
	for _, c := range []struct {
		files       fs.FS
		query, want string
	}{
		{own, totals + "delta", "10002,49994996,640000"},
		{own, totals + "iceberg", "10002,49994996,640000"},
		{own, totals + "hive", "10003,49994994,640000"},
		{own, "SELECT (SELECT count(*) FROM delta), count(*) FROM iceberg", "10002,10002"},
		{sales, "SELECT count(*), sum(quantity), count(DISTINCT name) FROM sales_data JOIN products USING (product_id)", "11,22,5"},
		{sales, `SELECT sum(order_id) FROM "sales_data@t2021-11-18 09:45"`, "41"},
		{sales, "SELECT city FROM stores ORDER BY store_id", "Sydney;Mumbai;Tokyo;Osaka;Singapore"},
		{sales, "SELECT table_name FROM information_schema.tables WHERE table_schema = 'default' ORDER BY 1", "products;sales_data;stores;targets"},
	} {
		for name, fault := range faults {
			if testing.Short() && name != "end" && name != "stall" {
				continue
			}
			failures := 0
			for at, reached := int64(1), true; reached; at++ {
				store := &faultyStore{FS: storage.FromFS(c.files), at: at, fault: fault}
				got, again, err := answerDespite(t, store, c.query)
				if err == nil && got != c.want || again != c.want {
					t.Errorf("%s, with %s at request %d: got %q, %v; then %q", c.query, name, at, got, err, again)
				}
				if reached = store.calls.Load() >= at; err != nil {
					failures++
				}
			}
			if failures == 0 {
				t.Errorf("%s: no %s had any effect", c.query, name)
			}
		}
	}
}

// answerDespite also runs the query again with no fault, since nothing broken may stay in a cache.
func answerDespite(t *testing.T, store *faultyStore, query string) (first, again string, err error) {
	c, err := newConnector(Config{FS: os.DirFS("."), Threads: 2})
	if err != nil {
		t.Fatal(err)
	}
	c.store.Mount("fs", store)
	db := sql.OpenDB(c)
	defer db.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	store.cancel = cancel
	first, err = answer(ctx, db, query)
	calls := store.calls.Swap(store.at)
	again, failure := answer(t.Context(), db, query)
	if store.calls.Store(calls); failure != nil || c.env.Reserved() != 0 {
		again = fmt.Sprint(failure, ", with bytes reserved: ", c.env.Reserved())
	}
	return first, again, err
}

func TestAVacuumedFileIsReportedAsThat(t *testing.T) {
	dir := faultTables(t)
	for _, name := range []string{"delta", "iceberg"} {
		db := openDSN(t, dir)
		expect(t, db, "-3", "SELECT min(n) FROM "+name)
		err := filepath.WalkDir(filepath.Join(dir, name), func(path string, _ fs.DirEntry, err error) error {
			if strings.Contains(path, "key=2") && strings.HasSuffix(path, ".parquet") {
				return os.Remove(path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := answer(t.Context(), db, "SELECT min(n) FROM "+name); !errors.Is(err, ErrFileRemoved) || !strings.Contains(err.Error(), "VACUUM") {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
