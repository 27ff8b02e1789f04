package all

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/internal/catalogtest"
)

func TestAStoreThatIgnoresConditionsTakesNoCommit(t *testing.T) {
	s3 := catalogtest.NewS3(t)
	dsn := "s3://b/lake?endpoint=" + s3.URL
	testkit.Run(t, testkit.Open(t, dsn), "CREATE TABLE d WITH (table_type = 'delta') AS SELECT 1 AS id", "CREATE TABLE i WITH (table_type = 'iceberg') AS SELECT 1 AS id")
	before := s3.Keys()
	s3.Check(func(r *http.Request) int {
		r.Header.Del("If-None-Match")
		return 0
	})
	db := testkit.Open(t, dsn)
	for _, name := range []string{"d", "i"} {
		testkit.Fails(t, db, "INSERT INTO "+name+" VALUES 2", errs.Unsupported, "If-None-Match")
		testkit.Want(t, db, "SELECT id FROM "+name, "1")
	}
	if after := s3.Keys(); !slices.Equal(before, after) || strings.Contains(fmt.Sprint(before), ".tmp") {
		t.Errorf("the objects were %v, and are %v", before, after)
	}
}

func TestDirectoryBuckets(t *testing.T) {
	s := server{"s3://b--use1-az4--x-s3/lake", map[string]string{"endpoint": catalogtest.NewS3(t).URL}}
	store, want := s.store(t), make([]string, 1100)
	for i := range want {
		want[i] = fmt.Sprintf("%04d", i)
		check(t, storage.Put(t.Context(), store, s.root+"/_many/"+want[i], nil))
	}
	if got := names(t, store, s.root+"/_many", storage.Listing{After: "0009"}); !slices.Equal(got, want[10:]) {
		t.Errorf("listed %d of %d names, sorted: %t", len(got), len(want[10:]), slices.IsSorted(got))
	}
	db := testkit.Open(t, s.dsn())
	testkit.Run(t, db, "CREATE TABLE t (id bigint) WITH (table_type = 'delta', checkpoint_interval = 3)")
	testkit.Run(t, db, slices.Repeat([]string{"INSERT INTO t VALUES 1"}, 7)...)
	if _, err := store.Stat(t.Context(), s.root+"/t/_delta_log/_last_checkpoint"); err != nil {
		t.Error(err)
	}
	testkit.Want(t, testkit.Open(t, s.dsn()), "SELECT sum(id) FROM t", "7")
}

func TestThrottlingOutlastsOtherFailures(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) <= 12 || strings.HasSuffix(r.URL.Path, "never") { // four attempts, of three tries each
			w.WriteHeader(http.StatusServiceUnavailable)
			fmt.Fprint(w, "<Error><Code>SlowDown</Code></Error>")
			return
		}
		serveContent(w, r)
	}))
	defer web.Close()
	store := server{options: map[string]string{"endpoint": web.URL, "access_key_id": "id", "secret_access_key": "hidden"}}.store(t)
	_, _, err := store.ReadAll(t.Context(), "s3://b/f", 1<<20)
	check(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, _, err = store.ReadAll(ctx, "s3://b/never", 1<<20)
	wantError(t, err, context.DeadlineExceeded)
}

func TestASlowUploadIsNoStall(t *testing.T) {
	t.Parallel()
	var uploads atomic.Int32
	web := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		uploads.Add(1)
		for err := error(nil); err == nil; time.Sleep(25 * time.Millisecond) {
			_, err = io.CopyN(io.Discard, r.Body, 100<<10)
		}
	}))
	defer web.Close()
	store := server{options: map[string]string{"endpoint": web.URL, "access_key_id": "id", "secret_access_key": "hidden", "storage_timeout": "1s"}}.store(t)
	if err := storage.Put(t.Context(), store, "s3://b/f", bytes.Repeat([]byte("x"), 7<<20)); err != nil || uploads.Load() != 1 {
		t.Errorf("%v, after %d uploads", err, uploads.Load())
	}
}

// A file of over 1 MB is opened by one worker's call, and closed after that call's context has ended.
func TestAnUploadLastsAsLongAsItsStatement(t *testing.T) {
	const rows = " SELECT sha512(to_utf8(CAST(a * 1000 + b AS varchar))) AS noise FROM UNNEST(sequence(1, 40)) x(a), UNNEST(sequence(0, 999)) y(b)"
	s3 := catalogtest.NewS3(t)
	db := testkit.Open(t, "s3://b/lake?endpoint="+s3.URL)
	testkit.Run(t, db, "CREATE TABLE t AS"+rows)
	ctx, cancel := context.WithCancel(t.Context())
	s3.Check(func(r *http.Request) int {
		if r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, ".parquet") {
			cancel()
			return http.StatusServiceUnavailable // which would be retried for a minute
		}
		return 0
	})
	if _, err := db.ExecContext(ctx, "INSERT INTO t"+rows); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	testkit.Want(t, db, "SELECT count(noise) FROM t", "40000")
}
