package hive_test

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// manyPartitions returns a metastore whose table t has one row in each of its partitions p=0, p=1 and so on.
func manyPartitions(t *testing.T, count int) (fake *ct.Metastore, record *metastore.Table, listings *atomic.Int64) {
	store, fake := ct.NewStore(t), ct.NewMetastore(t)
	record = fake.AddTable("t", store.Root+"/t", "PARQUET", "id int", "p int")
	file := ct.DataFile(t, "PARQUET", "SELECT 1 AS id")
	for p := range count {
		fake.AddPartition(record, strconv.Itoa(p))
		ct.Must(t, storage.Put(t.Context(), store, fmt.Sprintf("t/p=%d/a", p), file))
	}
	fake.AddTable("few", store.Root+"/few", "PARQUET", "p int; name string", "")
	ct.Must(t, storage.Put(t.Context(), store, "few/a", ct.DataFile(t, "PARQUET", "SELECT * FROM (VALUES (3, 'a'), (200, 'a'), (77, 'b')) AS v (p, name)")))
	listings = new(atomic.Int64)
	store.Watch(func(operation, path string) error {
		if operation == "list" && strings.HasPrefix(path, "t/") {
			listings.Add(1)
		}
		return nil
	})
	return fake, record, listings
}

func wantCalls(t *testing.T, fake *ct.Metastore, want string) {
	t.Helper()
	if got := fake.Calls(); got != want {
		t.Errorf("the metastore's calls were %q, want %q", got, want)
	}
}

func TestLimitLoadsLittle(t *testing.T) {
	fake, _, listings := manyPartitions(t, 10_000)
	for _, query := range []string{"SELECT id FROM t LIMIT 1", "SELECT id FROM t WHERE id > 0 LIMIT 1"} {
		ct.Open(t, fake.DSN+"?threads=8").Want(query, "1")
		wantCalls(t, fake, "table names 10")
		if n := listings.Swap(0); n > 10 {
			t.Errorf("%s listed %d folders", query, n)
		}
	}
}

func TestBatchesDoubleAndAreCached(t *testing.T) {
	fake, _, listings := manyPartitions(t, 400)
	db := ct.Open(t, fake.DSN+"?metastore_cache_ttl=1m")
	db.Want("SELECT sum(id), sum(p) FROM t", "400,79800")
	wantCalls(t, fake, "table names 10 20 40 80 100 100 50")
	db.Want("SELECT sum(id) FROM t WHERE p > 99", "300")
	wantCalls(t, fake, "table")
	if n := listings.Load(); n != 400 {
		t.Errorf("%d folders were listed, want each once", n)
	}
	ct.Open(t, fake.DSN+"?hive_min_partition_batch=3&hive_max_partition_batch=8").Want("SELECT sum(id) FROM t WHERE p < 20", "20")
	wantCalls(t, fake, "table names 3 6 8 3")
}

func TestFiltersPruneBeforeLoading(t *testing.T) {
	fake, _, listings := manyPartitions(t, 1000)
	for query, calls := range map[string]string{
		"SELECT sum(id) FROM t WHERE p IN (3, 200)":                         "table names 2",
		"SELECT sum(id) FROM t WHERE p % 500 = 7":                           "table names 2",
		`SELECT sum(id) FROM t WHERE "$partition" IN ('p=1', 'p=2')`:        "table names 2",
		"SELECT sum(id) FROM t JOIN few ON t.p = few.p WHERE name = 'a'":    "table table names 2",
		"SELECT sum(id) FROM few JOIN t ON t.p = few.p WHERE name = 'a'":    "table table names 2",
		"SELECT sum(id) FROM t WHERE p IN (SELECT p FROM few WHERE p != 3)": "table table names 2",
	} {
		ct.Open(t, fake.DSN).Want(query, "2")
		got := strings.Fields(fake.Calls())
		if n := listings.Swap(0); n != 2 || len(got) != len(strings.Fields(calls)) || got[len(got)-1] != "2" {
			t.Errorf("%s listed %d folders, and the calls were %v", query, n, got)
		}
	}
}

func TestCacheScopeAndLifetime(t *testing.T) {
	fake, record, _ := manyPartitions(t, 3)
	for options, second := range map[string]string{
		"":                        "table names 3",
		"?metastore_cache_ttl=1m": "table",
		"?metastore_cache_ttl=1m&metastore_cache_scope=all": "",
		"?metastore_cache_ttl=1ns":                          "table names 3",
		"?metastore_cache_ttl=1m&cache_size=100":            "table names 3",
	} {
		db := ct.Open(t, fake.DSN+options)
		db.Want("SELECT sum(id) FROM t", "3")
		wantCalls(t, fake, "table names 3")
		db.Want("SELECT sum(id) FROM t", "3")
		wantCalls(t, fake, second)
	}
	db := ct.Open(t, fake.DSN+"?metastore_cache_ttl=1m")
	db.Want(`SELECT count(*) FROM "t$partitions"`, "3")
	fake.AddPartition(record, "3")
	record.Parameters["transient_lastDdlTime"] = "1700000000"
	db.Want(`SELECT count(*) FROM "t$partitions"`, "4")
}

func TestConcurrentMissesMakeOneCall(t *testing.T) {
	fake, _, listings := manyPartitions(t, 5)
	db := ct.Open(t, fake.DSN+"?metastore_cache_ttl=1m&metastore_cache_scope=all")
	var queries sync.WaitGroup
	for range 16 {
		queries.Go(func() { db.Want("SELECT sum(id) FROM t", "5") })
	}
	queries.Wait()
	wantCalls(t, fake, "table names 5")
	if n := listings.Load(); n != 5 {
		t.Errorf("%d folders were listed, want 5", n)
	}
}

func TestPartitionsOfTheirOwnKind(t *testing.T) {
	dir, fake := t.TempDir(), ct.NewMetastore(t)
	record := fake.AddTable("t", dir+"/t", "PARQUET", "id bigint; name string; added date", "p string")
	fake.AddPartition(record, "parquet")
	ct.Put(t, dir+"/t/p=parquet/a", ct.DataFile(t, "PARQUET", "SELECT 'one' AS NAME, DATE '2020-01-01' AS added, 1 AS id"))
	ct.Put(t, dir+"/t/p=parquet/sub/a", ct.DataFile(t, "PARQUET", "SELECT 4 AS id"))
	ct.Put(t, dir+"/t/p=parquet/HIVE_UNION_SUBDIR_1/a", ct.DataFile(t, "PARQUET", "SELECT 5 AS id"))

	orc := fake.AddPartition(record, "orc")
	orc.Storage = metastore.Storage{Classes: metastore.StorageFormats["ORC"], Location: "file:" + dir + "/far away", Columns: ct.Columns("old_id smallint; name int")}
	ct.Put(t, dir+"/far away/a", ct.DataFile(t, "ORC", "SELECT SMALLINT '2' AS x, 22 AS y"))

	text := fake.AddPartition(record, "text")
	text.Storage.Classes, text.Storage.SerDeParameters = metastore.StorageFormats["TEXTFILE"], map[string]string{"field.delim": "|"}
	ct.Put(t, dir+"/t/p=text/a", []byte("3|three|\\N\n"))

	ct.Open(t, fake.DSN).Want("SELECT * FROM t ORDER BY id", "1,one,2020-01-01,parquet; 2,22,NULL,orc; 3,three,NULL,text; 5,NULL,NULL,parquet")
	ct.Open(t, fake.DSN+"?hive_recursive_folders=true").Want("SELECT sum(id) FROM t", "15")

	fake.AddPartition(record, "gone")
	ct.Open(t, fake.DSN).Fails("SELECT sum(id) FROM t", errs.FileRemoved, "p=gone", "hive_ignore_absent_partitions")
	ct.Open(t, fake.DSN+"?hive_ignore_absent_partitions=true").Want("SELECT sum(id) FROM t", "11")
	ct.Open(t, fake.DSN+"?hive_max_partitions_per_scan=3").Fails("SELECT sum(id) FROM t", errs.Limit, "hive_max_partitions_per_scan")
	ct.Open(t, fake.DSN+"?hive_max_file_size=20").Fails("SELECT sum(id) FROM t WHERE p = 'orc'", errs.Limit, "hive_max_file_size")
}

func TestLargeFilesAreCut(t *testing.T) {
	for _, format := range []string{"PARQUET", "ORC"} {
		dir, fake := t.TempDir(), ct.NewMetastore(t)
		fake.AddTable("t", dir, format, "id bigint", "")
		ct.Put(t, filepath.Join(dir, "a"), ct.DataFile(t, format, "SELECT n * n AS id FROM UNNEST(sequence(1, 3000)) AS v (n)"))
		db := ct.Open(t, fake.DSN+"?hive_max_split_size=100")
		db.Want("SELECT count(*), sum(id) FROM t", "3000,9004500500")
		db.Want("SELECT count(*) FROM t", "3000")
	}
}

func TestRemoteTableCannotReadLocalFiles(t *testing.T) {
	dir, fake := t.TempDir(), ct.NewMetastore(t)
	ct.Put(t, filepath.Join(dir, "a"), []byte("secret\n"))
	fake.AddPartition(fake.AddTable("t", ct.NewStore(t).Root+"/t", "TEXTFILE", "line string", "p int"), "1").Storage.Location = "file://" + dir
	ct.Open(t, fake.DSN).Fails("SELECT line FROM t", errs.Denied, "allow_outside_paths")
	ct.Open(t, fake.DSN+"?allow_outside_paths=true").Want("SELECT line FROM t", "secret")
}

func TestRefusedByName(t *testing.T) {
	for feature, change := range map[string]func(*metastore.Table){
		"HoodieParquetInputFormat": func(r *metastore.Table) { r.Storage.InputFormat = "org.apache.hudi.hadoop.HoodieParquetInputFormat" },
		"SequenceFileInputFormat":  func(r *metastore.Table) { r.Storage.Classes = metastore.StorageFormats["SEQUENCEFILE"] },
		"HBaseStorageHandler": func(r *metastore.Table) {
			r.Parameters["storage_handler"] = "org.apache.hadoop.hive.hbase.HBaseStorageHandler"
		},
		`"hudi"`:                func(r *metastore.Table) { r.Parameters[metastore.ProviderKey] = "hudi" },
		"interval_day_time":     func(r *metastore.Table) { r.Storage.Columns[0].Type = "interval_day_time" },
		"Hive's or Spark's SQL": func(r *metastore.Table) { r.Type, r.ViewText = metastore.VirtualView, "SELECT 1" },
	} {
		fake := ct.NewMetastore(t)
		change(fake.AddTable("t", t.TempDir(), "PARQUET", "id int", ""))
		ct.Open(t, fake.DSN).Fails("SELECT * FROM t", errs.Unsupported, feature)
	}
}

func TestTransactionKeepsTheFilesThatItSaw(t *testing.T) {
	dir, fake := t.TempDir(), ct.NewMetastore(t)
	fake.AddTable("t", dir, "TEXTFILE", "id int", "")
	tx, err := ct.Open(t, fake.DSN+"?metastore_cache_ttl=0s").Begin()
	ct.Must(t, err)
	for _, name := range []string{"a", "b"} {
		ct.Put(t, filepath.Join(dir, name), []byte("1\n"))
		var sum int
		if err := tx.QueryRow("SELECT sum(id) FROM t").Scan(&sum); err != nil || sum != 1 {
			t.Errorf("the sum is %d (error: %v), want 1", sum, err)
		}
	}
	ct.Must(t, tx.Rollback())
}

func TestAvroSchemaOfTheTable(t *testing.T) {
	const old = `{"type":"record","name":"r","fields":[{"name":"was","type":"long"}]}`
	const schema = `{"type":"record","name":"r","fields":[{"name":"id","type":"long","aliases":["was"]},{"name":"tag","type":"string","default":"none yet"}]}`
	dir, fake, sync := t.TempDir(), ct.NewMetastore(t), strings.Repeat("s", 16)
	header := binary.AppendVarint([]byte("Obj\x01\x02\x16avro.schema"), int64(len(old)))
	ct.Put(t, dir+"/t/a.avro", append(header, old+"\x00"+sync+"\x02\x02\x0e"+sync...)) // one row, which is 7
	ct.Put(t, dir+"/t.avsc", []byte(schema))
	fake.AddTable("listed", dir+"/t", "AVRO", "id bigint; tag string", "").Parameters["avro.schema.literal"] = schema
	fake.AddTable("unlisted", dir+"/t", "AVRO", "", "").Parameters["avro.schema.url"] = "file://" + dir + "/t.avsc"
	db := ct.Open(t, fake.DSN)
	db.Want("SELECT * FROM listed", "7,none yet")
	db.Want("SELECT * FROM unlisted", "7,none yet")
}
