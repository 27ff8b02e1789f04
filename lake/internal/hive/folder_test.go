package hive_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/errs"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
)

// folder returns a catalog whose table t has a Parquet file of each query.
func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for path, query := range files {
		ct.Put(t, filepath.Join(dir, "t", path), ct.DataFile(t, "PARQUET", "SELECT "+query))
	}
	return dir
}

const columnsOfT = "SELECT column_name, data_type FROM information_schema.columns WHERE table_name = 't' ORDER BY ordinal_position"

func TestMergedSchemas(t *testing.T) {
	db := ct.Open(t, folder(t, map[string]string{
		"a.parquet": `1 AS id, REAL '0.5' AS x, DECIMAL '1.25' AS d, TIMESTAMP '2020-01-01 00:00:00.123' AS ts, CAST(ROW(1) AS row(a integer)) AS r`,
		"b.parquet": `CAST(ROW('z', 2) AS row(b varchar, a bigint)) AS r, 5000000000 AS "ID", 0.1e0 AS x, DECIMAL '1234.5' AS d,
			TIMESTAMP '1500-01-01 00:00:00.123456789' AS ts, ARRAY[1] AS added`,
	}))
	db.Want(columnsOfT, "id,bigint; x,double; d,decimal(6,2); ts,timestamp(9); r,row(a bigint, b varchar); added,array(integer)")
	db.Want("SELECT * FROM t ORDER BY id", `1,0.5,1.25,2020-01-01T00:00:00.123Z,{"a":1,"b":null},NULL; `+
		`5000000000,0.1,1234.50,1500-01-01T00:00:00.123456789Z,{"a":2,"b":"z"},[1]`)
}

func TestDriftingTypes(t *testing.T) {
	db := ct.Open(t, folder(t, map[string]string{
		"a.parquet": `1 AS id, BIGINT '4' AS n, to_utf8('x') AS s, CAST(NULL AS double) AS late, 9007199254740993 AS big, 1 AS clash,
			CAST(ROW(NULL, 1) AS row(f integer, n bigint)) AS r, CAST(ARRAY[] AS array(integer)) AS list, CAST(NULL AS integer) AS nested`,
		"b.parquet": `2 AS id, 0.5e0 AS n, 'y' AS s, 9007199254740993 AS late, 0.5e0 AS big, 'one' AS clash,
			CAST(ROW('z', 1.5) AS row(f varchar, n double)) AS r, ARRAY['k'] AS list, ARRAY[DATE '2024-02-29'] AS nested`,
	}))
	db.Want(columnsOfT, "id,integer; n,double; s,varchar; late,bigint; big,double; clash,integer; r,row(f varchar, n double); list,array(varchar); nested,array(date)")
	db.Want("SELECT id, n, s, late, r.f, r.n, list, nested[1] FROM t ORDER BY id", `1,4,x,NULL,NULL,1,[],NULL; 2,0.5,y,9007199254740993,z,1.5,["k"],2024-02-29`)
	db.Want("SELECT id FROM t WHERE n > 1 AND s = 'x' AND late IS NULL AND r.f IS NULL", "1")
	db.Fails("SELECT big FROM t", errs.Data, "a.parquet", "9007199254740993")
	for _, query := range []string{"SELECT clash FROM t", "SELECT id FROM t WHERE clash = 1", "SELECT count(clash) FROM t"} {
		db.Fails(query, errs.Unsupported, `"clash"`, "b.parquet", "integer", "varchar")
	}
}

func TestKeysThatSpellDatesAndNumbers(t *testing.T) {
	db := ct.Open(t, folder(t, map[string]string{
		"day=2024-02-28/m=01/v=1.1/at=2024-02-28 10%3A00%3A00/s=7/a.parquet":                      "1 AS id",
		"day=2024-02-29/m=02/v=1.10/at=2024-02-29T11%3A30%3A00.5/s=x/a.parquet":                   "2 AS id",
		"day=__HIVE_DEFAULT_PARTITION__/m=12/v=10.25/at=__HIVE_DEFAULT_PARTITION__/s=y/a.parquet": "3 AS id",
	}))
	db.Want(columnsOfT, "id,integer; day,varchar; m,varchar; v,varchar; at,varchar; s,varchar")
	for condition, want := range map[string]string{
		"day > DATE '2024-02-28'": "2", "DATE '2024-02-28' = day": "1", "day = '2024-02-28'": "1", "day_of_month(day) = 29": "2",
		"day + INTERVAL '1' DAY = DATE '2024-03-01'": "2", "day IN (DATE '2024-02-29', DATE '2020-01-01')": "2",
		"m = 1": "1", "m = '01'": "1", "m = '1'": "", "m BETWEEN 2 AND 11": "2", "m IN (2, 12)": "2; 3", "m * 2 = 24": "3", "m || 'x' = '01x'": "1",
		"v = '1.1'": "1", "v = 1.1": "1; 2", "v > 2": "3", `hour("at") = 11`: "2", `"at" < TIMESTAMP '2024-02-29 11:30:00.1'`: "1",
		"day IN (SELECT DATE '2024-02-29')": "2", "m = id": "1; 2",
	} {
		db.Want("SELECT id FROM t WHERE "+condition+" ORDER BY id", want)
	}
	if work := db.Want("SELECT id FROM t WHERE day = ?", "2", time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC)); work.PartitionsSkipped != 2 {
		t.Errorf("the query took %+v", work)
	}
	db.Want("SELECT count(DISTINCT v), sum(m), max(m) FROM t", "3,15,12")
	db.Want("SELECT id FROM (SELECT id, day AS d FROM t) JOIN (VALUES DATE '2024-02-29') AS o (x) ON d = x", "2")
	db.Fails("SELECT id FROM t WHERE s = 7", errs.Invalid, "varchar")
}

func TestWhatIsNotData(t *testing.T) {
	dir := folder(t, map[string]string{"_k=1/a": "1 AS id", "_k=1/sub/b.parquet": "2 AS id"})
	for _, path := range []string{"_SUCCESS", ".a.crc", "_k=1/a._COPYING_", "_k=1/c.parquet.tmp", "_temporary/_k=2/a", ".hive-staging/k=3/a", "_k=1/_committed_1"} {
		ct.Put(t, filepath.Join(dir, "t", path), []byte("junk"))
	}
	ct.Put(t, filepath.Join(dir, "t/_k=4/empty.parquet"), nil)
	ct.Put(t, filepath.Join(dir, "t/_k=1_$folder$"), nil)
	ct.Open(t, dir).Want("SELECT * FROM t ORDER BY id", "1,1; 2,1")
	ct.Open(t, dir+"?hive_recursive_folders=false").Want("SELECT * FROM t", "1,1")

	ct.Put(t, filepath.Join(dir, "t/_k=1/rows.csv"), []byte("id\n3\n4\n5\n6\n7\n"))
	ct.Open(t, dir).Fails("SELECT * FROM t", nil, "rows.csv")
}

func TestPartitionKeys(t *testing.T) {
	db := ct.Open(t, folder(t, map[string]string{
		"n=-7/pad=07/big=99999999999999999999/s=a%2Fb/none=__HIVE_DEFAULT_PARTITION__/a.parquet":   "1 AS id",
		"n=__HIVE_DEFAULT_PARTITION__/pad=8/big=1/S=50%/none=__HIVE_DEFAULT_PARTITION__/a.parquet": "2 AS id",
		"n=10/pad=9/a.parquet": "3 AS id",
	}))
	db.Want(columnsOfT, "id,integer; n,bigint; pad,varchar; big,varchar; s,varchar; none,varchar")
	db.Want("SELECT id, n, pad, s FROM t ORDER BY id", "1,-7,07,a/b; 2,NULL,8,50%; 3,10,9,NULL")
	db.Want("SELECT id FROM t WHERE s IS NULL", "3")
	db.Want(`SELECT n FROM "t$partitions" ORDER BY n`, "-7; 10; NULL")
	if work := db.Want(`SELECT "$partition" FROM t WHERE n % 5 = 0`, "n=10/pad=9"); work.PartitionsSkipped != 2 || work.FilesSkipped != 2 {
		t.Errorf("the query took %+v", work)
	}
	db.Fails("INSERT INTO t (id) VALUES (4)", errs.Unsupported, "different partition keys")
}

func TestKeyThatTheFilesAlsoHold(t *testing.T) {
	db := ct.Open(t, folder(t, map[string]string{"day=2024-02-29/a.parquet": "DATE '2024-02-29' AS day, 1 AS id"}))
	db.Want(columnsOfT, "day,date; id,integer")
	db.Want("SELECT * FROM t WHERE day > DATE '2024-01-01'", "2024-02-29,1")
}

func TestFolderLimits(t *testing.T) {
	dir := folder(t, map[string]string{"p=1/a.parquet": "1 AS id", "p=2/a.parquet": "2 AS id"})
	db := ct.Open(t, dir+"?hive_max_partitions_per_scan=1")
	db.Want("SELECT id FROM t WHERE p = 2", "2")
	db.Fails("SELECT id FROM t", errs.Limit, "hive_max_partitions_per_scan")
	ct.Open(t, dir+"?hive_max_file_size=10").Fails("SELECT id FROM t", errs.Limit, "hive_max_file_size", "a.parquet")
}

func TestNewFilesAreSeenAtOnce(t *testing.T) {
	dir := folder(t, map[string]string{"p=1/a.parquet": "1 AS id"})
	db := ct.Open(t, dir)
	db.Want("SELECT * FROM t", "1,1")
	ct.Put(t, filepath.Join(dir, "t/p=x/a.orc"), ct.DataFile(t, "ORC", "SELECT 2 AS id, true AS flag"))
	db.Want("SELECT * FROM t ORDER BY id", "1,NULL,1; 2,true,x")
}

func TestDamagedFileFailsOnlyTheQueriesThatNeedIt(t *testing.T) {
	dir := folder(t, map[string]string{"p=2/a.parquet": "2 AS id"})
	ct.Put(t, filepath.Join(dir, "t/p=1/cut.parquet"), []byte("PAR1 and no more"))
	db := ct.Open(t, dir)
	db.Want("SELECT id FROM t WHERE p = 2", "2")
	for _, query := range []string{"SELECT id FROM t", "SELECT count(*) FROM t", "SELECT DISTINCT p FROM t", "SELECT id FROM t WHERE id = 2"} {
		db.Fails(query, errs.Corrupt, "cut.parquet")
	}
}

func TestUnchangedFolderIsNotDescribedAgain(t *testing.T) {
	db := ct.Open(t, folder(t, map[string]string{"a": "1 AS id", "b": "2 AS id", "c": "3 AS id"}))
	first, second := db.Want("SELECT count(*) FROM t", "3"), db.Want("SELECT count(*) FROM t", "3")
	if first.BytesRead == 0 || second.BytesRead != 0 {
		t.Errorf("the queries took %+v and %+v", first, second)
	}
}

func TestStreamLogDecidesWhichFilesCount(t *testing.T) {
	dir := folder(t, map[string]string{"k=a b/0.parquet": "1 AS id", "k=a b/replayed.parquet": "2 AS id", "k=c/1.parquet": "4 AS id", "k=c/2.parquet": "8 AS id"})
	batch := func(name string, paths ...string) {
		text := "v1"
		for _, path := range paths {
			text += "\n" + `{"path":"file:///elsewhere/old/` + path + `","size":1,"action":"add"}`
		}
		ct.Put(t, filepath.Join(dir, "t/_spark_metadata", name), []byte(text))
	}
	batch("8", "k=a%20b/replayed.parquet")
	batch("9.compact", "k=a%20b/0.parquet", "k=c/1.parquet")
	db := ct.Open(t, dir)
	db.Want("SELECT sum(id) FROM t", "5")
	db.Fails("INSERT INTO t VALUES (1, 'c')", errs.Unsupported, "stream")
	batch("11", "k=c/2.parquet")
	db.Fails("SELECT sum(id) FROM t", errs.Corrupt, "batch 10")
	batch("10", "k=c/gone.parquet")
	db.Fails("SELECT sum(id) FROM t", errs.FileRemoved, "gone.parquet")
}

func TestJobMarksDecideWhichFilesCount(t *testing.T) {
	dir := folder(t, map[string]string{
		"part-0-tid-1-a.parquet": "1 AS id", "part-0-tid-2-a.parquet": "2 AS id", "part-0-tid-2-retried.parquet": "4 AS id",
		"part-0-tid-3-a.parquet": "8 AS id", "part-0-tid-4-unmarked.parquet": "16 AS id",
	})
	ct.Put(t, dir+"/t/_committed_2", []byte(`{"added":["part-0-tid-2-a.parquet"],"removed":["part-0-tid-1-a.parquet"]}`))
	ct.Put(t, dir+"/t/_started_3", nil)
	ct.Open(t, dir).Want("SELECT sum(id) FROM t", "18")
}

func TestExportersFilesArePassedOver(t *testing.T) {
	dir := folder(t, map[string]string{"0000_part_00.parquet": "1 AS id"})
	for _, name := range []string{"manifest", "unload_manifest", "manifest.json", "q-manifest.csv", "README", "README.md", "SHA256SUMS", "0000_part_00.parquet.md5"} {
		ct.Put(t, dir+"/t/"+name, []byte("not rows"))
	}
	ct.Open(t, dir).Want("SELECT * FROM t", "1")
	ct.Put(t, dir+"/t/0001_part_00", []byte("damaged"))
	ct.Open(t, dir).Fails("SELECT * FROM t", nil, "0001_part_00")
}

func TestEmbeddedDeltaTableWithoutItsLog(t *testing.T) {
	dir := t.TempDir()
	ct.Open(t, dir).Run("CREATE TABLE t AS SELECT 1 AS id", "UPDATE t SET id = 2")
	ct.Must(t, os.RemoveAll(dir+"/t/_delta_log"))
	connector, err := lakesql.NewConnector(lakesql.Config{FS: os.DirFS(dir)})
	ct.Must(t, err)
	db := sql.OpenDB(connector)
	defer db.Close()
	_, err = db.Exec("SELECT * FROM t")
	ct.WantError(t, err, errs.Invalid, "go:embed all:")
}
