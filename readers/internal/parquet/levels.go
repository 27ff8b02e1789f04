package parquet

import (
	"encoding/binary"
	"math/bits"
	"slices"

	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/errs"
)

func levelWidth(highest uint8) int { return bits.Len8(highest) }

// resetLevels starts h on the count levels at the front of a version 1 page, and returns the rest.
func (h *hybrid) resetLevels(data []byte, encoding pq.Encoding, highest uint8, count int) ([]byte, error) {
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

// appendLevels decodes n levels, eight at a time: their runs are too short to repay a call.
func (h *hybrid) appendLevels(dst []uint8, n int, highest uint8) ([]uint8, error) {
	dst = slices.Grow(dst, n+8)
	out := dst[len(dst) : len(dst)+n+8]
	for left := n; left > 0; {
		if h.left == 0 {
			if err := h.nextRun(); err != nil {
				return dst, err
			}
		}
		step := min(left, h.left)
		if h.packed == nil {
			for i := 0; i < step; i += 8 {
				binary.LittleEndian.PutUint64(out[i:], uint64(h.value)*eachByte)
			}
			if h.value > int32(highest) {
				return dst, errBadLevels
			}
		} else {
			h.unpackLevels(out, step)
			if highest&(highest+1) != 0 && slices.Max(out[:step]) > highest {
				return dst, errBadLevels
			}
		}
		h.left, left, out = h.left-step, left-step, out[step:]
	}
	return dst[:len(dst)+n], nil
}

const eachByte = 0x0101010101010101

var bitsAsBytes = func() (words [256]uint64) {
	for i := range words {
		words[i] = words[i>>1]<<8 | uint64(i&1)
	}
	return words
}()

// unpackLevels gives each of eight packed levels a byte, by halving the word three times.
func (h *hybrid) unpackLevels(out []uint8, n int) {
	if h.width == 1 {
		for packed, shift, i := h.packed[h.at/8:], h.at%8, 0; 8*i < n; i++ {
			binary.LittleEndian.PutUint64(out[8*i:8*i+8], bitsAsBytes[uint8(binary.LittleEndian.Uint16(packed[i:i+2])>>(shift&7))])
		}
		h.at += n
		return
	}
	width := uint(h.width) & 15
	four, two, one := uint64(1)<<(4*width)-1, (uint64(1)<<(2*width)-1)*(1|1<<32), (uint64(1)<<width-1)*0x0001000100010001
	for i, bit := 0, uint(h.at)*width; i < n; i, bit = i+8, bit+8*width {
		word := binary.LittleEndian.Uint64(h.packed[bit/8:]) >> (bit % 8)
		word = word&four | word>>(4*width)&four<<32
		word = word&two | word>>(2*width)&two<<16
		binary.LittleEndian.PutUint64(out[i:], word&one|word>>width&one<<8)
	}
	h.at += n
}
