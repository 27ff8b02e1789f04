// Package sqlexec runs SQL statements and transactions.
//
// New is for the lakesql driver only: it takes a type that applications cannot name.
package sqlexec

import (
	"context"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/remote"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// New returns the embedded engine, or one that hands statements to a cluster. It does no I/O.
func New(_ context.Context, request table.EngineRequest) (table.Engine, error) {
	switch {
	case request.Env == nil || request.Catalog == nil && request.Remote == "":
		return nil, errs.New(errs.Invalid, "sqlexec.New is for the lakesql driver only")
	case request.Remote != "":
		return remote.Open(request)
	}
	return &engine{env: request.Env, catalog: request.Catalog, tables: map[table.Name]*shared{}}, nil
}

// Split cuts a script at the semicolons that are outside strings, names and comments, because the
// driver takes one statement at a time. rest is what follows the last semicolon, or "" if that is
// only blanks and comments.
func Split(script string) (statements []string, rest string) { return syntax.Split(script) }

type engine struct {
	env     *env.Env
	catalog table.Catalog

	mu     sync.Mutex
	tables map[table.Name]*shared
}

func (e *engine) Ping(ctx context.Context) error { return e.catalog.Ping(ctx) }
func (e *engine) NewSession() table.Session {
	return &session{engine: e, schema: e.env.Schema, zone: e.env.Zone}
}
func (*engine) Close() error { return nil }
