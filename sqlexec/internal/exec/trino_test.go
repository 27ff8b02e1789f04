package exec_test

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	_ "github.com/lakesql/lakesql"
)

type answer struct {
	Types []string
	Rows  [][]any
	Error string
}

func TestQueriesAnswerAsTrinoDid(t *testing.T) {
	db, err := sql.Open("lake", t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	queries, answers := lines(t, "testdata/queries.sql"), lines(t, "testdata/answers.jsonl")
	for i, query := range queries[1:] {
		var want answer
		decode(t, answers[i], &want)
		got, err := ask(t, db, queries[0]+" "+query)
		switch {
		case want.Error != "" && err != nil && !strings.Contains(err.Error(), "internal error"):
		case want.Error != "" || err != nil:
			t.Errorf("%s\ngot error %v, want %q", query, err, want.Error)
		case !slices.Equal(got.Types, want.Types) || !slices.EqualFunc(got.Rows, want.Rows, sameList):
			t.Errorf("%s\n got %v\nwant %v", query, got, want)
		}
	}
}

func lines(t *testing.T, path string) []string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

func decode(t *testing.T, text string, into any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		t.Fatal(err)
	}
}

func ask(t *testing.T, db *sql.DB, query string) (got answer, err error) {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), query)
	if err != nil {
		return got, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	for _, c := range columns {
		name, _, _ := strings.Cut(c.DatabaseTypeName(), "(")
		got.Types = append(got.Types, name)
	}
	for err == nil && rows.Next() {
		values, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range targets {
			targets[i] = &values[i]
		}
		err = rows.Scan(targets...)
		for i, v := range values {
			if v != nil && (got.Types[i] == "ARRAY" || got.Types[i] == "MAP") {
				values[i] = nil
				decode(t, fmt.Sprintf("%s", v), &values[i])
			}
		}
		got.Rows = append(got.Rows, values)
	}
	return got, cmp.Or(err, rows.Err())
}

func sameList(got, want []any) bool { return slices.EqualFunc(got, want, same) }

func same(got, want any) bool {
	switch got := got.(type) {
	case []any:
		list, ok := want.([]any)
		return ok && sameList(got, list)
	case map[string]any:
		entries, ok := want.(map[string]any)
		return ok && maps.EqualFunc(got, entries, same)
	case time.Time:
		return got.Format(time.DateOnly) == want
	case float64:
		number, err := strconv.ParseFloat(fmt.Sprint(want), 64)
		return err == nil && (got == number || math.IsNaN(got) && math.IsNaN(number) || math.Abs(got-number) < 1e-6*math.Abs(number))
	}
	return fmt.Sprint(got) == strings.TrimSuffix(fmt.Sprint(want), ".0")
}
