package delta

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
)

var instantType = page.Sized(page.TimestampTZ, 3)

func (s *snapshot) Metadata(_ context.Context, name string) (table.Snapshot, error) {
	switch strings.ToLower(name) {
	case "history":
		return table.Computed(historyColumns, s.history), nil
	case "properties":
		return s.properties(), nil
	case "files":
		return table.Computed(s.schema.filesColumns(), s.listFiles), nil
	case "partitions":
		return table.Computed(s.schema.partitionsColumns(), s.partitions), nil
	}
	return nil, errs.New(errs.TableNotFound, "metadata table $%s does not exist: a Delta table has $files, $history, $partitions and $properties", name)
}

var historyColumns = []page.Field{
	field("version", longType), field("timestamp", instantType), field("user_id", textType), field("user_name", textType),
	field("operation", textType), field("operation_parameters", mapType), field("cluster_id", textType),
	field("read_version", longType), field("isolation_level", textType), field("is_blind_append", flagType),
}

// history has a row for each commit that the log still holds, newest first.
func (s *snapshot) history(ctx context.Context) (page.Source, error) {
	ls, err := s.committer.tail(ctx, 0)
	if err != nil {
		return nil, s.named(err)
	}
	commits := ls.commits[:len(ls.commits)-len(since(ls.commits, s.version+1))]
	rows := page.NewPage(historyColumns)
	for h, err := range env.Ahead(ctx, s.width(), newestFirst(commits), s.skim) {
		if err != nil {
			return nil, s.named(err)
		}
		f, info := commits[len(commits)-1-rows.Len], h.info
		if info == nil {
			info = new(commitInfo)
		}
		var parameters []page.Value
		for _, key := range slices.Sorted(maps.Keys(info.OperationParameters)) {
			parameters = append(parameters, page.TextValue(key), optionalText(sparkschema.Text(info.OperationParameters[key])))
		}
		rows.AppendRow(page.IntValue(f.version), page.StampValue(page.StampOf(commitTime(f, info))),
			optionalText(info.UserID), optionalText(info.UserName), optionalText(info.Operation), page.ListValue(parameters),
			optionalText(info.ClusterID), optional(info.ReadVersion, page.IntValue), optionalText(info.IsolationLevel),
			optional(info.IsBlindAppend, page.BoolValue))
	}
	return page.SourceOf(rows), nil
}

func optionalText(text string) page.Value {
	if text == "" {
		return page.Value{}
	}
	return page.TextValue(text)
}

func optional[T any](v *T, value func(T) page.Value) page.Value {
	if v == nil {
		return page.Value{}
	}
	return value(*v)
}

func countValue(count table.Known[int64]) page.Value {
	if !count.OK {
		return page.Value{}
	}
	return page.IntValue(count.Value)
}

func (s *snapshot) properties() table.Snapshot {
	all := map[string]string{}
	maps.Copy(all, s.metadata.Configuration)
	all["delta.minReaderVersion"] = strconv.Itoa(s.protocol.MinReaderVersion)
	all["delta.minWriterVersion"] = strconv.Itoa(s.protocol.MinWriterVersion)
	for _, feature := range slices.Concat(s.protocol.ReaderFeatures, s.protocol.WriterFeatures) {
		all["delta.feature."+feature] = "supported"
	}
	columns := []page.Field{field("key", textType), field("value", textType)}
	rows := page.NewPage(columns)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		rows.AppendRow(page.TextValue(key), page.TextValue(all[key]))
	}
	return table.Inline(columns, rows)
}

func (s *schema) partitionColumns() (columns []page.Field) {
	for _, i := range s.partitions {
		columns = append(columns, s.fields[i])
	}
	return columns
}

// summaryColumns are those of $files and $partitions. A ROW that would have no field is left out.
func (s *schema) summaryColumns(own ...page.Field) []page.Field {
	var keys, data []page.Field
	for _, f := range s.partitionColumns() {
		keys = append(keys, field(f.Name, f.Type))
	}
	for _, f := range s.dataColumns() {
		data = append(data, group(f.Name, field("min", f.Type), field("max", f.Type), field("null_count", longType)))
	}
	all := slices.Concat([]page.Field{group("partition", keys...)}, own, []page.Field{group("data", data...)})
	return slices.DeleteFunc(all, func(f page.Field) bool { return f.Type.Kind == page.Row && len(f.Type.Fields) == 0 })
}

func (s *schema) partitionsColumns() []page.Field {
	return s.summaryColumns(field("file_count", longType), field("total_size", longType))
}

// filesColumns have the names of Iceberg's where they mean the same.
func (s *schema) filesColumns() []page.Field {
	return s.summaryColumns(field("file_path", textType), field("file_format", textType), field("record_count", longType),
		field("deleted_record_count", longType), field("file_size_in_bytes", longType), field("file_modified_time", instantType))
}

// listFiles has a row for each live data file.
func (s *snapshot) listFiles(ctx context.Context) (page.Source, error) {
	columns, data := s.schema.filesColumns(), s.schema.dataColumns()
	reader, pages := s.schema.columnsReader(data), []*page.Page{}
	for split, err := range s.Splits(ctx, table.Constraint{Records: true}) {
		if err != nil {
			return nil, err
		}
		r, summary := split.Record.(*record), newTally(len(data))
		reader.read(r.stats)
		summary.add(&r.file, reader)
		var deleted int64
		if r.vector != nil {
			deleted = r.vector.Cardinality
		}
		row := []page.Value{
			r.partitionRow(), page.TextValue(split.File.Path), page.TextValue(string(table.Parquet)), countValue(reader.rows),
			page.IntValue(deleted), page.IntValue(r.size), page.StampValue(page.StampOf(split.File.ModTime)), summary.metrics(),
		}
		if len(s.schema.partitions) == 0 {
			row = row[1:]
		}
		if len(pages) == 0 || pages[len(pages)-1].Len == page.BatchRows {
			pages = append(pages, page.NewPage(columns))
		}
		pages[len(pages)-1].AppendRow(row[:len(columns)]...)
	}
	return page.SourceOf(pages...), nil
}

// partitions has a row for each partition. As in Trino, a table that is not partitioned has none.
func (s *snapshot) partitions(ctx context.Context) (page.Source, error) {
	if len(s.schema.partitions) == 0 {
		return page.SourceOf(), nil
	}
	type partition struct {
		key page.Value
		*tally
	}
	found, columns := map[string]partition{}, s.schema.dataColumns()
	reader := s.schema.columnsReader(columns)
	for split, err := range s.Splits(ctx, table.Constraint{Records: true}) {
		if err != nil {
			return nil, err
		}
		r := split.Record.(*record)
		name := r.Partition()
		if found[name].tally == nil {
			found[name] = partition{r.partitionRow(), newTally(len(columns))}
		}
		reader.read(r.stats)
		found[name].add(&r.file, reader)
	}
	rows := page.NewPage(s.schema.partitionsColumns())
	for _, p := range slices.SortedFunc(maps.Values(found), func(a, b partition) int { return a.key.Compare(b.key) }) {
		rows.AppendRow([]page.Value{p.key, page.IntValue(p.files), page.IntValue(p.bytes), p.metrics()}[:len(rows.Blocks)]...)
	}
	return page.SourceOf(rows), nil
}

func (t *tally) metrics() page.Value {
	metrics := make([]page.Value, len(t.columns))
	for i, c := range t.columns {
		if !t.rows.OK {
			c = recorded{}
		}
		metrics[i] = page.RowValue([]page.Value{c.min, c.max, countValue(c.nulls)})
	}
	return page.RowValue(metrics)
}
