package hdfs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/testkit"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
)

func configured(t *testing.T, properties map[string]string) *storage.Store {
	t.Helper()
	var text strings.Builder
	for name, value := range properties {
		fmt.Fprintf(&text, "<property><name>%s</name><value>%s</value></property>", name, value)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "hdfs-site.xml"), []byte("<configuration>"+text.String()+"</configuration>"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HADOOP_CONF_DIR", dir)
	store := storage.New(env.New(env.Settings{}))
	t.Cleanup(func() { _ = store.Close() })
	return store
}

// listen returns the address of a server that hands each connection to serve, and then closes it.
func listen(t *testing.T, serve func(net.Conn)) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() { serve(conn); _ = conn.Close() }()
		}
	}()
	return listener.Addr().String()
}

func TestNameServiceFailsOver(t *testing.T) {
	// The library tries addresses in their order as text.
	live := strings.Replace(testkit.Address(t, "HDFS"), "127.0.0.1", "localhost", 1)
	store := configured(t, map[string]string{
		"fs.defaultFS": "hdfs://lake", "dfs.nameservices": "lake", "dfs.ha.namenodes.lake": "a,b",
		"dfs.namenode.rpc-address.lake.a": listen(t, func(net.Conn) {}), "dfs.namenode.rpc-address.lake.b": live,
	})
	for _, root := range []string{"hdfs://lake/", "hdfs:///"} {
		if info, err := store.Stat(t.Context(), root); err != nil || !info.IsDir {
			t.Errorf("%s: %+v, %v", root, info, err)
		}
	}
}

func TestSilentNameNodeYieldsToTheDeadline(t *testing.T) {
	address := listen(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })
	store := configured(t, nil)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := store.Stat(ctx, "hdfs://"+address+"/f"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestKerberos(t *testing.T) {
	dir, address := testkit.Address(t, "KERBEROS_DIR"), testkit.Address(t, "KERBEROS_HDFS")
	t.Setenv("HADOOP_CONF_DIR", dir+"/hdfs/classes")
	for _, login := range []string{"kerberos_keytab=" + dir + "/ana.keytab", "kerberos_cache=" + dir + "/ana.cache"} {
		db := ct.Open(t, "hdfs://"+address+"/"+ct.FreshName()+"?kerberos_config="+dir+"/krb5.conf&"+login)
		db.Run("CREATE TABLE t AS SELECT 1 AS n", "INSERT INTO t VALUES 2")
		db.Want("SELECT sum(n) FROM t", "3")
	}
}

func TestKerberosWithoutATicket(t *testing.T) {
	t.Setenv("KRB5_CONFIG", os.DevNull)
	t.Setenv("KRB5CCNAME", filepath.Join(t.TempDir(), "none"))
	store := configured(t, map[string]string{"hadoop.security.authentication": "kerberos"})
	_, err := store.Stat(t.Context(), "hdfs://"+listen(t, func(net.Conn) {})+"/f")
	if !errors.Is(err, errs.Denied) || !strings.Contains(err.Error(), "kinit") {
		t.Errorf("got %v", err)
	}
}
