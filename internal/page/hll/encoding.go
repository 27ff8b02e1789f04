package hll

import (
	"encoding/base64"
	"encoding/binary"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
)

// The layouts of Airlift's HyperLogLog, which Trino stores.
const (
	buckets = 1 << storedBits

	formatSparse = 2
	formatDense  = 3
	maxDelta     = 15 // a dense bucket is four bits above a baseline; the rest is listed as overflow
)

var errLayout = errs.Corruptf("a distinct-value sketch is malformed")

// MarshalText returns the sketch in base64.
func (s *Sketch) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, s.encode()), nil
}

func (s *Sketch) encode() []byte {
	if s.dense == nil {
		data := binary.LittleEndian.AppendUint16([]byte{formatSparse, storedBits}, uint16(len(s.sparse)))
		for _, entry := range s.sparse {
			data = binary.LittleEndian.AppendUint32(data, entry)
		}
		return data
	}
	baseline := slices.Min(s.dense)
	var deltas [buckets / 2]byte
	var overflowed, excess []byte
	for bucket, rank := range s.dense {
		delta := rank - baseline
		if delta > maxDelta {
			overflowed = binary.LittleEndian.AppendUint16(overflowed, uint16(bucket))
			excess = append(excess, delta-maxDelta)
		}
		deltas[bucket/2] |= min(delta, maxDelta) << shift(bucket)
	}
	count := binary.LittleEndian.AppendUint16(nil, uint16(len(excess)))
	return slices.Concat([]byte{formatDense, storedBits, baseline}, deltas[:], count, overflowed, excess)
}

// shift puts an even bucket in the high half of its byte.
func shift(bucket int) int { return 4 * (1 - bucket&1) }

// UnmarshalText undoes MarshalText.
func (s *Sketch) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(data) < 4 || data[1] != storedBits {
		return errLayout
	}
	*s = Sketch{}
	switch data[0] {
	case formatSparse:
		if len(data) != 4+4*int(binary.LittleEndian.Uint16(data[2:])) {
			return errLayout
		}
		for entry := range slices.Chunk(data[4:], 4) {
			s.addEntry(binary.LittleEndian.Uint32(entry))
		}
		return nil
	case formatDense:
		return s.decodeDense(data[2], data[3:])
	}
	return errLayout
}

func (s *Sketch) decodeDense(baseline uint8, data []byte) error {
	if len(data) < buckets/2+2 {
		return errLayout
	}
	count, overflows := int(binary.LittleEndian.Uint16(data[buckets/2:])), data[buckets/2+2:]
	if len(overflows) != 3*count {
		return errLayout
	}
	s.makeDense()
	for bucket := range s.dense {
		s.dense[bucket] = baseline + data[bucket/2]>>shift(bucket)&maxDelta
	}
	for i, excess := range overflows[2*count:] {
		bucket := binary.LittleEndian.Uint16(overflows[2*i:])
		if bucket >= buckets {
			return errLayout
		}
		s.dense[bucket] += excess
	}
	return nil
}
