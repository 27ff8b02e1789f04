package ingest

import (
	"context"
	"database/sql"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/bulk"
	"github.com/lakesql/lakesql/internal/table"
)

// WithSequence makes a write to a Delta or Iceberg table happen at most once. The statement or the
// transaction that starts under the context commits number along with its rows, and does nothing if
// the table already has that number or a greater one from app. So after lakesql.ErrCommitUnknown, or
// a crash, run the same write again.
func WithSequence(ctx context.Context, app string, number int64) context.Context {
	return table.WithSequence(ctx, table.Sequence{App: app, Number: number})
}

// LastSequence returns the greatest number that app has committed to a table, and false if it has none.
func LastSequence(ctx context.Context, db DB, tableName, app string) (number int64, found bool, err error) {
	name, err := bulk.ParseName(tableName)
	if err != nil {
		return 0, false, err
	}
	name = append(bulk.Name{""}, name...)
	var last sql.NullInt64
	err = db.QueryRowContext(ctx, "SELECT max(number) FROM TABLE(system.table_sequence(?, ?, ?))", name[len(name)-2], name[len(name)-1], app).Scan(&last)
	return last.Int64, last.Valid, err
}

// A Commit says what became of a write.
type Commit struct {
	// Version is what FOR VERSION AS OF takes: a Delta version or an Iceberg snapshot id. It is -1 if
	// none was made, as for a Hive table, a repeat, or a transaction that is still open.
	Version int64
	// Repeated says that the table had reached the number of WithSequence, so nothing was done.
	Repeated bool
}

// WithCommit returns a context, and a function that describes the last commit of the statements and
// transactions that start under it.
func WithCommit(ctx context.Context) (context.Context, func() Commit) {
	var last atomic.Pointer[Commit]
	last.Store(&Commit{Version: -1})
	ctx = table.WithOutcome(ctx, func(o table.Outcome) {
		commit := &Commit{Version: -1, Repeated: o.Repeated}
		if o.Version.OK {
			commit.Version = o.Version.Value
		}
		last.Store(commit)
	})
	return ctx, func() Commit { return *last.Load() }
}
