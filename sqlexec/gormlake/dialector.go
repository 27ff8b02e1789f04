// Package gormlake is the GORM dialect of the lake driver. Only programs that import it link GORM.
//
// It also registers the serializer "lake", for fields that hold an ARRAY, MAP or ROW:
//
//	Tags []string `gorm:"serializer:lake;type:array(varchar)"`
package gormlake

import (
	"database/sql"
	"fmt"
	"regexp"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/callbacks"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/logger"
	"gorm.io/gorm/migrator"
	"gorm.io/gorm/schema"

	_ "github.com/lakesql/lakesql" // registers the driver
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
	callbacks.RegisterDefaultCallbacks(db, &callbacks.Config{})
	if db.ConnPool = d.pool; d.pool == nil {
		db.ConnPool, err = sql.Open("lake", d.dsn)
	}
	return err
}

func (d *dialector) Migrator(db *gorm.DB) gorm.Migrator {
	return lakeMigrator{migrator.Migrator{Config: migrator.Config{DB: db, Dialector: d, CreateIndexAfterCreateTable: true}}}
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
