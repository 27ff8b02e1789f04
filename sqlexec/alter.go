package sqlexec

import (
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/bind"
	"github.com/lakesql/lakesql/sqlexec/internal/enforce"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// An alterer changes one table's definition.
type alterer struct {
	*run
	*write
}

// alter runs ALTER TABLE, COMMENT ON and CREATE INDEX.
func (r *run) alter(s syntax.Alterer) error {
	name, snapshot, err := r.existing(s.Common().Table)
	if err != nil {
		return excuse(err, s.Common().IfExists, errs.TableNotFound, errs.SchemaNotFound)
	}
	work, err := r.planAlteration(s, name, snapshot.Definition())
	if err != nil || work == nil {
		return err
	}
	w, err := r.tx.begin(r.ctx, name, "")
	if err != nil {
		return err
	}
	return r.tx.apply(w, func() error {
		if repeat, err := r.tx.isRepeat(r.ctx); err != nil || repeat {
			return err
		}
		return work(alterer{r, w})
	})
}

// planAlteration returns nil if there is nothing to do.
func (r *run) planAlteration(s syntax.Alterer, name table.Name, d *table.Definition) (func(alterer) error, error) {
	switch s := s.(type) {
	case *syntax.AddColumn:
		added, err := r.binder.AddedColumn(s, name, d)
		if added == nil {
			return nil, err
		}
		return func(a alterer) error { return a.addColumn(s, *added) }, err
	case *syntax.AddIdentity:
		wanted, column, err := r.binder.AddedIdentity(s, name, d)
		return func(a alterer) error { return a.addIdentity(wanted, column) }, err
	case *syntax.AddConstraint:
		if s.IfNotExists && d.Has(s.Constraint.Name) {
			return nil, nil
		}
		wanted, err := r.binder.Declare(name, *d, nil, []syntax.Constraint{s.Constraint})
		return func(a alterer) error { return a.tighten(wanted) }, err
	}
	steps, err := r.binder.Alterations(s, name, d)
	if steps == nil {
		return nil, err
	}
	return func(a alterer) error { return a.take(steps...) }, err
}

func (a alterer) take(steps ...table.Alteration) error {
	for _, step := range steps {
		switch step := step.(type) {
		case table.SetNotNull:
			rows, err := a.tx.current(a.ctx, a.write)
			if err == nil && step.NotNull {
				err = enforce.VerifyNotNull(a.ctx, a.env, rows, step.Path)
			}
			if err != nil {
				return err
			}
		case table.AddColumn, table.DropColumn, table.RenameColumn, table.SetType, table.Replace:
			a.redefined = true
		}
		if err := a.Alter(a.ctx, step); err != nil {
			return err
		}
	}
	return nil
}

// addColumn gives the rows that exist the new column's default, identity or generated value, as in PostgreSQL.
func (a alterer) addColumn(s *syntax.AddColumn, added table.AddColumn) error {
	if err := a.take(added); err != nil || added.Parent != nil {
		return err
	}
	rows, err := a.tx.current(a.ctx, a.write)
	if err != nil {
		return err
	}
	filled, err := a.binder.Declare(a.name, *rows.Definition(), []syntax.ColumnDef{s.Column}, nil)
	switch {
	case err != nil || filled.Equal(rows.Definition().Rules):
	case added.Column.Default.IsNull():
		err = a.fillColumn(s, filled.Rules)
	default:
		err = a.take(table.SetRules{Rules: filled.Rules})
	}
	if err == nil {
		rows, err = a.tx.current(a.ctx, a.write)
	}
	if err != nil {
		return err
	}
	filled.Rules = rows.Definition().Rules
	wanted, err := a.binder.Declare(a.name, filled, nil, s.Constraints)
	if err != nil {
		return err
	}
	return a.tighten(wanted)
}

func (a alterer) fillColumn(s *syntax.AddColumn, rules table.Rules) error {
	if a.kind == table.Hive {
		return errs.Unsupportedf("ADD COLUMN with a DEFAULT or a generated value on a Hive table, whose rows cannot be updated,")
	}
	if err := a.take(table.SetRules{Rules: rules}); err != nil {
		return err
	}
	update := &syntax.Update{Write: syntax.Write{Table: s.Table}, Set: []syntax.Assignment{{Column: s.Column.Name, Value: &syntax.Default{}}}}
	c, err := a.planChange(a.write, func(target table.Snapshot) (*bind.Write, error) { return a.binder.Write(update, a.name, target) })
	if err == nil {
		_, err = c.run()
	}
	return err
}

// addIdentity has the counter start past the values that the column holds.
func (a alterer) addIdentity(wanted table.Definition, column int) error {
	rows, err := a.tx.current(a.ctx, a.write)
	if err != nil {
		return err
	}
	field := wanted.Columns[column]
	identity := wanted.Identities[field.Name]
	identity.Added = true
	if wanted.Identities[field.Name], err = enforce.PastStored(a.ctx, a.env, rows, field, identity); err != nil {
		return err
	}
	return a.tighten(wanted)
}

// tighten gives the table the NOT NULLs and the further constraints of wanted, if its rows keep them.
func (a alterer) tighten(wanted table.Definition) error {
	rows, err := a.tx.current(a.ctx, a.write)
	if err != nil {
		return err
	}
	d := rows.Definition()
	if err := checkEnforceable(a.kind, wanted.Rules); err != nil {
		return err
	}
	added, err := a.binder.Rules(&table.Definition{
		Columns: d.Columns, Rules: table.Rules{Keys: wanted.Keys[len(d.Keys):], Checks: wanted.Checks[len(d.Checks):]},
	})
	if err != nil {
		return err
	}
	for _, key := range added.Keys {
		if err := enforce.VerifyKey(a.ctx, a.env, key, rows); err != nil {
			return err
		}
	}
	for _, check := range added.Checks {
		if err := enforce.VerifyCheck(a.ctx, a.env, check, rows); err != nil {
			return err
		}
	}
	var steps []table.Alteration
	for _, column := range wanted.Columns {
		if column.NotNull && !d.Columns[page.Find(d.Columns, column.Name)].NotNull {
			steps = append(steps, table.SetNotNull{Path: table.ColumnPath{column.Name}, NotNull: true})
		}
	}
	if !wanted.Equal(d.Rules) {
		steps = append(steps, table.SetRules{Rules: wanted.Rules})
	}
	return a.take(steps...)
}

// checkEnforceable refuses the rules that need commits to be checked against each other.
func checkEnforceable(kind table.Type, rules table.Rules) error {
	if kind == table.Hive && (len(rules.Identities) > 0 || slices.ContainsFunc(rules.Keys, func(k table.Key) bool { return !k.NotEnforced })) {
		return errs.Unsupportedf("a PRIMARY KEY, UNIQUE or identity column on a Hive table, whose writers cannot see each other (use Delta or Iceberg),")
	}
	return nil
}

// dropIndex looks through the schema's tables, as the statement names none. Only a unique index is stored.
func (r *run) dropIndex(s *syntax.DropIndex) error {
	index, err := r.binder.TableName(s.Name)
	if err != nil {
		return err
	}
	listed, err := r.catalog.Tables(r.ctx, index.Schema)
	if err != nil {
		return err
	}
	var owners []string
	for _, l := range listed {
		_, snapshot, err := r.tx.resolve(r.ctx, table.Name{Schema: index.Schema, Table: l.Name}, head{}.point())
		if err := excuse(err, true, errs.TableNotFound, errs.Unsupported); err != nil {
			return err
		}
		if snapshot != nil && (table.Rules{Keys: snapshot.Definition().Keys}).Has(index.Table) {
			owners = append(owners, l.Name)
		}
	}
	if len(owners) > 1 {
		return errs.New(errs.Invalid, "the tables %s and %s both have an index %q: add ON and the table", owners[0], owners[1], index.Table)
	} else if owners == nil {
		return nil
	}
	owner := syntax.Name{Span: s.Name.Span, Parts: append(slices.Clone(s.Name.Parts[:len(s.Name.Parts)-1]), owners[0])}
	return r.alter(&syntax.DropConstraint{Altered: syntax.Altered{Table: owner}, Name: syntax.Ident{Span: s.Name.Span, Name: index.Table}})
}
