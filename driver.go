// Package lakesql is a database/sql driver, registered as "lake", for Delta, Iceberg and Hive tables.
//
//	db, err := sql.Open("lake", "./warehouse")
//	rows, err := db.Query(`SELECT * FROM apac."sales_data@v4" WHERE amount > ?`, 100)
//
// The SQL is Trino's. Remote stores and catalogs are linked by importing their packages under
// lake/, or all of them with lake/all.
package lakesql

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake"
	"github.com/lakesql/lakesql/sqlexec"
)

func init() { sql.Register("lake", lakeDriver{}) }

type lakeDriver struct{}

// Open serves callers that bypass OpenConnector. Such a connection shares nothing.
func (lakeDriver) Open(dsn string) (driver.Conn, error) {
	c, err := openConnector(dsn)
	if err != nil {
		return nil, err
	}
	return &conn{connector: c, session: c.engine.NewSession(), ownsConnector: true}, nil
}

func (lakeDriver) OpenConnector(dsn string) (driver.Connector, error) {
	c, err := openConnector(dsn)
	if err != nil {
		return nil, err
	}
	return c, nil
}

func openConnector(dsn string) (*connector, error) {
	config, err := ParseDSN(dsn)
	if err != nil {
		return nil, err
	}
	return newConnector(config)
}

// NewConnector returns a connector for sql.OpenDB. It checks config, and does no I/O.
// The connections of one connector share its caches, its memory limit and its threads.
func NewConnector(config Config) (driver.Connector, error) {
	c, err := newConnector(config)
	if err != nil {
		return nil, err
	}
	return c, nil
}

type connector struct {
	env      *env.Env
	store    *storage.Store
	catalog  table.Catalog // nil if a cluster runs the statements
	engine   table.Engine
	onReport func(context.Context, Report)
	strays   atomic.Int64 // transactions that were begun through the pool, and that no COMMIT or ROLLBACK has ended
}

func newConnector(config Config) (*connector, error) {
	settings, err := config.settings()
	if err != nil {
		return nil, err
	}
	if config.Engine != "" && config.Location != "" { // three-part names keep the catalog that they had
		settings.Catalog = cmp.Or(settings.Catalog, filepath.Base(config.Location))
	}
	c := &connector{env: env.New(settings), onReport: config.OnReport}
	c.store = storage.New(c.env)
	ctx := context.Background()
	if config.Engine == "" {
		location, err := config.location()
		if err != nil {
			return nil, err
		}
		if config.FS != nil {
			scheme, _, _ := storage.Split(storage.FSRoot)
			c.store.Mount(scheme, storage.FromFS(config.FS))
		}
		if c.catalog, err = lake.Open(ctx, table.OpenRequest{Env: c.env, Store: c.store, Location: location}); err != nil {
			return nil, err
		}
	}
	if c.engine, err = sqlexec.New(ctx, table.EngineRequest{Env: c.env, Catalog: c.catalog, Remote: config.Engine}); err != nil {
		return nil, err
	}
	// This comes last because a back end that is not linked, which the calls above report, also
	// leaves its options unknown.
	if err := env.CheckOptions(settings.Options); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *connector) Connect(context.Context) (driver.Conn, error) {
	return &conn{connector: c, session: c.engine.NewSession()}, nil
}

func (*connector) Driver() driver.Driver { return lakeDriver{} }

// Close is called by sql.DB.Close.
func (c *connector) Close() error {
	err := c.engine.Close()
	if c.catalog != nil {
		err = errors.Join(err, c.catalog.Close())
	}
	c.env.DropCache()
	return errors.Join(err, c.store.Close())
}

// The kinds of failure. Test for one with errors.Is.
var (
	// ErrSyntax is SQL that does not parse.
	ErrSyntax error = errs.Syntax
	// ErrInvalid is a wrong name, type, option or argument.
	ErrInvalid error = errs.Invalid
	// ErrData is an overflow, a division by zero, or a value that does not convert.
	ErrData error = errs.Data
	// ErrConstraint is a row that breaks a key or a CHECK.
	ErrConstraint error = errs.Constraint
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
