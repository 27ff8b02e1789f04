package hms

import (
	"bytes"
	"context"
	"net"
	"path/filepath"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// handlers answer calls as hive_metastore.thrift lays them out. One that returns nil hangs up.
type handlers map[string]func(args fields) fields

func returns(v value) func(fields) fields { return func(fields) fields { return fields{0: v} } }

// listen serves each connection on loopback until the test ends, and returns the address.
func listen(t *testing.T, serve func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ct.Must(t, err)
	var running sync.WaitGroup
	running.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() {
				defer conn.Close()
				defer context.AfterFunc(t.Context(), func() { _ = conn.Close() })()
				serve(conn)
			})
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})
	return listener.Addr().String()
}

func mock(t *testing.T, h handlers) string {
	return listen(t, func(conn net.Conn) {
		ctx, protocol := t.Context(), thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportRW(conn), nil)
		for {
			method, _, sequence, err := protocol.ReadMessageBegin(ctx)
			args := fields{}
			if err != nil || args.Read(ctx, protocol) != nil {
				return
			}
			kind, reply := thrift.EXCEPTION, fields{1: text("Invalid method name"), 2: int32Of(thrift.UNKNOWN_METHOD)}
			if handle := h[method]; handle != nil {
				kind, reply = thrift.REPLY, handle(args)
			}
			if reply == nil || protocol.WriteMessageBegin(ctx, method, kind, sequence) != nil || reply.Write(ctx, protocol) != nil || protocol.Flush(ctx) != nil {
				return
			}
		}
	})
}

func stalled(t *testing.T) string { return listen(t, func(net.Conn) { <-t.Context().Done() }) }

func hangsUp(t *testing.T) string { return listen(t, func(net.Conn) {}) }

func connect(t *testing.T, location string) metastore.Client {
	service, err := open(table.OpenRequest{Env: env.New(env.Settings{}), Location: location})
	ct.Must(t, err)
	t.Cleanup(func() { ct.Must(t, service.Client.Close()) })
	return service.Client
}

var oneDatabase = handlers{"get_all_databases": returns(textList([]string{"sales"}))}

func TestFailover(t *testing.T) {
	diesMidCall := mock(t, handlers{"get_all_databases": func(fields) fields { return nil }})
	db := ct.Open(t, "thrift://"+hangsUp(t)+",thrift://"+stalled(t)+","+diesMidCall+","+mock(t, oneDatabase))
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Second)
	defer cancel()
	ct.Must(t, db.PingContext(ctx))
	db.Want("SHOW SCHEMAS", "information_schema; sales")
}

func TestStalledServerEndsWithTheContext(t *testing.T) {
	silent := mock(t, handlers{"get_table_req": func(fields) fields { <-t.Context().Done(); return nil }})
	for _, address := range []string{stalled(t), silent} {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		_, err := ct.Open(t, "thrift://"+address).ExecContext(ctx, "SELECT * FROM t")
		cancel()
		ct.WantError(t, err, context.DeadlineExceeded)
	}
}

func TestServerThatIsNotAMetastore(t *testing.T) {
	web := listen(t, func(conn net.Conn) {
		_, _ = conn.Read(make([]byte, 1024))
		_, _ = conn.Write([]byte("HTTP/1.1 400 Bad Request\r\n\r\n"))
	})
	for _, address := range []string{web, hangsUp(t)} {
		ct.WantError(t, ct.Open(t, "thrift://"+address).Ping(), nil, "Hive Metastore", address)
	}
}

func TestReadSurvivesAClosedConnection(t *testing.T) {
	var calls atomic.Int64
	c := connect(t, "thrift://"+mock(t, handlers{"get_all_databases": func(args fields) fields {
		if calls.Add(1) == 2 {
			return nil
		}
		return oneDatabase["get_all_databases"](args)
	}}))
	for range 2 {
		if names, err := c.Schemas(t.Context()); err != nil || len(names) != 1 {
			t.Errorf("got %v (error: %v)", names, err)
		}
	}
}

func TestChangeIsSentOnce(t *testing.T) {
	var calls atomic.Int64
	lost := handlers{"create_database": func(fields) fields { calls.Add(1); return nil }}
	ct.Open(t, "thrift://"+hangsUp(t)+","+mock(t, lost)+","+mock(t, lost)).Fails("CREATE SCHEMA s", errs.CommitUnknown)
	if calls.Load() != 1 {
		t.Errorf("the change was sent %d times", calls.Load())
	}
}

func int64List(ids ...int64) value { return listOf(thrift.I64, ids, int64Of) }

func TestValidWriteIDsOfHive3(t *testing.T) {
	dir := t.TempDir()
	for _, id := range []string{"1", "2", "3", "4", "5"} {
		ct.Put(t, filepath.Join(dir, "delta_000000"+id+"_000000"+id+"_0000", "000000_0"), []byte(id+"\n"))
	}
	described := encodeTable(&metastore.Table{
		Schema: "default", Name: "t", Parameters: map[string]string{"transactional": "true", "transactional_properties": "insert_only"},
		Storage: metastore.Storage{Classes: metastore.StorageFormats["TEXTFILE"], Location: dir, Columns: ct.Columns("id int")},
	}, "hive")
	address := mock(t, handlers{
		"get_table_req": func(args fields) fields {
			if capabilities := args[1].fields[3].fields[1].items; len(capabilities) != 1 || capabilities[0].number != 2 {
				return fields{1: record(fields{1: text("Your client does not appear to support insert-only tables")})}
			}
			return fields{0: record(fields{1: described})}
		},
		"get_open_txns": returns(record(fields{1: int64Of(90), 2: int64List(70, 80, 85), 3: int64Of(70), 4: text("\x02")})),
		"get_valid_write_ids": func(args fields) fields {
			if names, list := args[1].fields[1].texts(), args[1].fields[2].text; names[0] != "default.t" || list != "90:70:70,85:80" {
				t.Errorf("asked for %v as of %q", names, list)
			}
			ids := fields{1: text("default.t"), 2: int64Of(4), 3: int64List(2, 3), 5: text("\x02")}
			return fields{0: record(fields{1: listOf(thrift.STRUCT, []fields{ids}, record)})}
		},
	})
	ct.Open(t, "thrift://"+address).Want("SELECT id FROM t ORDER BY id", "1; 4")
}

func TestAlterKeepsUnknownFieldsAndWaitsForTheLock(t *testing.T) {
	described := &metastore.Table{Schema: "s", Name: "t", Parameters: map[string]string{metastore.MetadataKey: "old"}}
	stored := encodeTable(described, "hive")
	stored.fields[99] = int64List(1, 2)
	var unlocked atomic.Int64
	c := connect(t, "thrift://"+mock(t, handlers{
		"lock":          returns(record(fields{1: int64Of(7), 2: int32Of(lockWaiting)})),
		"check_lock":    returns(record(fields{1: int64Of(7), 2: int32Of(lockAcquired)})),
		"unlock":        func(args fields) fields { unlocked.Add(args[1].fields[1].number); return fields{} },
		"get_table_req": returns(record(fields{1: stored})),
		"alter_table_with_environment_context": func(args fields) fields {
			sent := args[3].fields
			if !reflect.DeepEqual(sent[99], stored.fields[99]) || args[4].fields[1].textMap()["expected_parameter_value"] != "old" {
				t.Errorf("the change was %v", args)
			}
			if next := sent[tableParameters].textMap()[metastore.MetadataKey]; next != "new" {
				return fields{2: record(fields{1: text(next)})}
			}
			return fields{}
		},
	}))
	swap := func(old, next string) error {
		return c.AlterTable(t.Context(), described, metastore.Change{Expect: map[string]string{metastore.MetadataKey: old}, Set: map[string]string{metastore.MetadataKey: next}})
	}
	ct.Must(t, swap("old", "new"))
	ct.WantError(t, swap("older", "new"), errs.Conflict)
	ct.WantError(t, swap("old", "The table has been modified. The parameter value for key 'metadata_location' is 'x'."), errs.Conflict)
	ct.WantError(t, swap("old", "database error"), errs.CommitUnknown)
	if unlocked.Load() != 4*7 {
		t.Errorf("the lock was released %d times of 4", unlocked.Load()/7)
	}
}

func TestATableThatForbidsLocksGetsNone(t *testing.T) {
	described := &metastore.Table{Schema: "s", Name: "t", Parameters: map[string]string{
		metastore.TableTypeKey: "ICEBERG", metastore.MetadataKey: "old", lockProperty: "false",
	}}
	var expected atomic.Value
	c := connect(t, "thrift://"+mock(t, handlers{
		"get_table_req": returns(record(fields{1: encodeTable(described, "hive")})),
		"alter_table_with_environment_context": func(args fields) fields {
			expected.Store(args[4].fields[1].textMap()["expected_parameter_value"])
			return fields{}
		},
	}))
	ct.Must(t, c.AlterTable(t.Context(), described, metastore.Change{Expect: map[string]string{metastore.MetadataKey: "old"}, Set: map[string]string{metastore.MetadataKey: "new"}}))
	if expected.Load() != "old" {
		t.Errorf("the server was told to expect %v", expected.Load())
	}
}

// The server's retrying handler runs a call again if its database's answer is lost.
func TestAChangeThatIsAppliedAndThenRefusedSucceeds(t *testing.T) {
	var stored atomic.Pointer[value]
	c := connect(t, "thrift://"+mock(t, handlers{
		"lock":          returns(record(fields{1: int64Of(7), 2: int32Of(lockAcquired)})),
		"get_table_req": func(fields) fields { return fields{0: record(fields{1: *stored.Load()})} },
		"create_table": func(args fields) fields {
			stored.CompareAndSwap(nil, new(args[1]))
			return fields{1: record(fields{1: text("Table t already exists")})}
		},
		"alter_table_with_environment_context": func(args fields) fields {
			stored.Store(new(args[3]))
			return fields{2: record(fields{1: text("The table has been modified.")})}
		},
	}))
	described := &metastore.Table{Schema: "s", Name: "t"}
	ct.Must(t, c.CreateTable(t.Context(), described))
	ct.WantError(t, c.CreateTable(t.Context(), described), errs.AlreadyExists)
	ct.Must(t, c.AlterTable(t.Context(), described, metastore.Change{Columns: ct.Columns("a int")}))
}

func TestAnAuthorizersRefusalIsDenied(t *testing.T) {
	refuse := func(fields) fields {
		return fields{2: record(fields{1: text("java.security.AccessControlException: Permission denied: user=ana, access=READ")})}
	}
	ct.Open(t, "thrift://"+mock(t, handlers{"get_table_req": refuse})).Fails("SELECT * FROM t", errs.Denied, "user=ana")
}

func FuzzReply(f *testing.F) {
	seed := thrift.NewTMemoryBuffer()
	stats := record(fields{1: text("c"), 3: record(fields{decimalStats: record(fields{1: record(fields{1: text("\x01"), 3: int16Of(2)})})})})
	whole := fields{0: encodeTable(&metastore.Table{PartitionKeys: ct.Columns("p int")}, ""), 1: {kind: thrift.LIST, element: thrift.STRUCT, items: []value{stats}}}
	ct.Must(f, whole.Write(f.Context(), thrift.NewTBinaryProtocolConf(seed, nil)))
	f.Add(seed.Bytes())
	f.Add([]byte("\x0f\x00\x00\x0c\x7f\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		reply := fields{}
		if reply.Read(t.Context(), thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportR(bytes.NewReader(data)), nil)) != nil {
			return
		}
		_, _, _ = decodeTable(reply[0]), decodePartition(reply[0]), decodeStats(reply[1])
		again, out := fields{}, thrift.NewTBinaryProtocolConf(thrift.NewTMemoryBuffer(), nil)
		ct.Must(t, reply.Write(t.Context(), out))
		if err := again.Read(t.Context(), out); err != nil || !reflect.DeepEqual(again, reply) {
			t.Errorf("%v came back as %v (error: %v)", reply, again, err)
		}
	})
}
