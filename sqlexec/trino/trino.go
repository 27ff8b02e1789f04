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

	client "github.com/trinodb/trino-go-client/trino"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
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
		if !ok {
			return nil, errors.New("name:value pairs, with semicolons between them")
		}
		properties[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return properties, nil
}

type engine struct {
	env       *env.Env
	catalog   string // the cluster's name for it
	host      string
	connector *client.Connector
	network   *http.Transport
}

func open(request table.EngineRequest) (table.Engine, error) {
	config, address, err := configOf(request.Remote, request.Env)
	if err != nil {
		return nil, err
	}
	e := &engine{env: request.Env, catalog: config.Catalog, host: address.Host}
	if e.network, err = newNetwork(caOption.Of(e.env)); err != nil {
		return nil, err
	}
	config.HTTPClient = &http.Client{Transport: transport{e.network}}
	if e.connector, err = client.NewConnector(config); err != nil {
		return nil, errs.New(errs.Invalid, "option engine: %w", err)
	}
	return e, nil
}

func configOf(engine string, e *env.Env) (*client.Config, *url.URL, error) {
	// The parser's own error would quote the password.
	given, err := url.Parse(engine)
	if err != nil || given.Hostname() == "" || given.RawQuery != "" || given.Fragment != "" {
		return nil, nil, errs.New(errs.Invalid, "option engine must be trino://user@host:port/catalog, with no options of its own")
	}
	catalog, schema, _ := strings.Cut(strings.Trim(given.Path, "/"), "/")
	if catalog == "" || strings.ContainsAny(catalog+schema, "/@") {
		return nil, nil, errs.New(errs.Invalid, "option engine must end in the cluster's catalog, as in trino://user@host:port/catalog")
	}
	password, _ := given.User.Password()
	password, token := cmp.Or(passwordOption.Of(e), password), tokenOption.Of(e)
	secret := password != "" || token != ""
	user := cmp.Or(given.User.Username(), "lakesql")
	address := &url.URL{Scheme: "http", User: url.User(user), Host: net.JoinHostPort(given.Hostname(), cmp.Or(given.Port(), "8080"))}
	switch {
	case tlsOption.Of(e) || !tlsOption.IsSet(e) && (secret || caOption.IsSet(e) || given.Port() == "443"):
		address.Scheme, address.Host = "https", given.Host
	case secret:
		return nil, nil, errs.New(errs.Invalid, "a Trino password or token is only sent over TLS: leave out trino_tls=false")
	}
	if password != "" {
		address.User = url.UserPassword(user, password)
	}
	return &client.Config{
		ServerURI: address.String(), Source: "lakesql", AccessToken: token,
		Catalog: strings.ToLower(catalog), Schema: strings.ToLower(cmp.Or(e.Schema, schema, "default")),
		TimeZone: e.Zone.String(), SessionProperties: sessionOption.Of(e), RequestRetryTimeout: new(retryOption.Of(e)),
	}, address, nil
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
	result, err := (&session{engine: e}).query(ctx, &request{text: "SHOW SCHEMAS LIKE ''"})
	if err != nil {
		return err
	}
	return page.Drain(ctx, result.Rows, func(*page.Page) error { return nil })
}

func (e *engine) NewSession() table.Session { return &session{engine: e} }

func (e *engine) Close() error {
	e.network.CloseIdleConnections()
	return nil
}
