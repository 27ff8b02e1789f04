package exec

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/spill"
)

// A spool is rows in encoded chunks, which lie in memory or on disk. Many workers write it at once.
// It is read in the order of the pieces that the rows came from, as if one had written it.
type spool struct {
	store *spill.Store
	types []*page.Type

	mu      sync.Mutex
	runs    []run
	rows    int
	bytes   int64 // about what the rows take once they are loaded
	columns []spooledColumn
}

type spooledColumn struct {
	bytes   int // encoded
	entries int // of the chunks' dictionaries; a flat chunk has one for each row
	coded   bool
}

type chunk struct {
	*spill.Chunk
	rows   int
	bytes  int64
	writer int
	unread atomic.Int32 // runs
}

// A run is the rows of a chunk that came from one piece, or from pieces that follow each other.
type run struct {
	*chunk
	piece    int
	from, to int32
}

// put stores encoded rows as the chunk of the given runs.
func (s *spool) put(data []byte, writer int, runs []run) error {
	stored, err := s.store.Put(data)
	if err != nil {
		return err
	}
	c := &chunk{Chunk: stored, rows: int(runs[len(runs)-1].to), writer: writer}
	c.bytes = int64(len(data) + 7*c.rows*len(s.types)) // integers are encoded in as little as a byte
	c.unread.Store(int32(len(runs)))
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range runs {
		r.chunk = c
		s.runs = append(s.runs, r)
	}
	s.rows, s.bytes = s.rows+c.rows, s.bytes+c.bytes
	if s.columns == nil {
		s.columns = make([]spooledColumn, len(s.types))
	}
	for i := range s.columns {
		column, rest := &s.columns[i], spill.Skip(data)
		entries := spill.Entries(data)
		if column.coded = column.coded || entries > 0; entries == 0 {
			entries = c.rows
		}
		column.bytes, column.entries, data = column.bytes+len(data)-len(rest), column.entries+entries, rest
	}
	return nil
}

// seal ends the writing.
func (s *spool) seal() {
	slices.SortStableFunc(s.runs, func(a, b run) int { return a.piece - b.piece })
}

// need returns the memory that it takes to load the rows, with so much more for each.
func (s *spool) need(perRow int64) int64 { return s.bytes + perRow*int64(s.rows) }

func (s *spool) drop() {
	for _, r := range s.runs {
		s.store.Drop(r.Chunk)
	}
}

// A use says whether rows will be read again.
type use bool

const (
	keep    use = false
	consume use = true
)

// all yields every row.
func (s *spool) all(u use) operator { return s.read(s.runs, firstColumns(len(s.types)), u) }

// read yields some columns, which ascend, of some runs.
func (s *spool) read(runs []run, columns []int, u use) operator {
	r := &spoolReader{spool: s, left: runs, wanted: columns, use: u}
	return r.next
}

// jobs hand on every row.
func (s *spool) jobs(u use) (jobs []job) {
	from, rows := 0, 0
	for i, r := range s.runs {
		if rows += int(r.to - r.from); rows >= pieceRows || i == len(s.runs)-1 {
			jobs = append(jobs, yielding(cut(s.read(s.runs[from:i+1], firstColumns(len(s.types)), u))))
			from, rows = i+1, 0
		}
	}
	return jobs
}

func (s *spool) flow(u use) flow {
	return flowOfJobs(func(context.Context) ([]job, error) { return s.jobs(u), nil })
}

type spoolReader struct {
	*spool
	left   []run
	wanted []int
	use    use
	buffer []byte
	latest []decoded // by writer, since their runs interleave
}

type decoded struct {
	of   *chunk
	rows page.Page
}

func (r *spoolReader) next(ctx context.Context) (*page.Page, error) {
	if len(r.left) == 0 {
		return nil, nil
	}
	if err := env.Proceed(ctx); err != nil {
		return nil, err
	}
	now := r.left[0]
	for r.left = r.left[1:]; len(r.latest) <= now.writer; {
		r.latest = append(r.latest, decoded{})
	}
	d := &r.latest[now.writer]
	if d.of != now.chunk {
		if err := r.decode(d, now.chunk); err != nil {
			return nil, err
		}
	}
	if r.use == consume && now.unread.Add(-1) == 0 {
		r.store.Drop(now.Chunk)
	}
	if int(now.to-now.from) == d.rows.Len {
		return &d.rows, nil
	}
	return d.rows.Slice(int(now.from), int(now.to)), nil
}

func (r *spoolReader) decode(d *decoded, c *chunk) error {
	data, err := r.store.Get(c.Chunk, &r.buffer)
	if err != nil {
		return err
	}
	d.of, d.rows.Len = c, c.rows
	at := 0
	for i, column := range r.wanted {
		for ; at < column; at++ {
			data = spill.Skip(data)
		}
		if i == len(d.rows.Blocks) {
			d.rows.Blocks = append(d.rows.Blocks, new(page.Block))
		}
		spill.Decode(d.rows.Blocks[i], r.types[column], c.rows, data)
	}
	return nil
}
