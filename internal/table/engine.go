package table

import (
	"context"
	"io"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
)

// EngineRequest asks sqlexec.New for an Engine, which it returns without any I/O.
type EngineRequest struct {
	Env     *env.Env
	Catalog Catalog // the embedded engine's tables
	Remote  string  // the engine option: a cluster that runs the statements instead
}

// An Engine runs the SQL of one sql.DB. It is safe for concurrent use.
type Engine interface {
	Ping(context.Context) error
	NewSession() Session
	io.Closer
}

// A Session is one connection: it has one caller at a time, but several results may be open.
type Session interface {
	// Prepare checks the syntax.
	Prepare(sql string) (Statement, error)
	Begin(context.Context, TxOptions) error
	Commit(context.Context) error
	// Rollback does nothing outside a transaction.
	Rollback(context.Context) error
}

// TxOptions are those of BEGIN. An engine refuses what it cannot give.
type TxOptions struct {
	ReadOnly, Serializable bool
	Repeatable             bool // every read of a table must see one version, as it always does in the embedded engine
}

// An Effect is what running a statement does.
type Effect uint8

// The effects.
const (
	Reads Effect = iota
	Writes
	Begins // a transaction
	Ends   // one, by COMMIT or ROLLBACK
)

// A Statement can be run many times.
type Statement interface {
	Effect() Effect
	// Check reports an unknown table or column now. Each Run looks them up again.
	Check(context.Context) error
	// Run starts a query or completes any other statement. ctx lasts until the result is closed.
	Run(ctx context.Context, args []Argument) (*Result, error)
}

// An Argument is the value of a parameter.
type Argument struct {
	Name  string     // empty for a positional one
	Type  *page.Type // Unknown for nil, TimestampTZ for a time.Time, JSON for a Go map or struct
	Value page.Value
	Rows  Rows // if set, the argument is all the rows of INSERT INTO t VALUES ?, and has no Type
}

// Rows returns a program's rows for a table: some of its columns, under their exact names. A NULL in
// an identity column stands for DEFAULT. zone is the session's.
type Rows func(target *Definition, zone page.Zone) (Snapshot, error)

// A Result is a query's rows, or the outcome of another statement.
type Result struct {
	Columns  []page.Field
	Rows     page.Source // nil if the statement is not a query
	Affected int64
	LastID   int64 // the identity of the last row that was inserted, if the table has one
}
