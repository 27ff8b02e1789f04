// Package trino lets the lake driver hand its statements to a Trino cluster. Import it for its
// side effect, and add the engine option to the DSN:
//
//	import _ "github.com/lakesql/lakesql/sqlexec/trino"
//
//	db, err := sql.Open("lake", "?engine=trino://ana@trino.example.com:8080/iceberg&schema=sales")
//
// Values and column types are those of the embedded engine.
package trino

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/remote"
)

func init() { remote.Register("trino", open) }

var (
	tlsOption      = env.BoolOption("trino_tls", false)
	caOption       = env.TextOption("trino_ca_file", "")
	passwordOption = env.TextOption("trino_password", "")
	tokenOption    = env.TextOption("trino_token", "")
	retryOption    = env.DurationOption("trino_retry", 10*time.Second)
	sessionOption  = env.NewOption("trino_session", nil, parseProperties)
)

func parseProperties(text string) (map[string]string, error) {
	properties := map[string]string{}
	for pair := range strings.SplitSeq(text, ";") {
		name, value, ok := strings.Cut(pair, ":")
		if !ok || strings.ContainsAny(name, "=,") {
			return nil, errors.New("name:value pairs, with semicolons between them")
		}
		properties[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return properties, nil
}

type engine struct {
	env     *env.Env
	catalog string // the cluster's name for it
	cluster *coordinator
	initial state // of each session
}

func open(request table.EngineRequest) (table.Engine, error) {
	e := request.Env
	// The parser's own error would quote the password.
	given, err := url.Parse(request.Remote)
	if err != nil || given.Hostname() == "" || given.RawQuery != "" || given.Fragment != "" {
		return nil, errs.New(errs.Invalid, "option engine must be trino://user@host:port/catalog, with no options of its own")
	}
	catalog, schema, _ := strings.Cut(strings.ToLower(strings.Trim(given.Path, "/")), "/")
	if catalog == "" || strings.ContainsAny(catalog+schema, "/@") {
		return nil, errs.New(errs.Invalid, "option engine must end in the cluster's catalog, as in trino://user@host:port/catalog")
	}
	cluster, err := newCoordinator(given, e)
	if err != nil {
		return nil, err
	}
	schema = strings.ToLower(cmp.Or(e.Schema, schema, "default"))
	return &engine{e, catalog, cluster, newState(cluster.user, catalog, schema, e.Zone.String(), sessionOption.Of(e))}, nil
}

func newCoordinator(given *url.URL, e *env.Env) (*coordinator, error) {
	password, _ := given.User.Password()
	c := &coordinator{
		home: &url.URL{Scheme: "http", Host: net.JoinHostPort(given.Hostname(), cmp.Or(given.Port(), "8080"))},
		user: cmp.Or(given.User.Username(), "lakesql"), password: cmp.Or(passwordOption.Of(e), password), token: strings.TrimSpace(tokenOption.Of(e)),
		retryFor: retryOption.Of(e),
	}
	switch secret := c.password != "" || c.token != ""; {
	case tlsOption.Of(e) || !tlsOption.IsSet(e) && (secret || caOption.IsSet(e) || given.Port() == "443"):
		c.home = &url.URL{Scheme: "https", Host: given.Host}
	case secret:
		return nil, errs.New(errs.Invalid, "a Trino password or token is only sent over TLS: leave out trino_tls=false")
	}
	network, err := newNetwork(caOption.Of(e))
	c.http = &http.Client{Transport: network, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return c, err
}

func newNetwork(caFile string) (*http.Transport, error) {
	const idleConnections = 16
	network := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second, IdleConnTimeout: time.Minute, MaxIdleConnsPerHost: idleConnections,
		ResponseHeaderTimeout: 2 * time.Minute, // a coordinator answers every poll within seconds
	}
	if caFile == "" {
		return network, nil
	}
	pem, err := os.ReadFile(caFile)
	if err != nil {
		return nil, errs.New(errs.Invalid, "option trino_ca_file: %w", err)
	}
	network.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	if !network.TLSClientConfig.RootCAs.AppendCertsFromPEM(pem) {
		return nil, errs.New(errs.Invalid, "option trino_ca_file: %s holds no PEM certificate", caFile)
	}
	return network, nil
}

// Ping also checks the credentials, and that the catalog exists.
func (e *engine) Ping(ctx context.Context) error {
	_, err := e.newSession().exec(ctx, &request{text: "SHOW SCHEMAS LIKE ''"})
	return err
}

func (e *engine) NewSession() table.Session { return e.newSession() }

func (e *engine) newSession() *session { return &session{e, state{e.initial.header.Clone()}} }

func (e *engine) Close() error {
	e.cluster.http.CloseIdleConnections()
	return nil
}
