package lake_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
)

var kinds = []string{"delta", "hive", "iceberg"}

func create(name, kind string) string {
	return "CREATE TABLE " + name + " WITH (table_type = '" + kind + "', partitioned_by = ARRAY['p']) AS SELECT 1 AS id, 'x' AS p"
}

func TestLifecycle(t *testing.T) {
	t.Run("disk", func(t *testing.T) {
		dir := t.TempDir()
		ct.Lifecycle(t, ct.Subject{DSN: dir})
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%v and %v are left", left, ct.Files(t, dir))
		}
	})
	t.Run("object store", func(t *testing.T) { ct.Lifecycle(t, ct.Subject{DSN: ct.NewStore(t).Root + "/lake", NoRenames: true}) })
}

func TestLayoutsAndCase(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Shop")
	file := ct.DataFile(t, "PARQUET", "SELECT 1 AS id")
	for _, path := range []string{"Top/a.parquet", "Sales/Orders/a.parquet", "hr.db/staff/k=1/a", "Lone.parquet", "hr.db/extra.parquet", "_hidden/a.parquet"} {
		ct.Put(t, filepath.Join(dir, path), file)
	}
	ct.Put(t, filepath.Join(dir, "docs/notes.txt"), []byte("notes"))
	db := ct.Open(t, dir)
	for _, name := range []string{"top", "default.TOP", "sales.orders", "shop.SALES.orders", "HR.staff", `"lone.parquet"`, `hr."extra.parquet"`, `"sales/orders/a.parquet"`} {
		db.Want("SELECT id FROM "+name, "1")
	}
	db.Want("SHOW SCHEMAS", "Sales; default; hr; information_schema")
	db.Want("SHOW TABLES", "Lone.parquet; Top")
	db.Want("SHOW TABLES FROM hr", "extra.parquet; staff")
	ct.Open(t, dir+"?schema=hr&catalog=other").Want("SELECT count(*) FROM staff, other.sales.orders", "1")

	db.Fails("SELECT * FROM tops", errs.TableNotFound, `"tops"`, `did you mean "Top"`)
	db.Fails("SELECT * FROM staff", errs.TableNotFound, `"staff" in schema "hr"`)
	db.Fails("SELECT * FROM sale.orders", errs.SchemaNotFound, `did you mean "Sales"`)
	db.Fails("SELECT * FROM docs", errs.TableNotFound, "no Parquet, ORC, Avro")
	db.Fails("SELECT * FROM _hidden", errs.TableNotFound)
	db.Fails(`SELECT * FROM "top@v1"`, errs.Unsupported, "time travel")

	if err := os.Mkdir(filepath.Join(dir, "TOP"), 0o777); err == nil { // the disk tells the two apart
		db.Want(`SELECT id FROM "Top"`, "1")
		db.Fails("SELECT * FROM tOp", errs.Invalid, "ambiguous")
	}
}

func TestMissingFolder(t *testing.T) {
	db := ct.Open(t, filepath.Join(t.TempDir(), "typo"))
	ct.WantError(t, db.Ping(), nil, "typo", "does not exist")
	db.Fails("SELECT * FROM t", errs.TableNotFound, "typo")
	db.Fails("SHOW TABLES", nil, "typo")
	db.Run("DROP TABLE IF EXISTS t", "CREATE TABLE IF NOT EXISTS t (id bigint)")
}

func TestOneTablesOwnFolder(t *testing.T) {
	for _, kind := range kinds {
		dir := t.TempDir()
		ct.Open(t, dir).Run(create("events", kind))
		db := ct.Open(t, filepath.Join(dir, "events"))
		db.Run("INSERT INTO events VALUES (2, 'y')")
		db.Want("SELECT sum(id) FROM EVENTS", "3")
		db.Want("SHOW TABLES", "events")
		db.Fails("SELECT * FROM data", errs.TableNotFound)
		db.Fails("CREATE TABLE inner_table (a bigint)", errs.Invalid, "one table's folder")
	}
}

func TestOwnFolderOfTableFiledByDate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "clicks")
	file := ct.DataFile(t, "PARQUET", "SELECT 1 AS id")
	ct.Put(t, filepath.Join(dir, "2023/12/31/a.parquet"), file)
	ct.Put(t, filepath.Join(dir, "2024-01-01/a.parquet"), file)
	ct.Open(t, dir).Want("SELECT sum(id) FROM clicks", "2")

	ct.Put(t, filepath.Join(dir, "users/a.parquet"), file)
	ct.Open(t, dir).Fails("SELECT * FROM clicks", errs.TableNotFound)
}

func TestStatsBoundBooleanAndTimestampKeys(t *testing.T) {
	dir := t.TempDir()
	for b, ts := range map[string]string{"true": "1969-12-31 23:59:59.123", "false": "2020-01-01 00:00:00.000"} {
		file := ct.DataFile(t, "PARQUET", "SELECT "+b+" AS b, TIMESTAMP '"+ts+"' AS ts")
		ct.Put(t, filepath.Join(dir, "t", "b="+b, "ts="+strings.ReplaceAll(ts, ":", "%3A"), "a.parquet"), file)
	}
	db := ct.Open(t, dir)
	stats, _, err := db.Text("SHOW STATS FOR t")
	for _, bounds := range []string{"false,true", "1969-12-31 23:59:59.123", "2020-01-01 00:00:00.000"} {
		if err != nil || !strings.Contains(stats, bounds) {
			t.Errorf("the statistics %s (error: %v) lack %s", stats, err, bounds)
		}
	}
}

// The data files of a Delta or Iceberg table include those that it has removed.
func TestManagedFilesAreNeverReadAsPlain(t *testing.T) {
	for _, kind := range []string{"delta", "iceberg"} {
		db := ct.Open(t, t.TempDir())
		db.Run("CREATE SCHEMA s", create("s.t", kind), create("top", kind))
		db.Fails("SELECT * FROM s", errs.TableNotFound, "a schema's folder")
		for _, name := range []string{"top.data", `"top/data"`, `"top/p=x"`, `top."p=x"`, `s."t/data"`} {
			if rows, _, err := db.Text("SELECT * FROM " + name); err == nil {
				t.Errorf("%s in a table of type %s gave %s", name, kind, rows)
			}
		}
	}
	dir := t.TempDir()
	ct.Put(t, filepath.Join(dir, "t/a.parquet"), ct.DataFile(t, "PARQUET", "SELECT 1 AS id"))
	ct.Must(t, os.Mkdir(filepath.Join(dir, "t/_delta_log"), 0o777))
	ct.Open(t, dir).Fails("SELECT * FROM t", errs.TableNotFound, "holds no commit")
	ct.Must(t, os.Rename(filepath.Join(dir, "t/_delta_log"), filepath.Join(dir, "t/.hoodie")))
	ct.Put(t, filepath.Join(dir, "t/.hoodie/hoodie.properties"), []byte("x"))
	ct.Open(t, dir).Fails("SELECT * FROM t", errs.Unsupported, "Hudi")
}

func TestNamesStayInsideTheRoot(t *testing.T) {
	dir := t.TempDir()
	ct.Put(t, filepath.Join(dir, "secret/a.parquet"), ct.DataFile(t, "PARQUET", "SELECT 1 AS id"))
	ct.Must(t, os.MkdirAll(filepath.Join(dir, "lake/s"), 0o777))
	db := ct.Open(t, filepath.Join(dir, "lake"))
	for _, name := range []string{`"../secret"`, `".."."secret"`, `"s/../../secret"`, `"` + filepath.ToSlash(dir) + `/secret/a.parquet"`} {
		db.Fails("SELECT * FROM "+name, nil, "does not exist")
		db.Fails("DROP TABLE "+name, nil, "does not exist")
		db.Fails("CREATE TABLE "+name+" (a bigint)", nil)
	}
	db.Fails(`CREATE SCHEMA "../up"`, errs.Invalid)
	db.Fails("CREATE TABLE t (a bigint) WITH (location = '"+dir+"/elsewhere')", errs.Unsupported, "location")
	if files := ct.Files(t, dir); !slices.Equal(files, []string{"secret/a.parquet"}) {
		t.Errorf("the files are now %v", files)
	}
}

func TestTableMadeAgainAsAnotherType(t *testing.T) {
	dir := t.TempDir()
	reader, writer := ct.Open(t, dir), ct.Open(t, dir)
	for _, kind := range []string{"hive", "delta", "iceberg", "hive", "iceberg", "delta", "hive"} {
		writer.Run("DROP TABLE IF EXISTS t", "CREATE TABLE t WITH (table_type = '"+kind+"') AS SELECT '"+kind+"' AS kind")
		reader.Want("SELECT * FROM t", kind)
	}
}

func TestUncommittedTableDoesNotExist(t *testing.T) {
	for _, kind := range kinds {
		dir := t.TempDir()
		tx, err := ct.Open(t, dir).Begin()
		ct.Must(t, err)
		for _, statement := range []string{create("t", kind), "ALTER TABLE t ADD COLUMN c bigint"} { // which flushes the rows to a file
			_, err = tx.Exec(statement)
			ct.Must(t, err)
		}
		other := ct.Open(t, dir)
		other.Fails("SELECT * FROM t", errs.TableNotFound)
		other.Want("SHOW TABLES", "")
		ct.Must(t, tx.Rollback())
		if files := ct.Files(t, dir); len(files) > 0 {
			t.Errorf("%s: %v are left", kind, files)
		}
		other.Run(create("t", "hive"))
	}
}

func withoutMarks(files []string) []string {
	return slices.DeleteFunc(files, func(file string) bool { return strings.Contains(file, "_lakesql/") })
}

func TestDropTakesOnlyTheTablesFiles(t *testing.T) {
	for _, kind := range kinds {
		dir := t.TempDir()
		db := ct.Open(t, dir)
		db.Run(create("t", kind), create("t2", kind), "INSERT INTO t VALUES (2, 'y')")
		ct.Put(t, filepath.Join(dir, "t/notes.txt"), []byte("mine"))
		ct.Put(t, filepath.Join(dir, "t/.git/config"), []byte("mine"))
		ct.Must(t, os.MkdirAll(filepath.Join(dir, "t2/p=x"), 0o777))
		if err := os.Symlink(filepath.Join(dir, "t2/p=x"), filepath.Join(dir, "t/p=linked")); err != nil {
			t.Skip("no symbolic links:", err)
		}
		left := []string{".git/config", "notes.txt"}
		if kind != "hive" { // for which the link is a partition
			ct.Put(t, filepath.Join(dir, "t/export.parquet"), ct.DataFile(t, "PARQUET", "SELECT 1 AS id"))
			ct.Put(t, filepath.Join(dir, "t/data/old.parquet"), ct.DataFile(t, "PARQUET", "SELECT 1 AS id"))
			left = []string{".git/config", "data/old.parquet", "export.parquet", "notes.txt", "p=linked"}
		}
		db.Run("DROP TABLE t")
		if files := withoutMarks(ct.Files(t, filepath.Join(dir, "t"))); !slices.Equal(files, left) {
			t.Errorf("%s: %v are left", kind, files)
		}
		db.Want("SELECT id FROM t2", "1")
		db.Want("SHOW TABLES", "t2")
		db.Fails("SELECT * FROM t", errs.TableNotFound)
	}
}

func TestDropSparesNestedTablesAndSchemas(t *testing.T) {
	dir := t.TempDir()
	db := ct.Open(t, dir)
	db.Run(create("t", "delta"), create("u", "delta"))
	ct.Must(t, os.Rename(filepath.Join(dir, "u"), filepath.Join(dir, "t/u")))
	ct.Put(t, filepath.Join(dir, "s/plain/a.parquet"), ct.DataFile(t, "PARQUET", "SELECT 1 AS id"))
	db.Run("DROP TABLE t")
	db.Want("SELECT id FROM t.u", "1")
	db.Fails("SELECT * FROM t", errs.TableNotFound, "a table of its own")
	db.Fails("DROP TABLE s", errs.Invalid, "schema")
	db.Fails(create("s", "delta"), errs.AlreadyExists)
	db.Want("SELECT id FROM s.plain", "1")
}

func TestReadOnly(t *testing.T) {
	dir := t.TempDir()
	ct.Open(t, dir).Run("CREATE SCHEMA s", create("t", "hive"))
	db := ct.Open(t, dir+"?readonly=true")
	for _, statement := range []string{"CREATE SCHEMA x", "DROP SCHEMA s", create("u", "hive"), "DROP TABLE t", "INSERT INTO t VALUES (2, 'y')"} {
		db.Fails(statement, errs.ReadOnly)
	}
}

func TestEmbeddedFolder(t *testing.T) {
	connector, err := lakesql.NewConnector(lakesql.Config{FS: os.DirFS("../testdata/hive"), Location: "catalog"})
	ct.Must(t, err)
	db := sql.OpenDB(connector)
	defer db.Close()
	var count int
	if err := db.QueryRow("SELECT count(*) FROM catalog.shop.orders").Scan(&count); err != nil || count != 4 {
		t.Errorf("got %d rows (error: %v), want 4", count, err)
	}
}

// No request is answered until all of the first round have arrived, so a lookup that made them one
// after another would fail.
func TestDeltaTableIsFoundInOneRound(t *testing.T) {
	store := ct.NewStore(t)
	ct.Open(t, store.Root).Run("CREATE SCHEMA s", create("s.t", "delta"))
	const round = 5
	var mu sync.Mutex
	var seen []string
	full := make(chan struct{})
	store.Watch(func(operation, path string) error {
		mu.Lock()
		if seen = append(seen, operation+" "+path); len(seen) == round {
			close(full)
		}
		mu.Unlock()
		select {
		case <-full:
			return nil
		case <-time.After(10 * time.Second):
			return os.ErrDeadlineExceeded
		}
	})
	e := env.New(env.Settings{})
	catalog, err := lake.Open(t.Context(), table.OpenRequest{Env: e, Store: storage.New(e), Location: store.Root})
	ct.Must(t, err)
	if _, err := catalog.Lookup(t.Context(), table.Name{Schema: "s", Table: "t"}); err != nil || len(seen) != round {
		t.Errorf("the requests were %s (error: %v)", strings.Join(seen, ", "), err)
	}
}

func TestOpenRefusesWhatItCannotServe(t *testing.T) {
	_, err := lake.Open(t.Context(), table.OpenRequest{})
	ct.WantError(t, err, errs.Invalid)
	for dsn, pkg := range map[string]string{"thrift://localhost:9083": "lake/hms", "glue://": "lake/glue", "s3://bucket": "lake/s3"} {
		_, err := sql.Open("lake", dsn)
		ct.WantError(t, err, errs.Unsupported, `import _ "github.com/lakesql/lakesql/`+pkg)
	}
}

func TestColumnsOfManyTablesTakeLinearWork(t *testing.T) {
	file := ct.DataFile(t, "PARQUET", "SELECT 1 AS id")
	listed := func(tables int) int64 {
		dir := t.TempDir()
		for i := range tables {
			ct.Put(t, filepath.Join(dir, fmt.Sprint("t", i), "a.parquet"), file)
		}
		ctx, counters := env.WithCounters(t.Context())
		var columns int
		err := ct.Open(t, dir).QueryRowContext(ctx, "SELECT count(*) FROM information_schema.columns WHERE table_schema = 'default'").Scan(&columns)
		if err != nil || columns != tables {
			t.Fatalf("got %d columns of %d tables (error: %v)", columns, tables, err)
		}
		return counters.Get(env.FilesListed)
	}
	if few, many := listed(10), listed(100); few == 0 || many > 11*few {
		t.Errorf("listed %d files for 10 tables, and %d for 100", few, many)
	}
}
