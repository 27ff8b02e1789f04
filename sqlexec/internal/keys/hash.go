package keys

import (
	"math/bits"

	"github.com/lakesql/lakesql/internal/page"
)

// hashBits are those that a hasher fills.
const hashBits = 0xffffffff_00000000

// maxHashedDictionary bounds the dictionaries whose entries are hashed ahead of use.
const maxHashedDictionary = 1 << 18

// A hasher hashes rows for one goroutine.
type hasher struct {
	hashes  []uint64
	columns []*page.Block // in the shapes that noteDiffering likes
	flats   []page.Block
	prints  []fingerprints
}

// fingerprints caches the hashes of a dictionary's entries.
type fingerprints struct {
	dict   *page.Block
	asked  int // rows, until there are enough to pay for hashes
	hashes []uint64
	// equals has for each key of a table the entry, plus one, that it was last found equal to.
	equals []int32
}

// endures reports whether b has the dictionary of many batches before it.
func (p *fingerprints) endures(b *page.Block) bool {
	return b.Shape == page.Dictionary && b.Dict == p.dict && p.asked > 8*page.BatchRows
}

// cover reports whether p has the hashes of a dictionary block's entries.
func (p *fingerprints) cover(b *page.Block) bool {
	if p.dict != b.Dict {
		p.dict, p.asked, p.hashes, p.equals = b.Dict, 0, p.hashes[:0], p.equals[:0]
	}
	if p.asked += b.Len; len(p.hashes) == 0 && p.asked >= b.Dict.Len && b.Dict.Len <= maxHashedDictionary {
		for i := range b.Dict.Len {
			p.hashes = append(p.hashes, page.Fingerprint(b.Dict, i))
		}
	}
	return len(p.hashes) > 0
}

func (h *hasher) fit(columns int) {
	if h.flats == nil {
		h.flats, h.columns, h.prints = make([]page.Block, columns), make([]*page.Block, columns), make([]fingerprints, columns)
	}
}

// hash fills hashes and columns.
func (h *hasher) hash(columns []*page.Block) {
	h.fit(len(columns))
	h.hashes = page.Resized(h.hashes, columns[0].Len)
	hashes := h.hashes
	clear(hashes)
	for c, b := range columns {
		if b.Shape != page.Dictionary || b.Type.Storage() != page.StoreBytes {
			b = h.flats[c].Flatten(b)
		}
		h.columns[c] = b
		prints := &h.prints[c]
		if b.Shape == page.Flat || !prints.cover(b) {
			page.Hash(b, hashes)
			continue
		}
		for i, id := range b.IDs {
			hashes[i] = page.Mix(hashes[i], prints.hashes[id])
		}
	}
	for i, v := range hashes {
		hashes[i] = (v ^ v>>32) * 0xd6e8feb86659fd93 & hashBits
	}
}

// A Router deals rows into partitions by their keys, for one goroutine.
type Router struct {
	Ways int // at most 256
	// Level makes the routes differ from those of other levels, so that a partition can be dealt again.
	Level int
	hasher
}

// Route sets the partition of each row.
func (r *Router) Route(columns []*page.Block, ways []uint8) {
	r.hash(columns)
	for i, h := range r.hashes {
		way, _ := bits.Mul64(page.Mix(page.Mix(uint64(r.Level), h), 0), uint64(r.Ways))
		ways[i] = uint8(way)
	}
}
