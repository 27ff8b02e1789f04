package testkit

import (
	"context"
	"database/sql"
	"errors"
	"strings"
)

// Lines runs a query. A line is one row's values, as spell gives them, with separator between.
func Lines(ctx context.Context, db Querier, separator string, spell func(sql.NullString) string, query string, args ...any) (lines []string, err error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	columns, err := rows.Columns()
	values, targets := make([]sql.NullString, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for err == nil && rows.Next() {
		err = rows.Scan(targets...)
		cells := make([]string, len(values))
		for i, value := range values {
			cells[i] = spell(value)
		}
		lines = append(lines, strings.Join(cells, separator))
	}
	return lines, errors.Join(err, rows.Err(), rows.Close())
}

// OrNull spells a value as its text, and NULL as NULL.
func OrNull(value sql.NullString) string {
	if !value.Valid {
		return "NULL"
	}
	return value.String
}
