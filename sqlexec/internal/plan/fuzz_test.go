package plan_test

import (
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

var mutants = flag.Int("mutants", 3000, "how many altered queries to try")

// try plans, explains and runs a statement. Any error is fine but an internal one.
func (l *lake) try(t *testing.T, sql string) (ran bool) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	l.points = nil
	err := env.Guard(func() error {
		root, err := l.anyPlan(ctx, sql)
		if err == nil && root != nil {
			plan.Explain(root, nil)
			_, err = collect(ctx, root)
		}
		return err
	})
	if errors.Is(err, errs.Internal) {
		t.Errorf("%s\n%v", sql, err)
	}
	return err == nil
}

// operand matches a column, a constant or a simple call.
var operand = regexp.MustCompile(`\b[a-z_]+\([^()]*\)|\(SELECT [^()]*\)|'[^']*'|\b[a-z][a-z0-9.]*\b|\b\d+\b|NULL`)

// Changing bytes seldom gets past the parser, so this swaps whole operands between queries.
func TestAlteredQueriesNeverBreakThePlanner(t *testing.T) {
	if testing.Short() {
		t.Skip("plans thousands of queries")
	}
	var queries []string
	for _, c := range recordedQueries(t) {
		if len(c.SQL) < 300 {
			queries = append(queries, c.SQL)
		}
	}
	for _, c := range writeCases {
		queries = append(queries, c.sql)
	}
	common := append(operand.FindAllString(strings.Join(queries, " "), -1), "random()", "rank() OVER ()", "*", "ARRAY[]")
	common = slices.Compact(slices.Sorted(slices.Values(common)))
	l, random, ran := newLake(t), rand.New(rand.NewPCG(1, 2)), 0
	for range *mutants {
		sql := queries[random.IntN(len(queries))]
		for range 1 + random.IntN(2) {
			places, pool := operand.FindAllStringIndex(sql, -1), common
			if random.IntN(2) == 0 {
				pool = append(operand.FindAllString(sql, -1), "NULL", "random()", "count(*)")
			}
			if places != nil {
				at := places[random.IntN(len(places))]
				sql = sql[:at[0]] + pool[random.IntN(len(pool))] + sql[at[1]:]
			}
		}
		if l.try(t, sql) {
			ran++
		}
	}
	if ran < *mutants/10 {
		t.Errorf("only %d of %d altered queries ran", ran, *mutants)
	}
}

func FuzzSQL(f *testing.F) {
	for _, c := range recordedQueries(f) {
		if len(c.SQL) < 300 {
			f.Add(c.SQL)
		}
	}
	for _, c := range writeCases {
		f.Add(c.sql)
	}
	f.Add(`CREATE TABLE t (x int DEFAULT 1 NOT NULL, y row(a int), PRIMARY KEY (x)) WITH (partitioned_by = ARRAY['x'])`)
	f.Add(`CREATE TABLE t (x) AS SELECT k FROM a FOR VERSION AS OF 1`)
	f.Add(`SHOW COLUMNS FROM "a@v1" LIKE 'i%' ESCAPE '!'`)
	l := newLake(f)
	f.Fuzz(func(t *testing.T, sql string) { l.try(t, sql) })
}

func (l *lake) anyPlan(ctx context.Context, sql string) (plan.Node, error) {
	p, statement, err := l.planner(ctx, sql)
	if err != nil {
		return nil, err
	}
	var q *query
	switch s := statement.(type) {
	case *syntax.Insert, *syntax.Update, *syntax.Delete:
		q, err = l.write(ctx, sql)
	case *syntax.CreateTable:
		_, rows, err := p.Definition(s)
		if err != nil || rows == nil {
			return nil, err
		}
		q, err = lower(ctx, rows, nil)
		if err != nil {
			return nil, err
		}
	default:
		q, err = l.plan(ctx, sql)
	}
	if err != nil {
		return nil, err
	}
	return q.Root, nil
}
