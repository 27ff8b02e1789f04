package hms

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

func server(t *testing.T) string { return "thrift://tester@" + testkit.Address(t, "HMS") }

func TestLifecycle(t *testing.T) { ct.Lifecycle(t, ct.Subject{DSN: server(t)}) }

func freshSchema(t *testing.T) (dsn, schema string) {
	schema = ct.FreshName()
	dsn = server(t) + "?schema=" + schema
	ct.Open(t, dsn).Run("CREATE SCHEMA " + schema)
	return dsn, schema
}

func TestRacingIcebergWriters(t *testing.T) {
	dsn, _ := freshSchema(t)
	ct.Open(t, dsn).Run("CREATE TABLE t (id bigint) WITH (table_type = 'iceberg')")
	var writers sync.WaitGroup
	for w := range 3 {
		db := ct.Open(t, dsn)
		writers.Go(func() {
			for i := range 2 {
				if _, err := db.Exec("INSERT INTO t VALUES (?)", 2*w+i); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	ct.Open(t, dsn).Want("SELECT id FROM t ORDER BY id", "0; 1; 2; 3; 4; 5")
}

func TestFolderDoesNotWriteWhatTheMetastoreManages(t *testing.T) {
	dsn, schema := freshSchema(t)
	db := ct.Open(t, dsn+"&metastore_cache_scope=all")
	db.Run("CREATE TABLE t WITH (table_type = 'iceberg') AS SELECT 1 AS id")
	db.Want("SELECT sum(id) FROM t", "1")
	ct.Open(t, dsn).Run("INSERT INTO t VALUES (2)")
	db.Want("SELECT sum(id) FROM t", "3")

	folder := ct.Open(t, filepath.Join(testkit.Address(t, "HMS_DIR"), "warehouse"))
	folder.Want("SELECT sum(id) FROM "+schema+".t", "3")
	folder.Fails("INSERT INTO "+schema+".t VALUES (4)", errs.ReadOnly, "catalog")
	folder.Fails("DROP TABLE "+schema+".t", errs.ReadOnly, "catalog")
}

func TestInsertWithdrawsExactStatistics(t *testing.T) {
	dsn, schema := freshSchema(t)
	db, c, ctx := ct.Open(t, dsn), connect(t, server(t)), t.Context()
	db.Run("CREATE TABLE t WITH (table_type = 'hive', partitioned_by = ARRAY['p']) AS SELECT 1 AS id, 'x' AS p")
	described, err := c.Table(ctx, schema, "t")
	ct.Must(t, err)
	claim := func() string {
		partitions, err := c.Partitions(ctx, described, []string{"p=x"})
		ct.Must(t, err)
		return partitions[0].Parameters[metastore.AccurateStatsKey]
	}
	exact := metastore.Change{Set: map[string]string{metastore.AccurateStatsKey: `{"BASIC_STATS":"true"}`, "numRows": "1"}}
	ct.Must(t, c.AlterPartition(ctx, described, &metastore.Partition{Values: []string{"x"}}, exact))
	before := claim()
	db.Run("INSERT INTO t VALUES (2, 'x')")
	if after := claim(); before == "" || after != "" {
		t.Errorf("the claim was %q, and is %q", before, after)
	}
}

// Hive 4 records a managed table as an external one that is to be purged.
func TestDropOwnsTheFilesOfAnExternalTableOnlyIfItIsToBePurged(t *testing.T) {
	dsn, schema := freshSchema(t)
	db, c := ct.Open(t, dsn), connect(t, server(t))
	for _, purge := range []string{"TRUE", "FALSE"} {
		name := "purge_" + strings.ToLower(purge)
		db.Run("CREATE TABLE " + name + " WITH (table_type = 'hive') AS SELECT 1 AS id")
		translated := metastore.Change{Set: map[string]string{"EXTERNAL": "TRUE", "TRANSLATED_TO_EXTERNAL": "TRUE", "external.table.purge": purge}}
		ct.Must(t, c.AlterTable(t.Context(), &metastore.Table{Schema: schema, Name: name}, translated))
		db.Run("DROP TABLE " + name)
		if left := ct.Files(t, filepath.Join(testkit.Address(t, "HMS_DIR"), "warehouse", schema+".db", name)); (len(left) == 0) != (purge == "TRUE") {
			t.Errorf("with external.table.purge=%s, DROP left %v", purge, left)
		}
	}
}

func TestColumnStatistics(t *testing.T) {
	dsn, schema := freshSchema(t)
	db, c := ct.Open(t, dsn), connect(t, server(t)).(*client)
	db.Run("CREATE TABLE t (n bigint, s varchar, d date, price decimal(5, 2)) WITH (table_type = 'hive')")
	ct.Must(t, c.AlterTable(t.Context(), &metastore.Table{Schema: schema, Name: "t"}, metastore.Change{Set: map[string]string{"numRows": "10"}}))
	const two = 0x4000000000000000 // the bits of 2.0
	column := func(name, typeName string, member int16, first, second value, nulls int64) fields {
		data := fields{1: first, 2: second, 3: int64Of(nulls), 4: int64Of(4)}
		return fields{1: text(name), 2: text(typeName), 3: record(fields{member: record(data)})}
	}
	columns := []fields{
		column("n", "bigint", longStats, int64Of(-3), int64Of(9), 0),
		column("s", "string", stringStats, int64Of(3), value{kind: thrift.DOUBLE, number: two}, 5),
		column("d", "date", dateStats, record(fields{1: int64Of(0)}), record(fields{1: int64Of(31)}), 0),
		column("price", "decimal(5,2)", decimalStats, record(fields{1: text("\xff"), 3: int16Of(2)}), record(fields{1: text("\x7d"), 3: int16Of(1)}), 0),
	}
	_, err := c.change(t.Context(), "update_table_column_statistics",
		fields{1: record(fields{1: record(fields{1: boolean(true), 2: text(schema), 3: text("t")}), 2: listOf(thrift.STRUCT, columns, record)})})
	ct.Must(t, err)
	db.Want("SHOW STATS FOR t", "n,NULL,4,0,NULL,-3,9; s,10,3,0.5,NULL,NULL,NULL; d,NULL,4,0,NULL,1970-01-01,1970-02-01; "+
		"price,NULL,4,0,NULL,-0.01,12.5; NULL,NULL,NULL,NULL,10,NULL,NULL")
}

const sparkScript = `
CREATE TABLE own (Id INT, at TIMESTAMP, s STRUCT<A: INT, b: ARRAY<STRING>>, p STRING) USING parquet PARTITIONED BY (p);
INSERT INTO own VALUES (1, TIMESTAMP '2020-01-01 00:00:00.123456', named_struct('A', 1, 'b', array('x')), 'a/b'), (2, NULL, NULL, NULL);
CREATE TABLE bucketed USING orc CLUSTERED BY (id) INTO 4 BUCKETS AS SELECT CAST(id AS INT) AS id FROM range(20);
ANALYZE TABLE bucketed COMPUTE STATISTICS FOR ALL COLUMNS;
CREATE TABLE unhived USING parquet AS SELECT TIMESTAMP_NTZ '2020-01-01 10:00:00' AS at;
CREATE TABLE hived (id INT, name STRING) PARTITIONED BY (day DATE) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|';
INSERT INTO hived PARTITION (day = '2024-01-01') VALUES (1, 'text');
ALTER TABLE hived ADD PARTITION (day = '2024-01-02') LOCATION 'ELSEWHERE';
INSERT INTO hived PARTITION (day = '2024-01-02') VALUES (2, 'elsewhere');
CREATE TABLE hive_bucketed (id INT) STORED AS parquet CLUSTERED BY (id) INTO 4 BUCKETS;
INSERT INTO hive_bucketed SELECT id FROM range(20);
CREATE VIEW spark_view AS SELECT 1 AS one;
INSERT INTO ours SELECT id + 10, at, p FROM ours;
SELECT 'ours', id, at, p FROM ours ORDER BY id;
SET spark.sql.hive.convertMetastoreParquet=false;
SELECT 'by hive', * FROM plain ORDER BY id;
`

func TestTablesSharedWithSpark(t *testing.T) {
	spark, dir := testkit.Address(t, "SPARK_SQL"), testkit.Address(t, "HMS_DIR")
	dsn, schema := freshSchema(t)
	db := ct.Open(t, dsn+"&metastore_cache_ttl=0s")
	db.Run(`CREATE TABLE ours WITH (table_type = 'hive', partitioned_by = ARRAY['p']) AS SELECT 1 AS id, TIMESTAMP '2020-01-01 00:00:00.123456' AS "at", 'a/b' AS p`)
	const row = `DATE '2024-02-29' AS day, TIMESTAMP '2020-01-01 00:00:00.123' AS "at", DECIMAL '1.50' AS price`
	db.Run("CREATE TABLE plain WITH (table_type = 'hive') AS SELECT 1 AS id, "+row, "INSERT INTO plain SELECT 2, "+row)
	script := filepath.Join(t.TempDir(), "script.sql")
	ct.Put(t, script, []byte("USE "+schema+";"+strings.ReplaceAll(sparkScript, "ELSEWHERE", "file:"+t.TempDir())))
	out, err := exec.CommandContext(t.Context(), spark, dir, script).CombinedOutput()
	if want := "ours\t1\t2020-01-01 00:00:00.123456\ta/b\nours\t11\t"; err != nil || !strings.Contains(string(out), want) {
		t.Errorf("Spark's output lacks %q (error: %v):\n%s", want, err, out)
	}
	for id := range 2 { // through Hive's own reader
		if want := fmt.Sprintf("by hive\t%d\t2024-02-29\t2020-01-01 00:00:00.123\t1.50\n", id+1); !strings.Contains(string(out), want) {
			t.Errorf("Spark's output lacks %q:\n%s", want, out)
		}
	}

	db.Want("SELECT id, p FROM ours ORDER BY id", "1,a/b; 11,a/b")
	db.Want("SELECT * FROM own ORDER BY id", `1,2020-01-01T00:00:00.123456Z,{"A":1,"b":["x"]},a/b; 2,NULL,NULL,NULL`)
	db.Want("SELECT * FROM unhived", "2020-01-01T10:00:00Z")
	db.Want("SELECT * FROM hived ORDER BY id", "1,text,2024-01-01; 2,elsewhere,2024-01-02")
	db.Want("SHOW STATS FOR bucketed", "id,NULL,20,0,NULL,0,19; NULL,NULL,NULL,NULL,20,NULL,NULL")
	for id := range 20 {
		db.Want("SELECT id FROM bucketed WHERE id = ?", fmt.Sprint(id), id)
		if work := db.Want("SELECT id FROM hive_bucketed WHERE id = ?", fmt.Sprint(id), id); work.FilesSkipped < 3 {
			t.Errorf("the lookup of %d took %+v", id, work)
		}
	}
	db.Fails("SELECT * FROM spark_view", errs.Unsupported, "spark_view")
	db.Fails("INSERT INTO bucketed VALUES (1)", errs.Unsupported, "bucketed")
	db.Run("INSERT INTO own (id, p) VALUES (3, 'a/b'), (4, 'new')")
	db.Want("SELECT id FROM own WHERE p IS NOT NULL ORDER BY id", "1; 3; 4")
}
