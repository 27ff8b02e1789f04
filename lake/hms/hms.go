// Package hms lets the driver use a Hive Metastore as its catalog. Import it for its side effect:
//
//	import _ "github.com/lakesql/lakesql/lake/hms"
//
//	db, err := sql.Open("lake", "thrift://metastore-a:9083,metastore-b:9083?schema=sales")
package hms

import (
	"net"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

const (
	scheme      = "thrift"
	defaultPort = "9083"
)

func init() { metastore.Register(open, scheme) }

// open takes thrift://[user@]host[:port][,host[:port]…], and also hive.metastore.uris as it stands.
func open(request table.OpenRequest) (metastore.Service, error) {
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
	return metastore.Service{Client: c}, nil
}
