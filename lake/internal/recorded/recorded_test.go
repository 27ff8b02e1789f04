package recorded_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	_ "github.com/lakesql/lakesql/lake/s3"
)

func onDisk(t *testing.T) (fake *ct.Metastore, dir string) {
	fake, dir = ct.NewMetastore(t), t.TempDir()
	fake.Location = "file://" + dir
	return fake, dir
}

const partitioned = "CREATE TABLE t WITH (table_type = 'hive', partitioned_by = ARRAY['p']) AS SELECT 1 AS id, 'x' AS p"

func TestDropSparesTheTablesInsideAManagedOne(t *testing.T) {
	fake, dir := onDisk(t)
	db := ct.Open(t, fake.DSN)
	db.Run("CREATE TABLE t WITH (table_type = 'hive') AS SELECT 1 AS id",
		"CREATE TABLE ours WITH (table_type = 'hive', location = '"+dir+"/t/ours') AS SELECT 2 AS id")
	ct.Put(t, dir+"/t/theirs/a", ct.DataFile(t, "PARQUET", "SELECT 3 AS id"))
	fake.AddTable("theirs", dir+"/t/theirs", "PARQUET", "id int", "").MakeExternal()
	db.Run("DROP TABLE t")
	db.Want("SELECT * FROM ours, theirs", "2,3")
	if files := ct.Files(t, dir+"/t"); slices.ContainsFunc(files, func(file string) bool { return !strings.Contains(file, "/") }) {
		t.Errorf("%v are left", files)
	}
}

func TestDropHeedsExternalTablePurge(t *testing.T) {
	for purge, left := range map[string]int{"TRUE": 0, "false": 1} {
		fake, dir := onDisk(t)
		ct.Put(t, dir+"/t/000000_0", []byte("1\n"))
		record := fake.AddTable("t", dir+"/t", "TEXTFILE", "id int", "")
		record.MakeExternal()
		record.Parameters["external.table.purge"] = purge
		ct.Open(t, fake.DSN).Run("DROP TABLE t")
		if files := ct.Files(t, dir); len(files) != left {
			t.Errorf("with a purge of %s, %v are left", purge, files)
		}
	}
}

func TestFolderAddsNoPartitionBehindTheMetastore(t *testing.T) {
	fake, dir := onDisk(t)
	ct.Open(t, fake.DSN).Run(partitioned)
	folder := ct.Open(t, dir)
	folder.Want("SELECT * FROM t", "1,x")
	for _, statement := range []string{"INSERT INTO t VALUES (2, 'y')", "DROP TABLE t", "ALTER TABLE t RENAME TO u"} {
		folder.Fails(statement, errs.ReadOnly, "metastore")
	}
}

func TestOthersRowsAreSeenAtOnce(t *testing.T) {
	fake, _ := onDisk(t)
	reader, writer := ct.Open(t, fake.DSN), ct.Open(t, fake.DSN)
	writer.Run(partitioned)
	reader.Want("SELECT sum(id) FROM t", "1")
	writer.Run("INSERT INTO t VALUES (2, 'x'), (4, 'y')")
	reader.Want("SELECT sum(id) FROM t", "7")
}

func TestLocationsOnThisMachine(t *testing.T) {
	fake, dir := onDisk(t)
	outside := t.TempDir()
	ct.Put(t, outside+"/a", ct.DataFile(t, "PARQUET", "SELECT 7 AS id"))
	create := func(kind, location string) string {
		return "CREATE TABLE t (id integer) WITH (table_type = '" + kind + "', location = '" + location + "')"
	}
	for _, kind := range []string{"hive", "delta", "iceberg"} {
		for _, location := range []string{outside, "file:" + outside, dir + "/../other", dir + "-other"} {
			ct.Open(t, fake.DSN).Fails(create(kind, location), errs.Denied, "allow_outside_paths")
		}
	}
	db := ct.Open(t, fake.DSN+"?allow_outside_paths=true")
	db.Run(create("hive", outside))
	db.Want("SELECT * FROM t", "7")
}

func TestIcebergsOtherFoldersOnThisMachine(t *testing.T) {
	fake, dir := onDisk(t)
	db, outside := ct.Open(t, fake.DSN), t.TempDir()
	db.Run("CREATE TABLE t WITH (table_type = 'iceberg', data_location = '" + dir + "/t/rows') AS SELECT 1 AS id")
	for _, property := range []string{"data_location", `"write.data.path"`, `"write.metadata.path"`} {
		for _, location := range []string{outside, "file:" + outside, dir + "/t/../other"} {
			setting := property + " = '" + location + "'"
			db.Fails("CREATE TABLE u WITH (table_type = 'iceberg', "+setting+") AS SELECT 1 AS id", errs.Denied, "allow_outside_paths")
			db.Fails("CREATE OR REPLACE TABLE t WITH ("+setting+") AS SELECT 2 AS id", errs.Denied, "allow_outside_paths")
			db.Fails("ALTER TABLE t SET PROPERTIES "+setting, errs.Denied, "allow_outside_paths")
		}
	}
	ct.Open(t, fake.DSN+"?allow_outside_paths=true").Run("CREATE TABLE u WITH (table_type = 'iceberg', data_location = '" + outside + "') AS SELECT 1 AS id")
	if files := ct.Files(t, outside); len(files) != 1 {
		t.Errorf("the folder that was allowed holds %q", files)
	}
}

func TestHadoopsSchemeIsKept(t *testing.T) {
	s3, fake := ct.NewS3(t), ct.NewMetastore(t)
	fake.Location = "s3a://bucket/db"
	db := ct.Open(t, fake.DSN+"?use_path_style=true&endpoint="+s3.URL)
	db.Run("CREATE TABLE d AS SELECT 1 AS id", "CREATE TABLE i WITH (table_type = 'iceberg') AS SELECT 1 AS id", "CREATE TABLE h (id bigint) WITH (table_type = 'hive')")
	for _, name := range []string{"d", "i", "h"} {
		record, err := fake.Table(t.Context(), "default", name)
		ct.Must(t, err)
		for _, location := range []string{record.Storage.Location, record.Storage.SerDeParameters["path"], record.Parameters[metastore.MetadataKey]} {
			if location != "" && !strings.HasPrefix(location, "s3a://bucket/db/"+name) {
				t.Errorf("the record of %s has the location %s", name, location)
			}
		}
	}
	db.Want(`SELECT substr(file_path, 1, 6) FROM "i$files"`, "s3a://")

	folder := "://bucket/folder?use_path_style=true&endpoint=" + s3.URL
	ct.Open(t, "s3a"+folder).Run("CREATE TABLE i WITH (table_type = 'iceberg') AS SELECT 1 AS id")
	db = ct.Open(t, "s3"+folder)
	db.Run("INSERT INTO i VALUES 2")
	db.Want(`SELECT DISTINCT substr(file_path, 1, 6) FROM "i$files"`, "s3a://")
	db.Run("DROP TABLE i")
}
