package text

import (
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A keySet finds the repeats among the keys of one map.
type keySet struct {
	first int // the map's first row in the Block of keys
	rows  map[uint64][]int
}

func (s *keySet) start(keys *page.Block) { s.first, s.rows = keys.Len, nil }

// admit keeps the key that was added last, or drops it if it is NULL or the map has it.
func (s *keySet) admit(keys *page.Block) bool {
	last := keys.Len - 1
	if keys.IsNull(last) || s.repeats(keys, last) {
		keys.Truncate(last)
		return false
	}
	return true
}

func (s *keySet) repeats(keys *page.Block, last int) bool {
	const compared = 32 // keys before the rest are hashed
	for i := s.first; i < min(last, s.first+compared); i++ {
		if page.Compare(keys, i, keys, last) == 0 {
			return true
		}
	}
	if last < s.first+compared {
		return false
	}
	if s.rows == nil {
		s.rows = map[uint64][]int{}
	}
	hash := page.Fingerprint(keys, last)
	for _, i := range s.rows[hash] {
		if page.Compare(keys, i, keys, last) == 0 {
			return true
		}
	}
	s.rows[hash] = append(s.rows[hash], last)
	return false
}

// mostItems returns how many items of an ARRAY or MAP a Block may gain from one batch. An item can
// be one byte of text, and fill an entry for each field of a wide ROW.
func mostItems(t *page.Type) int { return maxItems / max(1, fieldEntries(t)) }

func fieldEntries(t *page.Type) (entries int) {
	for _, f := range t.Fields {
		if entries++; f.Type.Kind == page.Row {
			entries += fieldEntries(f.Type)
		}
	}
	return entries
}

var errTooManyItems = errs.New(errs.Limit, "the arrays and maps of one batch hold more than %d values", maxItems)

func appendNull(dst *page.Block, _ []byte) error {
	dst.AppendNull()
	return nil
}
