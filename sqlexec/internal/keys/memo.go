package keys

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

// A memo is worth its upkeep only while it is small, or while it saves hashing strings.
const (
	maxMemoOfInts    = 1 << 12
	maxMemoOfColumns = 1 << 17
	maxMemoOfColumn  = 1 << 20
)

// entriesPerRow is how much of a memo each row that has had its dictionaries pays for clearing.
const entriesPerRow = 16

// Entries of a memo that are not ids.
const (
	unseen  = -2
	pending = -3
)

// memo remembers the id of each combination of dictionary entries, so that a key is hashed once
// per dictionary and not once per row.
type memo struct {
	dicts []*page.Block
	asked int     // rows that have had them
	known []int32 // empty until those pay for it

	codes   []int32
	ids     []int32
	missing []int32
	sample  page.Page
}

func (m *memo) size() int64 { return 4 * int64(cap(m.known)) }

// adopt reports whether the columns suit a memo, and starts afresh if their dictionaries are new.
func (m *memo) adopt(columns []*page.Block, ints bool) bool {
	limit := maxMemoOfColumns
	if ints {
		limit = maxMemoOfInts
	} else if len(columns) == 1 {
		limit = maxMemoOfColumn
	}
	combinations := 1
	for _, b := range columns {
		if b.Shape == page.Flat {
			return false
		}
		if combinations *= b.Dict.Len; combinations > limit {
			return false
		}
	}
	if !slices.EqualFunc(columns, m.dicts, func(b, dict *page.Block) bool { return b.Dict == dict }) {
		m.dicts, m.asked, m.known = m.dicts[:0], 0, m.known[:0]
		for _, b := range columns {
			m.dicts = append(m.dicts, b.Dict)
		}
	}
	if m.asked += columns[0].Len; len(m.known) > 0 || combinations > max(entriesPerRow*m.asked, maxMemoOfInts) {
		return len(m.known) > 0
	}
	m.known = page.Resized(m.known[:0], combinations)
	for i := range m.known {
		m.known[i] = unseen
	}
	return true
}

// encode returns the position in known of each row.
func (m *memo) encode(columns []*page.Block) []int32 {
	var codes []int32
	m.codes = page.Resized(m.codes, columns[0].Len)
	for _, b := range columns {
		switch {
		case b.Shape == page.Constant:
		case codes == nil:
			codes = b.IDs
		default:
			radix, ids, combined := int32(b.Dict.Len), b.IDs[:len(codes)], m.codes[:len(codes)]
			for i, code := range codes {
				combined[i] = code*radix + ids[i]
			}
			codes = combined
		}
	}
	if codes == nil {
		clear(m.codes)
		return m.codes
	}
	return codes
}

// recall fills ids, and reports whether none is unseen.
func (m *memo) recall(codes []int32) bool {
	m.ids = page.Resized(m.ids, len(codes))
	known, ids, signs := m.known, m.ids[:len(codes)], int32(0)
	for ; len(codes) >= 4 && len(ids) >= 4; codes, ids = codes[4:], ids[4:] {
		a, b, c, d := known[codes[0]], known[codes[1]], known[codes[2]], known[codes[3]]
		ids[0], ids[1], ids[2], ids[3] = a, b, c, d
		signs |= (a - Absent) | (b - Absent) | (c - Absent) | (d - Absent)
	}
	for i, code := range codes {
		id := known[code]
		ids[i] = id
		signs |= id - Absent
	}
	return signs >= 0
}

func (f *Finder) findByDictionary(columns []*page.Block) []int32 {
	m := &f.memo
	codes := m.encode(columns)
	if m.recall(codes) {
		return m.ids
	}
	m.missing = m.missing[:0]
	for i, code := range codes {
		if m.known[code] == unseen {
			m.known[code] = pending
			m.missing = append(m.missing, int32(i))
		}
	}
	m.sample.Select(&page.Page{Blocks: columns}, m.missing)
	for i, id := range f.findByValue(m.sample.Blocks) {
		m.known[codes[m.missing[i]]] = id
	}
	if f.inserts {
		renumber(f.table.fresh, m.missing)
	}
	m.recall(codes)
	return m.ids
}

// renumber turns positions in a selection into the rows that were selected.
func renumber(positions, selected []int32) {
	for i, at := range positions {
		positions[i] = selected[at]
	}
}
