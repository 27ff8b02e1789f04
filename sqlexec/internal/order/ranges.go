package order

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

// MostRanges keeps the number of a way within a byte.
const MostRanges = 128

// Ranges deal rows into ways that follow each other in sort order. Way 2i holds the rows between
// the bounds i-1 and i, and way 2i+1 those that tie with bound i, which need no more sorting.
type Ranges struct {
	keys   []Key
	bounds []*page.Block // the keys' columns, by their positions in a row
	count  int
	prefix []byte             // of the first key, in all bounds
	words  [MostRanges]uint64 // of the bounds, and then the greatest word
}

// NewRanges picks bounds from a sample of rows, of which it needs only the keys' columns, for
// about n ranges of equal size. There is at least one bound.
func NewRanges(ctx context.Context, keys []Key, sample []*page.Block, n int) (*Ranges, error) {
	first := keys[0].Column
	sorted, err := Sort(ctx, keys, sample, sample[first].Len)
	if err != nil {
		return nil, err
	}
	picked := make([]int32, max(min(n, MostRanges)-1, 1))
	for i := range picked {
		picked[i] = sorted[(i+1)*len(sorted)/(len(picked)+1)]
	}
	picked = slices.CompactFunc(picked, func(a, b int32) bool { return Compare(keys, sample, int(a), sample, int(b)) == 0 })
	r := &Ranges{keys: keys, bounds: make([]*page.Block, len(sample)), count: len(picked)}
	for _, key := range keys {
		r.bounds[key.Column] = page.NewBlock(sample[key.Column].Type)
		r.bounds[key.Column].AppendRows(sample[key.Column], picked)
	}
	r.prefix = CommonPrefix(r.bounds[first])
	for i := copy(r.words[:], keys[0].Words(r.bounds[first], r.prefix, nil)); i < len(r.words); i++ {
		r.words[i] = math.MaxUint64
	}
	return r, nil
}

// CommonPrefix returns what all the text in b starts with.
func CommonPrefix(b *page.Block) (prefix []byte) {
	found := false
	for row := 0; b.Type.Storage() == page.StoreBytes && row < b.Len; row++ {
		if b.IsNull(row) {
			continue
		}
		values, at := b.At(row)
		text := values.Bytes(at)
		if !found {
			prefix, found = text, true
		}
		same := 0
		for same < min(len(prefix), len(text)) && prefix[same] == text[same] {
			same++
		}
		prefix = prefix[:same]
	}
	return prefix
}

// Ways returns the number of ways.
func (r *Ranges) Ways() int { return 2*r.count + 1 }

// IsTie reports whether all rows of a way tie.
func IsTie(way int) bool { return way%2 == 1 }

// Router returns a function, for one goroutine, that sets the way of each row.
func (r *Ranges) Router() func(columns []*page.Block, ways []uint8) {
	var words []uint64
	return func(columns []*page.Block, ways []uint8) {
		words = r.keys[0].Words(columns[r.keys[0].Column], r.prefix, words)
		for row, word := range words {
			var below uint64
			for step := uint64(MostRanges / 2); step > 0; step /= 2 {
				_, less := bits.Sub64(r.words[(below+step-1)%MostRanges], word, 0)
				below += step & -less
			}
			if ways[row] = uint8(2 * below); r.words[below%MostRanges] == word {
				ways[row] = r.settle(columns, row, int(below))
			}
		}
	}
}

// settle finds the way of a row whose word is that of the bound at low, and perhaps of later ones.
func (r *Ranges) settle(columns []*page.Block, row, low int) uint8 {
	high := low
	for high < r.count && r.words[high] == r.words[low] {
		high++
	}
	for low < high {
		middle := (low + high) / 2
		switch side := Compare(r.keys, columns, row, r.bounds, middle); {
		case side == 0:
			return uint8(2*middle + 1)
		case side < 0:
			high = middle
		default:
			low = middle + 1
		}
	}
	return uint8(2 * low)
}
