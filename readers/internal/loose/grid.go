package loose

import "github.com/lakesql/lakesql/internal/page"

// A cell is where a value lies in a window, inside any quotes. An empty one without quotes is NULL.
type cell struct {
	from, to        int32
	quoted, escaped bool
}

func isEmpty(c cell) bool  { return c.from == c.to }
func isAbsent(c cell) bool { return c.from == c.to && !c.quoted }

func (c cell) of(w *window) []byte { return w.data[c.from:c.to] }

// batchCells ends a batch of wide rows early.
const batchCells = 1 << 14

// A grid has the cells of some rows, a column at a time.
type grid struct {
	cells      []cell
	stride     int
	rows, most int
}

func (g *grid) reset(width, most int) {
	g.rows, g.most = 0, min(most, max(batchCells/max(width, 1), 8))
	g.stride = g.most | 1 // so that columns do not share lines of the cache
	g.cells = page.Resized(g.cells[:0], width*g.stride)
}

func (g *grid) column(c int) []cell { return g.cells[c*g.stride:][:g.rows] }

func (g *grid) add(row []cell) {
	for c, found := range row {
		g.cells[c*g.stride+g.rows] = found
	}
	g.rows++
}

// A cutter finds the cells of records, for one goroutine.
type cutter interface {
	// cutUsual adds rows that start before end for as long as they call for no judgement, and fit.
	cutUsual(w *window, g *grid, end int)
	// cutAny moves past one record, and adds it if it is a row. After errShort, the window is where it was.
	cutAny(w *window, g *grid) error
}

// fill adds the records that start before end, until g is full.
func (g *grid) fill(c cutter, w *window, end int) error {
	for {
		if c.cutUsual(w, g, end); g.rows == g.most || w.at >= end || w.isExhausted() {
			return nil
		}
		if err := c.cutAny(w, g); err != nil {
			return err
		}
	}
}
