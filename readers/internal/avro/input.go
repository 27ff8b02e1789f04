package avro

import (
	"encoding/binary"

	"github.com/lakesql/lakesql/internal/errs"
)

// An input reads Avro's binary encoding from memory. After an error it yields zeros and empty
// values, so that only loops need to look at err.
type input struct {
	data []byte
	at   int
	err  error
}

var errShort = errs.Corruptf("an Avro value runs past the end of its block")

func (in *input) fail(err error) {
	if in.err == nil {
		in.err = err
	}
	in.at = len(in.data)
}

// long drops any bits past 64, as Java does: Python writers emit them for ids that overflow.
func (in *input) long() int64 {
	var v uint64
	for shift := uint(0); shift < 64 && in.at < len(in.data); shift += 7 {
		b := in.data[in.at]
		in.at++
		if v |= uint64(b&0x7f) << shift; b < 0x80 {
			return int64(v>>1) ^ -int64(v&1)
		}
	}
	in.fail(errShort)
	return 0
}

// take returns the next n bytes, or nil if there are fewer.
func (in *input) take(n int64) []byte {
	if uint64(n) > uint64(len(in.data)-in.at) {
		in.fail(errShort)
		return nil
	}
	from := in.at
	in.at += int(n)
	return in.data[from:in.at]
}

func (in *input) bytes() []byte { return in.take(in.long()) }

func (in *input) uint32() uint32 {
	if b := in.take(4); len(b) == 4 {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

func (in *input) uint64() uint64 {
	if b := in.take(8); len(b) == 8 {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// items starts a run of an array or map. It returns 0 after the last, and a size of -1 where the
// writer recorded none.
func (in *input) items() (count, size int64) {
	if count = in.long(); count >= 0 {
		return count, -1
	}
	if count, size = -count, in.long(); count < 0 || size < 0 {
		in.fail(errShort)
		return 0, -1
	}
	return count, size
}
