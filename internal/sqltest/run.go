package sqltest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
)

// Run checks the script's records in turn, with the table format in place of $FORMAT.
func (s *Script) Run(t *testing.T, db *sql.DB, format string) {
	connections := map[string]*sql.Conn{}
	for _, r := range s.Records {
		if r.Only != nil && !slices.Contains(r.Only, format) {
			continue
		}
		if connections[r.Connection] == nil {
			conn, err := db.Conn(t.Context())
			testkit.Must(t, err)
			t.Cleanup(func() { testkit.Must(t, conn.Close()) })
			connections[r.Connection] = conn
		}
		r.SQL = strings.ReplaceAll(r.SQL, "$FORMAT", format)
		if err := r.check(t.Context(), connections[r.Connection]); err != nil {
			t.Errorf("%s\n%s\n%v", r.Place, r.SQL, err)
			if r.Verb == "" && !startsQuery.MatchString(r.SQL) {
				return // what follows rests on this statement
			}
		}
	}
}

var startsQuery = regexp.MustCompile(`(?i)^(\(|(SELECT|VALUES|TABLE|SHOW|DESCRIBE|EXPLAIN)\b)`)

func (r *Record) check(ctx context.Context, conn *sql.Conn) error {
	switch {
	case r.Verb == "" && startsQuery.MatchString(r.SQL), r.hasRows() && r.Details == "":
		return errors.New("it has no answer yet: run testdata/sql/record.py")
	case r.Verb == "" || r.Verb == "affected":
		return r.checkAffected(ctx, conn)
	case r.Verb == "matches":
		text, err := testkit.Text(ctx, conn, r.SQL)
		if err != nil {
			return err
		}
		return matches(strings.Join(strings.Fields(text), " "), r.Details)
	}
	columns, values, err := testkit.Values(ctx, conn, r.SQL)
	if r.Fails() {
		return r.CheckError(err)
	} else if err != nil {
		return err
	}
	types, err := fullTypes(ctx, conn, r.SQL, columns)
	if err != nil {
		return err
	}
	return r.CheckRows(types, values)
}

func (r *Record) checkAffected(ctx context.Context, conn *sql.Conn) error {
	result, err := conn.ExecContext(ctx, r.SQL)
	if err != nil || r.Verb == "" {
		return err
	}
	affected, err := result.RowsAffected()
	if want := strings.Join(r.Words, " "); err == nil && strconv.FormatInt(affected, 10) != want {
		return fmt.Errorf("it affected %d rows, not %s", affected, want)
	}
	return err
}

// fullTypes asks typeof for what lies inside nested types, which database/sql does not tell.
func fullTypes(ctx context.Context, conn *sql.Conn, query string, columns []*sql.ColumnType) ([]string, error) {
	var types, names, calls []string
	for i, column := range columns {
		name := "c" + strconv.Itoa(i)
		types, names, calls = append(types, typeName(column)), append(names, name), append(calls, "typeof(arbitrary("+name+"))")
	}
	if !slices.ContainsFunc(types, isNested) {
		return types, nil
	}
	_, values, err := testkit.Values(ctx, conn, fmt.Sprintf("SELECT %s FROM (%s\n) t (%s)", strings.Join(calls, ", "), query, strings.Join(names, ", ")))
	if err != nil {
		return nil, err
	}
	for i, name := range values[0] {
		types[i] = fmt.Sprint(name)
	}
	return types, nil
}
