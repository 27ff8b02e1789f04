package lakesql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/govalue"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// conn adapts a session. It never returns driver.ErrBadConn, on which database/sql would repeat a write.
type conn struct {
	connector     *connector
	session       table.Session
	ownsConnector bool
	tx            txState
}

var (
	_ driver.ConnBeginTx        = (*conn)(nil)
	_ driver.ConnPrepareContext = (*conn)(nil)
	_ driver.ExecerContext      = (*conn)(nil)
	_ driver.QueryerContext     = (*conn)(nil)
	_ driver.NamedValueChecker  = (*conn)(nil)
	_ driver.Pinger             = (*conn)(nil)
	_ driver.SessionResetter    = (*conn)(nil)
	_ driver.Validator          = (*conn)(nil)
)

func (c *conn) Ping(ctx context.Context) error { return c.connector.engine.Ping(ctx) }

// CheckNamedValue lets every argument through, slices and structs too. They are converted in run.
func (*conn) CheckNamedValue(*driver.NamedValue) error { return nil }

func (c *conn) Close() error {
	err := c.rollback(context.Background())
	if c.ownsConnector {
		err = errors.Join(err, c.connector.Close())
	}
	return err
}

func (c *conn) Prepare(query string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), query)
}

func (c *conn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	prepared, err := c.session.Prepare(query)
	if err == nil {
		err = prepared.Check(ctx)
	}
	if err != nil {
		return nil, err
	}
	return &stmt{conn: c, query: query, prepared: prepared}, nil
}

func (c *conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	return (&stmt{conn: c, query: query}).QueryContext(ctx, args)
}

func (c *conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	return (&stmt{conn: c, query: query}).ExecContext(ctx, args)
}

func (c *conn) Begin() (driver.Tx, error) { return c.BeginTx(context.Background(), driver.TxOptions{}) }

// BeginTx gives snapshot isolation for any level below serializable.
func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	level := sql.IsolationLevel(options.Isolation)
	if level > sql.LevelSerializable {
		return nil, errs.Unsupportedf("the isolation level %s", level)
	}
	if err := table.CheckSequence(ctx); err != nil {
		return nil, err
	}
	wanted := table.TxOptions{ReadOnly: options.ReadOnly, Repeatable: level >= sql.LevelRepeatableRead, Serializable: level == sql.LevelSerializable}
	if err := c.session.Begin(ctx, wanted); err != nil {
		return nil, err
	}
	c.tx = inTx
	return tx{ctx, c}, nil
}

type tx struct {
	ctx  context.Context
	conn *conn
}

func (t tx) Commit() error {
	t.conn.tx = noTx
	return t.conn.session.Commit(t.ctx)
}

func (t tx) Rollback() error { return t.conn.rollback(context.WithoutCancel(t.ctx)) }

func (c *conn) rollback(ctx context.Context) error {
	c.tx = noTx
	return c.session.Rollback(ctx)
}

type stmt struct {
	conn     *conn
	query    string
	prepared table.Statement // nil until the first run, unless Prepare made it
}

func (*stmt) Close() error { return nil }

// NumInput leaves the count to the engine, which also knows named and repeated parameters.
func (*stmt) NumInput() int { return -1 }

func (s *stmt) Exec(args []driver.Value) (driver.Result, error) {
	return s.ExecContext(context.Background(), positional(args))
}

func (s *stmt) Query(args []driver.Value) (driver.Rows, error) {
	return s.QueryContext(context.Background(), positional(args))
}

func positional(values []driver.Value) []driver.NamedValue {
	args := make([]driver.NamedValue, len(values))
	for i, value := range values {
		args[i] = driver.NamedValue{Ordinal: i + 1, Value: value}
	}
	return args
}

func (s *stmt) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	r, err := s.run(ctx, args)
	if err != nil {
		return nil, err
	}
	if ctx.Value(batchesKey{}) != nil {
		return &batchRows{rows: r}, nil
	}
	return r, nil
}

func (s *stmt) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	r, err := s.run(ctx, args)
	if err != nil {
		return nil, err
	}
	for r.nextPage() == nil { // a query is run to its end, so that it fails as it would under Query
	}
	if err := errors.Join(r.failure, r.Close()); err != nil {
		return nil, err
	}
	return result{r.affected, r.lastID}, nil
}

func (s *stmt) run(ctx context.Context, args []driver.NamedValue) (*rows, error) {
	ctx, finish := s.conn.connector.observe(ctx, s.query)
	ctx, cancel := context.WithCancel(ctx)
	outcome, err := s.start(ctx, args)
	if err != nil {
		cancel()
		finish(0, err)
		return nil, err
	}
	if outcome.Rows == nil {
		outcome.Rows = page.SourceOf()
	}
	return newRows(ctx, cancel, outcome, finish), nil
}

func (s *stmt) start(ctx context.Context, args []driver.NamedValue) (outcome *table.Result, err error) {
	s.conn.tx = min(s.conn.tx, inTx) // BEGIN is no longer the last statement
	if err := table.CheckSequence(ctx); err != nil {
		return nil, err
	}
	if s.prepared == nil {
		if s.prepared, err = s.conn.session.Prepare(s.query); err != nil {
			return nil, err
		}
	}
	bound := make([]table.Argument, len(args))
	for i, arg := range args {
		bound[i].Name = arg.Name
		if rows, ok := arg.Value.(table.Rows); ok {
			bound[i].Rows = rows
		} else if bound[i].Type, bound[i].Value, err = govalue.Argument(arg.Value); err != nil {
			return nil, fmt.Errorf("argument %d: %w", arg.Ordinal, err)
		}
	}
	return s.conn.runTracked(ctx, s.prepared, bound)
}

type result struct{ affected, lastID int64 }

// LastInsertId is 0 and no error if no identity was generated, because GORM rolls back on one.
func (r result) LastInsertId() (int64, error) { return r.lastID, nil }
func (r result) RowsAffected() (int64, error) { return r.affected, nil }

// A txState says whether a connection is in a transaction.
type txState uint8

const (
	noTx txState = iota
	inTx
	justBegun // the last statement was BEGIN
)

var errStrayBegin = errs.New(errs.Invalid, "nothing was written: BEGIN was sent through the sql.DB, whose pool gives each call any "+
	"connection, so this write could not be rolled back; send ROLLBACK, and use BeginTx or a sql.Conn")

// IsValid is called as the connection goes back to the pool. If that is straight after BEGIN, the
// caller takes the statements that follow for a transaction, though they may reach any connection.
func (c *conn) IsValid() bool {
	if c.tx == justBegun {
		c.tx = inTx
		c.connector.strays.Add(1)
	}
	return true
}

// ResetSession keeps a transaction that was begun in SQL from catching the pool's next user.
func (c *conn) ResetSession(ctx context.Context) error { return c.rollback(ctx) }

// runTracked runs a statement, unless it is a write that would commit at once behind a stray BEGIN.
func (c *conn) runTracked(ctx context.Context, s table.Statement, args []table.Argument) (*table.Result, error) {
	effect, strays := s.Effect(), &c.connector.strays
	if effect == table.Writes && c.tx == noTx && strays.Load() > 0 {
		return nil, errStrayBegin
	}
	result, err := s.Run(ctx, args)
	switch {
	case effect == table.Begins && err == nil:
		c.tx = justBegun
	case effect == table.Ends && c.tx != noTx:
		c.tx = noTx
	case effect == table.Ends:
		for n := strays.Load(); n > 0 && !strays.CompareAndSwap(n, n-1); {
			n = strays.Load()
		}
	}
	return result, err
}
