package sqlexec_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
)

func TestDeltalakeAndWeKeepEachOthersRules(t *testing.T) {
	const script = `
import os, sys, deltalake, pyarrow
for name in ("t", "numbered"):
    rows = deltalake.DeltaTable(f"{sys.argv[1]}/{name}").to_pyarrow_table().to_pylist()
    print(sorted(tuple(row.values()) for row in rows))
path = sys.argv[1] + "/t"
for price in (-1.0, None):
    try:
        deltalake.write_deltalake(path, pyarrow.table({"id": [9], "price": pyarrow.array([price], "float64")}), mode="append")
        print("stored")
    except deltalake.exceptions.DeltaError:
        print("refused")
deltalake.DeltaTable(path).alter.add_constraint({"theirs": "id between 1 and 99 and (price is null or price <> 13.5)"})
sys.stdout.flush()
os._exit(0)`
	python, dir := testkit.Address(t, "PYTHON"), t.TempDir()
	db := testkit.Open(t, dir)
	testkit.Run(t, db, `CREATE TABLE t (id bigint PRIMARY KEY, price double CHECK (price > 0), twice bigint GENERATED ALWAYS AS (id * 2))`,
		"INSERT INTO t (id, price) VALUES (1, 1), (2, 2), (3, 3)",
		"MERGE INTO t USING (VALUES (1, NULL), (2, 20), (4, 4)) s (id, price) ON t.id = s.id "+
			"WHEN MATCHED AND s.price IS NULL THEN DELETE WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
		"CREATE TABLE numbered (id bigserial, name varchar UNIQUE)", "INSERT INTO numbered (name) VALUES 'a'",
		"INSERT INTO numbered (name) VALUES 'a', 'b' ON CONFLICT (name) DO UPDATE SET name = 'A'")
	output, err := exec.CommandContext(t.Context(), python, "-c", script, dir).CombinedOutput()
	if want := "[(2, 20.0, 4), (3, 3.0, 6), (4, 4.0, 8)]\n[(1, 'A'), (2, 'b')]\nrefused\nstored\n"; err != nil || !strings.HasSuffix(string(output), want) {
		t.Fatalf("got %v: %s\nwant %s", err, output, want)
	}
	testkit.Want(t, db, "SELECT twice FROM t WHERE id = 9", "18")
	testkit.Fails(t, db, "INSERT INTO t (id) VALUES 100", errs.Constraint, "theirs")
	testkit.Fails(t, db, "UPDATE t SET price = 13.5", errs.Constraint, "theirs")
	testkit.Fails(t, db, "INSERT INTO t (id) VALUES 9", errs.Constraint, "t_pkey")
	testkit.Run(t, db, "INSERT INTO t (id) VALUES 99")
}
