package sqlexec_test

import (
	"database/sql"
	"testing"

	_ "github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/testkit"
)

var formats = []string{"delta", "iceberg"}

// eachFormat runs a test in an empty folder. with is the start of a list of properties, without its ")".
func eachFormat(t *testing.T, test func(t *testing.T, dir, with string)) {
	for _, format := range formats {
		t.Run(format, func(t *testing.T) { test(t, t.TempDir(), " WITH (table_type = '"+format+"'") })
	}
}

func begin(t *testing.T, db *sql.DB, level sql.IsolationLevel, statements ...string) *sql.Tx {
	t.Helper()
	tx, err := db.BeginTx(t.Context(), &sql.TxOptions{Isolation: level})
	testkit.Must(t, err)
	testkit.Run(t, tx, statements...)
	return tx
}

// filesRead runs a statement, and returns the number of data files that its scans opened.
func filesRead(t *testing.T, db testkit.Querier, statement string) int64 {
	t.Helper()
	ctx, counters := env.WithCounters(t.Context())
	_, err := db.ExecContext(ctx, statement)
	testkit.Must(t, err)
	return counters.Get(env.FilesRead)
}

// numbers is a query of the column n, from 0 up to some thousands.
const numbers = "(SELECT a * 1000 + b AS n FROM UNNEST(sequence(0, %d - 1)) x (a), UNNEST(sequence(0, 999)) y (b))"
