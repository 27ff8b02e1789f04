package readers

import "github.com/lakesql/lakesql/internal/page"

// lend returns the page for the caller. Under the Poison setting that is a copy, to be ruined later.
func (r *reader) lend(p *page.Page) *page.Page {
	if !r.scanner.env.Poison {
		return p
	}
	r.loan = new(page.Page)
	r.loan.Copy(p)
	return r.loan
}

// poisonLoan makes the use of a page after its loan show as wrong values.
func (r *reader) poisonLoan() {
	if r.loan != nil {
		poison(r.loan.Blocks)
		r.loan = nil
	}
}

func poison(blocks []*page.Block) {
	for _, b := range blocks {
		overwrite(b.Nulls, true)
		overwrite(b.Bools, true)
		overwrite(b.Ints, -0x5555)
		overwrite(b.Floats, -0x5555)
		overwrite(b.Wides, page.Widen(-0x5555))
		overwrite(b.Stamps, page.Stamp{})
		overwrite(b.Data, '?')
		overwrite(b.IDs, 0)
		poison(b.Children)
	}
}

func overwrite[T any](values []T, with T) {
	for i := range values {
		values[i] = with
	}
}
