// Package bitmap decodes and applies the Roaring bitmaps inside the deletion vectors of Delta and Iceberg.
package bitmap

import (
	"bytes"
	"math"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/errs"
)

// Decode reads the portable 64-bit layout. The library reads containers that are empty or out of
// order, and would later panic or miss positions, so they are refused here.
func Decode(data []byte) (positions *roaring64.Bitmap, err error) {
	defer errs.Recover(&err, errs.Corrupt)
	positions = roaring64.New()
	if _, err = positions.ReadPortableFrom(bytes.NewReader(data)); err == nil {
		positions.RunOptimize() // leaves at most 2,047 runs in a container, and Validate compares every pair
		err = positions.Validate()
	}
	if err != nil {
		return nil, errs.Corruptf("a deletion vector's bitmap is malformed: %s", err.Error())
	}
	return positions, nil
}

// Mask returns a table.Deletes mask that keeps the rows which are among positions, or those which are not.
func Mask(positions *roaring64.Bitmap, among bool) func(first int64, rows []int32) []int32 {
	return func(first int64, rows []int32) []int32 {
		kept, cursor := rows[:0], positions.Iterator()
		upcoming := int64(-1) // no position from the last row looked up to this one is in the set
		for _, row := range rows {
			position := first + int64(row)
			if upcoming < position {
				upcoming = math.MaxInt64
				if cursor.AdvanceIfNeeded(uint64(position)); cursor.HasNext() {
					upcoming = int64(min(cursor.PeekNext(), math.MaxInt64))
				}
			}
			if (upcoming == position) == among {
				kept = append(kept, row)
			}
		}
		return kept
	}
}
