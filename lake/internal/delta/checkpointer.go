package delta

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
	"github.com/lakesql/lakesql/timetravel"
)

func (m *metadata) checkpointInterval() int64 {
	if n, err := strconv.ParseInt(m.Configuration[keyCheckpointInterval], 10, 64); err == nil && n > 0 {
		return n
	}
	return 10
}

var intervalUnits = map[string]time.Duration{
	"second": time.Second, "minute": time.Minute, "hour": time.Hour, "day": 24 * time.Hour, "week": 7 * 24 * time.Hour,
}

// oldestTombstone returns the time before which a removed file may be forgotten. If the table's
// retention is not one number and one unit, none may.
func (m *metadata) oldestTombstone(now time.Time) int64 {
	retention, ok := m.Configuration["delta.deletedFileRetentionDuration"]
	if !ok {
		retention = "1 week"
	}
	if words := strings.Fields(strings.TrimPrefix(strings.ToLower(retention), "interval")); len(words) == 2 {
		count, err := strconv.ParseInt(words[0], 10, 32)
		if unit, known := intervalUnits[strings.TrimSuffix(words[1], "s")]; known && err == nil {
			return now.UnixMilli() - count*unit.Milliseconds()
		}
	}
	return math.MinInt64
}

// The positions of the columns that a checkpointer writes.
const (
	protocolRows = iota
	metadataRows
	appRows
	domainRows
	addRows
	removeRows
)

// A checkpointer writes a classic checkpoint, which every reader knows and every table allows.
type checkpointer struct {
	*snapshot
	adds  *addEncoder
	out   table.FileWriter
	rows  *page.Page
	count int64
	err   error // the first

	oldest  int64
	files   map[fileKey]bool // those that the commits have settled
	apps    map[string]bool
	domains map[string]bool
}

func (l *log) writeCheckpoint(ctx context.Context, version int64) error {
	st, err := l.load(ctx, timetravel.Point{Kind: timetravel.Version, Version: version})
	if err != nil || len(st.commits) == 0 {
		return err
	}
	c := checkpointer{
		snapshot: l.snapshot(st), adds: newAddEncoder(st), oldest: st.metadata.oldestTombstone(l.Env.Clock()),
		files: map[fileKey]bool{}, apps: map[string]bool{}, domains: map[string]bool{},
	}
	columns := []page.Field{protocolColumn, metadataColumn, appColumn, domainColumn, c.adds.column, removeColumn}
	target := table.File{Info: storage.Info{Path: storage.Join(l.dir, versionPrefix(version)+".checkpoint.parquet")}, Store: l.Store, Format: table.Parquet}
	c.rows = page.NewPage(columns)
	if c.out, err = readers.Create(ctx, table.CreateRequest{Env: l.Env, File: target, Columns: columns, Dialect: table.Delta, Compression: "snappy"}); err != nil {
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
	return l.replace(ctx, storage.Join(l.dir, pointerName), fmt.Appendf(nil, `{"version":%d,"size":%d,"sizeInBytes":%d}`, version, c.count, size))
}

func (c *checkpointer) writeActions(ctx context.Context) error {
	m := *c.metadata
	m.fillDefaults()
	writeAction(c, protocolRows, c.protocol)
	writeAction(c, metadataRows, &m)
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
	if err := c.copyCheckpoint(ctx, c.checkpoint); err != nil {
		return err
	}
	c.flush()
	return c.err
}

func (c *checkpointer) copyCheckpoint(ctx context.Context, parts []logFile) error {
	for _, part := range parts {
		runs := c.readJSON(ctx, part)
		if !part.isJSON() {
			add, err := c.addColumnOf(ctx, part, addColumn.Type.Fields)
			if err != nil {
				return err
			}
			runs = c.readActions(ctx, part, add, removeColumn, appColumn, domainColumn, sidecarColumn)
		}
		var sidecars []logFile
		for run, err := range runs {
			if err != nil {
				return err
			}
			c.copyRuns([]*actions{run}, false)
			sidecars = append(sidecars, c.sidecarsOf(part, run)...)
		}
		if err := c.copyCheckpoint(ctx, sidecars); err != nil {
			return err
		}
	}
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
		c.copyMarks(run)
	}
}

// copyMarks writes what applications and features have noted in the log.
func (c *checkpointer) copyMarks(run *actions) {
	for _, app := range run.apps {
		if !c.apps[app.AppID] {
			writeAction(c, appRows, &app)
		}
		c.apps[app.AppID] = true
	}
	for _, domain := range run.domains {
		if !c.domains[domain.Domain] && !domain.Removed {
			writeAction(c, domainRows, &domain)
		}
		c.domains[domain.Domain] = true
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
	var row [removeRows + 1]page.Value
	row[column], c.err = action, err
	if c.rows.AppendRow(row[:]...); c.rows.Len == page.BatchRows {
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
