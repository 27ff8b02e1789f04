package gormlake

import (
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"
	"gorm.io/gorm/migrator"
	"gorm.io/gorm/schema"
)

// lakeMigrator creates tables and adds columns. Lake tables have no indexes or keys, so those of a
// model are passed over.
type lakeMigrator struct{ migrator.Migrator }

// ColumnTypes asks the table itself, so that its name may have a schema, a version or any case.
func (m lakeMigrator) ColumnTypes(value any) (columns []gorm.ColumnType, err error) {
	err = m.RunWithValue(value, func(stmt *gorm.Statement) (err error) {
		quiet := m.DB.Session(&gorm.Session{NewDB: true, Logger: logger.Discard})
		rows, err := quiet.Raw("SELECT * FROM ? LIMIT 0", m.CurrentTable(stmt)).Rows()
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, rows.Close()) }()
		types, err := rows.ColumnTypes()
		for _, t := range types {
			columns = append(columns, migrator.ColumnType{SQLColumnType: t})
		}
		return errors.Join(err, rows.Err())
	})
	return columns, err
}

func (m lakeMigrator) HasTable(value any) bool {
	_, err := m.ColumnTypes(value)
	return err == nil
}

func (m lakeMigrator) HasColumn(value any, name string) bool {
	err := m.RunWithValue(value, func(stmt *gorm.Statement) error {
		if stmt.Schema != nil && stmt.Schema.LookUpField(name) != nil {
			name = stmt.Schema.LookUpField(name).DBName
		}
		return nil
	})
	columns, _ := m.ColumnTypes(value) // a missing table has none
	return err == nil && slices.ContainsFunc(columns, func(c gorm.ColumnType) bool { return strings.EqualFold(c.Name(), name) })
}

// AddColumn passes over a column that the table spells in another case.
func (m lakeMigrator) AddColumn(value any, name string) error {
	if m.HasColumn(value, name) {
		return nil
	}
	return m.Migrator.AddColumn(value, name)
}

// MigrateColumn leaves a column as it is: its type is part of the data files.
func (lakeMigrator) MigrateColumn(any, *schema.Field, gorm.ColumnType) error { return nil }

func (lakeMigrator) HasIndex(any, string) bool      { return false }
func (lakeMigrator) CreateIndex(any, string) error  { return nil }
func (lakeMigrator) DropIndex(any, string) error    { return nil }
func (lakeMigrator) HasConstraint(any, string) bool { return false }

func (lakeMigrator) GetIndexes(any) ([]gorm.Index, error) { return nil, nil }

// CreateConstraint sends a CHECK on, for the driver to refuse by name.
func (m lakeMigrator) CreateConstraint(value any, name string) error {
	return m.RunWithValue(value, func(stmt *gorm.Statement) error {
		constraint, _ := m.GuessConstraintInterfaceAndTable(stmt, name)
		if _, check := constraint.(*schema.CheckConstraint); check {
			return m.Migrator.CreateConstraint(value, name)
		}
		return nil
	})
}
