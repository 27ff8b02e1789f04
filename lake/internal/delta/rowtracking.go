package delta

import (
	"context"
	"encoding/json"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	keyRowIDColumn      = "delta.rowTracking.materializedRowIdColumnName"
	keyRowVersionColumn = "delta.rowTracking.materializedRowCommitVersionColumnName"
	keyRowsSuspended    = "delta.rowTrackingSuspended"
	rowDomain           = "delta.rowTracking"
	rowVersionName      = "$row_commit_version"
)

// nameLineage names the columns in which a copied row keeps its id and version.
func (d *draft) nameLineage() {
	if d.enabled(keyRowTracking) && d.Configuration[keyRowIDColumn] == "" {
		d.Configuration[keyRowIDColumn] = "_row-id-col-" + uuid.NewString()
		d.Configuration[keyRowVersionColumn] = "_row-commit-version-col-" + uuid.NewString()
	}
}

// lineageColumns returns the hidden columns of a table that keeps its rows' ids.
func (st *state) lineageColumns() []page.Field {
	id, version := st.metadata.Configuration[keyRowIDColumn], st.metadata.Configuration[keyRowVersionColumn]
	if !st.metadata.enabled(keyRowTracking) || !st.numbersRows() || id == "" || version == "" {
		return nil
	}
	return []page.Field{
		{Name: table.RowIDColumn, Type: longType, Physical: []string{id}},
		{Name: rowVersionName, Type: longType, Physical: []string{version}},
	}
}

// inherited gives the id and version of each row that has none of its own in the file.
func (f *file) inherited() map[string]table.Inheritance {
	l := f.ancestry()
	if l.BaseRowID == nil || l.RowVersion == nil {
		return nil
	}
	return map[string]table.Inheritance{table.RowIDColumn: {Base: *l.BaseRowID, ByPosition: true}, rowVersionName: {Base: *l.RowVersion}}
}

// numbersRows reports whether writers must give new rows ids, which they must before anyone relies on them.
func (st *state) numbersRows() bool {
	return st.protocol.lists(featureRowTracking) && !st.metadata.enabled(keyRowsSuspended)
}

// numberRows gives ids to the rows of each add that has none, and appends the new high water mark.
func (s *snapshot) numberRows(ctx context.Context, lines []line) ([]line, error) {
	mark := struct {
		Last int64 `json:"rowIdHighWaterMark"`
	}{-1}
	found, err := s.marks(ctx)
	if err != nil {
		return nil, err
	}
	if text := found.domain(rowDomain); text != "" {
		if err := json.Unmarshal([]byte(text), &mark); err != nil {
			return nil, malformed("the domain "+rowDomain, err)
		}
	}
	before, stats := mark.Last, new(statsReader)
	for _, l := range lines {
		if l.Add == nil || l.Add.BaseRowID != nil {
			continue
		}
		if stats.read(l.Add.Stats); !stats.rows.OK {
			return nil, errs.Unsupportedf("row tracking for %s, which has no count of its rows,", l.Add.Path)
		}
		l.Add.BaseRowID, l.Add.RowVersion = new(mark.Last+1), new(s.version+1)
		mark.Last += stats.rows.Value
	}
	if mark.Last == before {
		return lines, nil
	}
	return append(lines, line{Domain: &domainMetadata{Domain: rowDomain, Configuration: string(encodeJSON(mark))}}), nil
}
