package parquet

import (
	"bytes"
	"hash/maphash"
	"math/bits"

	"github.com/lakesql/lakesql/internal/page"
)

var hashSeed = maphash.MakeSeed()

// A dictionaryWriter numbers the distinct values of one chunk.
type dictionaryWriter struct {
	slots   []int32 // an entry's number plus 1, or 0; at most a quarter are taken
	shift   int
	keys    []int64 // a number itself, or the hash of bytes
	data    []byte
	offsets []int32

	// The numbers, plus 1, of the entries of the last block that came with a dictionary of its own.
	shared  *page.Block
	numbers []int32
}

func (d *dictionaryWriter) reset() {
	clear(d.slots)
	d.keys, d.data, d.offsets, d.shared = d.keys[:0], d.data[:0], append(d.offsets[:0], 0), nil
}

func (d *dictionaryWriter) slot(key int64) int {
	return int(uint64(key) * 0x9e3779b97f4a7c15 >> (d.shift & 63))
}

// reserve makes room for n more entries.
func (d *dictionaryWriter) reserve(n int) {
	if n += len(d.keys); 2*n < len(d.slots) && 4*len(d.keys) <= len(d.slots) {
		return
	}
	width := bits.Len(uint(max(2*n, 4*len(d.keys), 1)))
	d.slots, d.shift = make([]int32, 1<<width), 64-width
	for i, key := range d.keys {
		at := d.slot(key)
		for d.slots[at] != 0 {
			at = (at + 1) & (len(d.slots) - 1)
		}
		d.slots[at] = int32(i + 1)
	}
}

func (d *dictionaryWriter) addWords(ids []int32, words []int64) {
	d.reserve(len(words))
	for i, word := range words {
		at := d.slot(word)
		for d.slots[at] != 0 && d.keys[d.slots[at]-1] != word {
			at = (at + 1) & (len(d.slots) - 1)
		}
		if d.slots[at] == 0 {
			d.keys = append(d.keys, word)
			d.slots[at] = int32(len(d.keys))
		}
		ids[i] = d.slots[at] - 1
	}
}

func (d *dictionaryWriter) addBytes(ids []int32, v *physicals) {
	d.reserve(len(ids))
	for i := range ids {
		ids[i] = d.number(v.bytes(i))
	}
}

// addShared is addBytes for the entries of a block's dictionary, each of which it looks up only once.
func (d *dictionaryWriter) addShared(ids []int32, entries *page.Block, rows []int32) {
	if d.reserve(len(ids)); d.shared != entries {
		d.shared, d.numbers = entries, page.Resized(d.numbers, entries.Len)
		clear(d.numbers)
	}
	for i, row := range rows {
		if d.numbers[row] == 0 {
			d.numbers[row] = d.number(entries.Bytes(int(row))) + 1
		}
		ids[i] = d.numbers[row] - 1
	}
}

func (d *dictionaryWriter) number(value []byte) int32 {
	hash := int64(maphash.Bytes(hashSeed, value))
	for at := d.slot(hash); ; at = (at + 1) & (len(d.slots) - 1) {
		switch id := d.slots[at] - 1; {
		case id < 0:
			d.keys, d.data = append(d.keys, hash), append(d.data, value...)
			d.offsets, d.slots[at] = append(d.offsets, int32(len(d.data))), int32(len(d.keys))
			return d.slots[at] - 1
		case d.keys[id] == hash && bytes.Equal(d.data[d.offsets[id]:d.offsets[id+1]], value):
			return id
		}
	}
}

// values fills v with some entries. It shares the dictionary's bytes.
func (d *dictionaryWriter) values(v *physicals, ids []int32) {
	v.words, v.data, v.offsets, v.rows = page.Resized(v.words, len(ids)), d.data, d.offsets, ids
	for i, id := range ids {
		v.words[i] = d.keys[id]
	}
}
