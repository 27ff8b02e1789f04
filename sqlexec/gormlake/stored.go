package gormlake

import (
	"database/sql"
	"errors"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"
	"gorm.io/gorm/migrator"

	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A storedTable is what SHOW CREATE TABLE says. It is empty for a view.
type storedTable struct {
	syntax.CreateTable
	text      string
	isKeyless bool // it cannot enforce or generate a key
}

// quiet is for questions, which a dry run asks too, and whose failure may be an answer.
func (m lakeMigrator) quiet() *gorm.DB {
	db := m.DB.Session(&gorm.Session{NewDB: true, Logger: logger.Discard})
	db.DryRun = false
	return db
}

func (m lakeMigrator) stored(stmt *gorm.Statement) (t storedTable, err error) {
	if err := m.quiet().Raw("SHOW CREATE TABLE ?", m.CurrentTable(stmt)).Scan(&t.text).Error; err != nil {
		return t, err
	}
	parsed, err := syntax.Parse(t.text)
	if err != nil {
		return t, err
	}
	create, isTable := parsed.Statement.(*syntax.CreateTable)
	if t.isKeyless = !isTable || hiveOption.MatchString(t.text); isTable {
		t.CreateTable = *create
	}
	return t, nil
}

func (t *storedTable) has(constraint string) bool {
	return slices.ContainsFunc(t.Constraints, func(c syntax.Constraint) bool { return strings.EqualFold(c.Name, constraint) })
}

// hasKey looks for a key of one kind: over just the given column, if there is one.
func (t *storedTable) hasKey(kind syntax.ConstraintKind, column ...string) bool {
	return slices.ContainsFunc(t.Constraints, func(c syntax.Constraint) bool {
		return c.Kind == kind && (column == nil || slices.EqualFunc(namesOf(c), column, strings.EqualFold))
	})
}

func namesOf(c syntax.Constraint) (names []string) {
	for _, column := range c.Columns {
		names = append(names, column.Name)
	}
	return names
}

func (t *storedTable) column(name string) *syntax.ColumnDef {
	for i, column := range t.Columns {
		if strings.EqualFold(column.Name.Name, name) {
			return &t.Columns[i]
		}
	}
	return nil
}

func (t *storedTable) defaultOf(column *syntax.ColumnDef) string {
	if column.Default == nil {
		return ""
	}
	return t.text[column.Default.Where().From:column.Default.Where().To]
}

// ColumnTypes asks the table itself, so that its name may have a schema, a version or any case.
func (m lakeMigrator) ColumnTypes(value any) (columns []gorm.ColumnType, err error) {
	err = m.RunWithValue(value, func(stmt *gorm.Statement) error {
		types, err := m.resultTypes(stmt)
		if err != nil {
			return err
		}
		t, _ := m.stored(stmt) // a metadata table has no statement
		for _, result := range types {
			columns = append(columns, t.describe(result))
		}
		return nil
	})
	return columns, err
}

func (m lakeMigrator) resultTypes(stmt *gorm.Statement) ([]*sql.ColumnType, error) {
	rows, err := m.quiet().Raw("SELECT * FROM ? LIMIT 0", m.CurrentTable(stmt)).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	return types, errors.Join(err, rows.Err())
}

func known(v bool) sql.NullBool { return sql.NullBool{Bool: v, Valid: true} }

func (t *storedTable) describe(result *sql.ColumnType) migrator.ColumnType {
	c, name := migrator.ColumnType{SQLColumnType: result}, result.Name()
	if column := t.column(name); column != nil {
		inKey := func(k syntax.Constraint) bool {
			return k.Kind == syntax.PrimaryKey && slices.Contains(namesOf(k), name)
		}
		c.PrimaryKeyValue, c.UniqueValue = known(slices.ContainsFunc(t.Constraints, inKey)), known(t.hasKey(syntax.Unique, name))
		c.AutoIncrementValue = known(column.Identity != nil)
		c.ColumnTypeValue = sql.NullString{String: column.Type.String(), Valid: true}
		c.CommentValue = sql.NullString{String: column.Comment, Valid: true}
		c.DefaultValueValue = sql.NullString{String: t.defaultOf(column), Valid: column.Default != nil}
	}
	return c
}

func (m lakeMigrator) HasTable(value any) bool {
	return m.RunWithValue(value, func(stmt *gorm.Statement) error {
		_, err := m.resultTypes(stmt)
		return err
	}) == nil
}

func (m lakeMigrator) HasColumn(value any, name string) (found bool) {
	err := m.RunWithValue(value, func(stmt *gorm.Statement) error {
		if stmt.Schema != nil && stmt.Schema.LookUpField(name) != nil {
			name = stmt.Schema.LookUpField(name).DBName
		}
		types, err := m.resultTypes(stmt)
		found = slices.ContainsFunc(types, func(c *sql.ColumnType) bool { return strings.EqualFold(c.Name(), name) })
		return err
	})
	return found && err == nil
}

// GetIndexes lists the keys.
func (m lakeMigrator) GetIndexes(value any) (indexes []gorm.Index, err error) {
	err = m.RunWithValue(value, func(stmt *gorm.Statement) error {
		t, err := m.stored(stmt)
		for _, c := range t.Constraints {
			if c.Kind == syntax.PrimaryKey || c.Kind == syntax.Unique {
				indexes = append(indexes, migrator.Index{
					TableName: stmt.Table, NameValue: c.Name, ColumnList: namesOf(c), PrimaryKeyValue: known(c.Kind == syntax.PrimaryKey), UniqueValue: known(true),
				})
			}
		}
		return err
	})
	return indexes, err
}
