package lake

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// names is the part of a source that every service has.
type names struct{ metastore.Directory }

func (n names) Ping(ctx context.Context) error {
	_, err := n.Schemas(metastore.Uncached(ctx))
	return err
}

func (n names) Candidates(ctx context.Context, schema string) ([]string, error) {
	if schema == "" {
		return n.Schemas(ctx)
	}
	schemas, _ := n.Schemas(ctx)
	spelt, _ := pick(schema, schemas)
	tables, err := n.Tables(ctx, cmp.Or(spelt, schema))
	return namesOf(tables), err
}

// native is a service that opens its own tables, and whose names keep their case.
type native struct {
	names
	service metastore.Native
	cache   *metastore.Cache
}

func isMissing(err error) bool {
	return errors.Is(err, errs.TableNotFound) || errors.Is(err, errs.SchemaNotFound)
}

// pick returns the one of known that name stands for, or "".
func pick(name string, known []string) (found string, err error) {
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

func (n *native) spellSchema(ctx context.Context, schema string) (string, error) {
	schemas, err := n.Schemas(ctx)
	if err != nil {
		return "", err
	}
	if found, err := pick(schema, schemas); found != "" || err != nil {
		return found, err
	}
	return schema, nil
}

func (n *native) Tables(ctx context.Context, schema string) ([]table.Listed, error) {
	tables, err := n.Directory.Tables(ctx, schema)
	if isMissing(err) {
		if spelt, _ := n.spellSchema(ctx, schema); spelt != "" && spelt != schema {
			return n.Directory.Tables(ctx, spelt)
		}
	}
	return tables, err
}

func (n *native) Lookup(ctx context.Context, name table.Name) (table.Entry, error) {
	entry, missing := n.service.Open(ctx, name)
	if !isMissing(missing) {
		return entry, missing
	}
	schema, err := n.spellSchema(ctx, name.Schema)
	if err != nil {
		return table.Entry{}, missing
	}
	tables, _ := n.Directory.Tables(ctx, schema)
	found, err := pick(name.Table, namesOf(tables))
	switch spelt := (table.Name{Schema: schema, Table: found}); {
	case err != nil:
		return table.Entry{}, err
	case found != "" && spelt != name:
		return n.service.Open(ctx, spelt)
	}
	return table.Entry{}, missing
}

func (n *native) CreateSchema(ctx context.Context, schema, location string) error {
	schema, err := n.spellSchema(ctx, schema)
	if err != nil {
		return err
	}
	return n.Directory.CreateSchema(ctx, &metastore.Schema{Name: schema, Location: location})
}

func (n *native) DropSchema(ctx context.Context, schema string) error {
	schema, err := n.spellSchema(ctx, schema)
	if err != nil {
		return err
	}
	return n.Directory.DropSchema(ctx, schema)
}

func (n *native) Create(ctx context.Context, name table.Name, def table.Definition) (_ table.Writer, err error) {
	if entry, err := n.Lookup(ctx, name); err == nil {
		return nil, metastore.TableExists(entry.Name.Schema, entry.Name.Table)
	}
	if name.Schema, err = n.spellSchema(ctx, name.Schema); err != nil {
		return nil, err
	}
	writer, err := n.service.Create(ctx, name, def)
	if err != nil {
		return nil, err
	}
	return write.Watched(writer, func(context.Context, error) { n.cache.ForgetNames() }), nil
}

func (n *native) Drop(ctx context.Context, name table.Name) error {
	entry, err := n.Lookup(ctx, name)
	if err != nil {
		return err
	}
	if entry.View != nil {
		return errs.New(errs.Invalid, "%s is a view, not a table", entry.Name)
	}
	defer n.cache.ForgetNames()
	return n.service.Drop(ctx, entry.Name)
}

func (n *native) Rename(ctx context.Context, from, to table.Name) error {
	renamer, ok := n.service.(metastore.Renamer)
	if !ok {
		return errs.Unsupportedf("RENAME TO in this catalog")
	}
	entry, err := n.Lookup(ctx, from)
	if err != nil {
		return err
	}
	if other, err := n.Lookup(ctx, to); err == nil && other.Name != entry.Name {
		return metastore.TableExists(other.Name.Schema, other.Name.Table)
	}
	if to.Schema, err = n.spellSchema(ctx, to.Schema); err != nil {
		return err
	}
	defer n.cache.ForgetNames()
	return renamer.Rename(ctx, entry.Name, to)
}

func (n *native) CreateView(ctx context.Context, name table.Name, view table.View, replace bool) error {
	keeper, ok := n.service.(metastore.ViewKeeper)
	if !ok {
		return errs.Unsupportedf("CREATE VIEW in this catalog")
	}
	entry, err := n.Lookup(ctx, name)
	switch {
	case err != nil:
		if name.Schema, err = n.spellSchema(ctx, name.Schema); err != nil {
			return err
		}
	case entry.View == nil || !replace:
		return metastore.TableExists(entry.Name.Schema, entry.Name.Table)
	default:
		name = entry.Name
	}
	defer n.cache.ForgetNames()
	return keeper.CreateView(ctx, name, view, replace)
}

func (n *native) DropView(ctx context.Context, name table.Name) error {
	keeper, ok := n.service.(metastore.ViewKeeper)
	if !ok {
		return errs.Unsupportedf("DROP VIEW in this catalog")
	}
	switch entry, err := n.Lookup(ctx, name); {
	case errors.Is(err, errs.Unsupported): // a view in another engine's SQL
	case err != nil:
		return err
	case entry.View == nil:
		return errNotView(entry.Name)
	default:
		name = entry.Name
	}
	defer n.cache.ForgetNames()
	return keeper.DropView(ctx, name)
}

func (n *native) together(ctx context.Context, _ []table.Type) (jointCommit, error) {
	committer, ok := n.service.(metastore.JointCommitter)
	if !ok {
		return nil, errNotTogether
	}
	return committer.CommitTogether, committer.CheckTogether(ctx)
}
