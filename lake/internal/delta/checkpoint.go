package delta

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
)

var (
	textType = page.Of(page.Varchar)
	intType  = page.Of(page.Integer)
	longType = page.Of(page.BigInt)
	flagType = page.Of(page.Boolean)
	listType = page.ArrayOf(textType)
	mapType  = page.MapOf(textType, textType)
)

func field(name string, t *page.Type) page.Field { return page.Field{Name: name, Type: t} }

func group(name string, fields ...page.Field) page.Field { return field(name, page.RowOf(fields...)) }

// The columns of a checkpoint.
var (
	baseRowColumn    = field("baseRowId", longType)
	rowVersionColumn = field("defaultRowCommitVersion", longType)
	vectorColumn     = group("deletionVector", field("storageType", textType), field("pathOrInlineDv", textType),
		field("offset", intType), field("sizeInBytes", intType), field("cardinality", longType))
	addColumn = group("add", field("path", textType), field("partitionValues", mapType), field("size", longType),
		field("modificationTime", longType), field("stats", textType), vectorColumn, baseRowColumn, rowVersionColumn,
		field("clusteringProvider", textType), field("dataChange", flagType), field("tags", mapType))
	removeColumn = group("remove", field("path", textType), field("deletionTimestamp", longType), field("dataChange", flagType),
		field("extendedFileMetadata", flagType), field("partitionValues", mapType), field("size", longType), vectorColumn, baseRowColumn, rowVersionColumn)
	metadataColumn = group("metaData", field("id", textType), field("name", textType), field("description", textType),
		group("format", field("provider", textType), field("options", mapType)), field("schemaString", textType),
		field("partitionColumns", listType), field("configuration", mapType), field("createdTime", longType))
	protocolColumn = group("protocol", field("minReaderVersion", intType), field("minWriterVersion", intType),
		field("readerFeatures", listType), field("writerFeatures", listType))
	appColumn     = group("txn", field("appId", textType), field("version", longType), field("lastUpdated", longType))
	domainColumn  = group("domainMetadata", field("domain", textType), field("configuration", textType), field("removed", flagType))
	v2Column      = group("checkpointMetadata", field("version", longType), field("tags", mapType))
	sidecarColumn = group("sidecar", field("path", textType), field("sizeInBytes", longType))
)

// The positions of addColumn's fields. Queries read those before addFieldCount.
const (
	addPath = iota
	addPartition
	addSize
	addTime
	addStats
	addVector
	addBaseRow
	addRowVersion
	addClusterer
	addFieldCount
)

const parsedStatsField = "stats_parsed"

// scan streams the pages of splits.
func (l *log) scan(ctx context.Context, request table.ScanRequest, splits iter.Seq2[table.Split, error]) iter.Seq2[*page.Page, error] {
	return func(yield func(*page.Page, error) bool) {
		request.Env = l.Env
		scanner, err := readers.Scan(ctx, request)
		if err != nil {
			yield(nil, err)
			return
		}
		defer scanner.Close()
		source := scanner.Read(splits)
		defer func() { _ = source.Close() }() // it has only been read
		for {
			if p, err := source.Next(ctx); errors.Is(err, io.EOF) || !yield(p, err) || err != nil {
				return
			}
		}
	}
}

// readActions streams the given kinds of action from a Parquet checkpoint, by way of JSON.
func (l *log) readActions(ctx context.Context, f logFile, kinds ...page.Field) iter.Seq2[*actions, error] {
	return func(yield func(*actions, error) bool) {
		request := table.ScanRequest{Columns: kinds, Constraint: table.Constraint{Filters: []table.Filter{anyPresent(kinds)}}}
		var decoder rowDecoder
		for p, err := range l.scan(ctx, request, table.SplitsOf(table.Split{File: l.parquetFile(f)})) {
			run := new(actions)
			for i := 0; err == nil && i < len(kinds); i++ {
				err = decoder.parseColumn(run, f, kinds[i].Name, p.Blocks[i])
			}
			if !yield(run, err) || err != nil {
				return
			}
		}
	}
}

// anyPresent keeps the rows that hold one of the given actions, judging each by its first field.
func anyPresent(kinds []page.Field) table.Filter {
	var filter table.Filter
	for _, kind := range kinds {
		filter.Columns = append(filter.Columns, group(kind.Name, kind.Type.Fields[0]))
	}
	keep := func(p *page.Page, rows []int32) ([]int32, error) {
		return slices.DeleteFunc(rows, func(row int32) bool {
			return !slices.ContainsFunc(p.Blocks, func(b *page.Block) bool { return holdsAction(b, int(row)) })
		}), nil
	}
	filter.New = func(context.Context) table.Keep { return keep }
	return filter
}

// holdsAction looks at the first field too, as some writers fill a group that should be NULL with NULLs.
func holdsAction(b *page.Block, row int) bool {
	if b.IsNull(row) {
		return false
	}
	flat, i := b.At(row)
	return !flat.Children[0].IsNull(i)
}

func (l *log) checkpointHeader(ctx context.Context, parts []logFile) (found header, err error) {
	load := func(ctx context.Context, f logFile) (header, error) {
		if f.isJSON() {
			return l.skim(ctx, f)
		}
		return env.Cached(ctx, l.Env, "delta.header "+f.key, func(ctx context.Context) (h header, size int64, err error) {
			for run, err := range l.readActions(ctx, f, protocolColumn, metadataColumn) {
				if h.fill(run.header); err != nil || h.definesTable() {
					return h, h.footprint(), err
				}
			}
			return h, h.footprint(), nil
		})
	}
	for h, err := range env.Ahead(ctx, min(l.width(), probeWidth), slices.Values(parts), load) {
		if found.fill(h); err != nil || found.definesTable() {
			return found, err
		}
	}
	if len(parts) > 0 {
		return found, errs.Corruptf("checkpoint %s lacks the protocol or metaData action", parts[0].Path)
	}
	return found, nil
}

// readAdds streams the adds and sidecars of a Parquet checkpoint, straight from their columns.
func (s *snapshot) readAdds(ctx context.Context, f logFile) iter.Seq2[*actions, error] {
	return func(yield func(*actions, error) bool) {
		add, err := s.addColumnOf(ctx, f, addColumn.Type.Fields[:addFieldCount], s.metadata.hasStatsAsJSON())
		if err != nil {
			yield(nil, err)
			return
		}
		var decoder rowDecoder
		run, request := new(actions), table.ScanRequest{Columns: []page.Field{add, sidecarColumn}}
		for p, err := range s.scan(ctx, request, table.SplitsOf(table.Split{File: s.parquetFile(f)})) {
			if err == nil {
				err = errors.Join(decoder.appendAdds(run, p.Blocks[0]), decoder.parseColumn(run, f, sidecarColumn.Name, p.Blocks[1]))
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for len(run.adds) >= page.BatchRows { // runs must fall alike in every reading, however the scan batches
				full := &actions{adds: slices.Clone(run.adds[:page.BatchRows])}
				run.adds = slices.Delete(run.adds, 0, page.BatchRows)
				if !yield(full, nil) {
					return
				}
			}
		}
		yield(run, nil)
	}
}

// addColumnOf returns the given fields of f's adds, followed by their statistics as a struct, unless
// those are expected as JSON and are there.
func (l *log) addColumnOf(ctx context.Context, f logFile, fields []page.Field, expectJSON bool) (page.Field, error) {
	described, err := readers.Describe(ctx, table.DescribeRequest{Env: l.Env, File: l.parquetFile(f)})
	if i := page.Find(described.Columns, addColumn.Name); i >= 0 {
		stored := described.Columns[i].Type.Fields
		hasJSON := page.Find(stored, "stats") >= 0 && expectJSON
		if parsed := page.Find(stored, parsedStatsField); parsed >= 0 && !hasJSON {
			fields = append(slices.Clip(fields), readableStats(stored[parsed:parsed+1])...)
		}
	}
	return group(addColumn.Name, fields...), err
}

// readableStats leaves out the statistics that have no use, and takes binary as text.
func readableStats(fields []page.Field) (kept []page.Field) {
	for _, f := range fields {
		switch f.Type.Kind {
		case page.Unknown, page.Array, page.Map, page.JSON, page.Variant:
		case page.Row:
			if inner := readableStats(f.Type.Fields); len(inner) > 0 {
				kept = append(kept, group(f.Name, inner...))
			}
		case page.Varbinary:
			kept = append(kept, field(f.Name, textType))
		default:
			kept = append(kept, field(f.Name, f.Type))
		}
	}
	return kept
}
