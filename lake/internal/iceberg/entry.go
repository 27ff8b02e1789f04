package iceberg

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const puffin table.Format = "PUFFIN"

// An entry is a row of a manifest. Text that it returns shares the batch's memory.
type entry struct {
	*batch
	row int
}

func (e entry) status() int64 { return e.Blocks[entryStatus].Ints[e.row] }

// inherited returns a column of the entry that, if NULL, takes the manifest's value.
func (e entry) inherited(column int, manifests int64) int64 {
	if e.Blocks[column].IsNull(e.row) {
		return manifests
	}
	return e.Blocks[column].Ints[e.row]
}

func (e entry) sequence() int64 { return e.inherited(entrySequence, e.manifest.sequence) }

// fileSequence is NULL for a file that a writer from before that column carried over.
func (e entry) fileSequence() page.Value {
	if own := e.Blocks[entryFileSequence].Value(e.row); !own.IsNull() || e.status() != statusAdded && e.manifest.sequence != 0 {
		return own
	}
	return page.IntValue(e.manifest.sequence)
}

// dataFile returns the fields of data_file, for another manifest.
func (e entry) dataFile() []page.Value {
	file := e.Blocks[entryFile].Value(e.row).Items()
	file[fileContent] = page.IntValue(e.number(fileContent))
	return file
}

func (e entry) snapshotID() snapshotID {
	return snapshotID(e.inherited(entrySnapshotID, int64(e.manifest.snapshotID)))
}

// firstRowID is NULL in a snapshot from before version 3.
func (e entry) firstRowID() page.Value {
	if own := e.field(fileFirstRowID).Value(e.row); !own.IsNull() || e.manifest.firstRowID.IsNull() {
		return own
	}
	return page.IntValue(e.manifest.firstRowID.Int() + e.rowsBefore[e.row])
}

func (e entry) field(i int) *page.Block { return e.Blocks[entryFile].Children[i] }

// number returns a field of data_file, or 0 for NULL.
func (e entry) number(i int) int64 {
	if b := e.field(i); !b.IsNull(e.row) {
		return b.Ints[e.row]
	}
	return 0
}

// text returns a field of data_file, or "" for NULL.
func (e entry) text(i int) string {
	if b := e.field(i); !b.IsNull(e.row) {
		return b.Text(e.row)
	}
	return ""
}

func (e entry) format() table.Format { return table.Format(strings.ToUpper(e.text(fileFormat))) }

func (e entry) partitionValue(i int) page.Value {
	return e.field(filePartition).Children[i].Value(e.row)
}

// partitionKey appends bytes that are equal for files of one spec and partition.
func (e entry) partitionKey(dst []byte) []byte {
	dst = binary.AppendVarint(dst, int64(e.spec.id))
	for _, b := range e.field(filePartition).Children {
		dst = appendKey(dst, b, e.row)
	}
	return dst
}

// Partition implements table.Record.
func (e entry) Partition() string { return string(e.partitionKey(nil)) }

// identity tells the entries of a manifest apart. Several vectors share one file.
func (e entry) identity() fileIdentity {
	return fileIdentity{e.text(filePath), e.number(fileContentOffset)}
}

type fileIdentity struct {
	path   string
	offset int64
}

// appendKey appends bytes that are equal exactly for equal values of one primitive type, NULL and NaN included.
func appendKey(dst []byte, b *page.Block, row int) []byte {
	if b, row = b.At(row); b.IsNull(row) {
		return append(dst, 0)
	}
	dst = append(dst, 1)
	switch b.Type.Storage() {
	case page.StoreBool:
		if b.Bools[row] {
			dst[len(dst)-1]++
		}
	case page.StoreInt:
		return binary.AppendVarint(dst, b.Ints[row])
	case page.StoreFloat:
		if f := b.Floats[row]; !math.IsNaN(f) {
			return binary.AppendUvarint(dst, math.Float64bits(f))
		}
		dst[len(dst)-1]++
	case page.StoreWide:
		return binary.AppendUvarint(binary.AppendVarint(dst, b.Wides[row].Hi), b.Wides[row].Lo)
	case page.StoreStamp:
		return binary.AppendVarint(binary.AppendVarint(dst, b.Stamps[row].Micros), int64(b.Stamps[row].Nanos))
	case page.StoreBytes:
		return append(binary.AppendUvarint(dst, uint64(len(b.Bytes(row)))), b.Bytes(row)...)
	}
	return dst
}

// metric finds a column's place among the values of one of the maps of data_file.
func (e entry) metric(field, columnID int) (values *page.Block, at int, ok bool) {
	b := e.field(field)
	if b.IsNull(e.row) {
		return nil, 0, false
	}
	from, to := b.Span(e.row)
	ids := b.Children[0].Ints[from:to]
	at, ok = slices.BinarySearch(ids, int64(columnID)) // writers mostly sort them, which a wide table needs
	if !ok {
		at = slices.Index(ids, int64(columnID))
	}
	return b.Children[1], from + at, at >= 0 && !b.Children[1].IsNull(from+at)
}

func (e entry) count(field, columnID int) (int64, bool) {
	if values, at, ok := e.metric(field, columnID); ok {
		return values.Ints[at], values.Ints[at] >= 0
	}
	return 0, false
}

func (e entry) bound(field, columnID int, t *page.Type) page.Value {
	if values, at, ok := e.metric(field, columnID); ok {
		return decodeValue(t, values.Text(at))
	}
	return page.Value{}
}

// bounds returns what the metrics prove of a column that hasBounds.
func (e entry) bounds(c *column) domain.Bounds {
	var b domain.Bounds
	b.Min, b.Max = trusted(c.Type, e.bound(fileLowerBounds, c.ID, c.Type), e.bound(fileUpperBounds, c.ID, c.Type))
	if c.Type.Storage() == page.StoreStamp && strings.EqualFold(e.text(fileFormat), string(table.ORC)) {
		b.Min, b.Max = shifted(b.Min, -microsPerMilli), shifted(b.Max, microsPerMilli) // ORC's statistics are in milliseconds
	}
	if nulls, ok := e.count(fileNullCounts, c.ID); ok {
		values, _ := e.count(fileValueCounts, c.ID)
		// Not every writer counts the NULL of a ROW as a NULL of its fields.
		b.NoNulls = nulls == 0 && len(c.path) == 1
		b.AllNull = nulls > 0 && nulls == values && b.Min.IsNull()
	}
	if b.NoNaN = c.Type.Storage() != page.StoreFloat; !b.NoNaN {
		nans, ok := e.count(fileNaNCounts, c.ID)
		b.NoNaN = ok && nans == 0
	}
	return b
}

// trusted drops bounds that writers get wrong: old ones let NaN in, and Java orders UUIDs as signed numbers.
func trusted(t *page.Type, lower, upper page.Value) (least, most page.Value) {
	if lower.IsNaN() || upper.IsNaN() || t.Kind == page.UUID && lower.Compare(upper) != 0 ||
		!lower.IsNull() && !upper.IsNull() && lower.Compare(upper) > 0 {
		return least, most
	}
	return lower, upper
}

func shifted(v page.Value, micros int64) page.Value {
	if at := v.Stamp().Micros; !v.IsNull() && at+micros > at == (micros > 0) {
		return page.StampValue(page.Stamp{Micros: at + micros})
	}
	return page.Value{}
}

// locate returns the file that an entry describes.
func (v *version) locate(e entry) (table.File, error) {
	info := storage.Info{Path: strings.Clone(v.paths.locate(e.text(filePath))), Size: max(0, e.number(fileSize))}
	formats := []table.Format{table.Parquet, table.ORC, table.Avro, puffin}
	if e.number(fileContent) != contentPositions {
		formats = formats[:3]
	}
	for _, format := range formats {
		if strings.EqualFold(e.text(fileFormat), string(format)) {
			if e.text(fileKeyMetadata) != "" {
				return table.File{}, errEncrypted()
			}
			return table.File{Info: info, Store: v.store, Format: format}, nil
		}
	}
	return table.File{}, errs.Unsupportedf("%s: Iceberg file format %q", info.Path, e.text(fileFormat))
}
