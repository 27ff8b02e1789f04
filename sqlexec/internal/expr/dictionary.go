package expr

import "github.com/lakesql/lakesql/internal/page"

func (e *Expr) followsOneColumn() bool {
	return e.column != noColumn && e.column != manyColumns && !e.volatile
}

// A dictionaryCache holds an expression's value for each entry of its one column's dictionary.
type dictionaryCache struct {
	*compiler
	expr    *Expr
	eval    node // compiled on first use
	dict    *page.Block
	seen    int // rows met so far that use dict
	tried   bool
	results *page.Block
}

// smallDictionary is a size that is not worth waiting for.
const smallDictionary = 128

// lookup returns the results by entry, or nil. It computes them once as many rows have come as
// there are entries, so that a few rows never pay for a large dictionary.
func (c *dictionaryCache) lookup(b *page.Block, rows int) *page.Block {
	if b.Shape == page.Flat {
		return nil
	}
	if b.Dict != c.dict {
		c.dict, c.seen, c.tried, c.results = b.Dict, 0, false, nil
	}
	if c.seen += rows; c.tried || c.dict.Len > max(c.seen, smallDictionary) {
		return c.results
	}
	if c.tried = true; c.eval == nil {
		c.eval = c.node(c.expr.Remap(func(int) int { return 0 }))
	}
	entries := &page.Page{Len: c.dict.Len, Blocks: []*page.Block{c.dict}}
	// An entry that fails may be one that no row reaches, so the rows then take the plain path.
	if results, err := c.eval(entries, page.AllRows(nil, entries.Len)); err == nil {
		c.results = page.NewBlock(c.expr.Type)
		c.results.AppendRange(results, 0, results.Len)
	}
	return c.results
}

func (c *compiler) overDictionary(e *Expr) node {
	plain, cache := (&compiler{pace: c.pace, shared: c.shared}).unshared(e), dictionaryCache{compiler: c.plain(), expr: e}
	var view page.Block
	mapped := gathering(func(*page.Page) *page.Block { return &view })
	return func(p *page.Page, rows []int32) (*page.Block, error) {
		b := p.Blocks[e.column]
		results := cache.lookup(b, len(rows))
		if results == nil {
			return plain(p, rows)
		}
		view = page.Block{Type: e.Type, Len: b.Len, Shape: b.Shape, IDs: b.IDs, Dict: results}
		return mapped(p, rows)
	}
}

func (c *compiler) testOverDictionary(e *Expr) test {
	plain, cache := c.test(e), dictionaryCache{compiler: c, expr: e}
	var passes []uint8 // by entry, 1 or 0: a sum needs no branch
	var passesOf *page.Block
	return func(p *page.Page, rows []int32) ([]int32, error) {
		b := p.Blocks[e.column]
		results := cache.lookup(b, len(rows))
		if results == nil {
			return plain(p, rows)
		}
		if results != passesOf {
			passesOf, passes = results, page.Resized(passes, results.Len)
			for i, v := range results.Bools {
				passes[i] = bit(v && (results.Nulls == nil || !results.Nulls[i]))
			}
		}
		if b.Shape == page.Constant {
			return rows[:len(rows)*int(passes[0])], nil
		}
		return page.KeepEntries(rows, b.IDs, passes), nil
	}
}

func bit(v bool) uint8 {
	if v {
		return 1
	}
	return 0
}
