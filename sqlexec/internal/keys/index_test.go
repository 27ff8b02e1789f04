package keys

import (
	"context"
	"math"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/sample"
)

func atOnce(ctx context.Context, n int, task func(context.Context, int) error) error {
	var group errgroup.Group
	for i := range n {
		group.Go(func() error { return task(ctx, i) })
	}
	return group.Wait()
}

// The strides lead to an array, a ranked set and a hash table.
func TestAnIndexListsTheRowsOfEachKey(t *testing.T) {
	const count = 2*taskRows + 100
	for seed, stride := range []int64{1, 40, 1 << 40, 1, 40, 1 << 40} {
		for _, typ := range []*page.Type{page.Of(page.BigInt), page.Of(page.Double)} {
			s, stored, probed := sample.New(seed), page.NewBlock(typ), page.NewBlock(typ)
			value := func(n int64) page.Value {
				if n == 7 {
					return page.Value{}
				} else if typ.Kind == page.Double {
					return page.FloatValue(float64(n))
				}
				return page.IntValue(math.MinInt64 + n*stride) // one below wraps around
			}
			want := make([][]int32, count+2)
			for row := range int32(count) {
				n := s.Int64N(count)
				if n == 7 && seed%2 == 0 {
					n++
				}
				stored.AppendValue(value(n))
				want[n+1] = append(want[n+1], row)
			}
			x, err := NewIndex(t.Context(), []*page.Block{stored}, true, []Spread{nil, atOnce}[seed/3])
			if err != nil {
				t.Fatal(err)
			}
			for n := range want {
				probed.AppendValue(value(int64(n - 1)))
			}
			sifted := x.Finder().Sift(probed, page.AllRows(nil, probed.Len))
			for n, id := range x.Finder().Find([]*page.Block{probed}) {
				var got []int32
				if id != Absent {
					got = slices.Sorted(slices.Values(x.Rows[x.Starts[id]:x.Starts[id+1]]))
				}
				if _, kept := slices.BinarySearch(sifted, int32(n)); !slices.Equal(got, want[n]) || kept != (got != nil) && !probed.IsNull(n) || got != nil && !kept {
					t.Fatalf("%s, stride %d: key %d has the rows %v and is kept: %t, want %v", typ, stride, n-1, got, kept, want[n])
				}
			}
		}
	}
}
