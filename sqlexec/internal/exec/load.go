package exec

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// A sortSpace has the buffers for loading and sorting one spool after another.
type sortSpace struct {
	order.Sorter
	fixed []*page.Block // by column; nil unless its values have one width
}

func (s *sortSpace) Size() int64 {
	size := s.Sorter.Size()
	for _, b := range s.fixed {
		if b != nil {
			size += b.Size()
		}
	}
	return size
}

// load is that of the spool, but the next overwrites the columns of fixed width. So they may not become a Dict.
func (s *sortSpace) load(ctx context.Context, rows *spool) (*page.Page, error) {
	for _, t := range rows.types[len(s.fixed):] {
		if s.fixed = append(s.fixed, nil); t.Storage() < page.StoreBytes {
			s.fixed[len(s.fixed)-1] = new(page.Block)
		}
	}
	return rows.loadColumns(ctx, firstColumns(len(rows.types)), consume, s.fixed)
}

// load returns all of a spool's rows as one page.
func (s *spool) load(ctx context.Context) (*page.Page, error) { return new(sortSpace).load(ctx, s) }

// loadColumns sizes each block once, with room for one more row. Values that were spooled as
// dictionaries stay one, so the page takes no more than the spool has foreseen. It fills those of
// spare that are not nil.
func (s *spool) loadColumns(ctx context.Context, columns []int, u use, spare []*page.Block) (*page.Page, error) {
	if err := keys.CheckRows(s.rows); err != nil {
		return nil, err
	}
	loaders, rows := make([]loader, len(columns)), &page.Page{Len: s.rows}
	for i, c := range columns {
		loaders[i] = s.newLoader(c, cmp.Or(spare[i], new(page.Block)))
		rows.Blocks = append(rows.Blocks, loaders[i].block)
	}
	return rows, forEach(ctx, s.read(s.runs, columns, u), func(p *page.Page) error {
		for i, b := range p.Blocks {
			if err := loaders[i].add(b); err != nil {
				return err
			}
		}
		return nil
	})
}

// A loader joins the chunks of one column.
type loader struct {
	block   *page.Block
	unique  *keys.Table // of block's dictionary, if that is worth keeping free of repeats
	entries *page.Block // the latest dictionary
	places  []int32     // of its entries in block's
}

func (s *spool) newLoader(c int, values *page.Block) loader {
	t, l := s.types[c], loader{block: values}
	if values.Reset(t); s.rows == 0 {
		return l
	}
	column := s.columns[c]
	if column.coded && t.Storage() == page.StoreBytes && column.entries < s.rows/4 {
		l.unique = keys.New(t)
		values = l.unique.Keys[0]
	} else if keys.Reserve(values, column.entries+1); t.Storage() == page.StoreBytes {
		values.Data = make([]byte, 0, min(column.bytes-4*column.entries, page.MaxBlockBytes))
	}
	if column.coded {
		l.block = &page.Block{Type: t, Shape: page.Dictionary, Dict: values, IDs: make([]int32, 0, s.rows+1)}
	}
	return l
}

func (l *loader) add(src *page.Block) error {
	b := l.block
	if b.Shape == page.Flat {
		b.AppendRange(src, 0, src.Len)
		return keys.CheckSize(b)
	}
	if src.Shape == page.Flat {
		l.enter(src)
		b.IDs = append(b.IDs, l.places...)
	} else {
		if src.Dict != l.entries {
			l.enter(src.Dict)
		}
		for _, id := range src.IDs {
			b.IDs = append(b.IDs, l.places[id])
		}
	}
	b.Len = len(b.IDs)
	return keys.CheckSize(b.Dict)
}

func (l *loader) enter(entries *page.Block) {
	if l.entries = entries; l.unique != nil {
		l.places, _ = l.unique.Insert([]*page.Block{entries})
		return
	}
	dict := l.block.Dict
	l.places = page.Resized(l.places, entries.Len)
	for i := range l.places {
		l.places[i] = int32(dict.Len + i)
	}
	dict.AppendRange(entries, 0, entries.Len)
}

// sample returns up to n rows from all over the spool, which has some, in no more than about so many
// bytes. It has only the given columns, each at its position in a row.
func (s *spool) sample(ctx context.Context, columns []int, n int, bytes int64) ([]*page.Block, error) {
	const perPlace = 8
	columns = slices.Compact(slices.Sorted(slices.Values(columns)))
	width := 1
	for _, c := range columns {
		width += s.columns[c].bytes / s.columns[c].entries
	}
	n = max(1, min(n, s.rows, int(bytes)/width))
	var (
		runs   []run
		counts []int
		passed int
	)
	places := (n + perPlace - 1) / perPlace
	for _, r := range s.runs {
		before := passed
		passed += int(r.to - r.from)
		if hits := (2*passed*places/s.rows+1)/2 - (2*before*places/s.rows+1)/2; hits > 0 {
			runs, counts = append(runs, r), append(counts, min(n, hits*perPlace))
		}
	}
	var (
		sample, some page.Page
		rows         []int32
	)
	random := rand.New(rand.NewPCG(uint64(s.rows), 0)) //nolint:gosec // it only evens out the work
	err := forEach(ctx, s.read(runs, columns, keep), func(p *page.Page) error {
		for rows = rows[:0]; len(rows) < counts[0]; {
			rows = append(rows, random.Int32N(int32(p.Len)))
		}
		counts = counts[1:]
		some.Select(p, rows)
		return keys.Append(&sample, &some)
	})
	blocks := make([]*page.Block, len(s.types))
	for i, b := range sample.Blocks {
		blocks[columns[i]] = b
	}
	return blocks, err
}
