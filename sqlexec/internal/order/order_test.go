package order

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/sample"
)

func TestSortMatchesAStableSortOfValues(t *testing.T) {
	for seed := range sample.Seeds(200) {
		s := sample.New(seed)
		p := s.Page(s.Pick(1+s.IntN(3)), s.IntN(700))
		var keys []Key
		for c := range p.Blocks {
			keys = append(keys, Key{c, s.IntN(2) == 0, s.IntN(2) == 0})
		}
		rows, want := sample.Rows(p), page.AllRows(nil, p.Len)
		slices.SortStableFunc(want, func(i, j int32) int {
			for c, key := range keys {
				if order := sample.Order(rows[i][c], rows[j][c], key.Descending, key.NullsFirst); order != 0 {
					return order
				}
			}
			return 0
		})
		if got, err := Sort(t.Context(), keys, p.Blocks, p.Len); err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d, keys %v: got %v, %v; want %v", seed, keys, got, err, want)
		}
	}
}

func TestSortReportsCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := sample.New(1).Page(sample.Types()[:1], 5000)
	if _, err := Sort(ctx, []Key{{}}, p.Blocks, p.Len); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}
