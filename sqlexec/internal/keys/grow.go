package keys

import (
	"math"
	"unsafe"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// maxRows keeps row numbers inside 32 bits.
const maxRows = math.MaxInt32 / 2

// Append adds the rows of src to the flat blocks of dst, which may be the zero Page.
func Append(dst, src *page.Page) error {
	for _, b := range src.Blocks[len(dst.Blocks):] {
		dst.Blocks = append(dst.Blocks, page.NewBlock(b.Type))
	}
	for i, b := range dst.Blocks {
		Reserve(b, src.Len)
		b.AppendRange(src.Blocks[i], 0, src.Len)
	}
	dst.Len += src.Len
	return CheckSize(dst.Blocks...)
}

var errTooLarge = errs.New(errs.Limit, "what cannot spill, such as one group's values, is limited to 2^30 rows and to 1 GiB of text in one column, whatever memory_limit is")

// CheckRows refuses more rows than can be numbered.
func CheckRows(n int) error {
	if n > maxRows {
		return errTooLarge
	}
	return nil
}

// CheckSize refuses flat blocks that have grown too large for their offsets.
func CheckSize(blocks ...*page.Block) error {
	for _, b := range blocks {
		if len(b.Data) > page.MaxBlockBytes || b.Len > maxRows {
			return errTooLarge
		}
		if err := CheckSize(b.Children...); err != nil {
			return err
		}
	}
	return nil
}

// Reserve makes room in a flat block for more rows. It grows by a larger step than append, which
// would copy a long column many times over.
func Reserve(b *page.Block, rows int) {
	switch b.Type.Storage() {
	case page.StoreInt:
		b.Ints = Spacious(b.Ints, rows)
	case page.StoreFloat:
		b.Floats = Spacious(b.Floats, rows)
	case page.StoreWide:
		b.Wides = Spacious(b.Wides, rows)
	case page.StoreStamp:
		b.Stamps = Spacious(b.Stamps, rows)
	case page.StoreBytes:
		b.Offsets = Spacious(b.Offsets, rows)
		b.Data = Spacious(b.Data, len(b.Data)/(b.Len+1)*rows+rows)
	}
}

// Spacious returns s with room for more, at least doubling it if it must grow.
func Spacious[T any](s []T, more int) []T {
	if len(s)+more <= cap(s) {
		return s
	}
	return append(make([]T, 0, max(len(s)+more, 2*len(s))), s...)
}

// emptySlots is make for memory that is read before it is written. A new page that is read first
// costs two faults: one to map the zero page, and one to copy it.
func emptySlots[T any](n int) []T {
	const pageBytes = 4096
	var empty T
	slots := make([]T, n)
	for i := 0; i < n; i += pageBytes / int(unsafe.Sizeof(empty)) {
		slots[i] = empty
	}
	return slots
}
