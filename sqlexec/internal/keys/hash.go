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

// A small dictionary's entries get names at once. A larger one's wait until it has lasted.
const (
	smallDictionary = 1 << 10
	maxNamedTexts   = 1 << 15
	maxNamedBytes   = 1 << 20
)

// fingerprints caches what is known of the entries of a dictionary of text.
type fingerprints struct {
	dict   *page.Block
	asked  int // rows, until there are enough to pay for hashes
	hashes []uint64
	// names has a number for each entry, which is the same for every entry and dictionary that has that
	// text. Without texts, an entry's name is its position.
	names []int32
	texts *Table // the name of a text is its id
	// equals has for each key of a table the name, plus one, that it was last found equal to.
	equals []int32
}

// namesOf returns the name of each row of b, or nil if it is better to compare them as text.
func (p *fingerprints) namesOf(b *page.Block, buffer *[]int32) []int32 {
	switch {
	case b.Shape != page.Dictionary || len(p.hashes) == 0:
		return nil
	case len(p.names) > 0:
	case b.Dict.Len > maxNamedTexts || len(b.Dict.Data) > maxNamedBytes || b.Dict.Len > smallDictionary && p.asked < 8*b.Dict.Len:
		if p.texts != nil {
			p.texts, p.equals = nil, p.equals[:0]
		}
		if p.asked > 8*page.BatchRows {
			return b.IDs
		}
		return nil
	case p.asked < 4*b.Dict.Len:
		return nil
	default:
		if p.texts == nil || p.texts.Len() > maxNamedTexts || len(p.texts.Keys[0].Data) > maxNamedBytes {
			p.texts, p.equals = New(b.Type), p.equals[:0]
		}
		ids, _ := p.texts.Insert([]*page.Block{b.Dict})
		p.names = append(p.names, ids...)
	}
	*buffer = page.Resized(*buffer, b.Len)
	names := (*buffer)[:len(b.IDs)]
	for i, id := range b.IDs {
		names[i] = p.names[id]
	}
	return names
}

// cover reports whether p has the hashes of a dictionary block's entries.
func (p *fingerprints) cover(b *page.Block) bool {
	if p.dict != b.Dict {
		if p.dict, p.asked, p.hashes, p.names = b.Dict, 0, p.hashes[:0], p.names[:0]; p.texts == nil {
			p.equals = p.equals[:0]
		}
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
