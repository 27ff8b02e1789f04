package delta

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/page/hll"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// An analysis is Trino's extended_stats.json.
type analysis struct {
	ModelVersion     int                        `json:"modelVersion"`
	AnalyzedUpTo     time.Time                  `json:"alreadyAnalyzedModifiedTimeMax"`
	ColumnStatistics map[string]*columnAnalysis `json:"columnStatistics"`          // by physical name
	AnalyzedColumns  []string                   `json:"analyzedColumns,omitempty"` // none if all are
}

type columnAnalysis struct {
	TotalSize *int64     `json:"totalSizeInBytes,omitempty"`
	Sketch    hll.Sketch `json:"ndvSummary"`
}

const analysisVersion = 4

func (l *log) analysisPath() string { return storage.Join(l.dir, "_trino_meta", "extended_stats.json") }

// readAnalysis returns nil if the file is missing or of no use. It holds only estimates, which
// the next ANALYZE then makes anew.
func (l *log) readAnalysis(ctx context.Context) (*analysis, error) {
	data, _, err := l.Store.ReadAll(ctx, l.analysisPath(), maxActionBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var found analysis
	if usable := json.Unmarshal(data, &found) == nil && found.ModelVersion == analysisVersion; !usable {
		return nil, nil
	}
	return &found, nil
}

func (s *snapshot) Analyze(ctx context.Context, request table.Analysis) (rows int64, err error) {
	if err := cmp.Or(s.ReadOnly, s.checkUpkeep(ctx, "ANALYZE")); err != nil {
		return 0, err
	}
	var before *analysis
	if !request.FullRefresh {
		if before, err = s.readAnalysis(ctx); err != nil {
			return 0, err
		}
	}
	if before == nil {
		before = &analysis{AnalyzedUpTo: time.Unix(0, 0)}
	}
	after, columns, err := s.startAnalysis(before, request.Columns)
	if err != nil {
		return 0, err
	}
	threshold := before.AnalyzedUpTo
	if request.ModifiedAfter.After(threshold) {
		threshold = request.ModifiedAfter
	}
	if rows, err = s.analyzeFiles(ctx, after, columns, threshold); err != nil {
		return 0, err
	}
	data, err := json.Marshal(after)
	if err != nil {
		return 0, err
	}
	return rows, s.replace(ctx, s.analysisPath(), data)
}

// startAnalysis carries over what before has on the named columns, and returns those that get a sketch.
func (s *snapshot) startAnalysis(before *analysis, names []string) (*analysis, []page.Field, error) {
	after := &analysis{analysisVersion, before.AnalyzedUpTo.UTC(), map[string]*columnAnalysis{}, nil}
	if names != nil && len(names) == 0 {
		return nil, nil, errs.New(errs.Invalid, "the list of columns to analyze is empty")
	}
	for _, name := range names {
		if page.Find(s.schema.fields, name) < 0 {
			return nil, nil, errs.New(errs.Invalid, "column %q does not exist%s", name, errs.Suggest(name, page.Names(s.schema.fields)))
		}
		after.AnalyzedColumns = append(after.AnalyzedColumns, strings.ToLower(name))
	}
	isNew := func(name string) bool { return !slices.Contains(before.AnalyzedColumns, name) }
	if before.AnalyzedColumns != nil && (names == nil || slices.ContainsFunc(after.AnalyzedColumns, isNew)) {
		return nil, nil, errs.New(errs.Invalid, "the columns to analyze must be a subset of those analyzed before, %q; to extend them, use mode = 'full_refresh'", before.AnalyzedColumns)
	}
	columns := slices.DeleteFunc(s.schema.dataColumns(), func(f page.Field) bool {
		return !hll.Counts(f.Type) || names != nil && !slices.Contains(after.AnalyzedColumns, strings.ToLower(f.Name))
	})
	for _, f := range columns {
		c := before.ColumnStatistics[physicalName(f)]
		if c == nil {
			c = new(columnAnalysis)
		}
		if c.TotalSize == nil && f.Type.Storage() == page.StoreBytes {
			c.TotalSize = new(int64)
		}
		after.ColumnStatistics[physicalName(f)] = c
	}
	return after, columns, nil
}

// analyzeFiles adds to a the rows of the files that were modified after threshold.
func (s *snapshot) analyzeFiles(ctx context.Context, a *analysis, columns []page.Field, threshold time.Time) (rows int64, err error) {
	started, newest := s.Env.Clock().Truncate(time.Millisecond), a.AnalyzedUpTo
	splits := func(yield func(table.Split, error) bool) {
		for split, err := range s.Splits(ctx, table.Constraint{}) {
			if split.File.ModTime.After(newest) {
				newest = split.File.ModTime
			}
			if (err != nil || split.File.ModTime.After(threshold)) && !yield(split, err) {
				return
			}
		}
	}
	for p, err := range s.scan(ctx, table.ScanRequest{Columns: columns}, splits) {
		if err != nil {
			return 0, err
		}
		rows += int64(p.Len)
		for i, b := range p.Blocks {
			a.ColumnStatistics[physicalName(columns[i])].add(b)
		}
	}
	if newest.After(started) { // a writer's clock that runs ahead must not hide the files that follow
		newest = started
	}
	if newest.After(a.AnalyzedUpTo) {
		a.AnalyzedUpTo = newest.UTC()
	}
	return rows, nil
}

func (c *columnAnalysis) add(b *page.Block) {
	if c.Sketch.Add(b); b.Type.Storage() != page.StoreBytes {
		return
	}
	for row := range b.Len {
		if flat, i := b.At(row); !flat.IsNull(i) {
			*c.TotalSize += int64(len(flat.Bytes(i)))
		}
	}
}
