package gormlake

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/migrator"
	"gorm.io/gorm/schema"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

type lakeMigrator struct{ migrator.Migrator }

var (
	errNoModel = errs.New(errs.Invalid, "this needs a model, not just a table's name")
	hiveOption = regexp.MustCompile(`(?i)table_type\s*=\s*'hive'`)
)

func (m lakeMigrator) withModel(value any, work func(*gorm.Statement) error) error {
	return m.RunWithValue(value, func(stmt *gorm.Statement) error {
		if stmt.Schema == nil {
			return errNoModel
		}
		return work(stmt)
	})
}

func (m lakeMigrator) alter(stmt *gorm.Statement, change string, args ...any) error {
	return m.DB.Exec("ALTER TABLE ? "+change, append([]any{m.CurrentTable(stmt)}, args...)...).Error
}

// AutoMigrate also gives its key to a table that was made without one.
func (m lakeMigrator) AutoMigrate(values ...any) error {
	if err := m.Migrator.AutoMigrate(values...); err != nil || m.DB.DryRun {
		return err
	}
	for _, value := range m.ReorderModels(values, true) {
		err := m.withModel(value, func(stmt *gorm.Statement) error {
			t, err := m.stored(stmt)
			if err != nil || t.isKeyless || len(stmt.Schema.PrimaryFields) == 0 || t.hasKey(syntax.PrimaryKey) {
				return err
			}
			return m.alter(stmt, "ADD PRIMARY KEY ?", columnsNamed(stmt.Schema.PrimaryFieldDBNames))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func columnsNamed(names []string) (columns []clause.Column) {
	for _, name := range names {
		columns = append(columns, clause.Column{Name: name})
	}
	return columns
}

// CreateTable makes a table with all of its rules in one commit. A Hive table can neither enforce
// nor generate a key, so its primary key is only declared.
func (m lakeMigrator) CreateTable(values ...any) error {
	options := ""
	if given, ok := m.DB.Get("gorm:table_options"); ok {
		options = fmt.Sprint(given)
	}
	for _, value := range m.ReorderModels(values, false) {
		err := m.withModel(value, func(stmt *gorm.Statement) error {
			parts, err := m.definitions(stmt, hiveOption.MatchString(options))
			if err != nil {
				return err
			}
			return m.DB.Session(&gorm.Session{}).Exec("CREATE TABLE ? ? ?", m.CurrentTable(stmt), parts, verbatim(options)).Error
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// verbatim is SQL in which a ? is no parameter.
func verbatim(sql string) clause.Column { return clause.Column{Name: sql, Raw: true} }

func (m lakeMigrator) definitions(stmt *gorm.Statement, isHive bool) (parts []any, _ error) {
	s := stmt.Schema
	for _, name := range s.DBNames {
		if field := s.FieldsByDBName[name]; !field.IgnoreMigration {
			parts = append(parts, m.definitionOf(field, isHive))
		}
	}
	if key := columnsNamed(s.PrimaryFieldDBNames); isHive && key != nil {
		parts = append(parts, gorm.Expr("PRIMARY KEY ? NOT ENFORCED", key))
	} else if key != nil {
		parts = append(parts, gorm.Expr("PRIMARY KEY ?", key))
	}
	var constraints []schema.ConstraintInterface
	uniques, checks := s.ParseUniqueConstraints(), s.ParseCheckConstraints()
	for _, name := range slices.Sorted(maps.Keys(uniques)) {
		constraints = append(constraints, new(uniques[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(checks)) {
		constraints = append(constraints, new(checks[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Relationships.Relations)) {
		relation := s.Relationships.Relations[name]
		wanted := !m.DB.DisableForeignKeyConstraintWhenMigrating && !m.DB.IgnoreRelationshipsWhenMigrating && !relation.Field.IgnoreMigration
		if c := relation.ParseConstraint(); wanted && c != nil && c.Schema == s {
			constraints = append(constraints, c)
		}
	}
	for _, constraint := range constraints {
		part, err := constraintOf(constraint)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	for _, index := range s.ParseIndexes() {
		if columns, err := uniqueColumns(index); err != nil {
			return nil, err
		} else if columns != nil {
			parts = append(parts, gorm.Expr("CONSTRAINT ? UNIQUE ?", clause.Column{Name: index.Name}, columns))
		}
	}
	return parts, nil
}

func constraintOf(constraint schema.ConstraintInterface) (clause.Expr, error) {
	key, isForeign := constraint.(*schema.Constraint)
	sql, args := constraint.Build()
	if !isForeign {
		return gorm.Expr(sql, args...), nil
	}
	if action := cmp.Or(key.OnDelete, key.OnUpdate); action != "" {
		return clause.Expr{}, errs.Unsupportedf("%s on the foreign key %s, which is declared and not enforced,", action, key.Name)
	}
	return gorm.Expr(sql+" NOT ENFORCED", args...), nil
}

// uniqueColumns returns nil for a plain index, which changes no result.
func uniqueColumns(index *schema.Index) (columns []clause.Column, _ error) {
	if !strings.EqualFold(index.Class, "UNIQUE") {
		return nil, nil
	}
	for _, field := range index.Fields {
		if index.Where != "" || index.Option != "" || field.Expression != "" || field.Collate != "" || field.Length > 0 {
			return nil, errs.Unsupportedf("the unique index %s, which is over more than whole columns and all rows,", index.Name)
		}
		columns = append(columns, clause.Column{Name: field.DBName})
	}
	return columns, nil
}

func (m lakeMigrator) CreateConstraint(value any, name string) error {
	return m.withModel(value, func(stmt *gorm.Statement) error {
		constraint, owner := m.GuessConstraintInterfaceAndTable(stmt, name)
		if constraint == nil {
			return errs.New(errs.Invalid, "the model has no constraint %s", name)
		}
		part, err := constraintOf(constraint)
		if err != nil {
			return err
		}
		return m.alter(ownedBy(stmt, owner), "ADD ?", part)
	})
}

// ownedBy turns to the table that holds a relation's foreign key.
func ownedBy(stmt *gorm.Statement, owner string) *gorm.Statement {
	if owner == stmt.Table {
		return stmt
	}
	return &gorm.Statement{DB: stmt.DB, Table: owner}
}

func (m lakeMigrator) HasConstraint(value any, name string) (found bool) {
	err := m.RunWithValue(value, func(stmt *gorm.Statement) error {
		if constraint, owner := m.GuessConstraintInterfaceAndTable(stmt, name); constraint != nil {
			name, stmt = constraint.GetName(), ownedBy(stmt, owner)
		}
		t, err := m.stored(stmt)
		found = t.has(name)
		return err
	})
	return found && err == nil
}

func (m lakeMigrator) CreateIndex(value any, name string) error {
	return m.withModel(value, func(stmt *gorm.Statement) error {
		index := stmt.Schema.LookIndex(name)
		if index == nil {
			return errs.New(errs.Invalid, "the model has no index %s", name)
		}
		columns, err := uniqueColumns(index)
		if columns == nil {
			return err
		}
		return m.alter(stmt, "ADD CONSTRAINT ? UNIQUE ?", clause.Column{Name: index.Name}, columns)
	})
}

func (m lakeMigrator) indexName(value any, name string) string {
	_ = m.withModel(value, func(stmt *gorm.Statement) error { // without a model, it is the name itself
		if index := stmt.Schema.LookIndex(name); index != nil {
			name = index.Name
		}
		return nil
	})
	return name
}

// HasIndex is false for a plain index, which is not stored.
func (m lakeMigrator) HasIndex(value any, name string) bool {
	return m.HasConstraint(value, m.indexName(value, name))
}

func (m lakeMigrator) DropIndex(value any, name string) error {
	return m.RunWithValue(value, func(stmt *gorm.Statement) error {
		return m.alter(stmt, "DROP CONSTRAINT IF EXISTS ?", clause.Column{Name: m.indexName(value, name)})
	})
}
