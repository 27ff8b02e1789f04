package hive

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// FuzzSchemas checks that a schema which is accepted can be held in blocks.
func FuzzSchemas(f *testing.F) {
	f.Add(`{"version":1,"format":"ORC","columns":[{"name":"a","type":"map","fields":[{"type":"date"},{"type":"decimal","precision":5}]}],"partitioned_by":["a"]}`)
	f.Add(`{"type":"struct","fields":[{"name":"a","type":{"type":"map","keyType":"byte","valueType":{"type":"array","elementType":"decimal(5,2)"}}}]}`)
	f.Add(`{"fields":[{"name":"a","aliases":["b"],"default":"\u0001"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		columns := []page.Field{{Name: "a", Type: page.DecimalOf(5, 2)}}
		if applyAvroDefaults(columns, []byte(text)) != nil {
			columns = nil
		}
		if d, err := parseDeclaration(fmt.Sprintf(declarationPattern, 0), []byte(text)); err == nil {
			columns = append(columns, d.def.Columns...)
		}
		if data, _, err := sparkColumns(&metastore.Table{Parameters: map[string]string{sparkSchema: text}}); err == nil {
			columns = append(columns, data...)
		}
		for _, column := range columns {
			if block := page.BlockOf(column.Type, column.Default); block.IsNull(0) != column.Default.IsNull() {
				t.Errorf("a block of %s does not hold %v", column.Type, column.Default)
			}
		}
	})
}

// FuzzLiveFolders checks that no write is read from two folders of different ranges.
func FuzzLiveFolders(f *testing.F) {
	f.Add("base_0000002 delta_1_1_0 delta_3_3_0 delta_3_3_1 delta_3_4_v9 delete_delta_3_4_v9 delta_4_4_0 delta_5_5", int64(5))
	f.Fuzz(func(t *testing.T, names string, highWatermark int64) {
		var files []storage.Info
		for name := range strings.FieldsSeq(names) {
			files = append(files, storage.Info{Path: "/t/" + name + "/bucket_00000", Size: 1})
		}
		ids := metastore.AllCommitted()
		ids.Writes.HighWatermark = highWatermark
		live, _ := liveFolders("/t", files, ids)
		for i := 1; i < len(live); i++ {
			if a, b := live[i-1], live[i]; b.last <= a.last && (a.base || a.first != b.first || a.last != b.last) {
				t.Errorf("%s is read after %s", b.name, a.name)
			}
		}
	})
}
