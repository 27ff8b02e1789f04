package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	wire "github.com/parquet-go/parquet-go/encoding/thrift"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

func TestBadFiles(t *testing.T) {
	required, repeated := primitive("x", pq.Required, pq.Int32), primitive("x", pq.Repeated, pq.Int32)
	good := schemaOf(required).add(dataPage(2, pq.Plain, int32s(1, 2)))
	header, body := dataPage(1, pq.Plain, int32s(1))
	summed, huge := header, header
	summed.CRC, huge.UncompressedPageSize = 1, math.MaxInt32
	dictionary := pq.PageHeader{
		Type: pq.DictionaryPage, CompressedPageSize: 4, UncompressedPageSize: 4,
		DictionaryPageHeader: wire.New(pq.DictionaryPageHeader{NumValues: 1}),
	}
	endless := append(binary.AppendUvarint(nil, 1<<31), 1)
	endlessRow := slices.Concat(int32s(int32(2+len(endless))), []byte{2, 0}, endless, int32s(int32(len(endless))), endless)
	claim := func(values int64) func(*pq.FileMetaData, *pq.ColumnMetaData) {
		return func(_ *pq.FileMetaData, c *pq.ColumnMetaData) { c.NumValues = values }
	}
	for name, c := range map[string]struct {
		data []byte
		want errs.Kind
	}{
		"truncated":       {good.file(2)[:40], errs.Corrupt},
		"long footer":     {slices.Concat([]byte(magic), int32s(1<<30), []byte(magic)), errs.Corrupt},
		"endless list":    {withFooter(nil, []byte{0x29, 0xfc, 0xff, 0xff, 0xff, 0xff, 7}), errs.Corrupt},
		"endless nesting": {withFooter(nil, bytes.Repeat([]byte{0xfc}, 1<<16)), errs.Corrupt},
		"encrypted":       {append(make([]byte, 20), encryptedMagic...), errs.Unsupported},
		"encrypted column": {good.file(2, func(m *pq.FileMetaData, _ *pq.ColumnMetaData) {
			m.RowGroups[0].Columns[0].EncryptedColumnMetadata = body
		}), errs.Unsupported},
		"deep schema":      {schemaOf(append(slices.Repeat([]pq.SchemaElement{group("g", pq.Optional, 1)}, 101), required)...).file(0), errs.Limit},
		"too few values":   {good.file(3, claim(3)), errs.Corrupt},
		"too many values":  {good.file(1, claim(1)), errs.Corrupt},
		"too many rows":    {schemaOf(repeated).add(dataPage(2, pq.Plain, runs(0, 0), runs(0, 0))).file(1), errs.Corrupt},
		"short page":       {schemaOf(required).add(dataPage(2, pq.Plain, int32s(1))).file(2), errs.Corrupt},
		"checksum":         {schemaOf(required).add(summed, body).file(1), errs.Corrupt},
		"huge page":        {schemaOf(required).add(huge, body).file(1), errs.Limit},
		"unknown encoding": {schemaOf(required).add(dataPage(1, 77, body)).file(1), errs.Unsupported},
		"unknown codec":    {good.file(2, func(_ *pq.FileMetaData, c *pq.ColumnMetaData) { c.Codec = 77 }), errs.Unsupported},
		"no dictionary":    {schemaOf(required).add(dataPage(1, pq.RLEDictionary, []byte{1, 2, 0})).file(1), errs.Corrupt},
		"id out of range":  {schemaOf(required).add(dictionary, body).add(dataPage(1, pq.RLEDictionary, []byte{1, 2, 1})).file(1), errs.Corrupt},
		"level too high":   {schemaOf(repeated).add(dataPage(1, pq.Plain, runs(0), runs(2), body)).file(1), errs.Corrupt},
		"row with no head": {schemaOf(repeated).add(dataPage(1, pq.Plain, runs(1), runs(1), body)).file(1), errs.Corrupt},
		"endless row":      {schemaOf(repeated).add(dictionary, body).add(dataPage(1<<30, pq.RLEDictionary, endlessRow, []byte{0})).file(1), errs.Limit},
	} {
		if _, err := rowsOf(c.data, reading{}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestEveryDictionaryIDIsChecked(t *testing.T) {
	d := dictionary{count: 5}
	for n := 1; n < 20; n++ {
		for at := range n {
			for _, id := range []int32{0, 4, 5, math.MaxInt32, -1, math.MinInt32} {
				ids := slices.Repeat([]int32{4}, n+1)[1:]
				if ids[at] = id; (d.check(ids) == nil) != (id == 0 || id == 4) {
					t.Fatalf("wrong about %v", ids)
				}
			}
		}
	}
}

// survive reads data, twice, and fails only by a panic or an error of no kind.
func survive(t *testing.T, data []byte) {
	t.Helper()
	f, err := open(data)
	if err == nil && len(f.Schema()) > 0 {
		spellAll := func(_ []int64, p *page.Page) { spell(p, p.Len-1) }
		firstRows := func(b format.Batch) []int32 {
			if b.First > 1000 {
				return nil
			}
			return page.AllRows(nil, b.Len)
		}
		if !slices.ContainsFunc(f.Units(), func(u format.Unit) bool { return u.Rows > 1e6 }) {
			lookup := []format.Predicate{{Path: []int{0}, Set: domain.Points(page.IntValue(70))}}
			err = errors.Join(f.each(reading{pick: firstRows}, spellAll), f.each(reading{pick: firstRows, predicates: lookup}, spellAll))
		}
	}
	if _, known := errors.AsType[*errs.Error](err); err != nil && !known {
		t.Errorf("an error of no kind: %v", err)
	}
}

func TestFlippedBytesNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, name := range variants {
		data := variantBytes(name)
		for range 40 {
			broken := slices.Clone(data)
			broken[random.IntN(len(broken))] ^= byte(1 + random.IntN(255))
			survive(t, broken)
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, name := range variants {
		f.Add(variantBytes(name))
	}
	f.Fuzz(survive)
}

func FuzzFooter(f *testing.F) {
	made := schemaOf(group("g", pq.Optional, 1), primitive("x", pq.Repeated, pq.Int32)).
		add(dataPage(3, pq.Plain, runs(0, 1, 0), runs(2, 2, 0), int32s(1, 2)))
	data := made.file(2, func(_ *pq.FileMetaData, c *pq.ColumnMetaData) {
		c.Statistics = pq.Statistics{MinValue: int32s(1), MaxValue: int32s(2)}
	})
	f.Add(data[len(magic)+len(made.pages) : len(data)-trailerBytes])
	f.Fuzz(func(t *testing.T, footer []byte) { survive(t, withFooter(made.pages, footer)) })
}

func FuzzLevels(f *testing.F) {
	f.Add(runs(0, 2, 1, 0)[4:], runs(4, 3, 1, 0)[4:], uint8(4), uint8(2))
	f.Add([]byte{3, 0b00_01_10_00, 0}, []byte{3, 0b01_011_100, 0, 0}, uint8(4), uint8(2))
	f.Fuzz(func(t *testing.T, reps, defs []byte, values, rows uint8) {
		levels := slices.Concat(int32s(int32(len(reps))), reps, int32s(int32(len(defs))), defs)
		survive(t, schemaOf(group("a", pq.Repeated, 1), group("b", pq.Optional, 1), group("c", pq.Repeated, 1), primitive("x", pq.Optional, pq.Int32)).
			add(dataPage(int32(values), pq.Plain, levels, make([]byte, 1024))).file(int64(rows)))
	})
}

func FuzzPage(f *testing.F) {
	deltas := slices.Concat([]byte{0x80, 1, 4, 2, 2, 0, 1, 0, 0, 0}, make([]byte, 4)) // 1, 1
	for physical := range uint8(8) {
		f.Add(physical, uint8(pq.Plain), uint8(2), slices.Concat(int32s(1), []byte("a"), int32s(0), make([]byte, 16)))
		f.Add(physical, uint8(pq.RLE), uint8(2), runs(1, 0))
		f.Add(physical, uint8(pq.ByteStreamSplit), uint8(2), make([]byte, 24))
		f.Add(physical, uint8(pq.DeltaBinaryPacked), uint8(2), deltas)
		f.Add(physical, uint8(pq.DeltaLengthByteArray), uint8(2), slices.Concat(deltas, []byte("ab")))
		f.Add(physical, uint8(pq.DeltaByteArray), uint8(2), slices.Concat([]byte{0x80, 1, 4, 2, 0, 0, 0, 0, 0, 0}, deltas, []byte("ab")))
	}
	f.Fuzz(func(t *testing.T, physical, encoding, values uint8, body []byte) {
		column := primitive("x", pq.Required, pq.Type(physical%8))
		column.TypeLength = wire.New[int32](1)
		survive(t, schemaOf(column).add(dataPage(int32(values), pq.Encoding(encoding%10), body)).file(int64(values)))
	})
}
