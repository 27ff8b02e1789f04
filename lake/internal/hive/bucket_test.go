package hive_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
)

// Trino put each row in its bucket, so a lookup that finds it in one file has hashed as Trino does.
func TestEveryKeyIsFoundInOneBucket(t *testing.T) {
	const dsn = "../../../testdata/hive/catalog?schema=shop"
	db := ct.Open(t, dsn)
	for _, name := range []string{"keys_v1", "keys_v2"} {
		filters, _, err := db.Text(`SELECT format('flag = %s AND tiny = %s AND small = %s AND whole = %s AND big = %s AND code = ''%s'' AND day = DATE ''%s'' AND word ',
			flag, tiny, small, whole, big, code, day) || coalesce('= ''' || word || '''', 'IS NULL') FROM ` + name)
		ct.Must(t, err)
		lookups := strings.Split(filters, "; ")
		if len(lookups) != 21 {
			t.Fatalf("%s has %d rows", name, len(lookups))
		}
		for _, filter := range lookups {
			if work := db.Want("SELECT count(*) FROM "+name+" WHERE "+filter, "1"); work.FilesRead != 1 || work.FilesSkipped != 4 {
				t.Errorf("%s WHERE %s took %+v", name, filter, work)
			}
		}
		if work := ct.Open(t, dsn+"&hive_bucket_pruning=false").Want("SELECT count(*) FROM "+name+" WHERE "+lookups[0], "1"); work.Requests < 5 {
			t.Errorf("without pruning, %s took %+v", name, work)
		}
	}
}

func TestBucketsThatAreNotHives(t *testing.T) {
	// By Hive's first hash, the key 5 is in bucket 1 of 4, and by its second in another than 0.
	for _, c := range []struct{ file, version, provider string }{
		{"part-00000-uuid_00000.c000.snappy.parquet", "1", ""},
		{"00000_0_part-00000-uuid_00000.c000.snappy.parquet", "2", ""},
		{"000000_0", "1", "parquet"},
		{"000000_0", "3", ""},
		{"000009_0", "1", ""},
	} {
		dir, fake := t.TempDir(), ct.NewMetastore(t)
		record := fake.AddTable("t", dir, "PARQUET", "id int", "")
		record.Storage.BucketColumns, record.Storage.BucketCount = []string{"id"}, 4
		record.Parameters["bucketing_version"], record.Parameters["spark.sql.sources.provider"] = c.version, c.provider
		ct.Put(t, filepath.Join(dir, c.file), ct.DataFile(t, "PARQUET", "SELECT CAST(n AS integer) AS id FROM UNNEST(sequence(0, 15)) AS v (n)"))
		db := ct.Open(t, fake.DSN)
		for id := range 16 {
			db.Want(fmt.Sprintf("SELECT id /* %v */ FROM t WHERE id = %d", c, id), fmt.Sprint(id))
		}
	}
}

func TestPartitionWithAnotherBucketCount(t *testing.T) {
	dir, fake := t.TempDir(), ct.NewMetastore(t)
	record := fake.AddTable("t", dir, "PARQUET", "id int", "p int")
	record.Storage.BucketColumns, record.Storage.BucketCount = []string{"id"}, 4
	fake.AddPartition(record, "8").Storage.BucketCount = 8
	fake.AddPartition(record, "2").Storage.BucketCount = 2
	file := ct.DataFile(t, "PARQUET", "SELECT 7 AS id")
	ct.Put(t, dir+"/p=8/000007_0", file)
	ct.Put(t, dir+"/p=2/000001_0", file)
	ct.Open(t, fake.DSN).Want(`SELECT p, "$bucket" FROM t WHERE id = 7 ORDER BY p`, "2,NULL; 8,3")
}
