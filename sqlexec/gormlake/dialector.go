// Package gormlake is the GORM dialect of the lake driver. Only programs that import it link GORM.
//
// It also registers the serializer "lake", for fields that hold an ARRAY, MAP or ROW:
//
//	Tags []string `gorm:"serializer:lake;type:array(varchar)"`
package gormlake

import (
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/callbacks"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/logger"
	"gorm.io/gorm/migrator"
	"gorm.io/gorm/schema"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// Open returns a dialector, for gorm.Open, that connects to dsn.
func Open(dsn string) gorm.Dialector { return &dialector{dsn: dsn} }

// New returns a dialector over a database that is already open, such as a *sql.DB.
func New(db gorm.ConnPool) gorm.Dialector { return &dialector{pool: db} }

type dialector struct {
	dsn  string
	pool gorm.ConnPool
}

func (*dialector) Name() string { return "lake" }

func (d *dialector) Initialize(db *gorm.DB) (err error) {
	callbacks.RegisterDefaultCallbacks(db, &callbacks.Config{
		CreateClauses: []string{"INSERT", "VALUES", "ON CONFLICT", "RETURNING"},
		UpdateClauses: []string{"UPDATE", "SET", "FROM", "WHERE", "RETURNING"},
		DeleteClauses: []string{"DELETE", "FROM", "WHERE", "RETURNING"},
	})
	db.ClauseBuilders["RETURNING"] = buildReturning
	if db.ConnPool = d.pool; d.pool == nil {
		db.ConnPool, err = sql.Open("lake", d.dsn)
	}
	return err
}

// buildReturning has an INSERT fail, before it stores anything, if the table leaves NULL a key that
// GORM expects it to generate.
func buildReturning(c clause.Clause, builder clause.Builder) {
	stmt, _ := builder.(*gorm.Statement)
	returning, _ := c.Expression.(clause.Returning)
	if _, inserts := stmt.Clauses["INSERT"]; inserts && stmt.Schema != nil {
		returning.Columns = slices.Clone(returning.Columns)
		for i, column := range returning.Columns {
			if field := stmt.Schema.LookUpField(column.Name); field != nil && field.PrimaryKey && !column.Raw {
				returning.Columns[i] = clause.Column{Raw: true, Name: fmt.Sprintf("coalesce(%[1]s, fail(%[2]s)) AS %[1]s", stmt.Quote(column.Name),
					syntax.QuoteText("the table does not generate the key "+column.Name+": set it, or run AutoMigrate"))}
			}
		}
		c.Expression = returning
	}
	c.Builder = nil
	c.Build(builder)
}

// Translate serves gorm.Config.TranslateError.
func (*dialector) Translate(err error) error {
	switch {
	case !errors.Is(err, lakesql.ErrConstraint):
		return err
	case strings.Contains(err.Error(), "duplicate key "):
		return fmt.Errorf("%w: %w", gorm.ErrDuplicatedKey, err)
	}
	return fmt.Errorf("%w: %w", gorm.ErrCheckConstraintViolated, err)
}

func (d *dialector) Migrator(db *gorm.DB) gorm.Migrator {
	return lakeMigrator{migrator.Migrator{Config: migrator.Config{DB: db, Dialector: d}}}
}

func (*dialector) DataTypeOf(field *schema.Field) string {
	switch field.DataType {
	case schema.Bool:
		return "boolean"
	case schema.Int:
		return integerType(field.Size)
	case schema.Uint:
		return integerType(field.Size + 1)
	case schema.Float:
		return floatType(field)
	case schema.String:
		return "varchar"
	case schema.Time:
		return "timestamp(6) with time zone"
	case schema.Bytes:
		return "varbinary"
	}
	return string(field.DataType)
}

// integerType gives nothing narrower than INTEGER, which Iceberg lacks.
func integerType(bits int) string {
	if bits > 0 && bits <= 32 {
		return "integer"
	}
	return "bigint"
}

func floatType(field *schema.Field) string {
	switch {
	case field.Precision > 0:
		return fmt.Sprintf("decimal(%d,%d)", field.Precision, field.Scale)
	case field.Size == 32:
		return "real"
	}
	return "double"
}

func (*dialector) DefaultValueOf(*schema.Field) clause.Expression { return clause.Expr{SQL: "DEFAULT"} }

func (*dialector) BindVarTo(w clause.Writer, _ *gorm.Statement, _ any) { _ = w.WriteByte('?') }

// namePart is one part of a dotted name: already quoted, or plain. After an @, a dot belongs to a time.
var namePart = regexp.MustCompile(`(?s)("(?:[^"]|"")+")(?:\.|$)|([^.@]*(?:@.*)?)(?:\.|$)`)

func (*dialector) QuoteTo(w clause.Writer, name string) {
	var parts []string
	for _, m := range namePart.FindAllStringSubmatch(name, -1) {
		if part := m[1] + m[2]; m[1] != "" || part == "*" {
			parts = append(parts, part)
		} else {
			parts = append(parts, `"`+strings.ReplaceAll(part, `"`, `""`)+`"`)
		}
	}
	_, _ = w.WriteString(strings.Join(parts, ".")) // GORM writes to memory
}

func (*dialector) Explain(query string, vars ...any) string {
	return logger.ExplainSQL(query, nil, "'", vars...)
}

func (*dialector) SavePoint(tx *gorm.DB, name string) error {
	return tx.Exec("SAVEPOINT ?", clause.Column{Name: name}).Error
}

func (*dialector) RollbackTo(tx *gorm.DB, name string) error {
	return tx.Exec("ROLLBACK TO SAVEPOINT ?", clause.Column{Name: name}).Error
}
