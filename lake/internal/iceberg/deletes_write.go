package iceberg

import (
	"context"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
)

// A deletion is all the deleted rows of one data file, old and new.
type deletion struct {
	fileState
	positions *roaring64.Bitmap
	file      []page.Value // the fields of data_file for the delete file
}

// writeDeletions gives each data file one delete file, or in version 3 one vector, which replaces its earlier ones.
func (p *production) writeDeletions(ctx context.Context, deletions []*deletion) error {
	group, groupCtx := env.NewGroup(ctx)
	group.SetLimit(readAhead)
	for _, d := range deletions {
		var location string
		if !p.table.hasLineage() {
			location = p.newDataFile(p.table.newFileID() + "-deletes.parquet")
		}
		group.Go(func() error {
			if d.deletes != nil {
				earlier, err := d.deletes.positions(groupCtx)
				if err != nil {
					return err
				}
				d.positions = roaring64.Or(d.positions, earlier)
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

func (p *production) describeDeletion(d *deletion, location string, format table.Format, size int64) {
	d.file = []page.Value{
		fileContent: page.IntValue(contentPositions), filePath: page.TextValue(p.table.paths.record(location)), fileFormat: page.TextValue(string(format)),
		filePartition: d.field(filePartition).Value(d.row), fileRowCount: page.IntValue(int64(d.positions.GetCardinality())),
		fileSize: page.IntValue(size), fileReferenced: page.TextValue(strings.Clone(d.text(filePath))), fileContentSize: {},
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
	path, positions := page.NewConstant(stringType, page.TextValue(d.text(filePath)), 0), page.NewBlock(longType)
	for cursor := d.positions.Iterator(); cursor.HasNext(); {
		for positions.Reset(longType); positions.Len < page.BatchRows && cursor.HasNext(); {
			positions.AppendInt(int64(cursor.Next()))
		}
		path.Len = positions.Len
		if err := out.Write(&page.Page{Len: positions.Len, Blocks: []*page.Block{path, positions}}); err != nil {
			return err
		}
	}
	size, err := out.Close()
	p.describeDeletion(d, location, table.Parquet, size)
	// Readers from before referenced_data_file go by the bounds.
	bounds := page.ListValue([]page.Value{page.IntValue(deletedPathID), d.file[fileReferenced]})
	d.file[fileLowerBounds], d.file[fileUpperBounds] = bounds, bounds
	return err
}

func (p *production) writeVectors(ctx context.Context, deletions []*deletion) error {
	file, location := newPuffin(), p.newDataFile(p.table.newFileID()+"-deletes.puffin")
	for _, d := range deletions {
		if err := file.addVector(d.text(filePath), d.positions); err != nil {
			return err
		}
	}
	content := file.finish()
	for i, d := range deletions {
		p.describeDeletion(d, location, puffin, int64(len(content)))
		d.file[fileContentOffset], d.file[fileContentSize] = page.IntValue(int64(file.Blobs[i].Offset)), page.IntValue(int64(file.Blobs[i].Length))
	}
	return storage.Put(ctx, p.table.store, location, content)
}
