// Package bitmap decodes the Roaring bitmaps inside the deletion vectors of Delta and Iceberg.
package bitmap

import (
	"bytes"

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
