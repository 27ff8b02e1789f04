// Package source is the contract between package lake and each kind of catalog, and the rules of names that they share.
package source

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// DefaultSchema is the schema of a name that has none, unless the DSN gives another. In a folder
// catalog it holds the tables that lie directly in the folder.
const DefaultSchema = "default"

// A Source is one kind of catalog. The names that it is given have a schema.
type Source interface {
	Ping(context.Context) error
	Schemas(context.Context) ([]string, error)
	Tables(ctx context.Context, schema string) ([]table.Listed, error)
	// Candidates is a quick Tables or, for an empty schema, Schemas. It may give names that are neither.
	Candidates(ctx context.Context, schema string) ([]string, error)
	Lookup(context.Context, table.Name) (table.Entry, error)
	CreateSchema(ctx context.Context, schema, location string) error
	DropSchema(ctx context.Context, schema string) error
	Create(context.Context, table.Name, table.Definition) (table.Writer, error)
	Drop(context.Context, table.Name) error
	Rename(ctx context.Context, from, to table.Name) error
	CreateView(ctx context.Context, name table.Name, view table.View, replace bool) error
	DropView(context.Context, table.Name) error
	// Together returns the way to commit tables of the given types as one, or says why there is none.
	Together(context.Context, []table.Type) (JointCommit, error)
	Close() error
}

// A JointCommit is Commit for all of the writers or for none.
type JointCommit func(context.Context, []table.Writer) error

// ErrNotTogether is what Together gives in most catalogs.
var ErrNotTogether = errs.Unsupportedf("one commit to several tables of this catalog")

// CheckNewName keeps to the names that can be a visible folder's, on any store.
func CheckNewName(name string) error {
	const mostBytes = 255
	unfit := func(r rune) bool { return r < ' ' || strings.ContainsRune(`/\=`, r) }
	if name == "" || len(name) > mostBytes || hive.IsHidden(name) || strings.ContainsFunc(name, unfit) {
		return errs.New(errs.Invalid, `the name %q cannot be a folder's: it may not start with "." or "_", nor hold "/", "\" or "="`, name)
	}
	return nil
}

// Names is the part of a Source that every service has.
type Names struct{ metastore.Directory }

// Ping implements Source.
func (n Names) Ping(ctx context.Context) error {
	_, err := n.Schemas(metastore.Uncached(ctx))
	return err
}

// Candidates implements Source.
func (n Names) Candidates(ctx context.Context, schema string) ([]string, error) {
	if schema == "" {
		return n.Schemas(ctx)
	}
	schemas, _ := n.Schemas(ctx)
	spelt, _ := Pick(schema, schemas)
	tables, err := n.Tables(ctx, cmp.Or(spelt, schema))
	return NamesOf(tables), err
}

// IsMissing reports whether a table or its schema was not found.
func IsMissing(err error) bool {
	return errors.Is(err, errs.TableNotFound) || errors.Is(err, errs.SchemaNotFound)
}

// Pick returns the one of known that name stands for, or "".
func Pick(name string, known []string) (found string, err error) {
	for _, candidate := range known {
		switch {
		case candidate == name:
			return name, nil
		case !strings.EqualFold(candidate, name) || candidate == found:
		case found != "":
			err = errs.New(errs.Invalid, "the name %q is ambiguous: it may be %q or %q", name, found, candidate)
		default:
			found = candidate
		}
	}
	return found, err
}

// NamesOf returns the names in a listing.
func NamesOf(tables []table.Listed) []string {
	names := make([]string, len(tables))
	for i, listed := range tables {
		names[i] = listed.Name
	}
	return names
}

// ErrNotView is the error of DROP VIEW for a table.
func ErrNotView(name table.Name) error {
	return errs.New(errs.Invalid, "%s is a table, not a view", name)
}
