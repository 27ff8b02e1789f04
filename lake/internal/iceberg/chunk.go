package iceberg

import (
	"sync"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A chunk is some rows of a manifest, in flat blocks that never change. Queries share it through the cache.
type chunk struct {
	*page.Page
	files, bytes int64 // of the live entries
	// rowsBefore counts, at each entry and past the last, the rows of the manifest's earlier files that inherit their ids.
	rowsBefore []int64

	mu        sync.Mutex
	envelopes map[envelopeKey]domain.Bounds
}

// An envelopeKey has the type, since a column's bounds are read differently once it is promoted.
type envelopeKey struct {
	id, precision int
	kind          page.Kind
}

func newChunk(fields []page.Field, borrowed *page.Page, from int, rowsBefore int64) *chunk {
	c := &chunk{Page: page.NewPage(fields), envelopes: map[envelopeKey]domain.Bounds{}}
	c.Len = borrowed.Len - from
	for i, block := range c.Blocks {
		block.AppendRange(borrowed.Blocks[i], from, borrowed.Len)
	}
	c.rowsBefore = make([]int64, c.Len+1)
	c.rowsBefore[0] = rowsBefore
	for b, row := (&batch{chunk: c}), 0; row < c.Len; row++ {
		if e := (entry{b, row}); e.status() != statusDeleted {
			if c.files, c.bytes = c.files+1, c.bytes+e.number(fileSize); e.field(fileFirstRowID).IsNull(row) {
				rowsBefore += e.number(fileRowCount)
			}
		}
		c.rowsBefore[row+1] = rowsBefore
	}
	return c
}

func (b *batch) live(yield func(entry) bool) {
	for row := range b.Len {
		if e := (entry{b, row}); e.status() != statusDeleted && !yield(e) {
			return
		}
	}
}

// envelope returns bounds on a column in all of the batch's files. It is worked out once, so
// that a repeated query can pass over the batch without a look at each entry.
func (b *batch) envelope(c *column) domain.Bounds {
	b.mu.Lock()
	defer b.mu.Unlock()
	key := envelopeKey{c.ID, c.Type.Precision, c.Type.Kind}
	all, known := b.envelopes[key]
	if known {
		return all
	}
	all = domain.Bounds{NoNulls: true, NoNaN: true}
	for e := range b.live {
		one := e.bounds(c)
		if !one.AllNull && (one.Min.IsNull() || one.Max.IsNull()) {
			all = domain.Bounds{}
			break
		}
		if all.NoNulls, all.NoNaN = all.NoNulls && one.NoNulls, all.NoNaN && one.NoNaN; !one.AllNull {
			all.Min, all.Max = widened(all.Min, all.Max, one.Min, one.Max)
		}
	}
	b.envelopes[key] = all
	return all
}

func (b *batch) validate() error {
	for row := range b.Len {
		e := entry{b, row}
		switch {
		case b.Blocks[entryStatus].IsNull(row) || e.text(filePath) == "":
			return errs.Corruptf("a manifest entry has no status or no file")
		case e.status() < statusExisting || e.status() > statusDeleted:
			return errs.Unsupportedf("Iceberg manifest entry status %d", e.status())
		case (e.number(fileContent) == contentData) != (b.manifest.content == contentData):
			return errs.Corruptf("a manifest mixes data files and delete files")
		}
	}
	return nil
}
