package exec

import (
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
	"github.com/lakesql/lakesql/sqlexec/internal/sample"
)

// A planter grows random plans whose nodes all yield two BIGINT columns.
type planter struct {
	*sample.Source
	t      *testing.T
	shield bool // put each scan under a Shared, through which nothing is narrowed
}

func (p planter) tree(depth int) plan.Node {
	if depth == 0 {
		scan, _ := randomScan(p.Source, []*page.Type{bigint, bigint}, 8)
		if p.shield {
			return &plan.Shared{Input: scan}
		}
		return scan
	}
	input, column := p.tree(depth-1), p.IntN(2)
	switch p.IntN(8) {
	case 0:
		return &plan.Aggregate{Input: input, Keys: []int{column}, Calls: []plan.AggregateCall{{Func: function(p.t, "count"), Filter: plan.None}}}
	case 1:
		numbered := &plan.Window{Input: input, PartitionBy: []int{column}, OrderBy: []order.Key{{Column: 1 - column}}, Top: plan.None, Calls: []plan.WindowCall{{Func: function(p.t, "row_number"), Filter: plan.None}}}
		return &plan.Project{Input: numbered, Exprs: []*expr.Expr{expr.Column(p.IntN(2), bigint, ""), expr.Column(2, bigint, "")}}
	case 2:
		return &plan.Union{Branches: []plan.Node{input, p.tree(depth - 1)}}
	case 3:
		return &plan.Sort{Input: input, Keys: []order.Key{{Column: column, Descending: p.IntN(2) == 0, NullsFirst: p.IntN(2) == 0}, {Column: 1 - column}}, Limit: 9}
	}
	kinds := []plan.JoinKind{plan.Inner, plan.Left, plan.Right, plan.Full, plan.Semi, plan.Anti, plan.RightSemi, plan.RightAnti}
	n := &plan.Join{Kind: kinds[p.IntN(len(kinds))], Left: input, Right: p.tree(p.IntN(depth)), Output: []int{p.IntN(2), 2 + p.IntN(2)}}
	n.Keys = []plan.JoinKey{{Left: column, Right: p.IntN(2), NotDistinct: p.IntN(3) == 0}}
	switch n.Kind {
	case plan.Semi, plan.Anti:
		n.Output = []int{0, 1}
	case plan.RightSemi, plan.RightAnti:
		n.Output = []int{2, 3}
	}
	return n
}

func TestNarrowingChangesNoAnswer(t *testing.T) {
	for seed := range sample.Seeds(400) {
		grow := func(shield bool) plan.Node {
			s := sample.New(seed)
			s.Distinct = 30
			return planter{s, t, shield}.tree(3)
		}
		want, err := rowsOf(t.Context(), env.New(env.Settings{Threads: 1}), grow(true))
		if err != nil {
			t.Fatal(err)
		}
		expectInAnyOrder(t, seed, grow(false), want)
	}
}

func TestManyKeysGiveARangeThatHoldsThemAll(t *testing.T) {
	for seed, typ := range sample.Types()[:6] {
		s := sample.New(seed)
		b := page.NewBlock(typ)
		for range maxListedKeys + 1 {
			b.AppendValue(s.Value(typ))
		}
		set := valuesOf(b)
		for row := range b.Len {
			if !set.Contains(b.Value(row)) {
				t.Fatalf("%s: %v is missing", typ, b.Value(row))
			}
		}
		if set.IsAll() {
			t.Errorf("%s: the set admits everything", typ)
		}
	}
}

func TestAnalyzeShowsWhatAJoinSparedItsScan(t *testing.T) {
	scan, _ := counting(2, 3)
	join := &plan.Join{Left: scan, Right: values(bigint, page.IntValue(3), page.IntValue(-1)), Keys: []plan.JoinKey{{}}, Output: []int{0}}
	notes, err := Analyze(t.Context(), env.New(env.Settings{}), join, false)
	if err != nil || !strings.HasPrefix(notes[join], "rows: 1\ntime: ") || !strings.Contains(notes[join], "memory: ") || !strings.HasPrefix(notes[scan], "rows: 1;") || !strings.Contains(notes[scan], "rows scanned: 6144") {
		t.Errorf("got %q and %q, %v", notes[join], notes[scan], err)
	}
}
