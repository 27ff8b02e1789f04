// Package tlsconfig reads the options by which catalogs get a private authority and a client certificate.
package tlsconfig

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"os"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

var (
	caFile   = env.TextOption("tls_ca_file", "")
	certFile = env.TextOption("tls_cert_file", "")
	keyFile  = env.TextOption("tls_key_file", "")
)

// IsSet reports whether the DSN has any of the options.
func IsSet(e *env.Env) bool { return caFile.IsSet(e) || certFile.IsSet(e) || keyFile.IsSet(e) }

// New reads the client's certificate again for each connection, since such files are rotated.
func New(e *env.Env) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if caFile.IsSet(e) {
		pem, err := os.ReadFile(caFile.Of(e))
		if err != nil {
			return nil, errs.New(errs.Invalid, "option %s: %w", caFile.Name, err)
		}
		system, _ := x509.SystemCertPool() // an OAuth2 server may have a public certificate
		if config.RootCAs = cmp.Or(system, x509.NewCertPool()); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, errs.New(errs.Invalid, "option %s: the file holds no PEM certificate", caFile.Name)
		}
	}
	if !certFile.IsSet(e) && !keyFile.IsSet(e) {
		return config, nil
	}
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		pair, err := tls.LoadX509KeyPair(certFile.Of(e), cmp.Or(keyFile.Of(e), certFile.Of(e)))
		if err != nil {
			return nil, errs.New(errs.Invalid, "options %s and %s: %w", certFile.Name, keyFile.Name, err)
		}
		return &pair, nil
	}
	_, err := config.GetClientCertificate(nil)
	return config, err
}

// WithKind makes errs.Denied of a handshake in which either side refused the other's certificate.
func WithKind(err error) error {
	if _, distrusted := errors.AsType[*tls.CertificateVerificationError](err); distrusted {
		return errs.New(errs.Denied, "%w; option %s names a private authority", err, caFile.Name)
	}
	// Package tls does not export the alerts that it receives.
	if alert, ok := errors.AsType[*net.OpError](err); ok && alert.Op == "remote error" && strings.Contains(alert.Err.Error(), "certificate") {
		return errs.New(errs.Denied, "%w; options %s and %s give the client's certificate", err, certFile.Name, keyFile.Name)
	}
	return err
}
