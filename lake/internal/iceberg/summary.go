package iceberg

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	operationKey, replaceOperation = "operation", "replace"
	engineKey, engineName          = "engine-name", "lakesql"
	// sequencePrefix, with an application's id, names its last number in the summary of the snapshot that it
	// made. It also names a table property, which outlives any engine's expiry of that snapshot.
	sequencePrefix = "lakesql.sequence."
)

// counts are by the names that a summary gives them after "added-", "removed-" or "total-".
type counts map[string]int64

// add takes the fields of data_file.
func (c counts) add(file []page.Value) {
	rows, size := max(0, file[fileRowCount].Int()), file[fileSize].Int()
	switch content := file[fileContent].Int(); {
	case content == contentData:
		c["data-files"]++
		c["records"] += rows
	case content == contentEquality:
		c["delete-files"]++
		c["equality-delete-files"]++
		c["equality-deletes"] += rows
	case strings.EqualFold(file[fileFormat].Text(), string(puffin)):
		c["delete-files"]++
		c["dvs"]++
		c["position-deletes"] += rows
		size = file[fileContentSize].Int()
	default:
		c["delete-files"]++
		c["position-delete-files"]++
		c["position-deletes"] += rows
	}
	c["files-size"] += size
}

func (p *production) operation() string {
	switch c := p.changes; {
	case c.Operation == table.Optimize:
		return replaceOperation
	case len(c.Removed)+len(c.Masked) == 0:
		return "append"
	case len(c.Added) == 0 && c.Operation != table.Overwrite:
		return "delete"
	}
	return "overwrite"
}

func (p *production) summary() map[string]string {
	summary := map[string]string{operationKey: p.operation(), engineKey: engineName}
	for name, n := range p.added {
		summary["added-"+name] = fmt.Sprint(n)
	}
	for name, n := range p.removed {
		summary[cmp.Or(map[string]string{"data-files": "deleted-", "records": "deleted-"}[name], "removed-")+name] = fmt.Sprint(n)
	}
	var before map[string]string
	if p.table.commit != nil {
		before = p.table.commit.summary()
	}
	for _, name := range []string{"data-files", "records", "files-size", "delete-files", "position-deletes", "equality-deletes"} {
		if total, err := strconv.ParseInt(before["total-"+name], 10, 64); err == nil || before == nil {
			summary["total-"+name] = fmt.Sprint(total + p.added[name] - p.removed[name])
		}
	}
	if s := p.changes.Sequence; s.App != "" {
		summary[sequencePrefix+s.App] = fmt.Sprint(s.Number)
	}
	if marks := constraintMarks(p.table.Def.Rules); len(marks) > 0 {
		summary[constraintsKey] = strings.Join(marks, " ")
	}
	return summary
}

// Sequence implements table.Snapshot.
func (s *snapshot) Sequence(_ context.Context, app string) (last table.Known[int64], _ error) {
	text, ok := s.Properties[sequencePrefix+app]
	if !ok {
		return last, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return last, errs.Corruptf("table property %s is not a number", sequencePrefix+app)
	}
	return table.Know(n), nil
}
