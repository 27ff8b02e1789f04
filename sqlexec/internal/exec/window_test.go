package exec

import (
	"context"
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
	"github.com/lakesql/lakesql/sqlexec/internal/sample"
)

// The columns of a window's input.
const (
	partitionColumn = iota
	keyColumn
	valueColumn
	startColumn // an offset or, under RANGE, the key moved by it
	endColumn
	lagColumn
	windowColumns
)

func randomFrame(s *sample.Source) plan.Frame {
	start := plan.BoundKind(s.IntN(4))
	return plan.Frame{
		Unit:  plan.FrameUnit(s.IntN(3)),
		Start: plan.FrameBound{Kind: start, Column: startColumn, Key: keyColumn},
		End:   plan.FrameBound{Kind: max(start, plan.BoundKind(1+s.IntN(4))), Column: endColumn, Key: keyColumn},
	}
}

func randomWindowRows(s *sample.Source, frame plan.Frame) (rows []row) {
	partitions, keys, widest, vary := 1+s.Int64N(2)*s.Int64N(30), 1+s.Int64N(200), 1+s.Int64N(2)*s.Int64N(100)+s.Int64N(4), s.Int64N(4)/3
	offsets := []int64{s.Int64N(widest), s.Int64N(widest)}
	for range 1 + s.IntN(300) {
		key := s.Int64N(keys)
		r := row{page.IntValue(s.Int64N(partitions) * s.Int64N(2)), page.IntValue(key), {}}
		if r[partitionColumn].Int() == 1 {
			r[partitionColumn] = page.Value{}
		}
		if s.IntN(5) > 0 {
			r[valueColumn] = page.IntValue(s.Int64N(100))
		}
		for i, bound := range []plan.FrameBound{frame.Start, frame.End} {
			offset := offsets[i] + vary*s.Int64N(5)
			if frame.Unit == plan.Range {
				offset = key + offset*int64(bound.Kind) - offset*int64(plan.CurrentRow)
			}
			r = append(r, page.IntValue(offset))
		}
		rows = append(rows, append(r, page.IntValue(s.Int64N(4))))
	}
	return rows
}

// scanOf returns a scan of BIGINT columns, with a few rows in each file.
func scanOf(rows []row) *plan.Scan {
	files, f := slices.Collect(slices.Chunk(rows, 13)), new(fakeTable)
	f.files, f.read = len(files), func(_ context.Context, file int) (page.Source, error) {
		p := page.NewPage(f.Def.Columns)
		for _, r := range files[file] {
			p.AppendRow(r...)
		}
		return page.SourceOf(p), nil
	}
	return f.scan(slices.Repeat([]*page.Type{bigint}, len(rows[0]))...)
}

func TestWindowsMatchTheirDefinitions(t *testing.T) {
	arguments := map[string][]int{"row_number": nil, "rank": nil, "dense_rank": nil, "cume_dist": nil, "lag": {valueColumn, lagColumn}, "lead": {valueColumn, lagColumn}}
	names := []string{"row_number", "rank", "dense_rank", "cume_dist", "lag", "lead", "count", "sum", "min", "any_value", "array_agg", "first_value", "last_value"}
	for seed := range sample.Seeds(120) {
		s := sample.New(seed)
		frame := randomFrame(s)
		rows := randomWindowRows(s, frame)
		n := &plan.Window{Input: scanOf(rows), PartitionBy: []int{partitionColumn}[:s.IntN(2)], Top: plan.None}
		if frame.Unit == plan.Range || s.IntN(4) > 0 {
			n.OrderBy = []order.Key{{Column: keyColumn}}
		}
		for range 1 + s.IntN(3) {
			name := names[s.IntN(len(names))]
			args, listed := arguments[name]
			if !listed {
				args = []int{valueColumn}
			}
			n.Calls = append(n.Calls, plan.WindowCall{Func: function(t, name, slices.Repeat([]*page.Type{bigint}, len(args))...), Args: args, Filter: plan.None, Frame: frame})
		}
		expectInAnyOrder(t, seed, n, windowByDefinition(n, rows))
	}
}

func TestAWindowKeepsAllRowsWithinItsTop(t *testing.T) {
	for seed := range sample.Seeds(80) {
		s := sample.New(seed)
		rows := randomWindowRows(s, plan.Frame{})
		n := &plan.Window{Input: scanOf(rows), PartitionBy: []int{partitionColumn}[:s.IntN(2)], Top: 1 + s.Int64N(5)}
		n.OrderBy = []order.Key{{Column: valueColumn, Descending: s.IntN(2) == 0, NullsFirst: s.IntN(2) == 0}, {Column: lagColumn}}[:s.IntN(3)]
		n.Calls = []plan.WindowCall{{Func: function(t, []string{"row_number", "rank"}[s.IntN(2)]), Filter: plan.None}}
		want := slices.DeleteFunc(windowByDefinition(n, rows), func(r row) bool { return r[windowColumns].Int() > n.Top })
		expectInAnyOrder(t, seed, &plan.Filter{Input: n, Predicate: atMost(t, windowColumns, n.Top)}, want)
	}
}

func windowByDefinition(n *plan.Window, rows []row) (out []row) {
	partitions := map[int64][]row{}
	for _, r := range rows {
		key := r[partitionColumn].Int()
		if r[partitionColumn].IsNull() {
			key = -1
		}
		key *= int64(len(n.PartitionBy))
		partitions[key] = append(partitions[key], r)
	}
	for _, rows := range partitions {
		sortRows(rows, n.OrderBy...)
		groups := make([]int, len(rows))
		for i := 1; i < len(rows); i++ {
			groups[i] = groups[i-1]
			if slices.ContainsFunc(n.OrderBy, func(k order.Key) bool { return rows[i][k.Column].Compare(rows[i-1][k.Column]) != 0 }) {
				groups[i]++
			}
		}
		for i, r := range rows {
			r = slices.Clone(r)
			for _, call := range n.Calls {
				r = append(r, callByDefinition(call, rows, groups, i))
			}
			out = append(out, r)
		}
	}
	return out
}

func callByDefinition(call plan.WindowCall, rows []row, groups []int, i int) page.Value {
	var framed row
	for j, r := range rows {
		if beyond(call.Frame.Unit, call.Frame.Start, rows, groups, i, j) >= 0 && beyond(call.Frame.Unit, call.Frame.End, rows, groups, i, j) <= 0 {
			framed = append(framed, r[valueColumn])
		}
	}
	after, _ := slices.BinarySearch(groups, groups[i]+1)
	switch name := call.Func.Name; name {
	case "row_number":
		return page.IntValue(int64(i + 1))
	case "rank":
		return page.IntValue(int64(slices.Index(groups, groups[i]) + 1))
	case "dense_rank":
		return page.IntValue(int64(groups[i] + 1))
	case "cume_dist":
		return page.FloatValue(float64(after) / float64(len(rows)))
	case "lag", "lead":
		if j := i + map[string]int{"lag": -1, "lead": 1}[name]*int(rows[i][lagColumn].Int()); j >= 0 && j < len(rows) {
			return rows[j][valueColumn]
		}
		return page.Value{}
	case "first_value":
		return append(framed, page.Value{})[0]
	case "last_value":
		return append(row{{}}, framed...)[len(framed)]
	}
	return reference(call.Func.Name, framed)
}

// beyond returns how far row j lies past a bound of row i's frame.
func beyond(unit plan.FrameUnit, bound plan.FrameBound, rows []row, groups []int, i, j int) int {
	side, operand := int(bound.Kind)-int(plan.CurrentRow), int(rows[i][bound.Column].Int())
	switch {
	case bound.Kind == plan.UnboundedPreceding || bound.Kind == plan.UnboundedFollowing:
		return -side
	case unit == plan.Rows:
		return j - i - side*operand
	case unit == plan.Groups || side == 0:
		return groups[j] - groups[i] - side*operand
	}
	return int(rows[j][keyColumn].Int()) - operand
}
