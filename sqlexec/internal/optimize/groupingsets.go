package optimize

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// maxCascadedSets bounds the plan. Beyond it, one aggregation takes a copy of each finest group for each set.
const maxCascadedSets = 64

// cascadeGroupingSets groups the rows once, by all the keys, and makes each set from the groups of a finer one.
func cascadeGroupingSets(_ context.Context, p *logical.Plan) {
	bottomUp(p, func(n *logical.Aggregate) logical.Node {
		expand, ok := n.Input.(*logical.Expand)
		if !ok || !slices.Equal(n.Keys, expand.Defines) || len(expand.Keys) == 0 || logical.ReadsOuterRound(n) {
			return n
		}
		s := inStages(p.Builder, n.Calls)
		if s == nil {
			return n
		}
		c := cascade{stages: s, keys: expand.Keys}
		sets := lists.Map(expand.Sources, func(sources []int) (members []int) {
			for i, id := range expand.Keys {
				if sources[i] == id {
					members = append(members, i)
				}
			}
			return members
		})
		if len(sets) > maxCascadedSets {
			return c.expanded(n, expand)
		}
		union := c.union(s.begin(expand.Input, expand.Keys), sets)
		partials := p.Copies(s.partials)
		union.Defines = slices.Concat(n.Keys, partials)
		return s.finish(union, partials, n.Defines)
	})
}

type cascade struct {
	*stages
	keys   []int // of the input rows
	levels []level
}

// A level is the groups of some keys.
type level struct {
	members []int // positions among all the keys
	groups  *logical.Shared
}

// expanded keeps n, and feeds it groups in place of rows.
func (c *cascade) expanded(n *logical.Aggregate, expand *logical.Expand) logical.Node {
	expand.Input = c.begin(expand.Input, lists.Unique(slices.Concat(expand.Sources...)))
	all := c.regroup(expand, n.Keys, c.partials)
	all.Always = n.Always
	return c.finish(all, all.Defines, n.Defines)
}

// union has a branch for each set, which yields all the keys, the number of the set and the partial results.
func (c *cascade) union(finest *logical.Aggregate, sets [][]int) *logical.Union {
	c.levels = []level{{make([]int, len(c.keys)), c.Share(finest)}}
	for i := range c.keys {
		c.levels[0].members[i] = i
	}
	for _, set := range slices.SortedStableFunc(slices.Values(sets), func(a, b []int) int { return len(b) - len(a) }) {
		if finer := c.coarsestWith(set); len(finer.members) > len(set) {
			use, keys, partials := c.read(finer)
			own := lists.Map(set, func(member int) int { return keys[slices.Index(finer.members, member)] })
			c.levels = append(c.levels, level{set, c.Share(c.regroup(use, own, partials))})
		}
	}
	union := &logical.Union{}
	for number, set := range sets {
		use, keys, partials := c.read(c.coarsestWith(set))
		constants, sources := c.Projection(nil), make([]int, len(c.keys))
		for i, id := range c.keys {
			if at := slices.Index(set, i); at >= 0 {
				sources[i] = keys[at]
			} else {
				sources[i] = constants.Add(expr.NullOf(c.Ref(id).Type))
			}
		}
		union.Sources = append(union.Sources, slices.Concat(sources, []int{constants.Add(expr.BigInt(int64(number)))}, partials))
		union.Branches = append(union.Branches, constants.Over(use))
	}
	return union
}

// coarsestWith returns the level of the fewest keys that has all those of a set.
func (c *cascade) coarsestWith(set []int) level {
	at := len(c.levels) - 1
	for slices.ContainsFunc(set, func(member int) bool { return !slices.Contains(c.levels[at].members, member) }) {
		at--
	}
	return c.levels[at]
}

func (c *cascade) read(l level) (use *logical.Use, keys, partials []int) {
	groups := l.groups.Input.(*logical.Aggregate)
	keys, partials = c.Copies(groups.Keys), c.Copies(groups.Defines)
	return &logical.Use{Shared: l.groups, Sources: slices.Concat(groups.Keys, groups.Defines), Defines: slices.Concat(keys, partials)}, keys, partials
}
