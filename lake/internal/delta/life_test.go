package delta_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
)

type readers = map[string]func() string

const partitioned = "partitioned_by = ARRAY['part'], "

var lives = []testkit.Life{
	{Name: "rewrites", First: partitioned + "change_data_feed_enabled = true", Later: mapped},
	{Name: "vectors", First: "row_changes = 'merge_on_read'", Later: mapped},
	{Name: "as on Databricks", First: partitioned + "row_tracking_enabled = true, checkpoint_policy = 'v2', " + mapped, Later: "row_changes = 'merge_on_read'"},
}

func TestLife(t *testing.T) {
	for _, life := range lives {
		t.Run(life.Name, func(t *testing.T) { life.Live(t, "testdata", newFixture(t), nil) })
	}
}

func TestDeltalakeReadsAfterEachStatement(t *testing.T) {
	peer := exec.CommandContext(t.Context(), testkit.Address(t, "PYTHON"), "testdata/peer.py", "follow")
	peer.Stderr = os.Stderr
	questions, err := peer.StdinPipe()
	testkit.Must(t, err)
	output, err := peer.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, peer.Start())
	answers := bufio.NewReader(output)
	for _, life := range lives {
		t.Run(life.Name, func(t *testing.T) {
			f := newFixture(t)
			life.Live(t, "testdata", f, readers{"deltalake": func() string {
				_, err := fmt.Fprintln(questions, f.table)
				testkit.Must(t, err)
				rows, err := answers.ReadString('\n')
				testkit.Must(t, err)
				return strings.TrimSpace(rows)
			}})
		})
	}
	testkit.Must(t, questions.Close())
	testkit.Must(t, peer.Wait())
}

// Trino 434 has no v2 checkpoints, and fails on any writer's deletion vectors in a partitioned table (trinodb/trino#21737).
func TestTrinoReadsAfterEachStatement(t *testing.T) {
	for _, life := range lives[:2] {
		t.Run(life.Name, func(t *testing.T) {
			trino, _ := withTrino(t)
			f, registered := newFixture(t), false
			life.Live(t, "testdata", f, readers{"Trino": func() string {
				if !registered {
					register(trino, "t", "file://"+f.table)
					registered = true
				}
				return strings.ReplaceAll(strings.Join(trino.Rows("SELECT * FROM t"), " "), "|", ",")
			}})
		})
	}
}

func TestMaintainingInTurnWithDeltalake(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id bigint CHECK (id > 0), twice bigint GENERATED ALWAYS AS (id * 2)) WITH (deleted_file_retention = '0 seconds', log_retention = '0 seconds')",
		"INSERT INTO t (id) VALUES 1, 2", "INSERT INTO t (id) VALUES 3", "DELETE FROM t WHERE id = 1")
	deltalake(t, "maintain", f.table)
	f.Expect("SELECT * FROM t", "2|4", "3|6", "4|8")
	f.expectError("INSERT INTO t (id) VALUES 100", nil, "small")
	f.Run("INSERT INTO t (id) VALUES 5", "OPTIMIZE t", "VACUUM t")
	if files := f.dataFiles(); len(files) != 1 {
		t.Errorf("VACUUM left %q", files)
	}
	deltalake(t, "read_ids", f.table, "2", "3", "4", "5")
}

func TestPeersReadAWidenedAndRenamedTable(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t WITH (type_widening_enabled = true) AS SELECT 1 AS id",
		"ALTER TABLE t ALTER COLUMN id SET DATA TYPE bigint", "INSERT INTO t VALUES 5000000000", "ALTER TABLE t RENAME TO u")
	deltalake(t, "read_ids", filepath.Join(f.dir, "u"), "1", "5000000000")
}
