// Package remote finds the engine that hands statements to a cluster. An engine registers itself
// when its package is imported, so that a program links only the clients that it uses.
package remote

import (
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
)

// An Opener checks request.Remote and returns an Engine, without any I/O. Its errors must not quote
// the address, which may hold a password.
type Opener func(request table.EngineRequest) (table.Engine, error)

var (
	openers  = map[string]Opener{}
	packages = map[string]string{"trino": "github.com/lakesql/lakesql/sqlexec/trino"}
)

// Register makes open serve the addresses that start with scheme://. Call it only from init.
func Register(scheme string, open Opener) { openers[scheme] = open }

// Open returns the engine that request.Remote names.
func Open(request table.EngineRequest) (table.Engine, error) {
	scheme, _, _ := strings.Cut(strings.ToLower(request.Remote), "://")
	if open, ok := openers[scheme]; ok {
		return open(request)
	}
	if path, ok := packages[scheme]; ok {
		return nil, errs.New(errs.Unsupported, "the %s engine is not linked into this program: add import _ %q", scheme, path)
	}
	return nil, errs.New(errs.Invalid, "option engine must be trino://user@host:port/catalog")
}
