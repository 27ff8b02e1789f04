package glue

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/testkit"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	_ "github.com/lakesql/lakesql/lake/s3"
)

func server(t *testing.T) (dsn, schemaClause string) {
	return "glue://?region=us-east-1&glue_endpoint=http://" + testkit.Address(t, "GLUE") + "&endpoint=http://" + testkit.Address(t, "S3") +
		"&access_key_id=lakesql&secret_access_key=lakesql-secret", "WITH (location = 's3://lake/" + ct.FreshName() + "')"
}

func TestLifecycle(t *testing.T) {
	dsn, clause := server(t)
	ct.Lifecycle(t, ct.Subject{DSN: dsn, SchemaClause: clause, NoRenames: true})
}

func TestOnlyWantedPartitionsAreListed(t *testing.T) {
	dsn, clause := server(t)
	schema := ct.FreshName()
	db := ct.Open(t, dsn+"&schema="+schema)
	db.Run("CREATE SCHEMA "+schema+" "+clause, `CREATE TABLE t WITH (table_type = 'hive', partitioned_by = ARRAY['n', 'tag']) AS
		SELECT * FROM (VALUES (1, 9, varchar 'a'), (2, 10, 'b'), (3, 10, 'it''s'), (4, 11, NULL)) v (id, n, tag)`)
	for _, c := range []struct {
		where, want string
		skipped     int64 // of those that Glue named
	}{
		{"n = 10 AND tag = 'b'", "2", 0}, {"n BETWEEN 9 AND 10", "1; 2; 3", 0}, {"tag IS NULL OR tag = 'a'", "1; 4", 0},
		{"tag = 'it''s'", "3", 3}, {"tag = 'x'' OR tag <> ''x'", "", 4},
	} {
		if work := db.Want("SELECT id FROM t WHERE "+c.where+" ORDER BY id", c.want); work.PartitionsSkipped != c.skipped {
			t.Errorf("%s: %d partitions were listed in vain", c.where, work.PartitionsSkipped)
		}
	}

	tx, err := db.Begin()
	ct.Must(t, err)
	defer tx.Rollback() //nolint:errcheck // it fails only after Commit
	count := func(where string) (n int) {
		ct.Must(t, tx.QueryRow("SELECT count(id) FROM t WHERE "+where).Scan(&n))
		return n
	}
	before := count("n = 9")
	db.Run("INSERT INTO t VALUES (5, 9, 'later')")
	if again, all := count("n < 10"), count("true"); before != 1 || again != 1 || all != 4 {
		t.Errorf("a transaction saw %d, %d and %d rows", before, again, all)
	}
}

func TestAFilterThatGlueRefusesIsLeftOut(t *testing.T) {
	var sent []string
	c := mock(t, handlers{"GetPartitions": func(in request) (int, object) {
		if sent = append(sent, in.Expression); in.Expression != "" {
			return failure(http.StatusBadRequest, "InvalidInputException")
		}
		return http.StatusOK, object{"Partitions": []object{{"Values": []string{"1", "b", "c"}}}}
	}})
	keyed := &metastore.Table{Schema: "s", Name: "t", PartitionKeys: ct.Columns("order int; null string; long string")}
	sets := []domain.Set{domain.Points(page.IntValue(1)), domain.Points(page.TextValue("b")), domain.Points(page.TextValue(strings.Repeat("c", maxExpression)))}
	names, err := c.(metastore.PartitionFinder).FindPartitions(t.Context(), keyed, sets)
	if err != nil || len(names) != 1 || !slices.Equal(sent, []string{"(order = 1)", ""}) {
		t.Errorf("got %v and %v, after %q", names, err, sent)
	}
}

// The mock follows the AWS Glue API reference, with pages far smaller than the real ones.
type (
	object  = map[string]any
	request struct {
		CatalogID, NextToken, VersionID, Expression string
		MaxResults                                  int
		ColumnNames                                 []string
		PartitionsToGet                             []struct{ Values []string }
		PartitionInputList                          []struct{ Values []string }
		TableInput                                  struct {
			Description string
			Parameters  map[string]string
		}
	}
	handlers map[string]func(request) (status int, body object)
)

func failure(status int, kind string) (int, object) {
	return status, object{"__type": kind, "Message": kind}
}

func mock(t *testing.T, h handlers) metastore.Client {
	var mu sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var in request
		handle := h[strings.TrimPrefix(r.Header.Get("X-Amz-Target"), "AWSGlue.")]
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil || handle == nil || in.CatalogID != "123456789012" || !strings.Contains(r.Header.Get("Authorization"), "key/") {
			t.Errorf("unexpected request %s: %+v (error: %v)", r.Header.Get("X-Amz-Target"), in, err)
			return
		}
		status, body := handle(in)
		w.Header().Set("Content-Type", "application/x-amz-json-1.1")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}))
	t.Cleanup(server.Close)
	options := map[string]string{"region": "us-east-1", "access_key_id": "key", "secret_access_key": "secret", "glue_endpoint": server.URL}
	service, err := open(table.OpenRequest{Env: env.New(env.Settings{Options: options}), Location: "glue://123456789012"})
	ct.Must(t, err)
	t.Cleanup(func() { ct.Must(t, service.Client.Close()) })
	return service.Client
}

// paged serves 25 items in pages of 10, after a first page that is empty, as Glue's can be.
func paged(list string, item func(i int) object) func(request) (int, object) {
	return func(in request) (int, object) {
		from, err := strconv.Atoi(in.NextToken)
		if in.MaxResults > 1000 {
			return failure(http.StatusBadRequest, "ValidationException")
		} else if err != nil {
			return http.StatusOK, object{list: []object{}, "NextToken": "0"}
		}
		var items []object
		for i := from; i < min(from+10, 25); i++ {
			items = append(items, item(i))
		}
		if from+10 >= 25 {
			return http.StatusOK, object{list: items}
		}
		return http.StatusOK, object{list: items, "NextToken": strconv.Itoa(from + 10)}
	}
}

var described = &metastore.Table{Schema: "s", Name: "t", PartitionKeys: ct.Columns("p string")}

func TestPaging(t *testing.T) {
	named := func(i int) object { return object{"Name": fmt.Sprint("n", i)} }
	c := mock(t, handlers{
		"GetDatabases":  paged("DatabaseList", named),
		"GetTables":     paged("TableList", named),
		"GetPartitions": paged("Partitions", func(i int) object { return object{"Values": []string{fmt.Sprint("a/", i)}} }),
	})
	schemas, err := c.Schemas(t.Context())
	ct.Must(t, err)
	tables, err := c.Tables(t.Context(), "s")
	ct.Must(t, err)
	names, err := c.PartitionNames(t.Context(), described)
	ct.Must(t, err)
	if len(schemas) != 25 || len(tables) != 25 || len(names) != 25 || !slices.Contains(names, "p=a%2F24") {
		t.Errorf("got %v, %v and %v", schemas, tables, names)
	}
}

func TestBatchLimits(t *testing.T) {
	created, throttled := 0, false
	c := mock(t, handlers{
		"BatchGetPartition": func(in request) (int, object) {
			if len(in.PartitionsToGet) > 1000 {
				return failure(http.StatusBadRequest, "ValidationException")
			} else if !throttled {
				throttled = true
				return failure(http.StatusBadRequest, "ThrottlingException")
			}
			served := min(300, len(in.PartitionsToGet))
			return http.StatusOK, object{"Partitions": in.PartitionsToGet[:served], "UnprocessedKeys": in.PartitionsToGet[served:]}
		},
		"BatchCreatePartition": func(in request) (int, object) {
			if created += len(in.PartitionInputList); len(in.PartitionInputList) > 100 {
				return failure(http.StatusBadRequest, "ValidationException")
			}
			code := "AlreadyExistsException"
			if in.PartitionInputList[0].Values[0] == "bad" {
				code = "InvalidInputException"
			}
			return http.StatusOK, object{"Errors": []object{{"PartitionValues": in.PartitionInputList[0].Values, "ErrorDetail": object{"ErrorCode": code}}}}
		},
		"GetColumnStatisticsForTable": func(in request) (int, object) {
			if len(in.ColumnNames) > 100 {
				return failure(http.StatusBadRequest, "ValidationException")
			}
			var list []object
			for _, name := range in.ColumnNames {
				data := object{"MinimumValue": 1, "MaximumValue": 9, "NumberOfNulls": 0, "NumberOfDistinctValues": 5}
				list = append(list, object{"ColumnName": name, "StatisticsData": object{"Type": "LONG", "LongColumnStatisticsData": data}})
			}
			return http.StatusOK, object{"ColumnStatisticsList": list}
		},
	})
	var names []string
	wide := *described
	for i := range 1500 {
		names = append(names, fmt.Sprint("p=", i))
		wide.Storage.Columns = append(wide.Storage.Columns, metastore.Column{Name: fmt.Sprint("c", i)})
	}
	partitions, err := c.Partitions(t.Context(), described, names)
	ct.Must(t, err)
	ct.Must(t, c.AddPartitions(t.Context(), described, partitions))
	stats, err := c.ColumnStats(t.Context(), &wide, nil)
	ct.Must(t, err)
	if last := stats[0]["c1499"]; len(partitions) != 1500 || created != 1500 || last.Max != "9" || last.Distinct != 5 {
		t.Errorf("fetched %d partitions and created %d; the last column has %+v", len(partitions), created, last)
	}
	ct.WantError(t, c.AddPartitions(t.Context(), described, []*metastore.Partition{{Values: []string{"bad"}}}), nil, "p=bad", "InvalidInputException")
}

func TestUpdateIsGuardedAndSentOnce(t *testing.T) {
	for _, c := range []struct {
		status int
		kind   string
		want   error
	}{
		{http.StatusBadRequest, "ConcurrentModificationException", errs.Conflict},
		{http.StatusInternalServerError, "InternalServiceException", errs.CommitUnknown},
		{http.StatusBadRequest, "OperationTimeoutException", errs.CommitUnknown},
		{http.StatusRequestTimeout, "", errs.CommitUnknown},
		{http.StatusBadRequest, "EntityNotFoundException", errs.TableNotFound},
		{http.StatusBadRequest, "AccessDeniedException", errs.Denied},
		{http.StatusBadRequest, "ExpiredTokenException", errs.Denied},
	} {
		updates := 0
		client := mock(t, handlers{
			"GetTable": func(request) (int, object) {
				return http.StatusOK, object{"Table": object{"Name": "t", "VersionId": "41", "Description": "kept"}}
			},
			"UpdateTable": func(in request) (int, object) {
				if updates++; in.VersionID != "41" || in.TableInput.Description != "kept" {
					t.Errorf("the update was %+v", in)
				}
				return failure(c.status, c.kind)
			},
		})
		ct.WantError(t, client.AlterTable(t.Context(), described, metastore.Change{Set: map[string]string{"a": "b"}}), c.want)
		if updates != 1 {
			t.Errorf("after %s, the update was sent %d times", c.kind, updates)
		}
	}
}

func TestAChangeThatIsAppliedAndThenRefusedSucceeds(t *testing.T) {
	var stored map[string]string
	c := mock(t, handlers{
		"GetTable": func(request) (int, object) {
			return http.StatusOK, object{"Table": object{"Name": "t", "VersionId": "1", "Parameters": stored}}
		},
		"CreateTable": func(in request) (int, object) {
			if stored == nil {
				stored = in.TableInput.Parameters
			}
			return failure(http.StatusBadRequest, "AlreadyExistsException")
		},
		"UpdateTable": func(in request) (int, object) {
			stored = in.TableInput.Parameters
			return failure(http.StatusBadRequest, "ConcurrentModificationException")
		},
	})
	ct.Must(t, c.CreateTable(t.Context(), described))
	ct.WantError(t, c.CreateTable(t.Context(), described), errs.AlreadyExists)
	ct.Must(t, c.AlterTable(t.Context(), described, metastore.Change{Set: map[string]string{"a": "b"}}))
}

// DeleteDatabase has no handler here, so a call of it fails the test.
func TestASchemaWithTablesIsNeverDeleted(t *testing.T) {
	c := mock(t, handlers{"GetTables": paged("TableList", func(int) object { return object{"Name": "theirs"} })})
	ct.WantError(t, c.DropSchema(t.Context(), "s"), errs.Invalid, "theirs")
}
