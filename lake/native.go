package lake

import (
	"context"
	"errors"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/source"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// native is a service that opens its own tables, and whose names keep their case.
type native struct {
	source.Names
	service metastore.Native
	cache   *metastore.Cache
}

func (n *native) spellSchema(ctx context.Context, schema string) (string, error) {
	schemas, err := n.Schemas(ctx)
	if err != nil {
		return "", err
	}
	if found, err := source.Pick(schema, schemas); found != "" || err != nil {
		return found, err
	}
	return schema, nil
}

func (n *native) Tables(ctx context.Context, schema string) ([]table.Listed, error) {
	tables, err := n.Directory.Tables(ctx, schema)
	if source.IsMissing(err) {
		if spelt, _ := n.spellSchema(ctx, schema); spelt != "" && spelt != schema {
			return n.Directory.Tables(ctx, spelt)
		}
	}
	return tables, err
}

func (n *native) Lookup(ctx context.Context, name table.Name) (table.Entry, error) {
	entry, missing := n.service.Open(ctx, name)
	// A catalog that allows only lower case, as S3 Tables does, calls any other name invalid.
	lowered := strings.ToLower(name.String()) == name.String()
	if missing == nil || !source.IsMissing(missing) && (lowered || ctx.Err() != nil) {
		return entry, missing
	}
	schema, err := n.spellSchema(ctx, name.Schema)
	if err != nil {
		return table.Entry{}, missing
	}
	tables, unlisted := n.Directory.Tables(ctx, schema)
	found, err := source.Pick(name.Table, source.NamesOf(tables))
	switch spelt := (table.Name{Schema: schema, Table: found}); {
	case err != nil:
		return table.Entry{}, err
	case found != "" && spelt != name:
		return n.service.Open(ctx, spelt)
	case found == "" && unlisted == nil && errors.Is(missing, errs.Invalid):
		return table.Entry{}, metastore.NoTable(name.Schema, name.Table)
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
		return source.ErrNotView(entry.Name)
	default:
		name = entry.Name
	}
	defer n.cache.ForgetNames()
	return keeper.DropView(ctx, name)
}

func (n *native) Together(ctx context.Context, _ []table.Type) (source.JointCommit, error) {
	committer, ok := n.service.(metastore.JointCommitter)
	if !ok {
		return nil, source.ErrNotTogether
	}
	return committer.CommitTogether, committer.CheckTogether(ctx)
}
