package write_test

import (
	"database/sql"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
)

func TestFollowingATable(t *testing.T) {
	eachChangeable(t, func(t *testing.T, dir, with string) {
		db, create := testkit.Open(t, dir), "CREATE TABLE t (id integer, p integer) "+with
		var id string
		var since sql.NullInt64
		const changes = `SELECT _change_type, id FROM TABLE(table_changes('', 't', ?, ?, table_id => ?))`
		current := func() (id string, version sql.NullInt64) {
			testkit.Must(t, db.QueryRow(`SELECT table_id, version FROM TABLE(table_version('', 't'))`).Scan(&id, &version))
			return id, version
		}
		testkit.Run(t, db, create)
		for _, step := range [][2]string{
			{"INSERT INTO t VALUES (1, 1), (2, 1), (3, 1)", "insert,1; insert,2; insert,3"},
			{"DELETE FROM t WHERE id = 2", "delete,2"},
			{"UPDATE t SET id = 4 WHERE id = 3", "delete,3; insert,4"},
			{"DELETE FROM t WHERE id = 99", ""},
		} {
			testkit.Run(t, db, step[0])
			var until sql.NullInt64
			id, until = current()
			testkit.Run(t, db, "INSERT INTO t VALUES (7, 7)")
			testkit.Want(t, db, changes, step[1], since, until, id)
			_, since = current()
			testkit.Want(t, db, `SELECT id FROM TABLE(table_changes(schema_name => '', table_name => 't', start_snapshot_id => ?, end_snapshot_id => ?))`, "7", until, since)
			_, err := testkit.Text(t.Context(), db, changes, since, until, id)
			testkit.WantError(t, err, errs.VersionNotFound)
		}

		testkit.Run(t, db, "DROP TABLE t", create)
		for range 10 {
			testkit.Run(t, db, "INSERT INTO t VALUES (8, 8)")
		}
		_, until := current()
		_, err := testkit.Text(t.Context(), db, changes, since, until, id)
		testkit.WantError(t, err, errs.VersionNotFound, "made again")
	})
}
