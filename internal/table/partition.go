package table

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
)

// A Matcher tests columns that hold one value in many rows, as partition keys do, against a
// Constraint. It is for one goroutine.
type Matcher struct {
	domain  domain.Domain
	filters []Filter
	keeps   []Keep
	inputs  []*page.Page
}

// NewMatcher returns a Matcher of c.
func NewMatcher(c Constraint) *Matcher {
	return &Matcher{c.Domain, c.Filters, make([]Keep, len(c.Filters)), make([]*page.Page, len(c.Filters))}
}

// Clone returns a Matcher for another goroutine.
func (m *Matcher) Clone() *Matcher {
	return NewMatcher(Constraint{Domain: m.domain, Filters: m.filters})
}

// Narrow also rules out what lies outside d.
func (m *Matcher) Narrow(d domain.Domain) { m.domain = m.domain.Intersect(d) }

// Domain returns the constraint's domain, as narrowed so far.
func (m *Matcher) Domain() domain.Domain { return m.domain }

// MayMatch returns false only if no row with the given values, by exact column name, is wanted.
// It also runs the filters that need no other column, such as day_of_week(day) = 1.
func (m *Matcher) MayMatch(values map[string]page.Value) bool {
	inDomain := m.domain.MayMatch(func(c domain.Column) domain.Bounds {
		if value, ok := values[string(c)]; ok {
			return domain.Exactly(value)
		}
		return domain.Bounds{}
	})
	if !inDomain {
		return false
	}
	unknown := func(f page.Field) bool {
		_, ok := values[f.Name]
		return !ok
	}
	for i, filter := range m.filters {
		if !slices.ContainsFunc(filter.Columns, unknown) && m.rejects(i, values) {
			return false
		}
	}
	return true
}

// rejects leaves a filter that fails to the scan, which reports the failure if a row gets that far.
func (m *Matcher) rejects(i int, values map[string]page.Value) bool {
	columns := m.filters[i].Columns
	if m.keeps[i] == nil {
		m.keeps[i], m.inputs[i] = m.filters[i].New(context.Background()), page.NewPage(columns)
	}
	input := m.inputs[i]
	input.Len = 1
	for j, column := range columns {
		input.Blocks[j].Reset(column.Type)
		input.Blocks[j].AppendValue(values[column.Name])
	}
	kept, err := m.keeps[i](input, []int32{0})
	return err == nil && len(kept) == 0
}
