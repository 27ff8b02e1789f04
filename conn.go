package lakesql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/govalue"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// The kinds of failure. Test for one with errors.Is.
var (
	// ErrSyntax is SQL that does not parse.
	ErrSyntax error = errs.Syntax
	// ErrInvalid is a wrong name, type, option or argument.
	ErrInvalid error = errs.Invalid
	// ErrData is an overflow, a division by zero, or a value that does not convert.
	ErrData error = errs.Data
	// ErrTableNotFound is a table that does not exist.
	ErrTableNotFound error = errs.TableNotFound
	// ErrSchemaNotFound is a schema that does not exist.
	ErrSchemaNotFound error = errs.SchemaNotFound
	// ErrVersionNotFound is a version, snapshot, branch, tag or time that a table does not have.
	ErrVersionNotFound error = errs.VersionNotFound
	// ErrAlreadyExists is a table, schema or column that is in the way.
	ErrAlreadyExists error = errs.AlreadyExists
	// ErrUnsupported is SQL, or a feature of a table or file, that the driver refuses.
	ErrUnsupported error = errs.Unsupported
	// ErrLimit is a limit that was passed, such as memory_limit.
	ErrLimit error = errs.Limit
	// ErrConflict is a write that lost to another writer and changed nothing. It can be run again.
	ErrConflict error = errs.Conflict
	// ErrCommitUnknown is a write that may or may not have happened. Look before running it again.
	ErrCommitUnknown error = errs.CommitUnknown
	// ErrReadOnly is a write to something that is read-only.
	ErrReadOnly error = errs.ReadOnly
	// ErrDenied is a location outside the catalog, or a request that a server refused.
	ErrDenied error = errs.Denied
	// ErrCorrupt is a file that breaks its format.
	ErrCorrupt error = errs.Corrupt
	// ErrFileRemoved is a file that a table's version needs and that is gone, as after VACUUM.
	ErrFileRemoved error = errs.FileRemoved
)

// Error is a failure of one of those kinds. Its Line and Column count from 1 and give the place in
// the SQL text, or are 0. Find it with errors.As.
type Error = errs.Error

// Counters say what work was done.
type Counters struct {
	// Requests, BytesRead and BytesWritten count the traffic with stores, the disk included.
	Requests, BytesRead, BytesWritten int64
	// CatalogCalls counts the requests to a metastore or REST catalog.
	CatalogCalls int64
	// RowsScanned counts the rows of the batches that were looked at, before any filter.
	RowsScanned int64
	// What was read, and what pruning spared.
	PartitionsRead, PartitionsSkipped int64
	FilesRead, FilesSkipped           int64
	RowGroupsRead, RowGroupsSkipped   int64
	// CacheHits and CacheMisses count lookups of footers, logs, manifests and listings.
	CacheHits, CacheMisses int64
}

// WithCounters returns a context, and a function that gives the work done so far by all the
// statements that run under it. The function may be called at any time, from any goroutine.
func WithCounters(ctx context.Context) (context.Context, func() Counters) {
	ctx, c := env.WithCounters(ctx)
	return ctx, func() Counters {
		return Counters{
			Requests: c.Get(env.Requests), BytesRead: c.Get(env.BytesRead), BytesWritten: c.Get(env.BytesWritten),
			CatalogCalls: c.Get(env.CatalogCalls), RowsScanned: c.Get(env.RowsScanned),
			PartitionsRead: c.Get(env.PartitionsRead), PartitionsSkipped: c.Get(env.PartitionsSkipped),
			FilesRead: c.Get(env.FilesRead), FilesSkipped: c.Get(env.FilesSkipped),
			RowGroupsRead: c.Get(env.RowGroupsRead), RowGroupsSkipped: c.Get(env.RowGroupsSkipped),
			CacheHits: c.Get(env.CacheHits), CacheMisses: c.Get(env.CacheMisses),
		}
	}
}

// A Report describes a statement that has ended. A query ends when its rows are closed.
type Report struct {
	// SQL is the statement's text, without its arguments.
	SQL string
	// Rows counts the rows returned or, for a write, affected.
	Rows int64
	// Duration runs from the call to the end.
	Duration time.Duration
	// Err is what the caller was given.
	Err error
	Counters
}

// conn adapts a session. It never returns driver.ErrBadConn, on which database/sql would repeat a write.
type conn struct {
	connector     *connector
	session       table.Session
	ownsConnector bool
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

// ResetSession keeps a transaction that was begun in SQL from catching the pool's next user.
func (c *conn) ResetSession(ctx context.Context) error { return c.session.Rollback(ctx) }

func (*conn) IsValid() bool { return true }

func (c *conn) Close() error {
	err := c.session.Rollback(context.Background())
	if c.ownsConnector {
		err = errors.Join(err, c.connector.Close())
	}
	return err
}

func (c *conn) Prepare(query string) (driver.Stmt, error) {
	return c.PrepareContext(context.Background(), query)
}

func (c *conn) PrepareContext(_ context.Context, query string) (driver.Stmt, error) {
	prepared, err := c.session.Prepare(query)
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

// BeginTx takes any isolation level up to serializable: a transaction sees one version of each table.
func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	if level := sql.IsolationLevel(options.Isolation); level > sql.LevelSerializable {
		return nil, errs.Unsupportedf("the isolation level %s", level)
	}
	if err := c.session.Begin(ctx, options.ReadOnly); err != nil {
		return nil, err
	}
	return tx{ctx, c.session}, nil
}

type tx struct {
	ctx     context.Context
	session table.Session
}

func (t tx) Commit() error   { return t.session.Commit(t.ctx) }
func (t tx) Rollback() error { return t.session.Rollback(context.WithoutCancel(t.ctx)) }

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
	return result(r.affected), nil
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
	if s.prepared == nil {
		if s.prepared, err = s.conn.session.Prepare(s.query); err != nil {
			return nil, err
		}
	}
	bound := make([]table.Argument, len(args))
	for i, arg := range args {
		bound[i].Name = arg.Name
		if bound[i].Type, bound[i].Value, err = govalue.Argument(arg.Value); err != nil {
			return nil, fmt.Errorf("argument %d: %w", arg.Ordinal, err)
		}
	}
	return s.prepared.Run(ctx, bound)
}

type result int64

// LastInsertId is 0 and no error, because GORM rolls back on one.
func (result) LastInsertId() (int64, error)   { return 0, nil }
func (r result) RowsAffected() (int64, error) { return int64(r), nil }

// longestLoggedSQL keeps a bulk INSERT from flooding the log.
const longestLoggedSQL = 2000

// observe starts counting a statement's work, and returns the function that reports its end.
func (c *connector) observe(ctx context.Context, query string) (context.Context, func(rows int64, err error)) {
	counted, counters := WithCounters(ctx)
	start := time.Now()
	return counted, func(rows int64, err error) {
		report := Report{SQL: query, Rows: rows, Duration: time.Since(start), Err: err, Counters: counters()}
		level, message := slog.LevelInfo, "statement finished"
		if err != nil {
			level, message = slog.LevelWarn, "statement failed"
		}
		if c.env.Logger.Enabled(ctx, level) {
			c.env.Logger.LogAttrs(ctx, level, message, report.attrs()...)
		}
		if c.onReport != nil {
			c.onReport(ctx, report)
		}
	}
}

func (r Report) attrs() []slog.Attr {
	attrs := []slog.Attr{
		slog.String("sql", fmt.Sprintf("%.*s", longestLoggedSQL, r.SQL)), slog.Duration("duration", r.Duration),
		slog.Int64("rows", r.Rows), slog.Int64("rows_scanned", r.RowsScanned),
		slog.Int64("requests", r.Requests), slog.Int64("bytes_read", r.BytesRead), slog.Int64("bytes_written", r.BytesWritten),
		slog.Int64("files_read", r.FilesRead), slog.Int64("files_skipped", r.FilesSkipped),
		slog.Int64("cache_hits", r.CacheHits), slog.Int64("cache_misses", r.CacheMisses),
	}
	if r.Err != nil {
		attrs = append(attrs, slog.String("error", r.Err.Error()))
	}
	return attrs
}
