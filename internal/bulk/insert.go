// Package bulk turns a program's rows into the argument of INSERT INTO t VALUES ?.
package bulk

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// An Execer is a sql.DB, sql.Conn or sql.Tx.
type Execer interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// A Name is a table's, in one to three parts.
type Name []string

var namePart = regexp.MustCompile(`^(?:"((?:[^"]|"")+)"|([^".][^.]*))(\.|$)`)

// ParseName splits at the dots that are not inside double quotes.
func ParseName(text string) (name Name, err error) {
	for rest := text; len(name) < 3; {
		m := namePart.FindStringSubmatch(rest)
		if m == nil {
			break
		}
		name, rest = append(name, strings.ReplaceAll(m[1], `""`, `"`)+m[2]), rest[len(m[0]):]
		if m[3] == "" {
			return name, nil
		}
	}
	return nil, errs.New(errs.Invalid, "%q is not the name of a table", text)
}

// SQL quotes each part, so that no name can be more than a name.
func (n Name) SQL() string {
	parts := make([]string, len(n))
	for i, part := range n {
		parts[i] = `"` + strings.ReplaceAll(part, `"`, `""`) + `"`
	}
	return strings.Join(parts, ".")
}

// Insert runs the statement, and returns the number of rows.
func Insert(ctx context.Context, db Execer, name Name, rows table.Rows) (int64, error) {
	result, err := db.ExecContext(ctx, "INSERT INTO "+name.SQL()+" VALUES ?", rows)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// Describe returns what an INSERT would find, and fails if the table cannot be written.
func Describe(ctx context.Context, db Execer, name Name) (target *table.Definition, zone page.Zone, err error) {
	_, err = Insert(ctx, db, name, func(d *table.Definition, z page.Zone) (table.Snapshot, error) {
		target, zone = d, z
		return noRows(d), nil
	})
	if err == nil && target == nil {
		err = errors.New("the statement did not ask for its rows")
	}
	return target, zone, err
}
