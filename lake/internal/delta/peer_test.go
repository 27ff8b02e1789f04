package delta_test

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/internal/testlake"
	_ "github.com/lakesql/lakesql/lake/s3"
	_ "github.com/lakesql/lakesql/sqlexec/trino"
)

// deltalake runs a step of testdata/peer.py, and returns the lines that it prints.
func deltalake(t testing.TB, step string, args ...string) []string {
	t.Helper()
	command := exec.CommandContext(t.Context(), testkit.Address(t, "PYTHON"), append([]string{"testdata/peer.py", step}, args...)...)
	var complaints strings.Builder
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", step, err, &complaints)
	}
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
}

// writeSample runs the script behind testdata/written/delta, and returns the table's folder.
func writeSample(t *testing.T) (testlake.DB, string) {
	dir := t.TempDir()
	return writeSampleAt(t, dir), filepath.Join(dir, "delta")
}

func writeSampleAt(t *testing.T, dsn string) testlake.DB {
	t.Helper()
	script, err := os.ReadFile(filepath.Join(testdata, "written", "delta.sql"))
	if err != nil {
		t.Fatal(err)
	}
	db := testlake.Open(t, dsn)
	db.Run(strings.Split(strings.TrimSuffix(string(script), ";\n"), ";\n")...)
	return db
}

// removeCommitsBefore cleans a log as retention does, so that readers must use a checkpoint.
func removeCommitsBefore(t *testing.T, table string, version int) {
	t.Helper()
	for v := range version {
		if err := os.Remove(commitPath(table, v)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDeltalakeReadsOursAndAppends(t *testing.T) {
	db, table := writeSample(t)
	deltalake(t, "read_written", table)
	db.Expect("SELECT * FROM delta WHERE id = 8", "8"+strings.TrimPrefix(firstSampleRow, "1"))
	db.Run("INSERT INTO delta (id) VALUES (9)")
	removeCommitsBefore(t, table, 9)
	deltalake(t, "read_ids", table, "1", "2", "3", "5", "6", "7", "8", "9")
}

const changesQuery = `SELECT id, note, p, _change_type, _commit_version, CAST(to_unixtime(_commit_timestamp) * 1000 AS bigint)
	FROM TABLE(table_changes('default', 't', 0))`

func TestChangeFeedAgreesWithDeltalake(t *testing.T) {
	dir := t.TempDir()
	db, table := testlake.Open(t, dir), filepath.Join(dir, "t")
	theirs := deltalake(t, "write_changes", table, "true")
	if len(theirs) < 12 {
		t.Fatalf("deltalake gave only %q", theirs)
	}
	db.Expect(changesQuery, theirs...)

	db.Run("INSERT INTO t VALUES (10, 'n10', 'p 0'), (11, 'n11', 'p 0')", "UPDATE t SET p = 'p 1' WHERE id = 10", "DELETE FROM t WHERE id = 9")
	db.Expect(changesQuery, deltalake(t, "print_changes", table, "1")...)
	removeCommitsBefore(t, table, 10)
	deltalake(t, "read_after_checkpoint", table, "8", "10", "11")
}

const typedPartitions = `CREATE TABLE typed WITH (partitioned_by = ARRAY['flag', 'n', 'x', 'price', 'day', 'instant', 'text']) AS SELECT * FROM (VALUES
	(1, true, -7, 1.5e0, 12.50, DATE '2021-11-18', TIMESTAMP '2021-11-18 10:45:00.123 +01:00', 'é=?#+:'),
	(2, NULL, NULL, NULL, NULL, NULL, NULL, NULL)) v(id, flag, n, x, price, day, instant, text)`

func TestDeltalakeReadsOurPartitions(t *testing.T) {
	dir := t.TempDir()
	testlake.Open(t, dir).Run(typedPartitions)
	deltalake(t, "read_partitions", filepath.Join(dir, "typed"))
}

// withTrino returns Trino and the embedded engine, both on a fresh schema of Trino's file metastore.
func withTrino(t *testing.T) (trino, ours testlake.DB) {
	address, dir := testkit.Address(t, "TRINO"), testkit.Address(t, "TRINO_DIR")
	schema := "peer_" + strings.ToLower(rand.Text())
	trino = testlake.Open(t, "?engine=trino://lakesql@"+address+"/delta&schema="+schema)
	trino.Run("CREATE SCHEMA " + schema)
	t.Cleanup(func() { _ = os.RemoveAll(filepath.Join(dir, "delta", schema)) })
	return trino, testlake.Open(t, filepath.Join(dir, "delta")+"?schema="+schema)
}

// register shows Trino a table that lies in a folder.
func register(trino testlake.DB, name, location string) {
	schema := trino.Rows("SELECT current_schema")[0]
	trino.Run("CALL system.register_table('" + schema + "', '" + name + "', '" + location + "')")
}

func TestTrinoReadsOurs(t *testing.T) {
	trino, _ := withTrino(t)
	db, table := writeSample(t)
	register(trino, "delta", "file://"+table)
	for _, query := range []string{
		"SELECT * FROM delta",
		"SELECT id FROM delta WHERE note > 'crème brûlée, and more than thirty-two' AND exact < 0 AND instant = TIMESTAMP '2021-11-18 09:45:00.123 UTC'",
		`SELECT version, timestamp, operation, coalesce(read_version, 0), is_blind_append FROM "delta$history"`,
		`SELECT * FROM "delta$properties"`,
	} {
		db.Expect(query, trino.Rows(query)...)
	}
	db.Expect("SELECT id, _change_type, _commit_version FROM TABLE(table_changes('default', 'delta', 2))", trino.Rows(
		"SELECT id, _change_type, _commit_version FROM TABLE(system.table_changes('"+trino.Rows("SELECT current_schema")[0]+"', 'delta', 2))")...)
	removeCommitsBefore(t, table, 6)
	register(trino, "cleaned", "file://"+table)
	db.Expect("SELECT * FROM delta", trino.Rows("SELECT * FROM cleaned")...)
}

// Trino 434 makes a commit after a table's first only on an object store, so its catalog must reach the S3 server.
func TestTrinoAndWeTakeTurns(t *testing.T) {
	trino, _ := withTrino(t)
	dir := "s3://lake/turns-" + strings.ToLower(rand.Text())
	dsn := dir + "?region=us-east-1&use_path_style=true&endpoint=http://" + testkit.Address(t, "TRINO_S3")
	db := writeSampleAt(t, dsn)
	register(trino, "delta", dir+"/delta")
	trino.Run("INSERT INTO delta (id, region) VALUES (8, 'west')", "DELETE FROM delta WHERE id = 3")                                              // the second makes a checkpoint from ours
	testlake.Open(t, dsn).Run("INSERT INTO delta (id) VALUES (10)", "UPDATE delta SET extra = 80 WHERE id = 8", "DELETE FROM delta WHERE id = 2") // and the last, one from Trino's
	register(trino, "reloaded", dir+"/delta")
	want := []string{"1|NULL", "5|NULL", "6|60", "7|70", "8|80", "10|NULL"}
	db.Expect("SELECT id, extra FROM delta", want...)
	trino.Expect("SELECT id, extra FROM reloaded", want...)
	trino.Run("ALTER TABLE reloaded EXECUTE optimize", "MERGE INTO reloaded t USING (VALUES 1) s (id) ON t.id = s.id WHEN MATCHED THEN DELETE")
	db.Expect("SELECT id, extra FROM delta", want[1:]...)
}

func TestTrinoReadsOurPartitionsAndMappedColumns(t *testing.T) {
	trino, _ := withTrino(t)
	dir := t.TempDir()
	db := testlake.Open(t, dir)
	db.Run(strings.Replace(typedPartitions, "'instant', ", "", 1)) // Trino 434 cannot parse an instant's zone in a partition value
	for _, mode := range []string{"name", "id"} {
		db.Run(
			"CREATE TABLE by_"+mode+" (id integer, place row(city varchar), p varchar) WITH (column_mapping_mode = '"+mode+"', partitioned_by = ARRAY['p'])",
			"INSERT INTO by_"+mode+" VALUES (1, ROW('Osaka'), 'a'), (2, NULL, 'a')",
			"ALTER TABLE by_"+mode+" ADD COLUMN more row(n integer)",
			"UPDATE by_"+mode+" SET more = ROW(5) WHERE id = 2")
		db.Expect("SELECT * FROM by_"+mode, `1|{"city":"Osaka"}|a|NULL`, `2|NULL|a|{"n":5}`)
	}
	for _, name := range []string{"typed", "by_name", "by_id"} {
		register(trino, name, "file://"+filepath.Join(dir, name))
		db.Expect("SELECT * FROM "+name, trino.Rows("SELECT * FROM "+name)...)
	}
}

func TestAnalyzeCarriesOnFromTrinoAndBack(t *testing.T) {
	trino, db := withTrino(t)
	numbers := func(from, to string) string {
		return "SELECT n, 'k' || CAST(n % 50 AS varchar) AS k, n % 2 AS p FROM UNNEST(sequence(" + from + ", " + to + ")) s(n)"
	}
	trino.Run("CREATE TABLE t WITH (partitioned_by = ARRAY['p']) AS " + numbers("1", "100"))
	db.Run("INSERT INTO t " + numbers("51", "200"))
	if rows := db.Run("ANALYZE t"); rows != 150 {
		t.Errorf("ANALYZE read %d rows, want only the 150 that Trino had not", rows)
	}
	want := []string{"n|NULL|200|0|NULL|1|200", "k|700|50|0|NULL|NULL|NULL", "p|NULL|2|0|NULL|NULL|NULL", "NULL|NULL|NULL|NULL|250|NULL|NULL"}
	db.Expect("SHOW STATS FOR t", want...)
	trino.Run("CALL system.flush_metadata_cache()")
	trino.Expect("SHOW STATS FOR t", want...)

	db.Run("INSERT INTO t " + numbers("151", "300"))
	trino.Run("ANALYZE t")
	db.Expect("SHOW STATS FOR t", "n|NULL|300|0|NULL|1|300", "k|1120|50|0|NULL|NULL|NULL", "p|NULL|2|0|NULL|NULL|NULL", "NULL|NULL|NULL|NULL|400|NULL|NULL")
}
