package trino_test

import (
	"database/sql"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/lakesql/lakesql"
)

const firstRow = `{"id":"q","nextUri":"$NEXT","columns":[{"name":"n","type":"bigint","typeSignature":{"rawType":"bigint"}}],"data":[[1]]}`

// coordinator imitates Trino: it accepts each statement, and answers the polls with its replies in turn.
type coordinator struct {
	replies []string
	mu      sync.Mutex
	seen    []string
}

func (c *coordinator) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	reply, turn, scheme := `{"id":"q","nextUri":"$NEXT"}`, -1, "http"
	if r.TLS != nil {
		scheme = "https"
	}
	switch _, _ = fmt.Sscanf(r.URL.Path, "/v1/statement/%d", &turn); r.Method {
	case http.MethodPost:
		_, password, _ := r.BasicAuth()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.seen = append(c.seen, strings.Join(strings.Fields(r.Header.Get("X-Trino-User")+" "+password+" "+string(body)), " "))
	case http.MethodGet:
		reply = c.replies[turn]
	}
	_, _ = io.WriteString(w, strings.ReplaceAll(reply, "$NEXT", fmt.Sprintf("%s://%s/v1/statement/%d", scheme, r.Host, turn+1)))
}

func imitate(t *testing.T, options string, replies ...string) (*sql.DB, *coordinator) {
	t.Helper()
	c := &coordinator{replies: replies}
	server := httptest.NewServer(c)
	t.Cleanup(server.Close)
	return open(t, "lakes/sales?engine=trino://ana@"+server.Listener.Addr().String()+"/iceberg"+options), c
}

func TestTheClusterGetsQuotedNamesAndLiterals(t *testing.T) {
	db, c := imitate(t, "", `{"id":"q"}`)
	exec(t, db, `SELECT ? FROM sales.apac."it's ""x""@v4" LIMIT ?`, "a' OR '1", 5)
	if want := `ana SELECT VARCHAR 'a'' OR ''1' FROM "iceberg"."apac"."it's ""x""" FOR VERSION AS OF BIGINT '4' LIMIT 5`; c.seen[0] != want {
		t.Errorf("got  %s\nwant %s", c.seen[0], want)
	}
}

func TestABrokenResponseIsNeverAShortResult(t *testing.T) {
	for _, reply := range []string{``, `{}`, `<html>`, `{"id":"q","data":[[1]`, `{"id":"q","data":[[1,2]]}`, `{"id":"q","data":[["x"]]}`, `{"id":"q","data":{"segments":[]}}`} {
		db, _ := imitate(t, "&trino_retry=1ms", firstRow, reply)
		if lines, err := answer(db, "SELECT 1"); err == nil {
			t.Errorf("%s: got %v and no error", reply, lines)
		}
	}
}

func TestAWriteThatMayHaveHappenedIsNotRepeated(t *testing.T) {
	db, c := imitate(t, "&trino_retry=1ms", "")
	if _, err := db.Exec("DELETE FROM t"); !errors.Is(err, lakesql.ErrCommitUnknown) || len(c.seen) != 1 {
		t.Errorf("got %v, after %d attempts", err, len(c.seen))
	}
}

func TestReadOnlySendsNoWrite(t *testing.T) {
	db, c := imitate(t, "&readonly=true", `{"id":"q"}`)
	for _, statement := range []string{"DELETE FROM t", "EXPLAIN ANALYZE INSERT INTO t VALUES 1", "CALL system.register_table('a', 'b', 'c')"} {
		if _, err := db.Exec(statement); err == nil || len(c.seen) > 0 {
			t.Errorf("%s: got %v, and sent %v", statement, err, c.seen)
		}
	}
}

func TestAPasswordTravelsOverTLS(t *testing.T) {
	c := &coordinator{replies: []string{`{"id":"q"}`}}
	server := httptest.NewTLSServer(c)
	defer server.Close()
	dsn := "?engine=trino://ana@" + server.Listener.Addr().String() + "/hive&trino_password=hunter2"
	if err := open(t, dsn).Ping(); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("with an unknown certificate: got %v", err)
	}
	if exec(t, open(t, dsn+"&trino_ca_file="+authorityOf(t, server)), "SELECT 1"); c.seen[0] != "ana hunter2 SELECT 1" {
		t.Errorf("got %q", c.seen)
	}
}

func TestATokenGoesOnlyToTheCoordinator(t *testing.T) {
	var leaked, polls atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			leaked.Add(1)
		}
		if polls.Add(1) == 1 { // as a gateway may
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_, _ = io.WriteString(w, `{"id":"q","updateCount":7}`)
	}))
	defer elsewhere.Close()
	server := httptest.NewTLSServer(&coordinator{replies: []string{`{"id":"q","nextUri":"` + elsewhere.URL + `"}`}})
	defer server.Close()
	db := open(t, "?engine=trino://"+server.Listener.Addr().String()+"/hive&trino_token=hunter2&trino_ca_file="+authorityOf(t, server))
	if affected := exec(t, db, "DELETE FROM t"); affected != 7 || polls.Load() != 2 || leaked.Load() != 0 {
		t.Errorf("%d rows after %d polls, %d of them with the token", affected, polls.Load(), leaked.Load())
	}
}

func authorityOf(t *testing.T, server *httptest.Server) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestBadAddressesKeepTheirSecrets(t *testing.T) {
	for _, engine := range []string{
		"trino://ana:hunter2@127.0.0.1:port/hive", "trino://ana:hunter2@127.0.0.1", "trino://ana:hunter2@127.0.0.1/hive&trino_tls=false",
		"presto://ana:hunter2@127.0.0.1/hive", "trino://ana:12/hunter2@127.0.0.1/hive",
	} {
		if _, err := sql.Open("lake", "?engine="+engine); !errors.Is(err, lakesql.ErrInvalid) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", engine, err)
		}
	}
}
