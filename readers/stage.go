package readers

import (
	"context"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// A stage is a filter at work.
type stage struct {
	inputs []int
	keep   table.Keep
	safe   bool
	page   page.Page
	rows   []int32

	tested, dropped, work float64 // lately
}

func newStages(ctx context.Context, filters []boundFilter) []*stage {
	stages := make([]*stage, len(filters))
	for i, filter := range filters {
		stages[i] = &stage{inputs: filter.inputs, keep: filter.New(ctx), safe: filter.Safe}
	}
	return stages
}

// note records the outcome of a batch. Work is judged by the bytes that were decoded, since a clock
// would charge a whole page to the batch that happened to open it.
func (s *stage) note(kept int) {
	const numberBytes = 8
	s.tested, s.dropped = s.tested+float64(s.page.Len), s.dropped+float64(s.page.Len-kept)
	for _, b := range s.page.Blocks {
		if s.work += numberBytes * float64(b.Len); b.Shape == page.Flat && b.Type.Storage() >= page.StoreBytes {
			s.work += float64(b.FlatBytes(0, b.Len))
		}
	}
}

// reorderRows is how many rows are read between two looks at the order of the filters.
const reorderRows = 16 * page.BatchRows

// reorder moves each filter ahead of those that clearly drop fewer rows for their work. Estimates could
// not tell: the keys of a join are known only now, and a file's rows seldom lie at random.
func reorder(stages []*stage) {
	const leastTested, clearly = 64, 1.1
	for i, s := range stages {
		for ; i > 0 && s.safe && s.tested >= leastTested && s.dropped*stages[i-1].work > clearly*stages[i-1].dropped*s.work; i-- {
			stages[i-1], stages[i] = s, stages[i-1]
		}
	}
	for _, s := range stages {
		s.tested, s.dropped, s.work = s.tested/2, s.dropped/2, s.work/2
	}
}
