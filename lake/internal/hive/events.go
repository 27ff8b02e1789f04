package hive

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/readers"
)

// A transactional ORC file holds events: an operation, these columns, and the row itself.
var eventColumns = []page.Field{
	{Name: "originalTransaction", Type: page.Of(page.BigInt)},
	{Name: "bucket", Type: page.Of(page.Integer)},
	{Name: "rowId", Type: page.Of(page.BigInt)},
	{Name: "currentTransaction", Type: page.Of(page.BigInt)},
}

const (
	eventOperation = "operation" // 0 for an insert
	eventRow       = "row"
	// eventCounts is the file's "inserts,updates,deletes". Hive 2 miscounts the insert that replaces a row.
	eventCounts = "hive.acid.stats"
)

func holdsEvents(d table.Description) bool {
	return d.Format == table.ORC && slices.EqualFunc(page.Names(d.Columns),
		slices.Concat([]string{eventOperation}, page.Names(eventColumns), []string{eventRow}), strings.EqualFold)
}

// A rowID identifies a row for as long as it lives.
type rowID struct{ write, bucket, row int64 }

const rowIDSize = 24

func (a rowID) compare(b rowID) int {
	return cmp.Or(cmp.Compare(a.write, b.write), cmp.Compare(a.bucket, b.bucket), cmp.Compare(a.row, b.row))
}

// eventAt reads row i of a page of eventColumns.
func eventAt(p *page.Page, i int) (id rowID, write int64) {
	at := func(column int) int64 {
		block, j := p.Blocks[column].At(i)
		return block.Ints[j]
	}
	return rowID{at(0), at(1), at(2)}, at(3)
}

// transactionalSplits returns a split for each live file of one partition. The files are all
// that lie under dir, hidden ones included. An empty format leaves it to each file.
func (s Site) transactionalSplits(ctx context.Context, dir string, files []storage.Info, format table.Format, ids *metastore.WriteIDs) ([]table.Split, error) {
	folders, err := liveFolders(dir, files, ids)
	if err != nil {
		return nil, err
	}
	deleted := &deletedRows{site: s, writes: ids.Writes}
	for _, folder := range folders {
		if folder.files, err = folder.dataFiles(ctx, s.Store, dir); err != nil {
			return nil, err
		}
		if folder.deletes {
			deleted.files = append(deleted.files, folder.files...)
		}
	}
	var splits []table.Split
	for _, folder := range slices.DeleteFunc(folders, func(f *writeFolder) bool { return f.deletes }) {
		rowsBefore := map[int]int64{}
		for _, info := range folder.files {
			split := table.Split{File: table.File{Info: info, Store: s.Store, Format: format}}
			if format == "" || format == table.ORC {
				err = deleted.attach(ctx, &split, folder, rowsBefore)
			} else if len(deleted.files) > 0 {
				err = errs.Corruptf("%s holds deletes, which a table of %s files cannot have", deleted.files[0].Path, format)
			}
			if err != nil {
				return nil, err
			}
			splits = append(splits, split)
		}
	}
	return splits, nil
}

// deletedRows are those that the delete deltas of one partition name.
type deletedRows struct {
	site   Site
	files  []storage.Info
	writes metastore.IDList
}

// attach makes split leave out the rows that are deleted or not committed. rowsBefore counts the
// rows of each bucket in the earlier files of folder.
func (d *deletedRows) attach(ctx context.Context, split *table.Split, folder *writeFolder, rowsBefore map[int]int64) error {
	described, err := readers.Describe(ctx, table.DescribeRequest{Env: d.site.Env, File: split.File})
	if err != nil {
		return err
	}
	split.File.Format = described.Format
	if holdsEvents(described) {
		if !folder.base && !strings.HasSuffix(described.Metadata[eventCounts], ",0,0") {
			if err := d.site.checkOnlyInserts(ctx, split.File); err != nil {
				return err
			}
		}
		split.Within = eventRow
		if len(d.files) > 0 || !folder.base && !d.writes.AllCommitted(folder.first, folder.last) {
			split.Deletes = d.deletes(d.eventFilter)
		}
		return nil
	}
	if len(d.files) == 0 {
		return nil
	}
	// A file from before the table was transactional, or from LOAD DATA: its rows' ids follow from its place.
	bucket, named := bucketOf(split.File.Name())
	if !named || !described.Rows.OK {
		return errs.Unsupportedf("applying deletes to %s, whose name gives no bucket,", split.File.Path)
	}
	const codecVersion1, bucketShift = 1 << 29, 16
	start := rowID{max(folder.first, 0), codecVersion1 | int64(bucket)<<bucketShift | max(folder.statement, 0), rowsBefore[bucket]}
	rowsBefore[bucket] += described.Rows.Value
	split.Deletes = d.deletes(func(deleted []rowID) table.Deletes {
		return table.Deletes{Mask: func(first int64, rows []int32) []int32 {
			return slices.DeleteFunc(rows, func(r int32) bool {
				return holds(deleted, rowID{start.write, start.bucket, start.row + first + int64(r)})
			})
		}}
	})
	return nil
}

// checkOnlyInserts refuses the deltas of Hive 1 and 2 whose events replace rows in other files.
func (s Site) checkOnlyInserts(ctx context.Context, file table.File) error {
	return s.readColumns(ctx, file, []page.Field{{Name: eventOperation, Type: page.Of(page.Integer)}}, func(p *page.Page) error {
		for i := range p.Len {
			if block, j := p.Blocks[0].At(i); block.Ints[j] != 0 {
				return errs.Unsupportedf("%s: a delta that mixes updates or deletes with inserts, as Hive 1 and 2 leave until a major compaction,", file.Path)
			}
		}
		return nil
	})
}

func (s Site) readColumns(ctx context.Context, file table.File, columns []page.Field, use func(*page.Page) error) error {
	scanner, err := readers.Scan(ctx, table.ScanRequest{Env: s.Env, Columns: columns})
	if err != nil {
		return err
	}
	defer scanner.Close()
	return page.Drain(ctx, scanner.Read(table.SplitsOf(table.Split{File: file})), use)
}

func holds(sorted []rowID, id rowID) bool {
	_, found := slices.BinarySearchFunc(sorted, id, rowID.compare)
	return found
}

func (d *deletedRows) eventFilter(deleted []rowID) table.Deletes {
	keep := func(p *page.Page, rows []int32) ([]int32, error) {
		return slices.DeleteFunc(rows, func(r int32) bool {
			id, write := eventAt(p, int(r))
			return !d.writes.Committed(write) || holds(deleted, id)
		}), nil
	}
	return table.Deletes{Filters: []table.Filter{{Columns: eventColumns, New: func(context.Context) table.Keep { return keep }}}}
}

const deletesConsumer = "the deleted rows of a transactional table"

func (d *deletedRows) deletes(apply func([]rowID) table.Deletes) func(context.Context) (table.Deletes, error) {
	return func(ctx context.Context) (table.Deletes, error) {
		key := fmt.Appendf(nil, "hive deletes\x00%v", d.writes)
		for _, file := range d.files {
			key = append(append(key, 0), file.Key()...)
		}
		deleted, err := env.Cached(ctx, d.site.Env, string(key), d.load)
		if err != nil {
			return table.Deletes{}, err
		}
		size := int64(len(deleted)) * rowIDSize
		if err := d.site.Env.Reserve(size, deletesConsumer); err != nil {
			return table.Deletes{}, err
		}
		deletes := apply(deleted)
		deletes.Release = func() { d.site.Env.Release(size) }
		return deletes, nil
	}
}

func (d *deletedRows) load(ctx context.Context) (deleted []rowID, size int64, err error) {
	account := d.site.Env.Account(deletesConsumer)
	defer account.Close()
	for _, info := range d.files {
		file := table.File{Info: info, Store: d.site.Store, Format: table.ORC}
		err := d.site.readColumns(ctx, file, eventColumns, func(p *page.Page) error {
			for i := range p.Len {
				if slices.ContainsFunc(p.Blocks, func(b *page.Block) bool { return b.IsNull(i) }) {
					return errs.Corruptf("%s: a delete does not say which row it is for", info.Path)
				}
				if id, write := eventAt(p, i); d.writes.Committed(write) {
					deleted = append(deleted, id)
				}
			}
			return account.Set(int64(cap(deleted)) * rowIDSize)
		})
		if err != nil {
			return nil, 0, err
		}
	}
	slices.SortFunc(deleted, rowID.compare)
	return deleted, account.Size(), nil
}
