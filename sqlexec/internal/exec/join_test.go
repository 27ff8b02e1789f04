package exec

import (
	"errors"
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
	"github.com/lakesql/lakesql/sqlexec/internal/sample"
)

func TestJoinsMatchNestedLoops(t *testing.T) {
	for seed := range sample.Seeds(400) {
		s := sample.New(seed)
		types := append([]*page.Type{bigint}, s.Pick(2)...)
		left, leftRows := randomScan(s, types, 30)
		right, rightRows := randomScan(s, types, 1+s.IntN(2)*30)
		n := &plan.Join{Kind: plan.JoinKind(s.IntN(10)), Left: left, Right: right, Output: []int{0, 1, 2, 3, 4, 5}}
		for c := range s.IntN(3) {
			n.Keys = append(n.Keys, plan.JoinKey{Left: c + 1, Right: c + 1, NotDistinct: s.IntN(3) == 0})
		}
		if s.IntN(2) == 0 {
			n.Filter, _ = new(expr.Builder).Call("<", expr.Column(0, bigint, ""), expr.Column(3, bigint, ""))
		}
		switch n.Kind {
		case plan.Semi, plan.Anti:
			n.Output = []int{0, 1, 2}
		case plan.Mark:
			n.Output = []int{0, 1, 2, 6}
		case plan.RightSemi, plan.RightAnti:
			n.Output = []int{3, 4, 5}
		}
		want, twice := nestedLoops(n, leftRows, rightRows)
		if n.Kind != plan.Single || !twice {
			expectInAnyOrder(t, seed, n, want)
		} else if _, err := rowsOf(t.Context(), env.New(env.Settings{FixedRoom: int64(seed % 2)}), n); !errors.Is(err, errs.Data) {
			t.Fatalf("seed %d: a row matches twice, but the error is %v", seed, err)
		}
	}
}

func nestedLoops(n *plan.Join, left, right []row) (out []row, twice bool) {
	nulls, matched := make(row, 3), make([]bool, len(right))
	emit := func(l, r row, mark bool) {
		out = append(out, pickFrom(slices.Concat(l, r, row{page.BoolValue(mark)}), n.Output))
	}
	for _, l := range left {
		count := 0
		for i, r := range right {
			if matches(n, l, r) {
				count, matched[i] = count+1, true
				if n.Kind <= plan.Single {
					emit(l, r, true)
				}
			}
		}
		twice = twice || count > 1
		if n.Kind == plan.Mark || n.Kind == plan.Semi && count > 0 || count == 0 && slices.Contains([]plan.JoinKind{plan.Left, plan.Full, plan.Single, plan.Anti}, n.Kind) {
			emit(l, nulls, count > 0)
		}
	}
	for i, r := range right {
		if matched[i] && n.Kind == plan.RightSemi || !matched[i] && (n.Kind == plan.Right || n.Kind == plan.Full || n.Kind == plan.RightAnti) {
			emit(nulls, r, false)
		}
	}
	return out, twice
}

func matches(n *plan.Join, l, r row) bool {
	for _, key := range n.Keys {
		if l[key.Left].Compare(r[key.Right]) != 0 || !key.NotDistinct && neverEqual(l[key.Left]) {
			return false
		}
	}
	return n.Filter == nil || !l[0].IsNull() && !r[0].IsNull() && l[0].Int() < r[0].Int()
}

func neverEqual(v page.Value) bool {
	return v.IsNull() || v.IsNaN() || slices.ContainsFunc(v.Items(), neverEqual)
}

func values(t *page.Type, column ...page.Value) *plan.Values {
	return &plan.Values{Page: &page.Page{Len: len(column), Blocks: []*page.Block{page.BlockOf(t, column...)}}}
}

func TestInWithNulls(t *testing.T) {
	var null page.Value
	one, two, yes, no := page.IntValue(1), page.IntValue(2), page.BoolValue(true), page.BoolValue(false)
	pairType := page.RowOf(page.Field{Type: bigint}, page.Field{Type: bigint})
	pair := func(a, b page.Value) page.Value { return page.RowValue(row{a, b}) }
	for i, c := range []struct {
		typ               *page.Type
		left, right, want row
	}{
		{bigint, row{one, two, null}, row{one}, row{yes, no, null}},
		{bigint, row{one, two, null}, row{one, null}, row{yes, null, null}},
		{bigint, row{one, null}, nil, row{no, no}},
		{pairType, row{pair(one, null), pair(two, null), pair(one, two)}, row{pair(one, two)}, row{null, no, yes}},
		{pairType, row{pair(one, one), pair(two, two)}, row{pair(one, null)}, row{null, no}},
	} {
		n := &plan.Join{Kind: plan.Mark, NullAware: true, Left: values(c.typ, c.left...), Right: values(c.typ, c.right...), Keys: []plan.JoinKey{{}}, Output: []int{0, 2}}
		var want []row
		for k, mark := range c.want {
			want = append(want, row{c.left[k], mark})
		}
		expectInAnyOrder(t, 4*i, n, want)
	}
}

func TestJoinNarrowsOnlyASideWhoseUnmatchedRowsGo(t *testing.T) {
	for kind, narrows := range map[plan.JoinKind]bool{plan.Inner: true, plan.Semi: true, plan.Right: true, plan.Left: false, plan.Anti: false, plan.Full: false} {
		scan, facts := counting(1, 1)
		n := &plan.Join{Kind: kind, Left: scan, Right: values(bigint, page.IntValue(3), page.IntValue(9)), Keys: []plan.JoinKey{{}}, Output: []int{0}}
		if _, err := rowsOf(t.Context(), env.New(env.Settings{}), n); err != nil {
			t.Fatal(err)
		}
		set, constrained := facts.wanted.Domain.Set("c0")
		if constrained != narrows || narrows && (!set.Contains(page.IntValue(3)) || !set.Contains(page.IntValue(9)) || set.Contains(page.IntValue(4))) {
			t.Errorf("kind %d: the scan was asked for %v", kind, facts.wanted.Domain)
		}
	}
}
