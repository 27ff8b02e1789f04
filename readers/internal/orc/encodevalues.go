package orc

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

func (c *columnEncoder) writeValues() {
	switch b := c.block; c.typ.Kind {
	case page.Boolean:
		c.writeBits(proto.Stream_DATA, b.Bools, false)
	case page.TinyInt:
		c.write(proto.Stream_DATA, runLayers, func(s *streamEncoder, rows []int32) {
			values := make([]byte, len(rows))
			for i, row := range rows {
				values[i] = byte(b.Ints[row])
			}
			s.writeBytes(values)
		})
	case page.SmallInt, page.Integer, page.BigInt, page.Date:
		c.writeInts(proto.Stream_DATA, true, func(row int32) int64 { return b.Ints[row] })
	case page.Time:
		c.writeInts(proto.Stream_DATA, true, func(row int32) int64 { return b.Ints[row] / 1000 })
	case page.Real:
		c.writePlain(func(dst []byte, row int32) []byte {
			return binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(b.Floats[row])))
		})
	case page.Double:
		c.writePlain(func(dst []byte, row int32) []byte {
			return binary.LittleEndian.AppendUint64(dst, math.Float64bits(b.Floats[row]))
		})
	case page.Decimal:
		c.writePlain(func(dst []byte, row int32) []byte { return appendWideVarint(dst, b.Decimal(int(row))) })
		c.writeInts(proto.Stream_SECONDARY, true, func(int32) int64 { return int64(c.typ.Scale) })
	case page.Timestamp, page.TimestampTZ:
		c.writeInts(proto.Stream_DATA, true, func(row int32) int64 { return c.seconds(b.Stamps[row]) })
		c.writeInts(proto.Stream_SECONDARY, false, func(row int32) int64 { return packNanos(b.Stamps[row]) })
	case page.Varchar, page.Char, page.Varbinary, page.UUID:
		c.writeStrings()
	case page.Array, page.Map:
		c.writeLengths()
	}
}

func (c *columnEncoder) writeLengths() {
	offsets := c.block.Offsets
	c.writeInts(proto.Stream_LENGTH, false, func(row int32) int64 { return int64(offsets[row+1] - offsets[row]) })
}

func appendWideVarint(dst []byte, v page.Int128) []byte {
	sign := uint64(v.Hi >> 63)
	high, low := (uint64(v.Hi)<<1|v.Lo>>63)^sign, v.Lo<<1^sign
	for ; high != 0; high, low = high>>7, low>>7|high<<57 {
		dst = append(dst, byte(low)|0x80)
	}
	return binary.AppendUvarint(dst, low)
}

var utcEpoch = time.Date(epochYear, time.January, 1, 0, 0, 0, 0, time.UTC).Unix()

func splitStamp(s page.Stamp) (second, nanos int64) {
	second = page.FloorDiv(s.Micros, 1e6)
	return second, (s.Micros-second*1e6)*1000 + int64(s.Nanos)
}

// seconds rounds a time before 1970 up, as every reader expects. That leaves the last second of 1969
// no spelling, and readers disagree on whether a fraction under a millisecond counts.
func (c *columnEncoder) seconds(s page.Stamp) int64 {
	second, nanos := splitStamp(s)
	if second < 0 && nanos > 0 {
		if second++; second == 0 || nanos < 1e6 {
			refusal := errs.Unsupportedf("writing the timestamp %s to ORC, whose readers would be a second off,", page.AppendStamp(nil, s, c.typ))
			c.stripe.err = cmp.Or(c.stripe.err, refusal)
		}
	}
	return second - utcEpoch
}

func packNanos(s page.Stamp) int64 {
	_, nanos := splitStamp(s)
	for code := len(nanoScales) - 1; code > 0 && nanos > 0; code-- {
		if nanos%nanoScales[code] == 0 {
			return nanos/nanoScales[code]<<3 | int64(code)
		}
	}
	return nanos << 3
}

func (c *columnEncoder) writeStrings() {
	if c.typ.Kind == page.Char {
		c.block = padded(c.block, c.typ.Precision)
	}
	if ids := c.distinct(); ids != nil {
		c.writeDictionary(ids)
		return
	}
	c.writePlain(func(dst []byte, row int32) []byte { return append(dst, c.block.Bytes(int(row))...) })
	c.writeLengths()
}

func padded(b *page.Block, length int) *page.Block {
	full := page.NewBlock(b.Type)
	for i := range b.Len {
		full.Data = append(full.Data, b.Bytes(i)...)
		for range length - utf8.RuneCount(b.Bytes(i)) {
			full.Data = append(full.Data, ' ')
		}
		full.EndBytes()
	}
	return full
}

// distinct returns the column's texts, if at least half of its values are repeats.
func (c *columnEncoder) distinct() map[string]int64 {
	const mostEntries = 1 << 16
	if !c.typ.IsText() || len(c.rows.rows) == 0 {
		return nil
	}
	ids, most := map[string]int64{}, min(len(c.rows.rows)/2, mostEntries)
	for _, row := range c.rows.rows {
		if ids[c.block.Text(int(row))] = 0; len(ids) > most {
			return nil
		}
	}
	return ids
}

func (c *columnEncoder) writeDictionary(ids map[string]int64) {
	data, lengths := c.newStream(proto.Stream_DICTIONARY_DATA), make([]int64, len(ids))
	for i, text := range slices.Sorted(maps.Keys(ids)) {
		ids[text], lengths[i], data.pending = int64(i), int64(len(text)), append(data.pending, text...)
	}
	c.newStream(proto.Stream_LENGTH).writeInts(lengths, false)
	c.writeInts(proto.Stream_DATA, false, func(row int32) int64 { return ids[c.block.Text(int(row))] })
	c.encoding.Kind, c.encoding.DictionarySize = proto.ColumnEncoding_DICTIONARY_V2.Enum(), new(uint32(len(ids)))
}
