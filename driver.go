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
	"path/filepath"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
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
