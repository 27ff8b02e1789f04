package iceberg

import (
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

const lastUpdatedColumn = "$last_updated_sequence_number"

var lineageColumns = []page.Field{
	{Name: table.RowIDColumn, Type: longType, ID: 2147483540, HasID: true, Physical: []string{"_row_id"}},
	{Name: lastUpdatedColumn, Type: longType, ID: 2147483539, HasID: true, Physical: []string{"_last_updated_sequence_number"}},
}

// hasLineage is true from format version 3 on, which also brings deletion vectors and default values.
func (m *metadata) hasLineage() bool { return m.FormatVersion >= 3 }

func (m *metadata) lineage() []page.Field {
	if m.hasLineage() {
		return lineageColumns
	}
	return nil
}

func (m *metadata) inherited(e entry) map[string]table.Inheritance {
	if !m.hasLineage() {
		return nil
	}
	inherited := map[string]table.Inheritance{lastUpdatedColumn: {Base: e.sequence()}}
	if first := e.firstRowID(); !first.IsNull() {
		inherited[table.RowIDColumn] = table.Inheritance{Base: first.Int(), ByPosition: true}
	}
	return inherited
}

// assignRowIDs gives a range to each data manifest that has none, from which its files inherit theirs.
func (p *production) assignRowIDs(manifests []*manifestFile) {
	first, added := p.table.NextRowID, int64(0)
	for i, m := range manifests {
		if m.content == contentData && m.firstRowID.IsNull() {
			assigned := *m
			manifests[i], assigned.firstRowID = &assigned, page.IntValue(first+added)
			added += m.rows[statusAdded] + m.rows[statusExisting]
		}
	}
	p.next.FirstRowID, p.next.AddedRows = &first, &added
}
