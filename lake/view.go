package lake

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// viewPrefixes start the comment in which Trino, Presto and Athena keep a view's definition.
// A materialized view is run as a plain one, so its rows are never stale.
var viewPrefixes = []string{"/* Presto View: ", "/* Presto Materialized View: "}

func decodeView(record *metastore.Table) (*table.View, error) {
	for _, prefix := range viewPrefixes {
		encoded, ok := strings.CutPrefix(record.ViewText, prefix)
		if !ok {
			continue
		}
		var stored struct {
			OriginalSQL, Catalog, Schema, Comment string
			Columns                               []table.ViewColumn
		}
		data, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(encoded, " */"))
		if err == nil {
			err = json.Unmarshal(data, &stored)
		}
		if err != nil {
			return nil, errs.Corruptf("the definition of view %s: %w", record, err)
		}
		return &table.View{SQL: stored.OriginalSQL, Catalog: stored.Catalog, Schema: stored.Schema, Columns: stored.Columns, Comment: stored.Comment}, nil
	}
	return nil, errs.Unsupportedf("view %s, which is in Hive's or Spark's SQL and not in Trino's,", record)
}
