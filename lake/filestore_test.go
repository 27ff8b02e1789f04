package lake_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
)

// trinoCatalog was written by Trino, and the answers below are Trino's.
const trinoCatalog = "../testdata/hive/catalog"

func TestFileMetastore(t *testing.T) {
	db := ct.Open(t, trinoCatalog+"?schema=SHOP&catalog=hive")
	db.Want("SHOW SCHEMAS", "information_schema; shop")
	db.Want("SHOW TABLES", "items; keys_v1; keys_v2; large_orders; orders")
	db.Want("SELECT * FROM Orders WHERE id IN (2, 3) ORDER BY id", "2,20.00,NULL,2024-01-01,a/b; 3,5.25,coffee,2024-01-02,NULL")
	db.Want("SELECT * FROM large_orders ORDER BY id", "1,TEA; 2,NULL; 4,TEA")
	db.Want(`SELECT * FROM "orders$partitions" ORDER BY day`, "2024-01-01,a/b; 2024-01-02,NULL")
	db.Want("SHOW STATS FOR orders", "id,NULL,2,0,NULL,1,4; total,NULL,2,0,NULL,5.25,20.0; item,12,2,0.25,NULL,NULL,NULL; "+
		"day,NULL,2,0,NULL,2024-01-01,2024-01-02; tag,6,1,0.5,NULL,NULL,NULL; NULL,NULL,NULL,NULL,4,NULL,NULL")
	db.Want("SHOW STATS FOR items", "name,12,2,0.25,NULL,NULL,NULL; price,NULL,3,0.25,NULL,1.0,4.0; hot,NULL,2,0.25,NULL,NULL,NULL; NULL,NULL,NULL,NULL,4,NULL,NULL")
	ct.Open(t, trinoCatalog).Fails("SELECT * FROM orders", errs.TableNotFound, `in schema "shop"`)
}

func TestFileMetastoreLifecycle(t *testing.T) {
	dir := ct.Copy(t, trinoCatalog, "copy")
	ct.Lifecycle(t, ct.Subject{DSN: dir, Fixed: true, NoRenames: true})
	if got, want := len(ct.Files(t, dir)), len(ct.Files(t, trinoCatalog)); got != want {
		t.Errorf("%d files are left, want %d: %v", got, want, ct.Files(t, dir))
	}
}

func TestOnlyRegisteredTablesAndPartitionsExist(t *testing.T) {
	dir := ct.Copy(t, trinoCatalog, "copy")
	file := ct.DataFile(t, "PARQUET", "SELECT 9 AS id")
	for _, path := range []string{"shop/stray/a.parquet", "stray/t/a.parquet", "shop/orders/day=2030-01-01/tag=x/a.parquet"} {
		ct.Put(t, filepath.Join(dir, path), file)
	}
	db := ct.Open(t, dir)
	db.Fails("SELECT * FROM shop.stray", errs.TableNotFound)
	db.Fails("SELECT * FROM stray.t", errs.SchemaNotFound)
	for _, dsn := range []string{dir + "?schema=shop", filepath.Join(dir, "shop"), filepath.Join(dir, "shop/orders")} {
		ct.Open(t, dsn).Want("SELECT max(id), count(*) FROM orders", "4,4")
	}
}

func TestOldPrestoLayout(t *testing.T) {
	dir := ct.Copy(t, trinoCatalog, "copy")
	ct.Must(t, os.Rename(filepath.Join(dir, ".shop.trinoSchema"), filepath.Join(dir, "shop/.trinoSchema")))
	for _, file := range ct.Files(t, dir) {
		if filepath.Base(file) == ".trinoSchema" {
			ct.Must(t, os.Rename(filepath.Join(dir, file), filepath.Join(dir, filepath.Dir(file), ".prestoSchema")))
		}
	}
	ct.Put(t, filepath.Join(dir, "shop/stray/a.parquet"), ct.DataFile(t, "PARQUET", "SELECT 9 AS id"))
	db := ct.Open(t, dir)
	db.Want("SHOW SCHEMAS", "information_schema; shop")
	db.Want("SELECT count(*) FROM shop.orders", "4")
	db.Fails("SELECT * FROM shop.stray", errs.TableNotFound)
}

func TestLocationsMoveWithTheFolder(t *testing.T) {
	dir := ct.Copy(t, trinoCatalog, "before")
	db := ct.Open(t, dir)
	for _, kind := range kinds {
		db.Run("CREATE TABLE shop." + kind + "_rows WITH (table_type = '" + kind + "', location = '" + dir + "/external/" + kind + "') AS SELECT 7 AS id")
	}
	db.Run(create("shop.at_home", "iceberg"))
	after := filepath.Join(t.TempDir(), "after")
	ct.Must(t, os.Rename(dir, after))
	db = ct.Open(t, after)
	for _, kind := range kinds {
		db.Want("SELECT * FROM shop."+kind+"_rows", "7")
	}
	ct.Open(t, ct.Copy(t, filepath.Join(after, "shop"), "renamed")).Want("SELECT id FROM at_home", "1")
	ct.Open(t, ct.Copy(t, filepath.Join(after, "shop/at_home"), "alone")).Want("SELECT id FROM alone", "1")

	db.Run("DROP TABLE shop.hive_rows")
	if len(ct.Files(t, filepath.Join(after, "external/hive"))) != 1 {
		t.Error("dropping an external table removed its file")
	}
}

func TestLocationOutsideTheFolder(t *testing.T) {
	dir, outside := ct.Copy(t, trinoCatalog, "copy"), filepath.Join(t.TempDir(), "shop/items")
	ct.Put(t, filepath.Join(outside, "a"), ct.DataFile(t, "ORC", "SELECT 'far' AS name"))
	record := filepath.Join(dir, "shop/items/.trinoSchema")
	data, err := os.ReadFile(record)
	ct.Must(t, err)
	ct.Must(t, os.RemoveAll(filepath.Dir(record)))
	ct.Put(t, record, bytes.Replace(data, []byte("{"), []byte(`{"externalLocation": "file://`+filepath.ToSlash(outside)+`",`), 1))
	ct.Open(t, dir).Fails("SELECT * FROM shop.items", errs.Denied, "allow_outside_paths")
	ct.Open(t, dir+"?allow_outside_paths=true").Want("SELECT name FROM shop.items", "far")

	ct.Put(t, record, data[:len(data)/2])
	ct.Open(t, dir).Fails("SELECT * FROM shop.items", errs.Corrupt, ".trinoSchema")
}
