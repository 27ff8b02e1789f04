package rest_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/testkit"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
)

func TestCatalogThatCannotStage(t *testing.T) {
	m := newMock(t, "mem://lake")
	m.noStaging = true
	db := m.open(t, "")
	run(t, db, setUp...)
	run(t, db, `CREATE TABLE empty (id int)`, `INSERT INTO t VALUES 2`)
	expect(t, db, ids, "1 2")
	expectError(t, db, `CREATE TABLE failed AS SELECT 1 / (id - 2) AS n FROM t`, lakesql.ErrData)
	expect(t, db, `SHOW TABLES`, "empty t")
}

func TestLifecycle(t *testing.T) {
	for _, noStaging := range []bool{false, true} {
		m := newMock(t, ct.NewStore(t).Root)
		m.noStaging = noStaging
		ct.Lifecycle(t, ct.Subject{DSN: "rest+" + m.URL + "/api?warehouse=main%20house", Formats: []string{"iceberg"}})
	}
}

func TestATransactionCommitsToAllItsTablesOrNone(t *testing.T) {
	m := newMock(t, "mem://lake")
	db := m.open(t, "")
	run(t, db, append(setUp, `CREATE TABLE u AS SELECT 1 AS id`)...)
	both := func(id int) error {
		tx, err := db.Begin()
		ct.Must(t, err)
		for _, name := range []string{"t", "u"} {
			_, err := tx.Exec("INSERT INTO "+name+" VALUES ?", id)
			ct.Must(t, err)
		}
		return tx.Commit()
	}
	ct.Must(t, both(2))
	refuseJointCommits(m, http.StatusForbidden)
	ct.WantError(t, both(3), lakesql.ErrDenied)
	expect(t, db, `SELECT id FROM t UNION ALL SELECT id FROM u ORDER BY id`, "1 1 2 2")
}

func TestAJointCommitMeetsOtherWriters(t *testing.T) {
	m := newMock(t, "mem://lake")
	db := m.open(t, "")
	run(t, db, append(setUp, `CREATE TABLE u (id integer PRIMARY KEY)`)...)
	commitAfter := func(rival string, statements ...string) error {
		tx, err := db.Begin()
		ct.Must(t, err)
		testkit.Run(t, tx, statements...)
		run(t, db, rival)
		return tx.Commit()
	}
	ct.WantError(t, commitAfter(`INSERT INTO u VALUES 2`, `DELETE FROM t`, `CREATE TABLE v AS SELECT 2 AS id`, `INSERT INTO u VALUES 2`), lakesql.ErrConflict)
	expect(t, db, `SHOW TABLES`, "t u")
	ct.Must(t, commitAfter(`INSERT INTO u VALUES 3`, `UPDATE t SET id = id + 3`, `CREATE TABLE v AS SELECT 5 AS id`, `INSERT INTO u VALUES 6`))
	expect(t, db, `SELECT id FROM t UNION ALL SELECT id FROM u UNION ALL SELECT id FROM v ORDER BY id`, "2 3 4 5 6")

	refuseJointCommits(m, http.StatusNotFound)
	err := commitAfter(`INSERT INTO v VALUES 7`, `DELETE FROM t`, `DELETE FROM u`)
	testkit.WantError(t, err, lakesql.ErrUnsupported, "SkipDefaultTransaction")
}

// signedDSN is that of a real server which refuses any request without a good signature.
func signedDSN(t *testing.T) string {
	address, err := netip.ParseAddrPort(testkit.Address(t, "SIGNED_REST"))
	ct.Must(t, err)
	return fmt.Sprintf("rest+http://%s?rest_sigv4=s3tables&region=us-east-1&endpoint=http://%s:%d", address, address.Addr(), address.Port()+1)
}

func TestSignedLifecycleOnARealServer(t *testing.T) {
	ct.Lifecycle(t, ct.Subject{DSN: signedDSN(t), Formats: []string{"iceberg"}, NoRenames: true, NoViews: true})
}

func TestABadSignatureIsDenied(t *testing.T) {
	_, err := ct.Open(t, signedDSN(t)+"&access_key_id=lakesql&secret_access_key=hunter2&session_token=hunter2").Exec("CREATE SCHEMA " + ct.FreshName())
	if ct.WantError(t, err, lakesql.ErrDenied); err != nil && strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the error shows a secret: %v", err)
	}
	ct.Open(t, "rest+http://"+testkit.Address(t, "SIGNED_REST")).Fails("SHOW SCHEMAS", lakesql.ErrDenied)
	ct.Open(t, signedDSN(t)+"&access_key_id=lakesql&secret_access_key=hunter2").Fails("CREATE SCHEMA "+ct.FreshName(), lakesql.ErrDenied)
}

func refuseJointCommits(m *mock, status int) {
	m.with(func() {
		m.intercept = func(w http.ResponseWriter, r *http.Request, catalog http.Handler) {
			if strings.HasSuffix(r.URL.Path, "/transactions/commit") {
				w.WriteHeader(status)
			} else {
				catalog.ServeHTTP(w, r)
			}
		}
	})
}
