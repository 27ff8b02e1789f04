package iceberg_test

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
	_ "github.com/lakesql/lakesql/sqlexec/trino"
)

const (
	everyType = `(id integer NOT NULL, flag boolean, n bigint, f real, d double, small decimal(9, 2), wide decimal(30, 4), s varchar, raw varbinary,
		dt date, tm time(6), ts timestamp(6), tz timestamp(6) with time zone, u uuid, a array(integer), m map(varchar, bigint), r row(x integer, "y z" varchar))`
	everyValue = `VALUES
		(1, true, -5000000000, REAL '1.5', -0.25e0, -1234567.89, 12345678901234567890.1234, 'é and then more than sixteen letters', X'00ff',
			DATE '1969-12-31', TIME '01:02:03.000004', TIMESTAMP '1969-12-31 23:59:59.999999', TIMESTAMP '2024-03-01 00:30:00.000000 UTC',
			UUID 'f79c3e09-677c-4bbd-a479-3f349cb785e7', ARRAY[1, NULL], MAP(ARRAY['k'], ARRAY[7]), ROW(1, 'one')),
		(2, false, 7, REAL '-2', 1e100, 0.01, -0.0001, 'a/b=c%', X'01',
			DATE '2024-02-29', TIME '23:59:59.999999', TIMESTAMP '2024-02-29 12:00:00.000000', TIMESTAMP '1960-01-01 00:00:00.000001 UTC',
			UUID '079c3e09-677c-4bbd-a479-3f349cb785e7', ARRAY[], MAP(), ROW(NULL, NULL)),
		(3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
		(4, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)`
	everyTransform = `ARRAY['flag', 'bucket(n, 5)', 'truncate(small, 10)', 'bucket(wide, 3)', 'truncate(s, 4)', 'month(dt)', 'hour(ts)', 'day(tz)']`
)

func TestPyIcebergReadsOurs(t *testing.T) {
	testkit.Address(t, "PYICEBERG")
	db, dir := newLake(t,
		`CREATE TABLE t `+everyType+` WITH (table_type = 'iceberg', partitioning = `+everyTransform+`)`, `INSERT INTO t `+everyValue,
		`DELETE FROM t WHERE id = 4`, `ALTER TABLE t ADD COLUMN note varchar`, `UPDATE t SET note = 'changed' WHERE id = 2`)
	expect(t, db, `SELECT count(*) FROM t`, "3")
	got := pyiceberg(t, "read", dir, "n = -5000000000", "small = 0.01", "s = 'é and then more than sixteen letters'", "dt < '1970-01-01'",
		"ts >= '2024-02-29T12:00:00'", "tz < '1961-01-01T00:00:00+00:00'", "d > 0", "flag is null", "r.x = 1")
	want := `{"filtered":[[1],[2],[1],[1],[2],[2],[2],[3],[1]],"rows":[` +
		`[1,true,-5000000000,1.5,-0.25,"-1234567.89","12345678901234567890.1234","é and then more than sixteen letters","00ff","1969-12-31T00:00:00Z",` +
		`"01:02:03.000004","1969-12-31T23:59:59.999999Z","2024-03-01T00:30:00Z","f79c3e09-677c-4bbd-a479-3f349cb785e7",[1,null],[["k",7]],{"x":1,"y z":"one"},null],` +
		`[2,false,7,-2.0,1e+100,"0.01","-0.0001","a/b=c%","01","2024-02-29T00:00:00Z",` +
		`"23:59:59.999999","2024-02-29T12:00:00Z","1960-01-01T00:00:00.000001Z","079c3e09-677c-4bbd-a479-3f349cb785e7",[],[],{"x":null,"y z":null},"changed"],` +
		`[3` + strings.Repeat(",null", 17) + `]],"first":[1,2,3,4]}`
	if got != want {
		t.Errorf("PyIceberg reads\n%s\nwant\n%s", got, want)
	}
}

func TestAppendingInTurnWithPyIceberg(t *testing.T) {
	for _, version := range []string{"1", "2"} {
		db, dir := newLake(t)
		pyiceberg(t, "create", dir, version)
		run(t, db, `INSERT INTO t VALUES (3, 'py'), (4, 'go'), (5, 'go')`, `DELETE FROM t WHERE id IN (1, 5)`)
		if got, want := pyiceberg(t, "append", dir, "6"), `[[2,null],[3,"py"],[4,"go"],[6,"py"],[7,null]]`; got != want {
			t.Errorf("version %s: PyIceberg reads %s, want %s", version, got, want)
		}
		expect(t, db, `SELECT * FROM t`, "2,NULL 3,py 4,go 6,py 7,NULL")
	}
}

// A trinoPeer is a new schema in Trino, and a folder of ours whose tables pass between the two.
type trinoPeer struct {
	*sql.DB
	schema, root string
}

func withTrino(t *testing.T) (ours *sql.DB, trino trinoPeer) {
	t.Helper()
	trino = trinoPeer{schema: "iceberg_" + strings.ToLower(rand.Text()[:10]), root: t.TempDir()}
	trino.DB = open(t, fmt.Sprintf("?engine=trino://test@%s/iceberg&schema=%s", testkit.Address(t, "TRINO"), trino.schema))
	run(t, trino, `CREATE SCHEMA `+trino.schema)
	return open(t, trino.root), trino
}

func (p trinoPeer) location(name string) string { return fmt.Sprintf("'file://%s/%s'", p.root, name) }

func (p trinoPeer) register(t *testing.T, name string) {
	t.Helper()
	run(t, p, fmt.Sprintf(`CALL system.register_table('%s', '%s', %s)`, p.schema, name, p.location(name)))
}

// release takes a table out of Trino's catalog, and names its newest metadata file as one without a catalog.
func (p trinoPeer) release(t *testing.T, name string) {
	t.Helper()
	run(t, p, fmt.Sprintf(`CALL system.unregister_table('%s', '%s')`, p.schema, name))
	files := glob(t, p.root, name+"/metadata/*.json")
	own := glob(t, p.root, name+"/metadata/0*.json")
	check(t, os.Rename(own[len(own)-1], filepath.Join(p.root, name, "metadata", fmt.Sprintf("v%d.metadata.json", len(files)))))
}

func TestTrinoReadsOurs(t *testing.T) {
	ours, trino := withTrino(t)
	run(t, trino, `CREATE TABLE theirs `+everyType+` WITH (location = `+trino.location("theirs")+`, partitioning = `+everyTransform+`)`, `INSERT INTO theirs `+everyValue)
	want := value(t, trino, `SELECT * FROM theirs WHERE id < 4`)
	for name, options := range map[string]string{
		"transformed": `partitioning = ` + everyTransform,
		"identities":  `partitioning = ARRAY['n', 'd', 'small', 'wide', 's', 'raw', 'dt', 'tm', 'ts', 'tz', 'u']`,
		"in_avro":     `format = 'AVRO'`,
	} {
		run(t, ours, `CREATE TABLE `+name+` `+everyType+` WITH (table_type = 'iceberg', `+options+`)`, `INSERT INTO `+name+` `+everyValue, `DELETE FROM `+name+` WHERE id = 4`)
		trino.register(t, name)
		expect(t, ours, `SELECT * FROM `+name, want)
		expect(t, trino, `SELECT * FROM `+name, want)
		expect(t, trino, `SELECT id FROM `+name+` WHERE n = 7 AND wide = -0.0001 AND s = 'a/b=c%' AND ts > TIMESTAMP '2024-02-29 11:59:59' AND d > 0`, "2")
	}
	const partitions = `SELECT partition, record_count, data.d.max FROM "%s$partitions" WHERE partition.flag IS NOT NULL`
	expect(t, trino, fmt.Sprintf(partitions, "transformed"), value(t, trino, fmt.Sprintf(partitions, "theirs")))
	first := value(t, ours, `SELECT snapshot_id FROM "transformed$snapshots" WHERE parent_id IS NULL`)
	expect(t, trino, `SELECT id FROM transformed FOR VERSION AS OF `+first, "1 2 3 4")
	for _, text := range []string{
		`SELECT partition, record_count, file_count, total_size, data.id, data.wide, data.tz, data.u, data.raw FROM "theirs$partitions"`, `SELECT * FROM "theirs$manifests"`, `SELECT * FROM "transformed$history"`,
		`SELECT file_path, record_count, null_value_counts, lower_bounds, upper_bounds FROM "theirs$files"`,
	} {
		expect(t, ours, text, value(t, trino, text))
	}
}

func TestWritingInTurnWithTrino(t *testing.T) {
	ours, trino := withTrino(t)
	run(t, trino, `CREATE TABLE t WITH (location = `+trino.location("t")+`, partitioning = ARRAY['truncate(id, 10)'])
		AS SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (3, 'c'), (11, 'k'), (12, 'l')) AS v (id, s)`, `DELETE FROM t WHERE id IN (2, 12)`)
	trino.release(t, "t")
	run(t, ours, `INSERT INTO t VALUES (4, 'd'), (5, 'e')`, `UPDATE t SET s = 'C' WHERE id = 3`, `ALTER TABLE t ADD COLUMN n bigint`)
	trino.register(t, "t")
	run(t, trino, `INSERT INTO t VALUES (6, 'f', 6)`, `DELETE FROM t WHERE id = 4`)
	run(t, ours, `CREATE TABLE in_orc WITH (table_type = 'iceberg', format = 'ORC') AS SELECT BIGINT '1' AS id, 'a' AS s, DATE '2024-02-29' AS d`)
	trino.register(t, "in_orc")
	expect(t, trino, `SELECT * FROM in_orc`, "1,a,2024-02-29T00:00:00Z")
	const want = "1,a,NULL 11,k,NULL 3,C,NULL 5,e,NULL 6,f,6"
	expect(t, ours, `SELECT * FROM t`, want)
	expect(t, trino, `SELECT * FROM t`, want)
	if stats := value(t, ours, `SHOW STATS FOR t`); strings.Contains(stats, "id,NULL,NULL") {
		t.Errorf("Trino's distinct counts are missing from %s", stats)
	}
}
