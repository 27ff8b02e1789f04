package hive

import (
	"context"
	"slices"
	"sync"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// searches are the parts of a snapshot's partitions that its service has been asked for.
type searches struct {
	mu   sync.Mutex
	past []search
}

type search struct {
	covers *table.Matcher
	found  map[string]bool
}

// partitionsIn returns at least the partitions whose keys are in d.
func (s *registeredSnapshot) partitionsIn(ctx context.Context, d domain.Domain) ([]string, error) {
	if s.Finder == nil || s.names.Load() != nil || d.IsNone() {
		return s.partitionNames(ctx)
	}
	sets, ofKeys := make([]domain.Set, len(s.keys)), domain.Domain{}
	for i, key := range s.keys {
		sets[i] = domain.All()
		if set, ok := d.Set(domain.Path(key.Name)); ok && (key.Type.IsInteger() || key.Type.Kind == page.Varchar) {
			sets[i], ofKeys = set, ofKeys.Intersect(domain.Of(domain.Path(key.Name), set))
		}
	}
	if ofKeys.IsAll() {
		return s.partitionNames(ctx)
	}
	env.Add(ctx, env.CatalogCalls, 1)
	names, err := s.Finder.FindPartitions(ctx, s.record, sets)
	if err != nil {
		return nil, err
	}
	s.searches.mu.Lock()
	defer s.searches.mu.Unlock()
	names = s.withoutLaterLocked(names)
	found := make(map[string]bool, len(names))
	for _, name := range names {
		found[name] = true
	}
	s.searches.past = append(s.searches.past, search{table.NewMatcher(table.Constraint{Domain: ofKeys}), found})
	return names, nil
}

// withoutLater drops the partitions that an earlier search would have found had they been there, so that scans agree.
func (s *registeredSnapshot) withoutLater(names []string) []string {
	s.searches.mu.Lock()
	defer s.searches.mu.Unlock()
	return s.withoutLaterLocked(names)
}

func (s *registeredSnapshot) withoutLaterLocked(names []string) []string {
	if len(s.searches.past) == 0 {
		return names
	}
	values := map[string]page.Value{}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return s.parseName(name, values) == nil && // the scan reports a bad name
			slices.ContainsFunc(s.searches.past, func(earlier search) bool { return !earlier.found[name] && earlier.covers.MayMatch(values) })
	})
}
