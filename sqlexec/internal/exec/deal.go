package exec

import (
	"context"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/spill"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
)

const (
	// A dealer gathers this many rows for each way before it writes them, and at most mostDealtRows.
	dealtRowsPerWay = 768
	mostDealtRows   = 64 * page.BatchRows
	mostChunkRows   = 4 * page.BatchRows
	// Fewer rows than this are not worth sharing between workers.
	fewRows = 16 * page.BatchRows
)

// A router sets the way of each row, for one goroutine.
type router func(columns []*page.Block, ways []uint8)

// A deal shares the rows of many workers out between spools, its ways.
type deal struct {
	*keeper
	ways      []*spool
	newRouter func() router // nil if there is one way
	// newSieve, unless nil, makes a function that lists the rows worth keeping, in order.
	newSieve func() func(context.Context, *page.Page) ([]int32, error)

	dealing sync.Mutex
	dealers []*dealer
}

func (k *keeper) newDeal(types []*page.Type, ways int, newRouter func() router) *deal {
	d := &deal{keeper: k, ways: make([]*spool, ways), newRouter: newRouter}
	spools := make([]spool, ways)
	for way := range spools {
		spools[way].store, spools[way].types = k.store, types
		d.ways[way] = &spools[way]
	}
	return d
}

// hashWays is enough for a way's table to suit the processor's caches, and for all workers to have several.
func (q *query) hashWays() int { return min(max(64, 4*q.workers), 256) }

// dealByHash routes rows by some columns. Each level has routes of its own, so a way can be dealt again.
func (k *keeper) dealByHash(types []*page.Type, columns []int, level int) *deal {
	return k.newDeal(types, k.hashWays(), func() router { return hashRouter(columns, k.hashWays(), level) })
}

func hashRouter(columns []int, ways, level int) router {
	r := keys.Router{Ways: ways, Level: level}
	return func(blocks []*page.Block, ways []uint8) { r.Route(pickFrom(blocks, columns), ways) }
}

// divides reports whether dealing a way again is likely to help, given the rows that it was dealt from.
// If it got nearly all of them, they share a key.
func divides(rows, from int) bool { return rows > 1 && rows < from-from/10 }

// collect spools all of a flow.
func (k *keeper) collect(ctx context.Context, f flow, types []*page.Type) (*spool, error) {
	d := k.newDeal(types, 1, nil)
	return d.ways[0], d.all(ctx, f)
}

// all deals a whole flow.
func (d *deal) all(ctx context.Context, f flow) error {
	if err := d.drain(ctx, f, func() sink { return d.newDealer().add }); err != nil {
		return err
	}
	return d.finish(ctx)
}

// keepFewTogether makes every row take way 0, if they are few or one worker has them, and none has been dealt yet.
func (d *deal) keepFewTogether() {
	rows, bytes := 0, int64(0)
	for _, w := range d.dealers {
		if rows, bytes = rows+w.held.Len, bytes+w.bytes; w.route != nil {
			return
		}
	}
	if (rows < fewRows || d.workers == 1) && bytes < d.share()/4 {
		d.newRouter = nil
	}
}

// finish writes what the dealers still hold, after which the ways can be read.
func (d *deal) finish(ctx context.Context) error {
	dealers := d.dealers
	if d.dealers = nil; len(dealers) == 0 {
		return nil
	}
	err := d.spread(ctx, len(dealers), func(ctx context.Context, i int) error {
		defer dealers[i].memory.Close()
		err := dealers[i].flush(ctx)
		dealers[i].buffers = buffers{}
		return err
	})
	for _, s := range d.ways {
		s.seal()
	}
	return err
}

func (d *deal) rows() (n int) {
	for _, s := range d.ways {
		n += s.rows
	}
	return n
}

// A dealer is one worker's part of a deal.
type dealer struct {
	*deal
	buffers
	number int
	memory *env.Account
	bytes  int64
	starts []pieceStart
	latest int // piece
}

type buffers struct {
	held, grouped page.Page
	spare         page.Block
	route         router
	sieve         func(context.Context, *page.Page) ([]int32, error)
	routes        []uint8
	listed, order []int32
	runs          []run
	codec         spill.Codec
	data          []byte
}

type pieceStart struct {
	piece int
	row   int32
}

func (d *deal) newDealer() *dealer {
	d.dealing.Lock()
	defer d.dealing.Unlock()
	w := &dealer{deal: d, number: len(d.dealers), memory: d.account()}
	if d.dealers = append(d.dealers, w); d.newSieve != nil {
		w.sieve = d.newSieve()
	}
	return w
}

// add is a sink.
func (w *dealer) add(ctx context.Context, piece int, p *page.Page) error {
	// Writing takes a second copy of the rows, and then their encoding.
	budget, enough := min(w.share()/8, page.BatchBytes), min(dealtRowsPerWay*len(w.ways), mostDealtRows)
	if w.sieve != nil {
		enough = mostDealtRows
	}
	more := w.cost(p)
	if w.held.Len > 0 && w.bytes+more > budget {
		if err := w.flush(ctx); err != nil {
			return err
		}
		more = w.cost(p)
	}
	if w.held.Len == 0 || piece > w.latest+1 {
		w.starts = append(w.starts, pieceStart{piece, int32(w.held.Len)})
	}
	if w.latest = piece; w.held.Len == 0 && p.Len >= enough {
		return w.write(ctx, p)
	}
	w.hold(p)
	w.bytes += more
	w.memory.Overdraw(w.held.Size() + w.grouped.Size() + int64(cap(w.data)+8*cap(w.order)))
	if w.held.Len >= enough || w.bytes > budget {
		return w.flush(ctx)
	}
	return nil
}

// extends reports whether src can join b without either being made flat.
func extends(b, src *page.Block) bool {
	return b.Shape == src.Shape && (b.Shape == page.Flat || b.Dict == src.Dict)
}

// cost returns the bytes that holding p would add.
func (w *dealer) cost(p *page.Page) (bytes int64) {
	for c, src := range p.Blocks {
		switch {
		case w.held.Len > 0 && !extends(w.held.Blocks[c], src):
			if bytes += src.FlatBytes(0, p.Len); w.held.Blocks[c].Shape != page.Flat {
				bytes += w.held.Blocks[c].FlatBytes(0, w.held.Len)
			}
		case src.Shape == page.Flat:
			bytes += src.FlatBytes(0, p.Len)
		case src.Dict.Size() > page.BatchBytes/4:
			bytes += src.FlatBytes(0, p.Len) // its entries may not repeat
		default:
			bytes += 4 * int64(p.Len)
		}
	}
	return bytes
}

func (w *dealer) hold(p *page.Page) {
	if w.held.Len == 0 {
		w.held.Copy(p)
		return
	}
	for c, src := range p.Blocks {
		b := w.held.Blocks[c]
		if b.Shape != page.Flat && !extends(b, src) {
			w.spare.Copy(b)
			b.Flatten(&w.spare)
		}
		switch b.Shape {
		case page.Flat:
			b.AppendRange(src, 0, p.Len)
		case page.Dictionary:
			b.IDs, b.Len = append(b.IDs, src.IDs...), b.Len+p.Len
		case page.Constant:
			b.Len += p.Len
		}
	}
	w.held.Len += p.Len
}

func (w *dealer) flush(ctx context.Context) error {
	if w.held.Len == 0 {
		return nil
	}
	err := w.write(ctx, &w.held)
	w.held.Len, w.bytes = 0, 0
	return err
}

// write puts each row of p in its way.
func (w *dealer) write(ctx context.Context, p *page.Page) (err error) {
	defer func() { w.starts = w.starts[:0] }()
	var rows []int32
	if w.sieve == nil {
		w.listed = page.AllRows(w.listed, p.Len)
		rows = w.listed
	} else if rows, err = w.sieve(ctx, p); err != nil {
		return err
	}
	ends := []int32{int32(len(rows))}
	if w.newRouter != nil {
		rows, ends = w.group(p, rows)
	}
	if w.newRouter != nil || len(rows) < p.Len {
		w.grouped.Select(p, rows)
		p = &w.grouped
	}
	from := 0
	for way, end := range ends {
		for from < int(end) {
			to := min(from+mostChunkRows, int(end))
			if err := w.put(ctx, w.ways[way], p, from, rows[from:to]); err != nil {
				return err
			}
			from = to
		}
	}
	return nil
}

// group is a counting sort of rows by their ways. It also returns where each way ends.
func (w *dealer) group(p *page.Page, rows []int32) (grouped, ends []int32) {
	if w.route == nil {
		w.route = w.newRouter()
	}
	w.routes = page.Resized(w.routes, p.Len)
	for from := 0; from < p.Len; from += 2 * page.BatchRows {
		to := min(from+2*page.BatchRows, p.Len)
		w.route(p.Slice(from, to).Blocks, w.routes[from:to])
	}
	w.order = page.Resized(w.order, len(rows))
	return w.order, groupByWay(w.order, rows, w.routes)[:len(w.ways)]
}

// groupByWay fills grouped with rows in the order of their routes, and returns where each way ends.
func groupByWay(grouped, rows []int32, routes []uint8) []int32 {
	var ends [256]int32
	for _, row := range rows {
		ends[routes[row]]++
	}
	var start int32
	for way, count := range ends {
		ends[way], start = start, start+count
	}
	for _, row := range rows {
		end := &ends[routes[row]]
		grouped[*end] = row
		*end++
	}
	return ends[:]
}

// put writes one chunk: the rows of p from a position on, which were the given rows as they came.
func (w *dealer) put(ctx context.Context, to *spool, p *page.Page, from int, rows []int32) error {
	if err := env.Proceed(ctx); err != nil {
		return err
	}
	w.data, w.runs = w.data[:0], w.runs[:0]
	for _, b := range p.Blocks {
		if len(rows) < p.Len {
			b = b.Slice(from, from+len(rows))
		}
		w.data = w.codec.Encode(w.data, b)
	}
	var first int32
	for i, start := range w.starts {
		end := int32(len(rows))
		if i+1 < len(w.starts) {
			for end = first; int(end) < len(rows) && rows[end] < w.starts[i+1].row; {
				end++
			}
		}
		if end > first {
			w.runs, first = append(w.runs, run{piece: start.piece, from: first, to: end}), end
		}
	}
	return to.put(w.data, w.number, w.runs)
}
