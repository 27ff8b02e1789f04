package hms

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/webapi"
)

// A webDialer reaches a server in Hive 4's HTTP mode, which takes each call as a POST.
type webDialer struct {
	*webapi.Client
	header http.Header
}

// openHTTP takes thrift+https://[user@]host[:port][/path].
func openHTTP(request table.OpenRequest) (metastore.Service, error) {
	if servicePrincipal.IsSet(request.Env) {
		return metastore.Service{}, errs.Unsupportedf("Kerberos for a Hive Metastore in HTTP mode")
	}
	c := &client{}
	kind, rest, _ := strings.Cut(request.Location, "://")
	if user, address, found := strings.Cut(rest, "@"); found && !strings.ContainsAny(user, ":/") {
		c.user, rest = user, address
	}
	home, err := webapi.Address(kind+"://"+rest, scheme)
	if err != nil {
		return metastore.Service{}, err
	}
	home.Path = cmp.Or(home.Path, "/metastore")
	web, err := webapi.New(request.Env, webapi.Config{Name: "the Hive Metastore", Home: home})
	const thriftType = "application/x-thrift"
	c.hosts, c.dialer = []string{home.Host}, webDialer{web, http.Header{"Content-Type": {thriftType}, "Accept": {thriftType}, "X-Actor-Username": {c.owner()}}}
	return metastore.Service{Client: c}, err
}

func (d webDialer) dial(context.Context, string) (link, error) { return webLink{d}, nil }

// A webLink holds nothing of its own: the HTTP client keeps the connections.
type webLink struct{ dialer webDialer }

func (webLink) Close() error { return nil }

func (l webLink) exchange(ctx context.Context, request []byte, harmless bool) (io.Reader, error) {
	d := l.dialer
	reply, err := d.Send(ctx, webapi.Call{What: "call the Hive Metastore", Method: http.MethodPost, URL: d.Home.String(), Header: d.header, Body: request, Harmless: harmless})
	if err != nil && !errors.Is(err, errs.CommitUnknown) {
		return nil, undelivered{err}
	}
	return bytes.NewReader(reply.Body), err
}
