package iceberg

import (
	"context"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
)

// A deletion is a delete file in the making.
type deletion struct {
	entry                // of a file in its partition
	earlier *fileDeletes // that it takes in
	rows    deletedRows
	file    []page.Value // its fields of data_file
}

// writeDeletions gives each data file one delete file, or in version 3 one vector, which replaces its earlier ones.
func (p *production) writeDeletions(ctx context.Context, deletions []*deletion) error {
	group, groupCtx := env.NewGroup(ctx)
	group.SetLimit(readAhead)
	for _, d := range deletions {
		var location string
		if !p.table.hasLineage() {
			location = p.newPositionsFile()
		}
		group.Go(func() error {
			if d.earlier != nil {
				positions, err := d.earlier.positions(groupCtx)
				if err != nil {
					return err
				}
				d.rows[d.earlier.path] = roaring64.Or(d.rows[d.earlier.path], positions)
			}
			if location == "" {
				return nil
			}
			return p.writePositions(groupCtx, d, location)
		})
	}
	if err := group.Wait(); err != nil || !p.table.hasLineage() {
		return err
	}
	return p.writeVectors(ctx, deletions)
}

func (p *production) newPositionsFile() string {
	return p.newDataFile(p.table.newFileID() + "-deletes.parquet")
}

func (p *production) describeDeletion(d *deletion, location string, format table.Format, size int64) {
	var count uint64
	for _, positions := range d.rows {
		count += positions.GetCardinality()
	}
	d.file = []page.Value{
		fileContent: page.IntValue(contentPositions), filePath: page.TextValue(p.table.paths.record(location)), fileFormat: page.TextValue(string(format)),
		filePartition: d.field(filePartition).Value(d.row), fileRowCount: page.IntValue(int64(count)), fileSize: page.IntValue(size), fileContentSize: {},
	}
	paths := slices.Sorted(maps.Keys(d.rows))
	if len(paths) == 1 {
		d.file[fileReferenced] = page.TextValue(paths[0])
	}
	if format != puffin { // readers from before referenced_data_file go by the bounds
		bound := func(path string) page.Value {
			return page.ListValue([]page.Value{page.IntValue(deletedPathID), page.TextValue(path)})
		}
		d.file[fileLowerBounds], d.file[fileUpperBounds] = bound(paths[0]), bound(paths[len(paths)-1])
	}
}

func (p *production) writePositions(ctx context.Context, d *deletion, location string) error {
	out, err := readers.Create(ctx, table.CreateRequest{
		Env: p.table.site.Env, File: table.File{Info: storage.Info{Path: location}, Store: p.table.store, Format: table.Parquet},
		Columns: positionDeleteFields, Dialect: table.Iceberg, Compression: p.table.compression(table.Parquet),
	})
	if err != nil {
		return err
	}
	defer out.Abort()
	positions := page.NewBlock(longType)
	for _, path := range slices.Sorted(maps.Keys(d.rows)) {
		for cursor := d.rows[path].Iterator(); cursor.HasNext(); {
			for positions.Reset(longType); positions.Len < page.BatchRows && cursor.HasNext(); {
				positions.AppendInt(int64(cursor.Next()))
			}
			paths := page.NewConstant(stringType, page.TextValue(path), positions.Len)
			if err := out.Write(&page.Page{Len: positions.Len, Blocks: []*page.Block{paths, positions}}); err != nil {
				return err
			}
		}
	}
	size, err := out.Close()
	p.describeDeletion(d, location, table.Parquet, size)
	return err
}

// writeVectors takes deletions of one data file each.
func (p *production) writeVectors(ctx context.Context, deletions []*deletion) error {
	file, location := newPuffin(), p.newDataFile(p.table.newFileID()+"-deletes.puffin")
	for _, d := range deletions {
		for path, positions := range d.rows {
			if err := file.addVector(path, positions); err != nil {
				return err
			}
		}
	}
	content := file.finish()
	for i, d := range deletions {
		p.describeDeletion(d, location, puffin, int64(len(content)))
		d.file[fileContentOffset], d.file[fileContentSize] = page.IntValue(int64(file.Blobs[i].Offset)), page.IntValue(int64(file.Blobs[i].Length))
	}
	return storage.Put(ctx, p.table.store, location, content)
}
