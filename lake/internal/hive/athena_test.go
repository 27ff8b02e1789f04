package hive_test

import (
	"maps"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

func TestPartitionProjection(t *testing.T) {
	dir, fake := t.TempDir(), ct.NewMetastore(t)
	yesterday := time.Now().UTC().AddDate(0, 0, -1)
	for path, id := range map[string]string{
		"feed/eu/2024/02/28/07": "1", "feed/us/2024/02/29/08": "2", "feed/us/" + yesterday.Format("2006/01/02") + "/00": "4",
		"feed/asia/2024/02/29/08": "8", "feed/us/2024/02/27/08": "16", "feed/us/2024/02/29/24": "32",
		"plain/month=2024-01/user=ann": "1", "plain/month=2024-03/user=ann": "2", "plain/month=2024-02/user=ann": "4", "plain/month=2024-03/user=bo": "8",
	} {
		ct.Put(t, dir+"/"+path+"/a", []byte(id+"\n"))
	}
	feed := fake.AddTable("feed", dir+"/feed", "TEXTFILE", "id int", "region string; day date; hour int")
	maps.Copy(feed.Parameters, map[string]string{
		"projection.enabled": "true", "storage.location.template": dir + "/feed/${region}/${day}/${hour}/",
		"projection.region.type": "enum", "projection.region.values": "eu, us",
		"projection.day.type": "date", "projection.day.format": "yyyy/MM/dd", "projection.day.range": "2024/02/28,NOW",
		"projection.hour.type": "integer", "projection.hour.range": "0,23", "projection.hour.digits": "2",
	})
	maps.Copy(fake.AddTable("plain", dir+"/plain", "TEXTFILE", "id int", "month string; user string").Parameters, map[string]string{
		"projection.enabled": "true", "projection.user.type": "injected", "projection.month.type": "date", "projection.month.format": "yyyy-MM",
		"projection.month.range": "2024-01,2024-12", "projection.month.interval": "2", "projection.month.interval.unit": "MONTHS",
	})
	db := ct.Open(t, fake.DSN)
	db.Want("SELECT * FROM feed WHERE day < DATE '2024-03-02' ORDER BY id", "1,eu,2024-02-28,7; 2,us,2024-02-29,8")
	if work := db.Want("SELECT id FROM feed WHERE day = ? AND hour < 3", "4", yesterday.Format(time.DateOnly)); work.PartitionsRead != 6 {
		t.Errorf("the query took %+v", work)
	}
	db.Want(`SELECT id, month FROM plain WHERE "user" IN ('ann', '..', 'nobody') ORDER BY id`, "1,2024-01; 2,2024-03")
	db.Fails(`SELECT id FROM plain WHERE "user" > 'a'`, errs.Invalid, "injected")
	db.Fails("INSERT INTO plain VALUES (1, '2024-01', 'ann')", errs.Unsupported, "projected")
	ct.Open(t, fake.DSN+"?hive_max_partitions_per_scan=100").Fails("SELECT id FROM feed", errs.Limit, "hive_max_partitions_per_scan")
	feed.Parameters["projection.day.format"] = "yyyy/ww"
	db.Fails("SELECT id FROM feed", errs.Unsupported, "yyyy/ww")
}

func TestSymlinkManifests(t *testing.T) {
	dir, fake := t.TempDir(), ct.NewMetastore(t)
	for name, id := range map[string]string{"a b": "1", "c": "2", "unlisted": "4"} {
		ct.Put(t, dir+"/data/"+name, ct.DataFile(t, "PARQUET", "SELECT "+id+" AS id"))
	}
	ct.Put(t, dir+"/t/manifest", []byte("file:"+dir+"/data/a%20b\r\n\n"+dir+"/data/c\n"))
	fake.AddTable("t", dir+"/t", "PARQUET", "id int", "").Storage.InputFormat = "org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat"
	db := ct.Open(t, fake.DSN)
	db.Want("SELECT sum(id) FROM t", "3")
	db.Fails("INSERT INTO t VALUES (1)", errs.Unsupported, "symlink")
	ct.Put(t, dir+"/t/second", []byte(dir+"/data/gone\n"))
	db.Fails("SELECT sum(id) FROM t", errs.FileRemoved, "second", "gone")
}

func TestRegexSerDe(t *testing.T) {
	dir, fake := t.TempDir(), ct.NewMetastore(t)
	ct.Put(t, dir+"/log", []byte("GET 200 /a\n#get 1\nput - \npost 503\nget 200 /a and more\n"))
	record := fake.AddTable("t", dir, "REGEX", "verb string; status int; path string", "")
	record.Storage.SerDeParameters = map[string]string{"input.regex": `(?!#)([a-z#]+) (\S+)(?: (\S*))?`, "input.regex.case.insensitive": "true"}
	db := ct.Open(t, fake.DSN)
	db.Want("SELECT * FROM t ORDER BY verb", "GET,200,/a; post,503,NULL; put,NULL,; NULL,NULL,NULL; NULL,NULL,NULL")
	fake.AddTable("few", dir, "REGEX", "verb string", "").Storage.SerDeParameters = record.Storage.SerDeParameters
	db.Fails("SELECT * FROM few", errs.Invalid, "3 groups")
}

func TestColumnIndexAccess(t *testing.T) {
	dir, fake := t.TempDir(), ct.NewMetastore(t)
	for format, property := range map[string][2]string{"ORC": {"orc.column.index.access", "false"}, "PARQUET": {"parquet.column.index.access", "true"}} {
		ct.Put(t, dir+"/"+format+"/a", ct.DataFile(t, format, "SELECT 2 AS b, 1 AS a"))
		for name, set := range map[string]func(*metastore.Table){
			"on_table": func(r *metastore.Table) { r.Parameters[property[0]] = property[1] },
			"on_serde": func(r *metastore.Table) { r.Storage.SerDeParameters = map[string]string{property[0]: property[1]} },
		} {
			set(fake.AddTable(name, dir+"/"+format, format, "a int; b int", ""))
			ct.Open(t, fake.DSN).Want("SELECT a, b FROM "+name, map[string]string{"ORC": "1,2", "PARQUET": "2,1"}[format])
		}
	}
}

func TestSubfoldersAndRepeatedSlashes(t *testing.T) {
	store, fake := ct.NewStore(t), ct.NewMetastore(t)
	for _, path := range []string{"db/t/a", "db/t/2024/b", "db/t/_temporary/c"} {
		ct.Must(t, store.PutIfAbsent(t.Context(), path, []byte("1\n")))
	}
	record := fake.AddTable("t", store.Root+"/db//t", "TEXTFILE", "id int", "")
	db := ct.Open(t, fake.DSN)
	db.Want("SELECT sum(id) FROM t", "1")
	record.Storage.Subfolders = true
	db.Want("SELECT sum(id) FROM t", "2")
}
