package parquet

import (
	"encoding/binary"
	"math"

	"github.com/parquet-go/bitpack"

	"github.com/lakesql/lakesql/internal/errs"
)

var errShortPage = errs.Corruptf("a page holds fewer values than its header says")

// hybrid streams the encoding of levels and dictionary ids: runs of one repeated value, mixed with
// runs of bit-packed values. It holds no more than its input, however long the runs are.
type hybrid struct {
	data  []byte // the runs after the current one
	width int    // bits per value, at most 32

	left   int    // values left in the current run
	value  int32  // of a repeated run
	packed []byte // nil in a repeated run; padded for bitpack
	at     int    // position in packed, in values
	spare  []byte
}

func (h *hybrid) reset(data []byte, width int) {
	h.data, h.width, h.left = data, width, 0
}

// resetPacked reads data as a single bit-packed run without a header.
func (h *hybrid) resetPacked(data []byte, width int) {
	h.reset(data, width)
	h.startPacked(math.MaxInt32)
}

// resetRepeated yields value without end.
func (h *hybrid) resetRepeated(value int32) {
	h.data, h.packed, h.value, h.left = nil, nil, value, math.MaxInt
}

func (h *hybrid) nextRun() error {
	for h.left == 0 {
		header, n := binary.Uvarint(h.data)
		if n <= 0 || header > math.MaxUint32 {
			return errShortPage
		}
		h.data = h.data[n:]
		count := int(header >> 1)
		switch size := (h.width + 7) / 8; {
		case header&1 == 1 && h.width > 0:
			h.startPacked(count)
		case header&1 == 1:
			h.packed, h.value, h.left = nil, 0, min(count, math.MaxInt32/8)*8
		case size > len(h.data):
			return errShortPage
		default:
			h.packed, h.value, h.left = nil, 0, count
			for i, b := range h.data[:size] {
				h.value |= int32(b) << (8 * i & 31)
			}
			h.data = h.data[size:]
		}
	}
	return nil
}

// startPacked begins a run of groups of eight values. Some writers cut the last run short.
func (h *hybrid) startPacked(groups int) {
	if size := int64(groups) * int64(h.width); size+bitpack.PaddingInt32 <= int64(len(h.data)) {
		h.packed, h.data, h.left, h.at = h.data[:size+bitpack.PaddingInt32], h.data[size:], 8*groups, 0
		return
	}
	size := int(min(int64(groups)*int64(h.width), int64(len(h.data))))
	h.spare = append(append(h.spare[:0], h.data[:size]...), make([]byte, bitpack.PaddingInt32)...)
	h.packed, h.data, h.left, h.at = h.spare, h.data[size:], size*8/h.width, 0
}

// read fills dst.
func (h *hybrid) read(dst []int32) error {
	for len(dst) > 0 {
		if h.left == 0 {
			if dst = h.readShortRuns(dst); len(dst) == 0 {
				break
			}
		}
		if err := h.nextRun(); err != nil {
			return err
		}
		n := min(len(dst), h.left)
		if h.packed == nil {
			fill(dst[:n], h.value)
		} else {
			h.unpack(dst[:n])
		}
		h.left -= n
		dst = dst[n:]
	}
	return nil
}

// readShortRuns decodes repeated runs of up to shortRun values, as the items of one order make, by
// writing that many whatever their length. It returns the rest of dst.
func (h *hybrid) readShortRuns(dst []int32) []int32 {
	const shortRun = 16
	data, size := h.data, (h.width+7)/8
	mask := uint32(1<<(8*size) - 1)
	for len(dst) >= shortRun && len(data) > 4 && data[0]&1 == 0 && data[0] <= 2*shortRun {
		v, o := int32(binary.LittleEndian.Uint32(data[1:5])&mask), (*[shortRun]int32)(dst)
		o[0], o[1], o[2], o[3], o[4], o[5], o[6], o[7] = v, v, v, v, v, v, v, v
		o[8], o[9], o[10], o[11], o[12], o[13], o[14], o[15] = v, v, v, v, v, v, v, v
		dst, data = dst[data[0]>>1:], data[1+size:]
	}
	h.data = data
	return dst
}

func (h *hybrid) unpack(dst []int32) {
	mask := uint64(1)<<h.width - 1
	for ; len(dst) > 0 && (h.at%8 != 0 || len(dst) < 8); dst = dst[1:] {
		bit := h.at * h.width
		dst[0] = int32(binary.LittleEndian.Uint64(h.packed[bit/8:]) >> (bit % 8) & mask)
		h.at++
	}
	if len(dst) > 0 {
		bitpack.Unpack(dst, h.packed[h.at/8*h.width:], uint(h.width))
		h.at += len(dst)
	}
}

// skip passes n values.
func (h *hybrid) skip(n int) error {
	for n > 0 {
		if err := h.nextRun(); err != nil {
			return err
		}
		step := min(n, h.left)
		h.left, h.at, n = h.left-step, h.at+step, n-step
	}
	return nil
}

// skipRepeats passes the next n values if they lie in one repeated run of value.
func (h *hybrid) skipRepeats(n int, value int32) bool {
	if h.nextRun() != nil || h.packed != nil || h.value != value || h.left < n {
		return false
	}
	h.left -= n
	return true
}

func fill[T any](dst []T, value T) {
	const byHand = 16
	for i := range min(len(dst), byHand) {
		dst[i] = value
	}
	for done := byHand; done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}
