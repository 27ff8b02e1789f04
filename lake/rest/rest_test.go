package rest_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/testkit"
	_ "github.com/lakesql/lakesql/lake/rest"
	_ "github.com/lakesql/lakesql/lake/s3"
)

func open(t *testing.T, dsn string) *sql.DB {
	t.Helper()
	db, err := sql.Open("lake", dsn)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func (m *mock) open(t *testing.T, options string) *sql.DB {
	t.Helper()
	return open(t, "rest+"+m.URL+"/api?warehouse=main%20house&schema=db"+options)
}

func run(t *testing.T, db *sql.DB, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := db.ExecContext(t.Context(), statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
}

// column returns the first and only column of a query, with spaces between its values.
func column(ctx context.Context, db *sql.DB, text string) (string, error) {
	rows, err := db.QueryContext(ctx, text)
	if err != nil {
		return "", err
	}
	defer rows.Close()
	var values []string
	for rows.Next() {
		values = append(values, "")
		if err := rows.Scan(&values[len(values)-1]); err != nil {
			return "", err
		}
	}
	return strings.Join(values, " "), rows.Err()
}

func expect(t *testing.T, db *sql.DB, text, want string) {
	t.Helper()
	if got, err := column(t.Context(), db, text); err != nil || got != want {
		t.Errorf("%s gives %q (%v), want %q", text, got, err, want)
	}
}

func expectError(t *testing.T, db *sql.DB, text string, kind error) string {
	t.Helper()
	_, err := column(t.Context(), db, text)
	if !errors.Is(err, kind) {
		t.Fatalf("%s gives %v, want %v", text, err, kind)
	}
	return err.Error()
}

const ids = `SELECT id FROM t ORDER BY id`

var setUp = []string{`CREATE SCHEMA db`, `CREATE TABLE t AS SELECT 1 AS id`}

func TestListingsPageAndNamesStayText(t *testing.T) {
	db := newMock(t, "mem://lake").open(t, "&rest_nested_namespaces=true")
	run(t, db, `CREATE SCHEMA db`, `CREATE SCHEMA other`, `CREATE SCHEMA "db.inner"`,
		`CREATE TABLE "db.inner"."a b+c?d%e#" AS SELECT 1 AS id`, `CREATE TABLE "db.inner".z (id int)`)
	expect(t, db, `SHOW SCHEMAS LIKE '%r'`, "db.inner other")
	expect(t, db, `SHOW TABLES FROM "db.inner"`, "a b+c?d%e# z")
	expect(t, db, `SELECT id FROM "db.inner"."a b+c?d%e#"`, "1")
	expectError(t, db, `CREATE SCHEMA db`, lakesql.ErrAlreadyExists)
	expectError(t, db, `CREATE TABLE "db.inner".z (id int)`, lakesql.ErrAlreadyExists)
	expectError(t, db, `SELECT * FROM missing`, lakesql.ErrTableNotFound)
	expectError(t, db, `SHOW TABLES FROM missing`, lakesql.ErrSchemaNotFound)
}

func TestOneCallForAQuery(t *testing.T) {
	db := newMock(t, "mem://lake").open(t, "")
	run(t, db, setUp...)
	ctx, counters := lakesql.WithCounters(t.Context())
	if got, err := column(ctx, db, ids); err != nil || got != "1" || counters().CatalogCalls != 1 {
		t.Errorf("got %q (%v) in %d calls", got, err, counters().CatalogCalls)
	}
}

func TestBearerToken(t *testing.T) {
	m := newMock(t, "mem://lake")
	m.with(func() { m.token = "right" })
	run(t, m.open(t, "&rest_token=right"), setUp...)
	if message := expectError(t, m.open(t, "&rest_token=hunter2"), ids, lakesql.ErrDenied); strings.Contains(message, "hunter2") {
		t.Errorf("the token is in %q", message)
	}
}

func TestOAuth(t *testing.T) {
	m := newMock(t, "mem://lake")
	db := m.open(t, "&oauth2_client_id=me&oauth2_client_secret=open%20sesame")
	grants := func(want int) {
		t.Helper()
		expect(t, db, ids, "1")
		m.with(func() {
			if m.grants != want {
				t.Errorf("%d tokens were granted, want %d", m.grants, want)
			}
		})
	}
	run(t, db, setUp...)
	grants(1)
	m.with(func() { m.token, m.tokenLife = "revoked", 1 })
	grants(2)
	time.Sleep(600 * time.Millisecond) // past half of that token's life
	grants(3)
	if message := expectError(t, m.open(t, "&oauth2_client_id=me&oauth2_client_secret=hunter2"), ids, lakesql.ErrDenied); strings.Contains(message, "hunter2") {
		t.Errorf("the secret is in %q", message)
	}
}

// failOnce answers the next request of a method with a status, after the catalog has acted on it if applied.
func (m *mock) failOnce(method string, status int, applied bool) {
	var done atomic.Bool
	m.with(func() {
		m.intercept = func(w http.ResponseWriter, r *http.Request, catalog http.Handler) {
			if r.Method != method || done.Swap(true) {
				catalog.ServeHTTP(w, r)
				return
			}
			if applied {
				catalog.ServeHTTP(httptest.NewRecorder(), r)
			}
			if status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.WriteHeader(status)
		}
	})
}

func TestFailures(t *testing.T) {
	m := newMock(t, "mem://lake")
	db := m.open(t, "")
	run(t, db, setUp...)
	m.failOnce(http.MethodGet, http.StatusServiceUnavailable, false)
	expect(t, db, ids, "1")
	m.failOnce(http.MethodPost, http.StatusConflict, false)
	run(t, db, `INSERT INTO t VALUES (2)`)
	m.failOnce(http.MethodPost, http.StatusTooManyRequests, false)
	run(t, db, `INSERT INTO t VALUES (3)`)
	m.failOnce(http.MethodPost, http.StatusForbidden, false)
	expectError(t, db, `INSERT INTO t VALUES (-1)`, lakesql.ErrDenied)
	m.failOnce(http.MethodPost, http.StatusBadGateway, false)
	expectError(t, db, `INSERT INTO t VALUES (-2)`, lakesql.ErrCommitUnknown)
	// A proxy may answer anything for a commit that the catalog has applied.
	for i, status := range []int{0, http.StatusBadGateway, http.StatusRequestTimeout, http.StatusConflict, http.StatusBadRequest} {
		m.failOnce(http.MethodPost, status, true)
		run(t, db, fmt.Sprintf(`INSERT INTO t VALUES (%d)`, 4+i))
	}
	m.failOnce(http.MethodPost, http.StatusConflict, true)
	run(t, db, `ALTER TABLE t ADD COLUMN n int`)
	expect(t, db, ids, "1 2 3 4 5 6 7 8")

	m.with(func() {
		m.intercept = func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }
	})
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := column(ctx, db, ids); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a stalled catalog gives %v", err)
	}
}

func appendAtOnce(t *testing.T, db *sql.DB, first, last int) {
	t.Helper()
	var writers sync.WaitGroup
	for id := first; id <= last; id++ {
		writers.Go(func() {
			if _, err := db.ExecContext(t.Context(), `INSERT INTO t (id) VALUES (?)`, id); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
}

func TestRacingAppends(t *testing.T) {
	db := newMock(t, "mem://lake").open(t, "")
	run(t, db, setUp...)
	appendAtOnce(t, db, 2, 9)
	expect(t, db, ids, "1 2 3 4 5 6 7 8 9")
}

func TestRefusals(t *testing.T) {
	local := newMock(t, "file://"+t.TempDir())
	db := local.open(t, "")
	run(t, db, setUp[0])
	expectError(t, db, setUp[1], lakesql.ErrDenied)
	expectError(t, db, `CREATE TABLE d (id int) WITH (table_type = 'delta')`, lakesql.ErrUnsupported)
	db = local.open(t, "&allow_outside_paths=true")
	run(t, db, setUp[1])
	local.with(func() {
		local.extras = func() object { return object{"read-restrictions": object{"required-row-filter": false}} }
	})
	expectError(t, db, ids, lakesql.ErrUnsupported)
}

func TestVendedCredentials(t *testing.T) {
	endpoint, key, secret := "http://"+testkit.Address(t, "S3"), os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "not the secret")
	root := "s3://lake/" + rand.Text()
	m := newMock(t, root)
	vend := func(secret string, life time.Duration) func() object {
		keys := func(secret string) object {
			return object{"s3.access-key-id": key, "s3.secret-access-key": secret, "s3.session-token-expires-at-ms": fmt.Sprint(time.Now().Add(life).UnixMilli())}
		}
		return func() object {
			return object{
				"config": object{"s3.endpoint": endpoint, "client.region": "us-east-1", "s3.secret-access-key": "overridden"},
				"storage-credentials": []object{
					{"prefix": "s3://", "config": keys("too wide")}, {"prefix": root, "config": keys(secret)}, {"prefix": root + "/elsewhere", "config": keys("too narrow")},
				},
			}
		}
	}
	m.with(func() { m.extras = vend(secret, time.Hour) })
	run(t, m.open(t, ""), setUp...)
	expect(t, m.open(t, ""), ids, "1")
	if _, err := column(t.Context(), m.open(t, "&rest_vended_credentials=false&region=us-east-1&endpoint="+endpoint), ids); err == nil {
		t.Error("the table can be read without the vended credentials")
	}

	// Credentials that run out in the middle of a query are renewed.
	m.with(func() {
		m.extras = func() object {
			m.extras = vend(secret, time.Hour)
			return vend("expired", -time.Second)()
		}
	})
	expect(t, m.open(t, ""), ids, "1")
}

// realServer returns a new schema of the REST server, whose S3 store is on the next port.
func realServer(t *testing.T) (db *sql.DB, uri, endpoint, schema string) {
	t.Helper()
	address, err := netip.ParseAddrPort(testkit.Address(t, "REST"))
	if err != nil {
		t.Fatal(err)
	}
	uri, endpoint, schema = "http://"+address.String(), fmt.Sprintf("http://%s:%d", address.Addr(), address.Port()+1), "s"+strings.ToLower(rand.Text())
	db = open(t, fmt.Sprintf("rest+%s?schema=%s&region=us-east-1&endpoint=%s", uri, schema, endpoint))
	run(t, db, `CREATE SCHEMA `+schema)
	return db, uri, endpoint, schema
}

func TestRealServer(t *testing.T) {
	db, _, _, schema := realServer(t)
	run(t, db, `CREATE TABLE t WITH (partitioning = ARRAY['bucket(id, 2)']) AS SELECT * FROM (VALUES 1, 2, 3) AS v (id)`, `CREATE TABLE empty (id int)`,
		`INSERT INTO t VALUES (4)`, `DELETE FROM t WHERE id = 2`, `ALTER TABLE t ADD COLUMN note varchar`, `UPDATE t SET note = 'x' WHERE id = 3`, `INSERT INTO empty VALUES (1)`)
	expect(t, db, `SHOW TABLES`, "empty t")
	expect(t, db, `SELECT CAST(id AS varchar) || coalesce(note, '') FROM t ORDER BY id`, "1 3x 4")
	first, err := column(t.Context(), db, `SELECT snapshot_id FROM "t$snapshots" WHERE parent_id IS NULL`)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, db, `SELECT id FROM "t@`+first+`" ORDER BY id`, "1 2 3")
	run(t, db, `DROP TABLE t`, `DROP TABLE empty`)
	expectError(t, db, ids, lakesql.ErrTableNotFound)
	run(t, db, `DROP SCHEMA `+schema)
}

func TestRealServerWithPyIceberg(t *testing.T) {
	python := testkit.Address(t, "PYICEBERG")
	db, uri, endpoint, schema := realServer(t)
	run(t, db, `CREATE TABLE t AS SELECT BIGINT '1' AS id, 'go' AS kind`)
	peer := exec.CommandContext(t.Context(), python, "-B", "../../testdata/iceberg/peer.py", "append_rest", uri, endpoint, schema+".t", "2")
	peer.Stderr = t.Output()
	if out, err := peer.Output(); err != nil || string(out) != `[[1,"go"],[2,"py"],[3,null]]` {
		t.Fatalf("PyIceberg reads %s (%v)", out, err)
	}
	run(t, db, `INSERT INTO t VALUES (4, 'go')`)
	expect(t, db, ids, "1 2 3 4")
}
