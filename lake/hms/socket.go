package hms

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"

	"github.com/lakesql/lakesql/lake/internal/kerberos"
	"github.com/lakesql/lakesql/lake/internal/tlsconfig"
)

// A socketDialer reaches a server in its usual, binary mode.
type socketDialer struct {
	user     string      // announced with set_ugi, unless empty
	tls      *tls.Config // nil for none
	kerberos *kerberos.User
	service  string // the server's principal, with _HOST for its host
}

type socket struct {
	net.Conn
	stream io.ReadWriter // Conn, or SASL's frames over it
}

// dial returns a link on which the server has answered once.
func (d *socketDialer) dial(ctx context.Context, address string) (link, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	s, err := d.greet(ctx, conn, address)
	switch {
	case err == nil:
		return s, nil
	case ctx.Err() != nil:
		err = ctx.Err()
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, errNotThrift):
		err = fmt.Errorf("%w (the options %s, for Kerberos, and %s must be as the server is set up)", err, servicePrincipal.Name, useTLS.Name)
	}
	_ = conn.Close()
	return nil, tlsconfig.WithKind(err)
}

func (d *socketDialer) greet(ctx context.Context, conn net.Conn, address string) (_ *socket, err error) {
	host, _, _ := net.SplitHostPort(address)
	if d.tls != nil {
		config := d.tls.Clone()
		config.ServerName = host
		conn = tls.Client(conn, config)
	}
	s := &socket{conn, conn}
	if d.kerberos != nil {
		s.stream, err = negotiate(ctx, conn, d.kerberos, strings.ReplaceAll(d.service, "_HOST", strings.ToLower(host)))
		return s, err
	}
	method, args := "getVersion", fields{}
	if d.user != "" {
		method, args = "set_ugi", fields{1: text(d.user), 2: textList(nil)}
	}
	if _, broken, err := call(ctx, s, method, args, true); broken {
		return nil, err
	}
	return s, nil
}

func (*socketDialer) Close() error { return nil }

func (s *socket) exchange(_ context.Context, request []byte, _ bool) (io.Reader, error) {
	_, err := s.stream.Write(request)
	return s.stream, err
}
