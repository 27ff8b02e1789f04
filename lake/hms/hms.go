// Package hms lets the driver use a Hive Metastore as its catalog. Import it for its side effect:
//
//	import _ "github.com/lakesql/lakesql/lake/hms"
//
//	db, err := sql.Open("lake", "thrift://metastore-a:9083,metastore-b:9083?schema=sales")
package hms

import (
	"net"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/kerberos"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/tlsconfig"
)

const (
	scheme      = "thrift"
	defaultPort = "9083"
)

var (
	servicePrincipal = env.TextOption("hms_principal", "")
	useTLS           = env.BoolOption("hms_tls", false)
)

func init() {
	metastore.Register(open, scheme)
	metastore.Register(openHTTP, scheme+"+http", scheme+"+https")
}

// open takes thrift://[user@]host[:port][,host[:port]…], and also hive.metastore.uris as it stands.
func open(request table.OpenRequest) (_ metastore.Service, err error) {
	c := &client{}
	for host := range strings.SplitSeq(request.Location, ",") {
		if _, rest, ok := strings.Cut(host, "://"); ok {
			host = rest
		}
		if at := strings.LastIndexByte(host, '@'); at >= 0 {
			c.user, host = host[:at], host[at+1:]
		}
		host = strings.TrimSuffix(strings.TrimSpace(host), "/")
		if host == "" || strings.Contains(host, "/") || strings.Contains(c.user, ":") {
			return metastore.Service{}, errs.New(errs.Invalid, "a Hive Metastore's address must be thrift://[user@]host:port[,host:port]")
		}
		if _, _, err := net.SplitHostPort(host); err != nil {
			host = net.JoinHostPort(strings.Trim(host, "[]"), defaultPort)
		}
		c.hosts = append(c.hosts, host)
	}
	e := request.Env
	d := &socketDialer{user: c.user, service: servicePrincipal.Of(e)}
	switch {
	case d.service != "" && c.user != "":
		return metastore.Service{}, errs.New(errs.Invalid, "under Kerberos the ticket says who the user is: leave out %s@", c.user)
	case d.service != "":
		d.kerberos = kerberos.NewUser(e)
	}
	if useTLS.Of(e) || !useTLS.IsSet(e) && tlsconfig.IsSet(e) {
		d.tls, err = tlsconfig.New(e)
	}
	c.dialer = d
	return metastore.Service{Client: c}, err
}
