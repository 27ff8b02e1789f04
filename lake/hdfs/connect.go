package hdfs

import (
	"cmp"
	"context"
	"net"
	"os"
	"os/user"
	"time"

	"github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/bucket"
	"github.com/lakesql/lakesql/lake/internal/kerberos"
)

var userName = env.TextOption("hdfs_user", "")

const usualPort = "8020"

// clientOptions reads Hadoop's configuration, and with Kerberos the keytab or ticket cache, as they are now.
func clientOptions(target storage.Target) (options hdfs.ClientOptions, err error) {
	conf, err := hadoopconf.LoadFromEnvironment()
	if err != nil {
		return options, errs.New(errs.Invalid, "the Hadoop configuration: %w", err)
	}
	options = hdfs.ClientOptionsFromConf(conf)
	if target.Authority != "" {
		options.Addresses = conf.NamenodesForNameservice(target.Authority)
	}
	switch _, _, noPort := net.SplitHostPort(target.Authority); {
	case len(options.Addresses) > 0:
	case target.Authority == "":
		return options, errs.New(errs.Invalid, "hdfs:/// needs fs.defaultFS, from the files in HADOOP_CONF_DIR")
	case noPort != nil:
		options.Addresses = []string{target.Authority + ":" + usualPort}
	default:
		options.Addresses = []string{target.Authority}
	}
	timeout := bucket.Timeout.Of(target.Env)
	dialer := &net.Dialer{Timeout: timeout}
	options.NamenodeDialFunc, options.NamenodeReadTimeout, options.NamenodeWriteTimeout = dialer.DialContext, timeout, timeout
	options.DatanodeDialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, address)
		if err != nil || timeout <= 0 {
			return conn, err
		}
		return impatientConn{conn, timeout}, nil
	}
	if options.KerberosClient != nil {
		options.KerberosClient, err = kerberos.Login(target.Env)
		return options, err
	}
	if options.User = cmp.Or(userName.Of(target.Env), os.Getenv("HADOOP_USER_NAME")); options.User == "" {
		current, err := user.Current()
		if err != nil {
			return options, errs.New(errs.Invalid, "set the option %s: %w", userName.Name, err)
		}
		options.User = current.Username
	}
	return options, nil
}

// impatientConn fails once a DataNode has been silent for the timeout, in either direction.
type impatientConn struct {
	net.Conn
	timeout time.Duration
}

func (c impatientConn) Read(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

func (c impatientConn) Write(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.timeout)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}
