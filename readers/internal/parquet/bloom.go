package parquet

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/parquet-go/parquet-go/bloom"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// mostProbes is the most values to look up: with more, a false positive is all but certain.
const mostProbes = 512

// mayMatchBlooms returns false if a bloom filter holds none of the values that a test admits.
func (c *cursor) mayMatchBlooms(ctx context.Context, in *format.Input, tests []test) (bool, error) {
	for i := range tests {
		t := &tests[i]
		at := t.chunk.bloom
		if at.length == 0 {
			at.length = c.file.size - at.offset
		}
		if !at.within(c.file.size) || !c.worthAsking(in) {
			continue
		}
		hashes, ok := t.probes()
		if !ok {
			continue
		}
		streams, err := in.Streams(ctx, []format.Range{{Offset: at.offset, Length: at.length, Lazy: true}})
		if err != nil {
			return false, err
		}
		if may, err := bloomHolds(streams[0], hashes); !may || err != nil {
			return false, err
		}
	}
	return true, nil
}

// bloomHolds reads only the blocks that the hashes fall in. They ascend, and so do their blocks.
func bloomHolds(s *format.Stream, hashes []uint64) (bool, error) {
	data, err := s.Peek(256)
	if err != nil {
		return false, err
	}
	headerBytes, size := parseBloomHeader(data)
	if size <= 0 || size%bloom.BlockSize != 0 || headerBytes+size > s.Remaining() {
		return true, nil
	}
	start := s.Offset() + headerBytes
	for _, hash := range hashes {
		if err := s.SeekTo(start + int64((hash>>32)*uint64(size/bloom.BlockSize)>>32)*bloom.BlockSize); err != nil {
			return false, err
		}
		if data, err = s.Take(bloom.BlockSize); err != nil {
			return false, err
		}
		var block bloom.Block
		for i := range block {
			block[i] = bloom.Word(binary.LittleEndian.Uint32(data[4*i:]))
		}
		if block.Check(uint32(hash)) {
			return true, nil
		}
	}
	return false, nil
}

// parseBloomHeader gives a size of 0 unless the filter is split-block, xxHash and uncompressed.
func parseBloomHeader(data []byte) (headerBytes, size int64) {
	t, usual := newThrift(data), 0
	for id := range t.fields() {
		if id == 1 {
			size = t.int()
			continue
		}
		for choice := range t.fields() {
			if id <= 4 && choice == 1 {
				usual++
			}
		}
	}
	if t.bad || usual != 3 || size > math.MaxInt32 {
		return 0, 0
	}
	return int64(t.at), size
}

// probes returns the sorted hashes of all that t admits in its chunk, if they can be listed.
func (t *test) probes() ([]uint64, bool) {
	if len(t.set.Ranges()) > mostProbes || t.set.HasNull() && !t.bounds.NoNulls || t.set.HasNaN() && !t.bounds.NoNaN {
		return nil, false
	}
	points, ok := t.set.Points()
	var hashes []uint64
	for i := 0; i < len(points) && ok; i++ {
		var raw []byte
		raw, ok = t.leaf.plainOf(points[i])
		hashes = append(hashes, xxhash.Sum64(raw))
	}
	slices.Sort(hashes)
	return hashes, ok
}

// plainOf returns the bytes that a bloom filter hashes for v, if v has just one stored form.
func (l *leaf) plainOf(v page.Value) ([]byte, bool) {
	var bits uint64
	switch t := l.sqlType; {
	case l.rebase != nil || t.Kind == page.Time || t.Kind == page.Decimal && t.Scale != l.scale:
		return nil, false
	case t.Storage() == page.StoreBytes:
		return []byte(v.Text()), true
	case t.Kind == page.Decimal && l.physical == pq.FixedLenByteArray && l.width <= 16:
		return v.Wide().AppendBytes(nil, l.width), true
	case l.physical == pq.Float && v.Float() != 0: // zero has two signs
		bits = uint64(math.Float32bits(float32(v.Float())))
	case l.physical == pq.Double && v.Float() != 0:
		bits = math.Float64bits(v.Float())
	case l.physical == pq.Int64 && t.Storage() == page.StoreStamp:
		bits = uint64(countOfUnits(v.Stamp(), t.Precision))
	case l.physical == pq.Int64, l.physical == pq.Int32:
		bits = v.Wide().Lo // a value that does not fit can only cause a false positive
	default:
		return nil, false
	}
	return binary.LittleEndian.AppendUint64(nil, bits)[:l.width], true
}

func countOfUnits(s page.Stamp, digits int) int64 {
	switch digits {
	case 3:
		return s.Micros / 1000
	case 6:
		return s.Micros
	}
	return s.Micros*1000 + int64(s.Nanos)
}
