package parquet

import (
	"encoding/binary"
	"math/bits"

	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/errs"
)

func levelWidth(highest int32) int { return bits.Len32(uint32(highest)) }

// resetLevels starts h on the count levels at the front of a version 1 page, and returns the rest.
func (h *hybrid) resetLevels(data []byte, encoding pq.Encoding, highest int32, count int) ([]byte, error) {
	width := levelWidth(highest)
	switch {
	case highest == 0:
		return data, nil
	case encoding == pq.RLE:
		if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
			return nil, errShortPage
		}
		end := 4 + int(binary.LittleEndian.Uint32(data))
		h.reset(data[4:end], width)
		return data[end:], nil
	case encoding == pq.BitPacked:
		size := (int64(count)*int64(width) + 7) / 8
		if size > int64(len(data)) {
			return nil, errShortPage
		}
		h.resetPacked(lowBitFirst(data[:size], width, count), width)
		return data[size:], nil
	}
	return nil, errs.Unsupportedf("Parquet encoding %s for levels", encoding)
}

// lowBitFirst repacks the deprecated BIT_PACKED encoding, which starts at each byte's high bit.
func lowBitFirst(packed []byte, width, count int) []byte {
	out := make([]byte, len(packed))
	for from := range count * width {
		to := from - from%width + width - 1 - from%width
		out[to/8] |= packed[from/8] >> (7 - from%8) & 1 << (to % 8)
	}
	return out
}

// countDefined returns how many definition levels are the highest, and so have a value.
func countDefined(defs []int32, highest int32) (int, error) {
	var missing, above int32
	for _, def := range defs {
		missing -= (def - highest) >> 31
		above |= highest - def
	}
	if above < 0 {
		return 0, errBadLevels
	}
	return len(defs) - int(missing), nil
}
