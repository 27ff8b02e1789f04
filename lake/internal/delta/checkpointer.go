package delta

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
)

func (m *metadata) checkpointInterval() int64 {
	if n, err := strconv.ParseInt(m.Configuration[keyCheckpointInterval], 10, 64); err == nil && n > 0 {
		return n
	}
	return 10
}

// The positions of the columns that a checkpointer writes.
const (
	protocolRows = iota
	metadataRows
	appRows
	domainRows
	addRows
	removeRows
	v2Rows
)

// A checkpointer writes a checkpoint as one file with the classic name, which every reader knows and
// every table allows. On a table with V2 checkpoints, it follows that spec.
type checkpointer struct {
	*snapshot
	adds  *addEncoder
	out   table.FileWriter
	rows  *page.Page
	count int64
	err   error // the first

	oldest int64
	files  map[fileKey]bool // those that the commits have settled
	marks  *marks
}

func (s *snapshot) writeCheckpoint(ctx context.Context) (err error) {
	if len(s.commits) == 0 {
		return nil
	}
	c := checkpointer{
		snapshot: s, adds: newAddEncoder(s.state), oldest: s.metadata.oldestTombstone(s.Env.Clock()),
		files: map[fileKey]bool{}, marks: newMarks(),
	}
	columns := []page.Field{protocolColumn, metadataColumn, appColumn, domainColumn, c.adds.column, removeColumn}
	if s.protocol.lists(featureV2Checkpoint) {
		columns = append(columns, v2Column)
	}
	target := table.File{Info: storage.Info{Path: storage.Join(s.dir, versionPrefix(s.version)+".checkpoint.parquet")}, Store: s.Store, Format: table.Parquet}
	c.rows = page.NewPage(columns)
	if c.out, err = readers.Create(ctx, table.CreateRequest{Env: s.Env, File: target, Columns: columns, Dialect: table.Delta, Compression: "snappy"}); err != nil {
		return err
	}
	defer c.out.Abort()
	if err := c.writeActions(ctx); err != nil {
		return err
	}
	size, err := c.out.Close()
	if err != nil {
		return err
	}
	return s.replace(ctx, storage.Join(s.dir, pointerName), fmt.Appendf(nil, `{"version":%d,"size":%d,"sizeInBytes":%d}`, s.version, c.count, size))
}

func (c *checkpointer) writeActions(ctx context.Context) error {
	m := *c.metadata
	m.fillDefaults()
	writeAction(c, protocolRows, c.protocol)
	writeAction(c, metadataRows, &m)
	if len(c.rows.Blocks) > v2Rows {
		c.write(v2Rows, page.RowValue([]page.Value{page.IntValue(c.version), {}}), nil)
	}
	for f, err := range c.openNewestFirst(ctx, c.commits) {
		if err != nil {
			return err
		}
		var runs []*actions
		for run, err := range c.runs(ctx, f) {
			if err != nil {
				return err
			}
			runs = append(runs, run)
		}
		c.copyRuns(runs, true)
	}
	for run, err := range c.allActions(ctx, c.checkpoint) {
		if err != nil {
			return err
		}
		c.copyRuns([]*actions{run}, false)
	}
	c.writeMarks()
	c.flush()
	return c.err
}

// copyRuns writes those of one commit's actions that nothing newer has replaced.
func (c *checkpointer) copyRuns(runs []*actions, remember bool) {
	isNew := func(f *file) bool {
		key := f.key()
		settled := c.files[key]
		if remember {
			c.files[key] = true
		}
		return !settled
	}
	for _, run := range runs {
		for i := range run.adds {
			if f := &run.adds[i]; isNew(f) {
				row, err := c.adds.encode(f)
				c.write(addRows, row, err)
			}
		}
	}
	for _, run := range runs {
		for i := range run.removes {
			if f := &run.removes[i]; isNew(f) && f.time >= c.oldest {
				row, err := encodeRemove(f)
				c.write(removeRows, row, err)
			}
		}
		c.marks.addOlder(run)
	}
}

func (c *checkpointer) writeMarks() {
	for _, id := range slices.Sorted(maps.Keys(c.marks.apps)) {
		writeAction(c, appRows, new(c.marks.apps[id]))
	}
	for _, name := range slices.Sorted(maps.Keys(c.marks.domains)) {
		if domain := c.marks.domains[name]; !domain.Removed {
			writeAction(c, domainRows, &domain)
		}
	}
}

// writeAction writes an action that is rare enough to go by way of JSON.
func writeAction[T protocol | metadata | appVersion | domainMetadata](c *checkpointer, column int, action *T) {
	var row page.Value
	text, err := json.Marshal(action)
	if err == nil {
		row, err = cast.Parse(string(text), c.rows.Blocks[column].Type, 0)
	}
	c.write(column, row, err)
}

// write adds an action, unless making it failed.
func (c *checkpointer) write(column int, action page.Value, err error) {
	if c.err != nil {
		return
	}
	var row [v2Rows + 1]page.Value
	row[column], c.err = action, err
	if c.rows.AppendRow(row[:len(c.rows.Blocks)]...); c.rows.Len == page.BatchRows {
		c.flush()
	}
}

func (c *checkpointer) flush() {
	if c.err == nil && c.rows.Len > 0 {
		c.err = c.out.Write(c.rows)
	}
	c.count, c.rows.Len = c.count+int64(c.rows.Len), 0
	for _, b := range c.rows.Blocks {
		b.Reset(b.Type)
	}
}
