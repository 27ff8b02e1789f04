package unity

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
	_ "github.com/lakesql/lakesql/lake/azure"
	_ "github.com/lakesql/lakesql/lake/gcs"
	_ "github.com/lakesql/lakesql/lake/s3"
)

// start returns a catalog whose managed table t holds the row 1.
func start(t *testing.T) (*mock, testkit.Querier) {
	m := newMock(t)
	db := testkit.Open(t, m.dsn())
	testkit.Run(t, db, "CREATE TABLE t WITH (checkpoint_interval = 4) AS SELECT 1 AS id")
	return m, db
}

func (m *mock) table(name string) (found record) {
	m.with(func() { found = *m.schemas["default"][name] })
	return found
}

func (m *mock) logOf(name string) string {
	return text(m.table(name).info["storage_location"]) + "/_delta_log/"
}

func bothAPIs(t *testing.T, test func(*testing.T, *mock, testkit.Querier)) {
	for _, preview := range []bool{false, true} {
		t.Run(fmt.Sprint("preview=", preview), func(t *testing.T) {
			m, _ := start(t)
			m.with(func() { m.preview = preview })
			test(t, m, testkit.Open(t, m.dsn()))
		})
	}
}

// refusePublishing has the store fail as it does for a writer that dies once its commit is ratified.
func (m *mock) refusePublishing() {
	published := regexp.MustCompile(`_delta_log/\d+\.json$`)
	m.store.Check(func(r *http.Request) int {
		if r.Method == http.MethodPut && published.MatchString(r.URL.Path) {
			return http.StatusForbidden
		}
		return m.authorize(r)
	})
}

func TestCatalogSaysWhatIsCommitted(t *testing.T) {
	bothAPIs(t, func(t *testing.T, m *mock, db testkit.Querier) {
		m.refusePublishing()
		testkit.Run(t, db, "INSERT INTO t VALUES 2")
		testkit.Fails(t, db, "INSERT INTO t VALUES 9", errs.Denied)
		m.store.Check(m.authorize)
		testkit.Want(t, testkit.Open(t, m.dsn()), "SELECT * FROM main.default.t", "1; 2")
		testkit.Run(t, db, "INSERT INTO t VALUES 3", "DELETE FROM t WHERE id = 1", "UPDATE t SET id = 4 WHERE id = 3")
		if record := m.table("t"); record.latest != 4 || len(record.commits) > 0 {
			t.Errorf("the catalog is at version %v, and still keeps %v", record.latest, record.commits)
		}
		if name := m.logOf("t") + "00000000000000000004.checkpoint.parquet"; !slices.Contains(m.store.Keys(), strings.TrimPrefix(name, "s3://")) {
			t.Errorf("%s is missing", name)
		}
		m.put(m.logOf("t")+"00000000000000000005.json", []byte("not ratified"))
		cold := testkit.Open(t, m.dsn())
		testkit.Want(t, cold, "SELECT * FROM t", "2; 4")
		testkit.Want(t, cold, "SELECT * FROM t FOR VERSION AS OF 2", "1; 2; 3")
		testkit.Fails(t, cold, "SELECT * FROM t FOR VERSION AS OF 5", errs.VersionNotFound)

		m.store.Check(nil)
		folder := testkit.Open(t, "s3://lake/__unitystorage/tables?endpoint="+m.store.URL)
		m.put(m.logOf("t")+"00000000000000000005.json", []byte("{}"))
		testkit.Fails(t, folder, fmt.Sprintf("SELECT * FROM %q", m.table("t").info["table_id"]), errs.Unsupported, "catalogManaged")
	})
}

func TestRacingWritersLoseNothing(t *testing.T) {
	bothAPIs(t, func(t *testing.T, m *mock, db testkit.Querier) {
		var writers sync.WaitGroup
		for i := range 3 {
			own := testkit.Open(t, m.dsn())
			writers.Go(func() {
				for j := range 3 {
					if _, err := own.ExecContext(t.Context(), "INSERT INTO t VALUES (?)", 2+3*i+j); err != nil {
						t.Error(err)
					}
				}
			})
		}
		writers.Wait()
		testkit.Want(t, db, "SELECT count(*), sum(id) FROM t", "10,55")
	})
}

func TestAnswerToACommitIsNotTrusted(t *testing.T) {
	m, db := start(t)
	want := 1
	for _, c := range []struct {
		applied bool
		status  int
		err     error
	}{
		{true, http.StatusConflict, nil}, {true, http.StatusGatewayTimeout, nil},
		{false, http.StatusForbidden, errs.Denied}, {false, http.StatusInternalServerError, errs.CommitUnknown},
	} {
		m.with(func() {
			m.meddle = func(r *http.Request, body string, serve func()) int {
				if !strings.Contains(body, "add-commit") && (r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/tables")) {
					return 0
				}
				if c.applied {
					serve()
				}
				return c.status
			}
		})
		name := fmt.Sprint("t", c.status)
		for _, statement := range []string{
			"INSERT INTO t VALUES 2", "CREATE TABLE m" + name + " AS SELECT 1 AS id", "CREATE TABLE x" + name + " WITH (location = 's3://lake/" + name + "') AS SELECT 1 AS id",
		} {
			if _, err := db.ExecContext(t.Context(), statement); !errors.Is(err, c.err) {
				t.Errorf("%+v: %s gave %v", c, statement, err)
			}
		}
		if c.applied {
			want++
			testkit.Want(t, db, "SELECT * FROM m"+name+", x"+name, "1,1")
		}
		if left := slices.ContainsFunc(m.store.Keys(), func(key string) bool { return strings.HasPrefix(key, "lake/"+name) }); left != (c.status != http.StatusForbidden) {
			t.Errorf("%+v: the external table has files: %t", c, left)
		}
		testkit.Want(t, db, "SELECT count(*) FROM t", fmt.Sprint(want))
	}
}

func TestCommitDoesNotReachATableOfTheSameName(t *testing.T) {
	m, db := start(t)
	tx, err := testkit.Open(t, m.dsn()).BeginTx(t.Context(), nil)
	testkit.Must(t, err)
	testkit.Run(t, tx, "INSERT INTO t VALUES 2")
	testkit.Run(t, db, "DROP TABLE t", "CREATE TABLE t AS SELECT 7 AS id")
	testkit.WantError(t, tx.Commit(), errs.Conflict, "dropped")
	testkit.Want(t, db, "SELECT * FROM t", "7")
}

func TestCatalogLearnsOfEachChangeToTheDefinition(t *testing.T) {
	m := newMock(t)
	db := testkit.Open(t, m.dsn())
	testkit.Run(t, db, "CREATE TABLE t WITH (row_tracking_enabled = true) AS SELECT 1 AS id",
		"ALTER TABLE t ADD COLUMN seen map(varchar, array(timestamp(6)))", "INSERT INTO t (id) VALUES 2, 3")
	updates := strings.Join(m.table("t").updates, "\n")
	for _, want := range []string{`set-protocol .*timestampNtz`, `set-columns .*name:seen`, `set-domain-metadata map\[delta.rowTracking:map\[rowIdHighWaterMark:2\]\]`} {
		if !regexp.MustCompile(want).MatchString(updates) {
			t.Errorf("%s lacks %s", updates, want)
		}
	}
	testkit.Fails(t, db, "CREATE TABLE u (id bigint) WITH (row_changes = 'copy_on_write')", errs.Invalid, "requires", "delta.enableDeletionVectors")
	m.with(func() { m.preview = true })
	older := testkit.Open(t, m.dsn())
	testkit.Fails(t, older, "ALTER TABLE t ADD COLUMN more bigint", errs.Unsupported, "/delta/v1")
	testkit.Fails(t, older, "CREATE TABLE u (id bigint)", errs.Unsupported, "location")
}

func TestExternalTable(t *testing.T) {
	m := newMock(t)
	db := testkit.Open(t, m.dsn())
	const create = " (id integer NOT NULL, price decimal(10, 2), tags array(row(n bigint))) WITH (location = 's3://lake/x', partitioned_by = ARRAY['id'])"
	testkit.Run(t, db, "CREATE TABLE x"+create, "INSERT INTO x (id) VALUES 1")
	testkit.Want(t, db, "SELECT id FROM X", "1")
	var columns []string
	for _, column := range m.table("x").info["columns"].([]any) {
		c := column.(object)
		columns = append(columns, fmt.Sprint(c["position"], c["type_name"], " ", c["type_text"], " ", c["type_precision"], c["nullable"], c["partition_index"]))
	}
	if want := []string{"0INT int <nil> false 0", "1DECIMAL decimal(10,2) 10 true <nil>", "2ARRAY array<struct<n:bigint>> <nil> true <nil>"}; !slices.Equal(columns, want) {
		t.Errorf("the columns are %q, want %q", columns, want)
	}
	files := m.store.Keys()
	testkit.Run(t, db, "DROP TABLE x")
	if left := m.store.Keys(); !slices.Equal(left, files) {
		t.Errorf("of %q, DROP left %q", files, left)
	}
	testkit.Fails(t, db, "CREATE TABLE y"+create, errs.Invalid, "not empty")
	testkit.Fails(t, db, "CREATE TABLE y (id integer) WITH (location = '"+t.TempDir()+"')", errs.Denied, "allow_outside_paths")
	testkit.Fails(t, db, `CREATE TABLE "y.z" (id integer)`, errs.Invalid, "period")
}

func TestWhatCannotBeHonouredIsRefused(t *testing.T) {
	m, db := start(t)
	testkit.Run(t, db, "CREATE TABLE x WITH (location = 's3://lake/x') AS SELECT 1 AS id")
	for name, differences := range map[string]object{
		"filter": {"row_filter": object{"function_name": "f"}}, "masks": {"columns": []object{{"name": "id", "mask": object{"function_name": "f"}}}},
		"CSV": {"data_source_format": "CSV"}, "VIEW": {"table_type": "VIEW"}, "classic": {"table_type": "MANAGED"},
	} {
		info := object{"name": name, "schema_name": "default", "table_type": "EXTERNAL", "data_source_format": "DELTA", "storage_location": "s3://lake/x"}
		for key, value := range differences {
			info[key] = value
		}
		if m.with(func() { m.register(info) }); name != "classic" {
			testkit.Fails(t, db, `SELECT * FROM "`+name+`"`, errs.Unsupported, name)
		}
	}
	testkit.Want(t, db, "SELECT * FROM classic", "1")
	testkit.Fails(t, db, "INSERT INTO classic VALUES 2", errs.ReadOnly, "catalogManaged")
	testkit.Fails(t, db, `DROP TABLE "VIEW"`, errs.Unsupported, "VIEW")
	testkit.Fails(t, db, "ANALYZE t", errs.Unsupported, "has not allowed")
	testkit.Run(t, db, "DROP TABLE csv")
	testkit.Want(t, db, "SHOW TABLES", "VIEW; classic; filter; masks; t; x")
}

func TestPrivileges(t *testing.T) {
	m, _ := start(t)
	m.with(func() { m.readOnly = true })
	db := testkit.Open(t, m.address()+"&oauth2_client_id=app&oauth2_client_secret=hidden")
	testkit.Want(t, db, "SELECT * FROM t", "1")
	testkit.Fails(t, db, "INSERT INTO t VALUES 2", errs.Denied, "PERMISSION_DENIED")
	testkit.Fails(t, testkit.Open(t, m.dsn()+"&rest_vended_credentials=false"), "SELECT * FROM t", errs.Denied)
	_, err := testkit.Text(t.Context(), testkit.Open(t, m.address()+"&rest_token=wrong-secret"), "SELECT * FROM t")
	if testkit.WantError(t, err, errs.Denied); strings.Contains(fmt.Sprint(err), "wrong-secret") {
		t.Errorf("the error has the token: %v", err)
	}
	_, err = lakesql.NewConnector(lakesql.Config{Location: "unity://host"})
	testkit.WantError(t, err, errs.Invalid, "name of a catalog")
}

func TestCredentialsAreRenewedWithinAStatement(t *testing.T) {
	m, _ := start(t)
	const life = time.Second
	m.with(func() { m.life = life })
	var slow sync.Once
	m.store.Check(func(r *http.Request) int {
		defer slow.Do(func() { time.Sleep(life) })
		return m.authorize(r)
	})
	testkit.Want(t, testkit.Open(t, m.dsn()), "SELECT * FROM t", "1")
}

func TestAzureAndGoogleGetTheNewestCredentials(t *testing.T) {
	var seen sync.Map
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen.Store(r.URL.Query().Get("sig")+strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), true)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer store.Close()
	m := newMock(t)
	t.Setenv("STORAGE_EMULATOR_HOST", "")
	db := testkit.Open(t, m.dsn()+"&protocol=http&localemu=true&domain="+store.Listener.Addr().String()+"&gcs_endpoint="+store.URL)
	for name, location := range map[string]string{"azure": "abfss://lake@account.dfs.core.windows.net/t", "google": "gs://lake/t"} {
		m.with(func() {
			m.life = time.Millisecond
			m.register(object{"name": name, "schema_name": "default", "table_type": "EXTERNAL", "data_source_format": "DELTA", "storage_location": location})
		})
		seen.Clear()
		for range 2 {
			time.Sleep(2 * time.Millisecond)
			_, err := testkit.Text(t.Context(), db, "SELECT * FROM "+name)
			if testkit.WantError(t, err, errs.Denied); strings.Contains(fmt.Sprint(err), "vended") {
				t.Errorf("the error has the credential: %v", err)
			}
		}
		count := 0
		for key := range seen.Range {
			if _, vended := m.keys.Load(key); !vended {
				t.Errorf("%s got %q", name, key)
			}
			count++
		}
		if count < 2 {
			t.Errorf("%s got %d credentials", name, count)
		}
	}
}

func TestUpkeepNeedsTheCatalogsLeave(t *testing.T) {
	m, db := start(t)
	testkit.Run(t, db, "INSERT INTO t VALUES 2", "ALTER TABLE t SET PROPERTIES deleted_file_retention = '0 seconds', log_retention = '0 seconds'")
	for _, c := range [][2]string{{"OPTIMIZE t", "DATA_REORGANIZATION"}, {"VACUUM t DRY RUN", "DATA_CLEANUP"}} {
		testkit.Fails(t, db, c[0], errs.Unsupported, "has not allowed")
		m.with(func() { m.allowed = append(m.allowed, c[1]) })
		testkit.Run(t, db, c[0])
	}
	testkit.Want(t, db, `SELECT record_count FROM "t$files"`, "2")
	testkit.Run(t, db, "INSERT INTO t VALUES 3", "RESTORE TABLE t TO VERSION AS OF 1", "VACUUM t")
	testkit.Want(t, db, `SELECT min(version) FROM "t$history"`, "0")
	testkit.Run(t, db, "ALTER TABLE t RENAME TO u")
	testkit.Want(t, db, "SELECT * FROM u", "1; 2")
	testkit.Run(t, db, "CREATE OR REPLACE TABLE u (id bigint GENERATED ALWAYS AS IDENTITY, p varchar) WITH (partitioned_by = ARRAY['p'])",
		"MERGE INTO u USING (VALUES 'a') s (p) ON false WHEN NOT MATCHED THEN INSERT (p) VALUES (s.p)")
	testkit.Want(t, db, "SELECT * FROM u", "1,a")
}
