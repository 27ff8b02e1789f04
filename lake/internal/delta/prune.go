package delta

import (
	"context"
	"fmt"
	"slices"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// maxVerdicts bounds the partitions that a pruner remembers.
const maxVerdicts = 1 << 15

// A pruner chooses the files that may hold the rows that one query wants.
type pruner struct {
	env      *env.Env
	schema   *schema
	matcher  *table.Matcher
	verdicts map[string]verdict // by partitionValues
	tests    []columnTest
}

// A verdict is on one partition. One whose values cannot be parsed is wanted, so that it fails the query.
type verdict struct {
	wanted bool
	values map[string]page.Value
	err    error
}

// A columnTest is a condition on a column that has statistics.
type columnTest struct {
	set   domain.Set
	t     *page.Type
	key   string      // names the column's bounds in the cache
	span  *page.Block // the least and greatest value in set, NULL where unbounded; nil if set has NULL or NaN
	stats *statsReader
}

func (s *snapshot) newPruner(wanted table.Constraint) *pruner {
	p := &pruner{env: s.Env, schema: s.schema, matcher: table.NewMatcher(wanted), verdicts: map[string]verdict{}}
	for column, set := range wanted.Domain.Sets() {
		path := column.Resolve(s.schema.fields)
		if path == nil || s.schema.isPartition(page.Find(s.schema.fields, path[0].Name)) || path[len(path)-1].Type.IsNested() {
			continue
		}
		test := columnTest{set: set, t: path[len(path)-1].Type, stats: s.schema.newStatsReader(path)}
		test.key = fmt.Sprintf("delta.bounds %s %t", test.t, s.schema.widened)
		for _, f := range path {
			test.key += fmt.Sprintf(" %q", physicalName(f))
		}
		if ranges := set.Ranges(); len(ranges) > 0 && !set.HasNull() && (!set.HasNaN() || test.t.Storage() != page.StoreFloat) {
			test.span = page.BlockOf(test.t, ranges[0].Low, ranges[len(ranges)-1].High)
		}
		p.tests = append(p.tests, test)
	}
	return p
}

func (p *pruner) choose(ctx context.Context, run *actions, buf []int32) []int32 {
	chosen := everyFile(ctx, run, buf)
	if len(p.schema.partitions) > 0 {
		previous, wanted := "", false
		chosen = slices.DeleteFunc(chosen, func(i int32) bool {
			if partition := run.adds[i].partition; partition != previous || partition == "" {
				previous, wanted = partition, p.judge(ctx, partition).wanted
			}
			return !wanted
		})
	}
	for i := 0; i < len(p.tests) && len(chosen) > 0; i++ {
		chosen = p.tests[i].keep(p.boundsOf(ctx, run, &p.tests[i]), chosen)
	}
	if skipped := len(run.adds) - len(chosen); skipped > 0 {
		var size int64
		for i := range run.adds {
			size += run.adds[i].size
		}
		for _, i := range chosen {
			size -= run.adds[i].size
		}
		env.Add(ctx, env.FilesSkipped, int64(skipped))
		env.Add(ctx, env.BytesSkipped, size)
	}
	return chosen
}

func (p *pruner) judge(ctx context.Context, partition string) verdict {
	v, known := p.verdicts[partition]
	if known || len(p.schema.partitions) == 0 {
		return v
	}
	v.values, v.err = p.schema.partitionValues(partition)
	if v.wanted = v.err != nil || p.matcher.MayMatch(v.values); v.wanted {
		env.Add(ctx, env.PartitionsRead, 1)
	} else {
		v.values = nil
		env.Add(ctx, env.PartitionsSkipped, 1)
	}
	if len(p.verdicts) == maxVerdicts {
		clear(p.verdicts)
	}
	p.verdicts[partition] = v
	return v
}

// runBounds are one column's bounds in each file of a run.
type runBounds struct {
	min, max         *page.Block
	noNulls, allNull []bool
}

func (p *pruner) boundsOf(ctx context.Context, run *actions, test *columnTest) *runBounds {
	key := test.key + run.key
	if run.key != "" {
		if known, ok := env.Peek[*runBounds](ctx, p.env, key); ok {
			return known
		}
	}
	n := len(run.adds)
	parsed := &runBounds{page.NewBlock(test.t), page.NewBlock(test.t), make([]bool, n), make([]bool, n)}
	for i := range run.adds {
		test.stats.read(run.adds[i].stats)
		b := test.stats.bounds(0, test.t)
		parsed.min.AppendValue(b.Min)
		parsed.max.AppendValue(b.Max)
		parsed.noNulls[i], parsed.allNull[i] = b.NoNulls, b.AllNull
	}
	if run.key != "" {
		const blockBytes = 320
		env.Put(p.env, key, parsed, parsed.min.Size()+parsed.max.Size()+2*int64(n+blockBytes))
	}
	return parsed
}

func (test *columnTest) keep(b *runBounds, files []int32) []int32 {
	return slices.DeleteFunc(files, func(file int32) bool {
		i := int(file)
		if span := test.span; span != nil && // a quick test, which settles most files of a lookup; NULL is above all
			(!span.IsNull(0) && page.Compare(b.max, i, span, 0) < 0 || !b.min.IsNull(i) && page.Compare(b.min, i, span, 1) > 0) {
			return true
		}
		return !test.set.Overlaps(domain.Bounds{Min: b.min.Value(i), Max: b.max.Value(i), NoNulls: b.noNulls[i], AllNull: b.allNull[i]})
	})
}
