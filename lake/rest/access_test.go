package rest_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/internal/catalogtest"
)

var credentialScope = regexp.MustCompile(`Credential=([^/]*)/\d+/([^/]*)/([^/]*)/`)

func accessKeyOf(r *http.Request) string {
	if match := credentialScope.FindStringSubmatch(r.Header.Get("Authorization")); match != nil {
		return match[1]
	}
	return ""
}

func (m *mock) vend(extras object) { m.with(func() { m.extras = func() object { return extras } }) }

func (m *mock) before(intercept func(w http.ResponseWriter, r *http.Request) (answered bool)) {
	m.with(func() {
		m.intercept = func(w http.ResponseWriter, r *http.Request, catalog http.Handler) {
			if !intercept(w, r) {
				catalog.ServeHTTP(w, r)
			}
		}
	})
}

func TestEachFileGetsTheCredentialOfItsLongestPrefix(t *testing.T) {
	s3, m := catalogtest.NewS3(t), newMock(t, "s3a://b/lake")
	keys := func(prefix, key string) object {
		return object{"prefix": prefix, "config": object{"s3.access-key-id": key, "s3.secret-access-key": "secret"}}
	}
	s3.Check(func(r *http.Request) int {
		if accessKeyOf(r) != map[bool]string{true: "metadata", false: "data"}[strings.Contains(r.URL.Path, "/metadata/")] {
			return http.StatusForbidden
		}
		return 0
	})
	config := object{"s3.endpoint": s3.URL}
	m.vend(object{"config": config, "storage-credentials": []object{keys("s3://b/lake/0/metadata/", "metadata"), keys("s3", "data"), keys("s3://b/lake/0/metadata/x", "narrow")}})
	db := m.open(t, "")
	testkit.Run(t, db, setUp...)
	testkit.Want(t, m.open(t, ""), ids, "1")

	m.vend(object{"config": config, "storage-credentials": []object{keys("s3a://b/lake/0/metadata", "metadata"), keys("s3://b/other", "data")}})
	testkit.Fails(t, m.open(t, ""), ids, lakesql.ErrDenied)
}

func TestVendedEncryption(t *testing.T) {
	const header, key = "X-Amz-Server-Side-Encryption", "MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3ODlhYmNkZWY="
	for kind, want := range map[string]string{
		"s3": "AES256", "kms": "aws:kms " + key, "dsse-kms": "aws:kms:dsse " + key,
		"custom": "AES256 " + key + " hRasmdxgYDKV3nvbahU1MA==", // the digest is openssl's
	} {
		s3, m := catalogtest.NewS3(t), newMock(t, "s3://b/lake")
		s3.Check(func(r *http.Request) int {
			var got []string
			for _, suffix := range []string{"", "-Aws-Kms-Key-Id", "-Customer-Algorithm", "-Customer-Key", "-Customer-Key-Md5"} {
				got = append(got, r.Header.Values(header+suffix)...)
			}
			needed := r.Method == http.MethodPut || kind == "custom" && r.Method != http.MethodDelete && !r.URL.Query().Has("list-type")
			if strings.Join(got, " ") != map[bool]string{true: want}[needed] {
				return http.StatusForbidden
			}
			return 0
		})
		m.vend(object{"config": object{"s3.endpoint": s3.URL, "s3.sse.type": kind, "s3.sse.key": key}})
		testkit.Run(t, m.open(t, ""), setUp...)
		testkit.Want(t, m.open(t, ""), ids, "1")
		m.vend(object{"config": object{"s3.endpoint": s3.URL, "s3.sse.type": "other"}})
		testkit.Fails(t, m.open(t, ""), ids, lakesql.ErrUnsupported, "s3.sse.type")
	}
}

// signs answers as the signers of Iceberg's tests and of Lakekeeper do, with keys that the client lacks.
func signs(w http.ResponseWriter, r *http.Request) (properties map[string]string) {
	var asked struct {
		Method, Region, URI string
		Headers             http.Header
		Properties          map[string]string
	}
	_ = json.NewDecoder(r.Body).Decode(&asked)
	request, _ := http.NewRequest(asked.Method, asked.URI, nil)
	request.Header = asked.Headers
	_ = v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true }).SignHTTP(r.Context(),
		aws.Credentials{AccessKeyID: "lakesql", SecretAccessKey: "lakesql-secret"}, request, "UNSIGNED-PAYLOAD", "s3", asked.Region, time.Now())
	if asked.Method == http.MethodGet {
		w.Header().Set("Cache-Control", "private")
	}
	_ = json.NewEncoder(w).Encode(object{"uri": request.URL.String(), "headers": request.Header})
	return asked.Properties
}

func TestRemoteSigning(t *testing.T) {
	s3 := catalogtest.NewS3(t)
	s3.Check(func(r *http.Request) int {
		return map[bool]int{false: http.StatusForbidden}[accessKeyOf(r) == "lakesql"]
	})
	var elsewhereSaw atomic.Value
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if elsewhereSaw.Store(r.Header.Get("Authorization")); r.Header.Get("Authorization") != "Bearer own" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		signs(w, r)
	}))
	defer elsewhere.Close()
	legacy := func(pairs ...string) object {
		config := object{"s3.remote-signing-enabled": "true"}
		for i := 0; i < len(pairs); i += 2 {
			config[pairs[i]] = pairs[i+1]
		}
		return object{"config": config}
	}
	for path, extras := range map[string]object{
		"/api/v1/aws/s3/sign":                     legacy(),
		"/api/v1/s3sign/x":                        legacy("s3.signer.endpoint", "v1/s3sign/x"),
		"/api/v1/p/q/namespaces/db/tables/t/sign": {"remote-signing-config": object{"properties": object{"id": "7"}, "headers": object{"x-id": []string{"7"}}}},
	} {
		m := newMock(t, "s3://b/"+rand.Text())
		m.with(func() { m.token = "right" })
		m.vend(extras)
		m.before(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path != path || r.Header.Get("Authorization") != "Bearer right" {
				return false
			}
			if id := signs(w, r)["id"]; id != r.Header.Get("X-Id") || (id == "7") != (extras["config"] == nil) {
				t.Errorf("%s was given the property %q", path, id)
			}
			return true
		})
		options := "&rest_token=right&endpoint=" + s3.URL
		testkit.Run(t, m.open(t, options), setUp...)
		testkit.Want(t, m.open(t, options), ids, "1")

		m.vend(legacy("s3.signer.uri", elsewhere.URL))
		testkit.Fails(t, m.open(t, options), ids, lakesql.ErrDenied, "the signer is at")
		if saw := elsewhereSaw.Load(); saw != "" {
			t.Errorf("another host was sent %q", saw)
		}
		m.vend(legacy("s3.signer.uri", elsewhere.URL, "token", "own"))
		testkit.Want(t, m.open(t, options), ids, "1")
	}
}

func TestMinIOAcceptsRemoteSignatures(t *testing.T) {
	endpoint, m := "http://"+testkit.Address(t, "S3"), newMock(t, "s3://lake/"+rand.Text())
	t.Setenv("AWS_SECRET_ACCESS_KEY", "not the secret")
	m.vend(object{"config": object{"s3.remote-signing-enabled": "true", "s3.endpoint": endpoint}})
	m.before(func(w http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/sign") {
			signs(w, r)
		}
		return strings.HasSuffix(r.URL.Path, "/sign")
	})
	// The file is large enough to go up in parts, and to be read in ranges.
	testkit.Run(t, m.open(t, ""), "CREATE SCHEMA db", `CREATE TABLE t WITH (partitioning = ARRAY['k']) AS SELECT 'a/b +%é' AS k, sha512(to_utf8(CAST(a * 1000 + b AS varchar))) AS noise
		FROM UNNEST(sequence(1, 300)) x(a), UNNEST(sequence(0, 999)) y(b)`)
	testkit.Want(t, m.open(t, ""), "SELECT sum(length(noise)) FROM t", fmt.Sprint(300_000*64))
}

func TestATablesOwnTokenCommits(t *testing.T) {
	m := newMock(t, "mem://lake")
	m.vend(object{"config": object{"token": "own"}})
	m.before(func(w http.ResponseWriter, r *http.Request) bool {
		refused := (r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/t")) != (r.Header.Get("Authorization") == "Bearer own")
		if refused {
			w.WriteHeader(http.StatusForbidden)
		}
		return refused
	})
	testkit.Run(t, m.open(t, "&rest_token=catalog"), append(setUp, "INSERT INTO t VALUES 2")...)
}

func TestDropDoesWithoutAPurgeThatIsRefused(t *testing.T) {
	for _, refusal := range []int{http.StatusForbidden, http.StatusBadRequest, 0} { // Polaris, Glue, and neither
		m := newMock(t, "mem://lake")
		db := m.open(t, "")
		testkit.Run(t, db, setUp...)
		if refusal == 0 {
			m.with(func() { m.tables["db\x00t"]["properties"] = object{"gc.enabled": "false"} })
		}
		var asked bytes.Buffer
		m.before(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method != http.MethodDelete {
				return false
			}
			if m.with(func() { fmt.Fprint(&asked, r.FormValue("purgeRequested"), " ") }); r.FormValue("purgeRequested") == "true" {
				w.WriteHeader(max(refusal, http.StatusNoContent))
			}
			return true
		})
		testkit.Run(t, db, "DROP TABLE t")
		m.with(func() {
			if want := map[bool]string{true: "false ", false: "true false "}[refusal == 0]; asked.String() != want {
				t.Errorf("with the refusal %d, purges were asked as %q", refusal, asked.String())
			}
		})
	}
}

func TestATokenServerThatIsDownIsAskedAgain(t *testing.T) {
	m := newMock(t, "mem://lake")
	var failures atomic.Int32
	failures.Store(2)
	m.before(func(w http.ResponseWriter, r *http.Request) bool {
		down := strings.HasSuffix(r.URL.Path, "/tokens") && failures.Add(-1) >= 0
		if down {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		return down
	})
	const options = "&oauth2_client_id=me&oauth2_client_secret=open%20sesame"
	testkit.Run(t, m.open(t, options), setUp...)
	failures.Store(100)
	if err := m.open(t, options).Ping(); err == nil || errors.Is(err, lakesql.ErrDenied) {
		t.Errorf("got %v", err)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer elsewhere.Close()
	m := newMock(t, "mem://lake")
	m.before(func(w http.ResponseWriter, r *http.Request) bool {
		http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		return true
	})
	for _, options := range []string{"&rest_token=hunter2", "&oauth2_client_secret=hunter2"} {
		testkit.Fails(t, m.open(t, options), ids, nil, "307")
	}
}
