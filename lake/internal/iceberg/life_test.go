package iceberg_test

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
)

type readers = map[string]func() string

func TestLife(t *testing.T) {
	for _, life := range testkit.IcebergLives {
		t.Run(life.Name, func(t *testing.T) { life.Live(t, testdata, open(t, "mem://"+rand.Text()), nil) })
	}
}

func TestPyIcebergReadsAfterEachStatement(t *testing.T) {
	peer := exec.CommandContext(t.Context(), testkit.Address(t, "PYICEBERG"), "-B", testdata+"/peer.py", "follow")
	peer.Stderr = os.Stderr
	questions, err := peer.StdinPipe()
	check(t, err)
	output, err := peer.StdoutPipe()
	check(t, err)
	check(t, peer.Start())
	answers := bufio.NewReader(output)
	for _, life := range testkit.IcebergLives {
		db, dir := newLake(t)
		life.Live(t, testdata, db, readers{"PyIceberg": func() string {
			_, err := fmt.Fprintln(questions, dir)
			check(t, err)
			rows, err := answers.ReadString('\n')
			check(t, err)
			return strings.TrimSpace(rows)
		}})
	}
	check(t, questions.Close())
	check(t, peer.Wait())
}

// Trino 434 has no version 3.
func TestTrinoReadsAfterEachStatement(t *testing.T) {
	for _, life := range testkit.IcebergLives[:2] {
		ours, trino := withTrino(t)
		life.Live(t, testdata, ours, readers{"Trino": func() string {
			trino.register(t, "t")
			defer run(t, trino, fmt.Sprintf(`CALL system.unregister_table('%s', 't')`, trino.schema))
			return value(t, trino, `SELECT * FROM t`)
		}})
	}
}

var neglected = []string{
	`CREATE TABLE t (id bigint, kind varchar) WITH (table_type = 'iceberg', row_changes = 'merge_on_read', "history.expire.max-snapshot-age-ms" = 0)`,
	`INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')`, `INSERT INTO t VALUES (4, 'd'), (5, 'e')`, `DELETE FROM t WHERE id IN (1, 4)`,
}

func TestWeReadWhatPyIcebergMaintained(t *testing.T) {
	testkit.Address(t, "PYICEBERG")
	db, dir := newLake(t, neglected...)
	pyiceberg(t, "maintain", dir)
	expect(t, db, `SELECT * FROM t`, "3,c 5,e")
	expect(t, db, `SELECT count(*) FROM "t$snapshots"`, "1")
}

func TestMaintainingInTurnWithTrino(t *testing.T) {
	ours, trino := withTrino(t)
	run(t, ours, neglected...)
	trino.register(t, "t")
	run(t, trino, `MERGE INTO t USING (VALUES 2, 6) s (id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET kind = 'B' WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'f')`)
	expect(t, ours, `SELECT * FROM t`, "2,B 3,c 5,e 6,f")
	run(t, trino, `ALTER TABLE t EXECUTE optimize`, `ALTER TABLE t EXECUTE expire_snapshots`, `ALTER TABLE t EXECUTE remove_orphan_files`, `ANALYZE t`, `DELETE FROM t WHERE id = 3`)
	expect(t, ours, `SELECT * FROM t`, "2,B 5,e 6,f")
	trino.release(t, "t")

	run(t, ours, `OPTIMIZE t`, `VACUUM t`)
	if files := glob(t, filepath.Join(trino.root, "t"), "data/[^.]*"); len(files) != 1 {
		t.Errorf("VACUUM left %v", files)
	}
	trino.register(t, "t")
	expect(t, trino, `SELECT * FROM t`, "2,B 5,e 6,f")
}

func TestPeersReadARenamedTable(t *testing.T) {
	ours, trino := withTrino(t)
	run(t, ours, append(neglected, `ALTER TABLE t RENAME TO u`)...)
	trino.register(t, "u")
	expect(t, trino, `SELECT * FROM u`, "2,b 3,c 5,e")
	if got, want := pyiceberg(t, "read", filepath.Join(trino.root, "u")), `{"filtered":[],"rows":[[2,"b"],[3,"c"],[5,"e"]],"first":[1,2,3]}`; got != want {
		t.Errorf("PyIceberg reads %s, want %s", got, want)
	}
}
