package iceberg

import (
	"slices"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
)

// A pruner tests manifests and files against a domain. It is for one goroutine.
type pruner struct {
	tests  []columnTest
	bySpec map[int][]keyTest
}

type columnTest struct {
	column *column
	set    domain.Set
}

// A keyTest holds a partition field to the values that are wanted of its source column.
type keyTest struct {
	position int
	key      *partitionKey
	set      domain.Set // of buckets for the bucket transform, else of source values
}

func newPruner(s *schema, wanted domain.Domain) *pruner {
	p := &pruner{bySpec: map[int][]keyTest{}}
	for name, set := range wanted.Sets() {
		if path := name.Resolve(s.fields); path != nil {
			if c := s.columns[path[len(path)-1].ID]; c.hasBounds() {
				p.tests = append(p.tests, columnTest{c, set})
			}
		}
	}
	return p
}

func (p *pruner) keyTests(spec *partitioning) []keyTest {
	tests, ok := p.bySpec[spec.id]
	if ok {
		return tests
	}
	for i := range spec.keys {
		key := &spec.keys[i]
		at := slices.IndexFunc(p.tests, func(t columnTest) bool { return t.column == key.source })
		if at < 0 || key.transform.name == void {
			continue
		}
		set := p.tests[at].set
		if key.transform.name == bucket {
			set = key.buckets(set)
		}
		tests = append(tests, keyTest{i, key, set})
	}
	p.bySpec[spec.id] = tests
	return tests
}

// buckets returns those that the values of set fall in.
func (k *partitionKey) buckets(set domain.Set) domain.Set {
	values, ok := set.Points()
	if !ok {
		return domain.NotNull().WithNull(set.HasNull())
	}
	buckets := make([]page.Value, len(values))
	for i, v := range values {
		buckets[i] = k.transform.apply(k.source.Type, v)
	}
	return domain.Points(buckets...).WithNull(set.HasNull())
}

// mayMatch takes bounds on the partition values. Every transform but void keeps NULL, and only NULL, as NULL.
func (t keyTest) mayMatch(b domain.Bounds) bool {
	if t.key.transform.name != bucket {
		b.Min, b.Max = t.key.transform.sourceRange(t.key.source.Type, b.Min, b.Max)
	}
	return t.set.Overlaps(b)
}

func (p *pruner) keepsManifest(m *manifestFile, spec *partitioning) bool {
	if len(m.partitions) != len(spec.keys) {
		return true
	}
	for _, t := range p.keyTests(spec) {
		if !t.mayMatch(m.partitions[t.position].bounds(t.key.Type)) {
			return false
		}
	}
	return true
}

func (s partitionSummary) bounds(t *page.Type) domain.Bounds {
	isFalse := func(v page.Value) bool { return !v.IsNull() && !v.Bool() }
	b := domain.Bounds{NoNulls: isFalse(s.hasNull), NoNaN: isFalse(s.hasNaN) || t.Storage() != page.StoreFloat}
	if !s.lower.IsNull() && !s.upper.IsNull() {
		b.Min, b.Max = trusted(t, decodeValue(t, s.lower.Text()), decodeValue(t, s.upper.Text()))
	}
	return b
}

func (p *pruner) keepsPartition(e entry) bool {
	for _, t := range p.keyTests(e.spec) {
		if !t.mayMatch(domain.Exactly(e.partitionValue(t.position))) {
			return false
		}
	}
	return true
}

func (p *pruner) keepsBatch(b *batch) bool {
	return !slices.ContainsFunc(p.tests, func(t columnTest) bool { return !t.set.Overlaps(b.envelope(t.column)) })
}

func (p *pruner) keepsFile(e entry) bool {
	if len(p.tests) == 0 {
		return true
	}
	for _, t := range p.tests {
		if !t.set.Overlaps(e.bounds(t.column)) {
			return false
		}
	}
	return p.keepsPartition(e)
}

// detail returns how much of a data manifest keepsFile needs.
func (p *pruner) detail() detail {
	if len(p.tests) == 0 {
		return withoutMetrics
	}
	return withBounds
}
