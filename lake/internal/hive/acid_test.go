package hive_test

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// An event inserts (0), updates (1) or deletes (2) the row that write made as its row'th.
type event struct{ operation, write, row, by, value int }

// firstBucket is bucket 0 as Hive 3 encodes it.
const firstBucket = 1 << 29

func eventFile(t *testing.T, events ...event) []byte {
	var rows []string
	for _, e := range events {
		rows = append(rows, fmt.Sprintf("(%d, BIGINT '%d', %d, BIGINT '%d', BIGINT '%d', CAST(ROW(%d) AS row(v integer)))", e.operation, e.write, firstBucket, e.row, e.by, e.value))
	}
	return ct.DataFile(t, "ORC", "SELECT * FROM (VALUES "+strings.Join(rows, ", ")+`) AS e (operation, "originalTransaction", bucket, "rowId", "currentTransaction", "row")`)
}

func insert(write, row, value int) event { return event{0, write, row, write, value} }
func remove(write, row, by int) event    { return event{2, write, row, by, 0} }

func transactional(t *testing.T, format string, files map[string][]byte) (dir string, fake *ct.Metastore) {
	dir, fake = t.TempDir(), ct.NewMetastore(t)
	for path, data := range files {
		ct.Put(t, filepath.Join(dir, "t", path), data)
	}
	fake.AddTable("t", dir+"/t", format, "v int", "").Parameters["transactional"] = "true"
	fake.IDs = allCommitted()
	return dir, fake
}

func allCommitted() *metastore.WriteIDs {
	ids := metastore.AllCommitted()
	ids.Assumed = false
	return ids
}

const assume = "?hive_acid=assume_committed"

const values = "SELECT array_join(array_agg(v ORDER BY v), ' '), count(*) FROM t"

func TestValidWriteIDs(t *testing.T) {
	dir, fake := transactional(t, "ORC", map[string][]byte{
		"delta_0000001_0000001_0000/bucket_00000":            eventFile(t, insert(1, 0, 10), insert(1, 1, 11)),
		"base_0000002_v0000020/bucket_00000":                 eventFile(t, insert(1, 0, 10), insert(1, 1, 11)),
		"delta_0000003_0000003_0000/bucket_00000":            eventFile(t, insert(3, 0, 30)),
		"delta_0000003_0000003_0001/bucket_00000":            eventFile(t, insert(3, 1, 31)),
		"delete_delta_0000004_0000004_0000/bucket_00000":     eventFile(t, remove(1, 0, 4)),
		"delta_0000003_0000004_v0000040/bucket_00000":        eventFile(t, insert(3, 0, 30), insert(3, 1, 31)),
		"delete_delta_0000003_0000004_v0000040/bucket_00000": eventFile(t, remove(1, 0, 4)),
		"delta_0000005_0000006/bucket_00000":                 eventFile(t, insert(5, 0, 50), insert(6, 0, 60)),
		"delete_delta_0000007_0000007_0000/bucket_00000":     eventFile(t, remove(3, 1, 7)),
	})
	ct.Open(t, dir+assume).Want(values, "11 30 50 60,4")
	db := ct.Open(t, fake.DSN)
	for _, c := range []struct {
		writes, transactions metastore.IDList
		want                 string
	}{
		{metastore.IDList{HighWatermark: 7}, metastore.IDList{HighWatermark: 99}, "11 30 50 60,4"},
		{metastore.IDList{HighWatermark: 7}, metastore.IDList{HighWatermark: 99, Open: []int64{20, 40}}, "11 30 50 60,4"},
		{metastore.IDList{HighWatermark: 7, Open: []int64{7}, Aborted: []int64{5}}, metastore.IDList{HighWatermark: 99}, "11 30 31 60,4"},
		{metastore.IDList{HighWatermark: 5}, metastore.IDList{HighWatermark: 99}, "11 30 31 50,4"},
		{metastore.IDList{HighWatermark: 3}, metastore.IDList{HighWatermark: 99}, "10 11 30 31,4"},
		{metastore.IDList{HighWatermark: 4, Aborted: []int64{3}}, metastore.IDList{HighWatermark: 39}, "11,1"},
		{metastore.IDList{HighWatermark: 1}, metastore.IDList{HighWatermark: 19}, "10 11,2"},
	} {
		fake.IDs = &metastore.WriteIDs{Writes: c.writes, Transactions: c.transactions}
		db.Want(fmt.Sprintf("%s /* %v */", values, *fake.IDs), c.want)
	}
	db.Fails("INSERT INTO t VALUES (1)", errs.Unsupported, "transactional")
	ct.Open(t, dir+assume).Fails("INSERT INTO t VALUES (1)", errs.Unsupported, "transactional")
}

func TestDeletesFromOriginalFiles(t *testing.T) {
	dir, fake := transactional(t, "ORC", map[string][]byte{
		"000000_0":                            ct.DataFile(t, "ORC", "SELECT * FROM (VALUES 1, 2) AS r (v)"),
		"000000_0_copy_1":                     ct.DataFile(t, "ORC", "SELECT * FROM (VALUES 3, 4) AS r (v)"),
		"000001_0":                            ct.DataFile(t, "ORC", "SELECT * FROM (VALUES 5, 6) AS r (v)"),
		"delta_0000001_0000001_0000/000000_0": ct.DataFile(t, "ORC", "SELECT * FROM (VALUES 7, 8) AS r (v)"),
		"delete_delta_0000002_0000002_0000/bucket_00000": eventFile(t, remove(0, 1, 2), remove(0, 2, 2), remove(1, 0, 2)),
	})
	ct.Open(t, fake.DSN).Want(values, "1 4 5 6 8,5")
	ct.Open(t, dir+assume).Want(values, "1 4 5 6 8,5")
	ct.Open(t, dir+assume).Want("SELECT count(*) FROM t", "5")
}

func TestInsertOnlyTable(t *testing.T) {
	_, fake := transactional(t, "TEXTFILE", map[string][]byte{
		"delta_0000001_0000001_0000/000000_0": []byte("1\n"),
		"base_0000002/000000_0":               []byte("2\n"),
		"delta_0000003_0000003_0000/000000_0": []byte("3\n"),
		"base_0000004/_empty":                 nil,
	})
	db := ct.Open(t, fake.DSN)
	db.Want(values, "NULL,0")
	fake.IDs = &metastore.WriteIDs{Writes: metastore.IDList{HighWatermark: 4, Aborted: []int64{4}}}
	db.Want(values, "2 3,2")
	fake.IDs = &metastore.WriteIDs{Writes: metastore.IDList{HighWatermark: 3, Open: []int64{2}}}
	db.Want(values, "1 3,2")
}

func TestStreamedDeltaIsReadAsFarAsItIsFlushed(t *testing.T) {
	whole := eventFile(t, insert(1, 0, 10))
	_, fake := transactional(t, "ORC", map[string][]byte{
		"delta_0000001_0000009/bucket_00000":              append(whole[:len(whole):len(whole)], "half a stripe"...),
		"delta_0000001_0000009/bucket_00000_flush_length": binary.BigEndian.AppendUint64(make([]byte, 8), uint64(len(whole))),
	})
	ct.Open(t, fake.DSN).Want(values, "10,1")
}

func TestOldDeltasAreRefused(t *testing.T) {
	dir, _ := transactional(t, "ORC", map[string][]byte{
		"delta_0000001_0000001/bucket_00000": eventFile(t, insert(1, 0, 10)),
		"delta_0000002_0000002/bucket_00000": eventFile(t, event{1, 1, 0, 2, 20}),
	})
	ct.Open(t, dir+assume).Fails("SELECT v FROM t WHERE v = 10", errs.Unsupported, "major compaction")
}

func TestFoldersNamedLikeBasesAreNotTransactional(t *testing.T) {
	ct.Open(t, folder(t, map[string]string{"base_2023/a.parquet": "1 AS v", "base_20240101/a.parquet": "2 AS v"})).Want(values, "1 2,2")
}

func TestWriteToANewPartitionIsSeenWhole(t *testing.T) {
	dir, fake := t.TempDir(), ct.NewMetastore(t)
	record := fake.AddTable("t", dir, "TEXTFILE", "v int", "p int")
	record.Parameters["transactional"], fake.IDs = "true", allCommitted()
	fake.AddPartition(record, "1")
	ct.Put(t, dir+"/p=1/delta_0000001_0000001_0000/000000_0", []byte("1\n"))
	db := ct.Open(t, fake.DSN)
	db.Want(values, "1,1")
	fake.AddPartition(record, "2")
	ct.Put(t, dir+"/p=1/delta_0000002_0000002_0000/000000_0", []byte("2\n"))
	ct.Put(t, dir+"/p=2/delta_0000002_0000002_0000/000000_0", []byte("3\n"))
	db.Want(values, "1 2 3,3")
}

func TestWithoutWriteIDsOnlyACompactedTableIsRead(t *testing.T) {
	dir, fake := transactional(t, "ORC", map[string][]byte{
		"delta_0000001_0000001_0000/bucket_00000": eventFile(t, insert(1, 0, 10)),
		"base_0000002_v0000020/bucket_00000":      eventFile(t, insert(1, 0, 10)),
	})
	fake.IDs = metastore.AllCommitted() // as a file metastore answers
	for _, dsn := range []string{dir, fake.DSN} {
		ct.Open(t, dsn).Want(values, "10,1")
	}
	ct.Put(t, dir+"/t/delta_0000003_0000003_0000/bucket_00000", eventFile(t, insert(3, 0, 30)))
	for _, dsn := range []string{dir, fake.DSN} {
		for _, query := range []string{values, "SELECT count(*) FROM t"} {
			ct.Open(t, dsn).Fails(query, errs.Unsupported, "delta_0000003", "hive_acid=assume_committed")
		}
		ct.Open(t, dsn+assume).Want(values, "10 30,2")
	}
}
