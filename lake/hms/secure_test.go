package hms

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
)

// secured returns the servers that ask for authentication, integrity and privacy, the options that all need, and the folder of the keys.
func secured(t *testing.T) (hosts []string, options, dir string) {
	dir = testkit.Address(t, "KERBEROS_DIR")
	return strings.Split(testkit.Address(t, "KERBEROS_HMS"), ","), "?hms_principal=hive/_HOST@LAKESQL.TEST&kerberos_config=" + dir + "/krb5.conf", dir
}

func TestKerberosLifecycle(t *testing.T) {
	hosts, options, dir := secured(t)
	ct.Lifecycle(t, ct.Subject{DSN: "thrift://" + hosts[2] + options + "&kerberos_keytab=" + dir + "/ana.keytab", Formats: []string{"iceberg"}})
}

func TestEveryProtectionWithKeytabOrCache(t *testing.T) {
	hosts, options, dir := secured(t)
	t.Setenv("KRB5CCNAME", "FILE:"+dir+"/ana.cache")
	for _, host := range hosts {
		for _, login := range []string{"", "&kerberos_principal=ana&kerberos_keytab=" + dir + "/ana.keytab"} {
			db := ct.Open(t, "thrift://"+host+options+login)
			for range 2 { // later messages have later sequence numbers
				db.Want("SHOW SCHEMAS LIKE 'default'", "default")
			}
			// The server wishes for frames of 64 kB, and takes longer ones, as Java's client sends.
			db.Fails(`SELECT * FROM `+strings.Repeat("x", 100_000), errs.TableNotFound)
		}
	}
}

func TestKerberosRefusals(t *testing.T) {
	hosts, options, dir := secured(t)
	keytab, damaged := "&kerberos_keytab="+dir+"/ana.keytab", filepath.Join(t.TempDir(), "damaged")
	ct.Put(t, damaged, []byte("\x05\x02\x00\x00\x7f\x00hunter2"))
	for added, want := range map[string]string{
		"&kerberos_cache=" + dir + "/none":                              "kinit",
		"&kerberos_cache=KEYRING:persistent:0":                          "type KEYRING",
		"&kerberos_cache=" + damaged:                                    "",
		"&kerberos_cache=" + dir + "/ana.cache&kerberos_principal=root": "not of root",
		"&kerberos_keytab=" + damaged:                                   "not a keytab",
		keytab + "&kerberos_principal=hive/localhost":                   "no Kerberos ticket",
		keytab + "&hms_principal=absent/_HOST":                          "absent/localhost",
		keytab + "&hms_principal=hdfs/_HOST":                            "refused",
	} {
		err := ct.Open(t, "thrift://"+hosts[0]+options+added).Ping()
		if ct.WantError(t, err, errs.Denied, want); err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error shows a key: %v", err)
		}
	}
	ct.WantError(t, ct.Open(t, "thrift://"+hosts[0]).Ping(), nil, "hms_principal")

	withoutTheKey := listen(t, func(conn net.Conn) {
		_, _ = conn.Write([]byte{saslOK, 0, 0, 0, 0})
		_, _ = io.Copy(io.Discard, conn)
	})
	ct.WantError(t, ct.Open(t, "thrift://"+withoutTheKey+options+keytab+"&hms_principal=hive/localhost").Ping(), errs.Denied, "did not prove")
}

func TestAnAlteredReplyIsRefused(t *testing.T) {
	hosts, options, dir := secured(t)
	for _, host := range hosts[1:] {
		var armed atomic.Bool
		db := ct.Open(t, "thrift://"+listen(t, func(conn net.Conn) { relay(flipper{conn, &armed}, host) })+options+
			"&hms_principal=hive/localhost&kerberos_keytab="+dir+"/ana.keytab")
		ct.Must(t, db.Ping())
		armed.Store(true)
		ct.WantError(t, db.Ping(), nil, "Hive Metastore")
	}
}

// A flipper damages the last byte of what it passes to the client, once armed.
type flipper struct {
	net.Conn
	armed *atomic.Bool
}

func (f flipper) Write(p []byte) (int, error) {
	if f.armed.Load() && len(p) > 16 {
		p[len(p)-1] ^= 1
	}
	return f.Conn.Write(p)
}

func relay(front net.Conn, address string) {
	back, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(back, front)
		_ = back.Close()
	}()
	_, _ = io.Copy(front, back)
}

// certificate writes a self-signed certificate for loopback, with its key, into one file.
func certificate(t *testing.T) (file string, pair tls.Certificate, pool *x509.CertPool) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	ct.Must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	ct.Must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	ct.Must(t, err)
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	file, pool = filepath.Join(t.TempDir(), "pair.pem"), x509.NewCertPool()
	ct.Put(t, file, text)
	pool.AppendCertsFromPEM(text)
	pair, err = tls.X509KeyPair(text, text)
	ct.Must(t, err)
	return file, pair, pool
}

func TestClientCertificates(t *testing.T) {
	authority, pair, _ := certificate(t)
	known, _, clients := certificate(t)
	stranger, _, _ := certificate(t)
	plain := mock(t, oneDatabase)
	dsn := "thrift://" + listen(t, func(conn net.Conn) {
		secure := tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{pair}, ClientCAs: clients, ClientAuth: tls.RequireAndVerifyClientCert})
		if secure.Handshake() != nil {
			_, _ = io.Copy(io.Discard, conn) // closing with a call unread would reset the connection, and lose the alert
			return
		}
		relay(secure, plain)
	})
	ct.Open(t, dsn+"?tls_ca_file="+authority+"&tls_cert_file="+known+"&tls_key_file="+known).Want("SHOW SCHEMAS", "information_schema; sales")
	for options, want := range map[string]string{
		"?hms_tls=true": "tls_ca_file", "?tls_ca_file=" + authority: "tls_cert_file", "?tls_ca_file=" + authority + "&tls_cert_file=" + stranger: "tls_cert_file",
	} {
		ct.WantError(t, ct.Open(t, dsn+options).Ping(), errs.Denied, want)
	}
}

// overHTTP serves the calls of a binary server as Hive 4's servlet does, behind a check of the bearer token.
func overHTTP(t *testing.T, binary string, status func(call []byte) int) (dsn string) {
	authority, pair, _ := certificate(t)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer hunter2" {
			http.Error(w, `{"message":"bad token `+r.Header.Get("Authorization")+`"}`, http.StatusUnauthorized)
			return
		}
		if r.URL.Path != "/metastore" || r.Header.Get("Content-Type") != "application/x-thrift" || r.Header.Get("X-Actor-Username") != "ana" {
			t.Errorf("got %s with %v", r.URL, r.Header)
		}
		back, err := net.Dial("tcp", binary)
		if err != nil {
			t.Error(err)
			return
		}
		defer back.Close()
		request, _ := io.ReadAll(r.Body)
		_, _ = back.Write(request)
		var reply bytes.Buffer
		in := thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportR(io.TeeReader(back, &reply)), nil)
		if _, _, _, err := in.ReadMessageBegin(r.Context()); err != nil || (fields{}).Read(r.Context(), in) != nil {
			t.Errorf("no reply to %q", request)
		}
		w.WriteHeader(status(request))
		_, _ = w.Write(reply.Bytes())
	}))
	server.TLS, server.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{pair}}, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return "thrift+https://ana@" + server.Listener.Addr().String() + "?tls_ca_file=" + authority + "&rest_token=hunter2"
}

func TestLifecycleOverHTTP(t *testing.T) {
	ct.Lifecycle(t, ct.Subject{DSN: overHTTP(t, testkit.Address(t, "HMS"), func([]byte) int { return http.StatusOK }), Formats: []string{"delta"}})
}

func TestFailuresOverHTTP(t *testing.T) {
	var changes, reads atomic.Int64
	h := handlers{"get_all_databases": oneDatabase["get_all_databases"], "create_database": func(fields) fields { changes.Add(1); return fields{} }}
	dsn := overHTTP(t, mock(t, h), func(call []byte) int {
		if bytes.Contains(call, []byte("create_database")) || reads.Add(1) == 1 {
			return http.StatusGatewayTimeout
		}
		return http.StatusOK
	})
	db := ct.Open(t, dsn)
	db.Want("SHOW SCHEMAS", "information_schema; sales")
	db.Fails("CREATE SCHEMA s", errs.CommitUnknown)
	_, err := ct.Open(t, dsn+"&rest_token=hunter3").Exec("CREATE SCHEMA s")
	if ct.WantError(t, err, errs.Denied); changes.Load() != 1 || strings.Contains(err.Error(), "hunter") {
		t.Errorf("got %v, after %d changes", err, changes.Load())
	}
}
