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

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/testkit"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	_ "github.com/lakesql/lakesql/lake/s3"
)

func TestLifecycle(t *testing.T) {
	ct.Lifecycle(t, ct.Subject{
		DSN: "glue://?region=us-east-1&glue_endpoint=http://" + testkit.Address(t, "GLUE") + "&endpoint=http://" + testkit.Address(t, "S3") +
			"&access_key_id=lakesql&secret_access_key=lakesql-secret",
		SchemaClause: "WITH (location = 's3://lake/" + ct.FreshName() + "')",
	})
}

// The mock follows the AWS Glue API reference, with pages far smaller than the real ones.
type (
	object  = map[string]any
	request struct {
		CatalogID, NextToken, VersionID string
		MaxResults                      int
		ColumnNames                     []string
		PartitionsToGet                 []struct{ Values []string }
		PartitionInputList              []struct{ Values []string }
		TableInput                      struct{ Description string }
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
		{http.StatusBadRequest, "EntityNotFoundException", errs.TableNotFound},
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
		ct.WantError(t, client.AlterTable(t.Context(), described, metastore.DistrustStats()), c.want)
		if updates != 1 {
			t.Errorf("after %s, the update was sent %d times", c.kind, updates)
		}
	}
}
