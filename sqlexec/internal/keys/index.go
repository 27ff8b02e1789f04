package keys

import (
	"context"
	"math"
	"math/bits"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
)

// IndexBytesPerRow is about what an Index takes beside its keys.
const IndexBytesPerRow = 32

// taskRows is how many rows one task of building an Index takes.
const taskRows = 32 * page.BatchRows

// Integers are indexed by an array while their range is small or nearly full, and then by a rankedSet.
const (
	cachedSpan          = 1 << 13
	maxRankedSparseness = 192
)

// An Index finds the rows of some columns that no longer change. A key's id is one of its rows.
type Index struct {
	table Table
	// The rows with key id are Rows[Starts[id]:Starts[id+1]]. Both are nil if no key comes twice,
	// or if they were not asked for.
	Starts, Rows []int32
	Distinct     int
}

// Finder returns a reader of x. Many may run at once.
func (x *Index) Finder() *Finder { return x.table.Finder() }

// Size returns the bytes that x holds beside its keys.
func (x *Index) Size() int64 { return x.table.indexSize() + 4*int64(len(x.Starts)+len(x.Rows)) }

// IDs lists the id of each key.
func (x *Index) IDs() []int32 {
	ids, f, rows := make([]int32, 0, x.Distinct), x.Finder(), page.Page{Blocks: x.table.Keys}
	for from := 0; len(ids) < x.Distinct; from += page.BatchRows {
		for i, id := range f.Find(rows.Slice(from, min(from+page.BatchRows, x.table.Len())).Blocks) {
			if int(id) == from+i {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// Spread runs tasks 0 up to n, and returns when all have ended.
type Spread func(ctx context.Context, n int, task func(ctx context.Context, i int) error) error

func inTurn(ctx context.Context, n int, task func(context.Context, int) error) error {
	for i := range n {
		if err := task(ctx, i); err != nil {
			return err
		}
	}
	return nil
}

// An indexer fills one table from many goroutines, which claim its slots by compare-and-swap.
type indexer struct {
	*Index
	rows     page.Page
	spread   Spread
	listRows bool
	shared   bool      // tasks may run at once
	ids      [][]int32 // of each task's rows; nil where each id is its row
}

// NewIndex indexes flat columns, which it keeps. It lists each key's rows if asked to. Without a
// spread it works alone, and then they ascend.
func NewIndex(ctx context.Context, columns []*page.Block, listRows bool, spread Spread) (*Index, error) {
	n := columns[0].Len
	x := indexer{Index: &Index{table: Table{Keys: columns}}, rows: page.Page{Len: n, Blocks: columns}, spread: spread}
	x.ids, x.listRows = make([][]int32, (n+taskRows-1)/taskRows), listRows
	if x.shared = spread != nil && n > taskRows; !x.shared {
		x.spread = inTurn
	}
	if len(columns) > 1 || columns[0].Type.Storage() != page.StoreInt {
		x.table.rows.reserve(n - n/4)
	} else if err := x.layOutInts(ctx); err != nil {
		return nil, err
	}
	var repeats atomic.Int64
	err := x.spread(ctx, len(x.ids), func(ctx context.Context, task int) error {
		found, err := x.insert(ctx, task)
		repeats.Add(int64(found))
		return err
	})
	if x.Distinct = n - int(repeats.Load()); err == nil && listRows && x.Distinct < n {
		err = x.groupRows(ctx)
	}
	return x.Index, err
}

func (x *indexer) bounds(task int) (from, to int) {
	return task * taskRows, min((task+1)*taskRows, x.rows.Len)
}

func (x *indexer) layOutInts(ctx context.Context) error {
	b, lows, highs := x.rows.Blocks[0], make([]int64, len(x.ids)), make([]int64, len(x.ids))
	err := x.spread(ctx, len(x.ids), func(_ context.Context, task int) error {
		low, high := int64(math.MaxInt64), int64(math.MinInt64)
		for row, to := x.bounds(task); row < to; row++ {
			if b.Nulls == nil || !b.Nulls[row] {
				low, high = min(low, b.Ints[row]), max(high, b.Ints[row])
			}
		}
		lows[task], highs[task] = low, high
		return nil
	})
	ints := &intIndex{nullID: int32(slices.Index(b.Nulls, true))}
	x.table.ints = ints
	low, high := slices.Min(append(lows, math.MaxInt64)), slices.Max(append(highs, math.MinInt64))
	switch {
	case err != nil || low > high:
	case uint64(high-low) <= uint64(max(2*b.Len, cachedSpan)):
		ints.dense, ints.base = emptySlots[int32](int(high-low+1)), low
	case uint64(high-low) <= uint64(max(b.Len*maxRankedSparseness, minBuiltSpan)):
		return x.layOutRanked(ctx, low, high)
	default:
		width, sieveWidth := bits.Len(uint(b.Len+b.Len/2)), bits.Len(uint(b.Len)|63)+4
		ints.slots, ints.shift = emptySlots[intSlot](1<<width), uint8(64-width)
		ints.sieve, ints.sieveShift = make([]uint64, 1<<(sieveWidth-6)), uint8(64-sieveWidth)
	}
	return err
}

// insert adds a task's rows, and returns how many of their keys were there already.
func (x *indexer) insert(ctx context.Context, task int) (repeats int, err error) {
	f := x.table.Finder()
	first, end := x.bounds(task)
	for from := first; from < end; from += page.BatchRows {
		if err := env.Proceed(ctx); err != nil {
			return 0, err
		}
		batch := x.rows.Slice(from, min(from+page.BatchRows, end))
		if f.ids = page.Resized(f.ids, batch.Len); x.table.ints != nil {
			x.insertInts(f, batch.Blocks[0], int32(from))
		} else {
			x.insertRows(f, batch.Blocks, int32(from))
		}
		for i, id := range f.ids {
			if id != int32(from+i) {
				repeats++
			}
		}
		if repeats > 0 && x.listRows {
			if x.ids[task] == nil {
				x.ids[task] = appendRun(make([]int32, 0, end-first), first, from)
			}
			x.ids[task] = append(x.ids[task], f.ids...)
		}
	}
	return repeats, nil
}

func appendRun(ids []int32, from, to int) []int32 {
	for row := from; row < to; row++ {
		ids = append(ids, int32(row))
	}
	return ids
}

// claim puts value in an empty slot, and returns what the slot then holds.
func (x *indexer) claim(slot *int32, value int32) int32 {
	held := atomic.LoadInt32(slot)
	switch {
	case held != 0:
		return held
	case !x.shared:
		*slot = value
	case !atomic.CompareAndSwapInt32(slot, 0, value):
		return atomic.LoadInt32(slot)
	}
	return value
}

func (x *indexer) insertInts(f *Finder, b *page.Block, first int32) {
	ints := x.table.ints
	if len(ints.slots) > cachedSlots {
		for _, key := range b.Ints {
			f.touched += uint64(atomic.LoadInt32(&ints.slots[ints.home(key)].id))
		}
	}
	for i, key := range b.Ints {
		switch row := first + int32(i); {
		case b.Nulls != nil && b.Nulls[i]:
			f.ids[i] = ints.nullID
		case x.table.ranked != nil:
			f.ids[i] = x.claim(&x.table.ranked.ids[x.table.ranked.rank(key)], row+1) - 1
		case ints.dense != nil:
			f.ids[i] = x.claim(&ints.dense[key-ints.base], row+1) - 1
		default:
			f.ids[i] = x.insertHashed(key, row)
		}
	}
}

func (x *indexer) insertHashed(key int64, row int32) int32 {
	const filling = -1
	ints := x.table.ints
	for at := ints.home(key); ; at = (at + 1) & uint64(len(ints.slots)-1) {
		slot, bit := &ints.slots[at], uint64(key)*goldenRatio>>ints.sieveShift
		switch {
		case atomic.LoadInt32(&slot.id) != 0:
		case !x.shared:
			*slot = intSlot{key, row + 1}
			ints.sieve[bit/64] |= 1 << (bit % 64)
			return row
		case atomic.CompareAndSwapInt32(&slot.id, 0, filling):
			slot.key = key
			atomic.StoreInt32(&slot.id, row+1)
			atomic.OrUint64(&ints.sieve[bit/64], 1<<(bit%64))
			return row
		}
		for atomic.LoadInt32(&slot.id) == filling {
			runtime.Gosched()
		}
		if slot.key == key {
			return atomic.LoadInt32(&slot.id) - 1
		}
	}
}

func (x *indexer) insertRows(f *Finder, columns []*page.Block, first int32) {
	f.hash(columns)
	if index := &x.table.rows; len(index.slots) > cachedSlots {
		for _, h := range f.hashes {
			f.touched += atomic.LoadUint64(&index.slots[h>>index.shift])
		}
	}
	f.matched, f.differs = f.matched[:0], f.differs[:0]
	for i, h := range f.hashes {
		if f.ids[i] = x.insertRow(h, first+int32(i), false); f.ids[i] != first+int32(i) {
			f.matched = append(f.matched, int32(i))
		}
	}
	for c, stored := range x.table.Keys {
		f.noteDiffering(f.columns[c], stored, f.matched)
	}
	for _, i := range f.differs {
		f.ids[i] = x.insertRow(f.hashes[i], first+i, true)
	}
}

// insertRow returns the id of the first key with the row's hash or, if exact, of the row's own key.
func (x *indexer) insertRow(h uint64, row int32, exact bool) int32 {
	slots := x.table.rows.slots
	for at := h >> x.table.rows.shift; ; at = (at + 1) & uint64(len(slots)-1) {
		slot := atomic.LoadUint64(&slots[at])
		switch {
		case slot != 0:
		case !x.shared:
			slots[at] = h | uint64(row+1)
			return row
		case atomic.CompareAndSwapUint64(&slots[at], 0, h|uint64(row+1)):
			return row
		default:
			slot = atomic.LoadUint64(&slots[at])
		}
		if id := int32(slot) - 1; slot&hashBits == h && (!exact || x.sameKey(row, id)) {
			return id
		}
	}
}

func (x *indexer) sameKey(row, other int32) bool {
	return !slices.ContainsFunc(x.table.Keys, func(b *page.Block) bool { return page.Compare(b, int(row), b, int(other)) != 0 })
}

// groupRows is a counting sort of the rows by their ids.
func (x *indexer) groupRows(ctx context.Context) error {
	starts, rows := make([]int32, x.rows.Len+2), make([]int32, x.rows.Len)
	err := x.spread(ctx, len(x.ids), func(ctx context.Context, task int) error {
		if from, to := x.bounds(task); x.ids[task] == nil {
			x.ids[task] = appendRun(make([]int32, 0, to-from), from, to)
		}
		for _, id := range x.ids[task] {
			x.count(&starts[id+2])
		}
		return env.Proceed(ctx)
	})
	if err != nil {
		return err
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	x.Starts, x.Rows = starts[:x.rows.Len+1], rows
	return x.spread(ctx, len(x.ids), func(ctx context.Context, task int) error {
		for i, id := range x.ids[task] {
			rows[x.count(&starts[id+1])] = int32(task*taskRows + i)
		}
		return env.Proceed(ctx)
	})
}

// count adds one to n, and returns what it was.
func (x *indexer) count(n *int32) int32 {
	if x.shared {
		return atomic.AddInt32(n, 1) - 1
	}
	*n++
	return *n - 1
}
