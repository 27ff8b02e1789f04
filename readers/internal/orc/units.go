package orc

import (
	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// A large stripe is cut into pieces of about this size, so that several workers can read it.
const (
	pieceRows  = 250_000
	pieceBytes = 1 << 20
)

// A piece is some whole row groups of a stripe, and what the scan knows as a unit.
type piece struct {
	stripe   int
	from, to int64 // rows of the stripe
	before   int64 // rows of the file before the stripe
}

func (f *file) stripeRows(stripe int) int64 { return int64(f.stripes[stripe].GetNumberOfRows()) }

// groupRows returns the rows of a full row group. Without a row index, the stripe is one group.
func (f *file) groupRows(stripe int) int64 {
	if f.stride == 0 || f.stripes[stripe].GetIndexLength() == 0 {
		return max(f.stripeRows(stripe), 1)
	}
	return f.stride
}

func (f *file) listUnits(footer *proto.Footer, dataEnd int64) error {
	var rows, end uint64
	for i, stripe := range f.stripes {
		offset, index, data, tail := stripe.GetOffset(), stripe.GetIndexLength(), stripe.GetDataLength(), stripe.GetFooterLength()
		size := index + data + tail
		if offset < end || max(offset, index, data, tail, offset+size) > uint64(dataEnd) || stripe.GetNumberOfRows() > maxStripeRows {
			return errs.Corruptf("ORC stripe %d lies outside the file or has too many rows: it is truncated or corrupt", i)
		}
		f.cut(i, int64(rows), int64(offset), int64(size))
		rows, end = rows+stripe.GetNumberOfRows(), offset+size
	}
	if footer.NumberOfRows != nil && rows != footer.GetNumberOfRows() {
		return errs.Corruptf("the ORC footer counts %d rows, and its stripes %d", footer.GetNumberOfRows(), rows)
	}
	return nil
}

// cut gives all the pieces of a stripe its offset, so that one split owns them.
func (f *file) cut(stripe int, before, offset, size int64) {
	rows, stride := f.stripeRows(stripe), f.groupRows(stripe)
	groups := (rows + stride - 1) / stride
	pieces := min(groups, max(1, min(rows/pieceRows, size/pieceBytes)))
	for i := range pieces {
		p := piece{stripe: stripe, from: i * groups / pieces * stride, to: min((i+1)*groups/pieces*stride, rows), before: before}
		f.pieces, f.units = append(f.pieces, p), append(f.units, format.Unit{Offset: offset, Length: size / pieces, Rows: p.to - p.from})
	}
}
