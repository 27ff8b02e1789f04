// Package laketest gives a Go test a private lake, with real Delta, Iceberg or Hive tables.
//
//	lake := laketest.InMemory(t)
//	lake.Create("orders", laketest.Delta, []Order{{ID: 1, Total: 12.5}})
//	total, err := Revenue(ctx, lake.DB)
//
// Each lake is closed when its test ends, and shares nothing with another, so tests may be parallel.
// A method that fails ends the test with Fatal.
package laketest

import (
	"database/sql"
	"regexp"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/sqlexec"
	"github.com/lakesql/lakesql/timetravel"
)

// A Lake is a catalog that belongs to one test.
type Lake struct {
	// DB is for the code under test.
	DB *sql.DB
	// Dir is the folder of a lake on disk, which is also its DSN. It is empty for one in memory.
	Dir string

	t   testing.TB
	now atomic.Pointer[time.Time]
}

// InMemory returns an empty lake that touches no disk.
func InMemory(t testing.TB) *Lake {
	t.Helper()
	return open(&Lake{t: t}, "mem://")
}

// OnDisk returns an empty lake in t.TempDir, which other processes and engines can open too.
func OnDisk(t testing.TB) *Lake {
	t.Helper()
	dir := t.TempDir()
	return open(&Lake{t: t, Dir: dir}, dir)
}

func open(l *Lake, location string) *Lake {
	l.t.Helper()
	connector, err := lakesql.NewConnector(lakesql.Config{Location: location, Catalog: "lake", Clock: l.clock})
	l.check("opening the lake", err)
	l.DB = sql.OpenDB(connector)
	l.t.Cleanup(func() {
		if err := l.DB.Close(); err != nil {
			l.t.Errorf("laketest: closing the lake: %v", err)
		}
	})
	return l
}

func (l *Lake) clock() time.Time {
	if now := l.now.Load(); now != nil {
		return *now
	}
	return time.Now()
}

func (l *Lake) check(doing string, err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatalf("laketest: %s: %v", doing, err)
	}
}

// At stops the lake's clock at now, and returns l. Later commits, through DB too, get that time,
// and so does now() in SQL. Give each version of a table a later time than the one before.
func (l *Lake) At(now time.Time) *Lake {
	l.now.Store(&now)
	return l
}

var (
	leadingComments = regexp.MustCompile(`^(?:\s*--.*)+`)
	timeComment     = regexp.MustCompile(`(?im)^\s*--\s*at:\s*(.*?)\s*$`)
)

// Run runs statements that are separated by semicolons. A line such as
//
//	-- at: 2021-11-18 09:45
//
// before a statement does what At does.
func (l *Lake) Run(script string) {
	l.t.Helper()
	conn, err := l.DB.Conn(l.t.Context())
	l.check("connecting", err)
	defer conn.Close()
	statements, rest := sqlexec.Split(script)
	if rest != "" {
		statements = append(statements, rest)
	}
	for _, statement := range statements {
		for _, match := range timeComment.FindAllStringSubmatch(leadingComments.FindString(statement), -1) {
			now, err := timetravel.ParseTime(match[1], time.UTC)
			l.check("reading the script", err)
			l.At(now)
		}
		_, err := conn.ExecContext(l.t.Context(), statement)
		l.check(statement, err)
	}
}
