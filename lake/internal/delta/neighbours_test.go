package delta_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/internal/catalogtest"
	"github.com/lakesql/lakesql/lake/internal/testlake"
)

// onS3 returns a catalog with a table t of one commit, and a way to put a file in its log as another engine would.
func onS3(t *testing.T) (store *catalogtest.S3, db testlake.DB, put func(name, contents string)) {
	store = catalogtest.NewS3(t)
	db = testlake.Open(t, "s3://lake/w?use_path_style=true&endpoint="+store.URL)
	db.Run("CREATE TABLE t AS SELECT 1 AS id")
	return store, db, func(name, contents string) {
		store.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodPut, "/lake/w/t/_delta_log/"+name, strings.NewReader(contents)))
	}
}

// Trino's S3NativeTransactionLogSynchronizer is the model.
func TestTrinosLockIsHonoured(t *testing.T) {
	_, db, put := onS3(t)
	lock := func(until time.Duration) {
		put("_sb_lock/00000000000000000001.json.sb-lock_20240101_000000_00001_abcde",
			fmt.Sprintf(`{"clusterId":"trino-434-node","owningQuery":"20240101_000000_00001_abcde","expirationEpochMillis":%d}`, time.Now().Add(until).UnixMilli()))
	}
	lock(time.Hour)
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err := db.ExecContext(ctx, "INSERT INTO t VALUES 2")
	testkit.WantError(t, err, context.DeadlineExceeded)
	lock(-time.Second)
	db.Run("INSERT INTO t VALUES 3")
	db.Expect("SELECT * FROM t", "1", "3")
}

func TestLockIsTakenOnceTrinoHasWritten(t *testing.T) {
	store, db, put := onS3(t)
	var mu sync.Mutex
	var steps []string
	store.Check(func(r *http.Request) int {
		mu.Lock()
		defer mu.Unlock()
		if _, name, inLog := strings.Cut(r.URL.Path, "_delta_log/"); inLog && (r.Method == http.MethodPut || r.Method == http.MethodDelete) {
			name, _, _ = strings.Cut(name, ".sb-lock_")
			steps = append(steps, r.Method+" "+strings.ReplaceAll(name, "0", ""))
		}
		return 0
	})
	db.Run("INSERT INTO t VALUES 2")
	put("00000000000000000002.json", `{"commitInfo":{"operation":"WRITE","clusterId":"trino-434-node"}}`)
	db.Run("INSERT INTO t VALUES 3")
	mu.Lock()
	defer mu.Unlock()
	if want := []string{"PUT 1.json", "PUT 2.json", "PUT _sb_lock/3.json", "PUT 3.json", "DELETE _sb_lock/3.json"}; !slices.Equal(steps, want) {
		t.Errorf("got %q, want %q", steps, want)
	}
}

func TestTableOfTheDynamoDBLogStoreIsNotWritten(t *testing.T) {
	for name, contents := range map[string]string{
		".tmp/00000000000000000000.json.0c6f0f9e-6d0b-4a43-8f5e-0a1b2c3d4e5f": "{}",
		"00000000000000000001.json": `{"metaData":{"id":"1","schemaString":"{\"type\":\"struct\",\"fields\":[{\"name\":\"id\",\"type\":\"integer\"}]}",` +
			`"configuration":{"spark.delta.logStore.s3a.impl":"io.delta.storage.S3DynamoDBLogStore"}}}`,
	} {
		_, db, put := onS3(t)
		put(name, contents)
		testkit.Fails(t, db, "INSERT INTO t VALUES 2", errs.Unsupported, "DynamoDB")
		db.Expect("SELECT * FROM t", "1")
	}
}

func TestDeltalakeAppendsBesideUs(t *testing.T) {
	for _, store := range []string{"disk", "S3"} {
		t.Run(store, func(t *testing.T) {
			testkit.Address(t, "PYTHON")
			dir, options := t.TempDir(), ""
			if store == "S3" {
				url := "http://" + testkit.Address(t, "S3")
				dir, options = "s3://lake/"+catalogtest.FreshName(), "?endpoint="+url
				t.Setenv("AWS_ENDPOINT_URL", url)
				t.Setenv("AWS_ALLOW_HTTP", "true")
			}
			db := testlake.Open(t, dir+options)
			db.Run("CREATE TABLE t (id bigint)")
			ours := 0
			var appending sync.WaitGroup
			ctx, stop := context.WithCancel(t.Context())
			defer appending.Wait()
			defer stop()
			appending.Go(func() {
				for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
					if theirs, _ := db.Try("SELECT id FROM t WHERE id > 0"); len(theirs) > ours/2 { // so that deltalake is not starved
						if _, err := db.Try("INSERT INTO t VALUES 0"); err != nil {
							t.Error(err)
						}
						ours++
					}
				}
			})
			deltalake(t, "append_ids", dir+"/t", "10")
			stop()
			appending.Wait()
			db.Expect("SELECT count(*), sum(id) FROM t", fmt.Sprint(ours+10, "|55"))
		})
	}
}
