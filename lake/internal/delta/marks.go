package delta

import (
	"context"

	"github.com/lakesql/lakesql/internal/env"
)

// marks are what applications and features have noted in the log.
type marks struct {
	apps    map[string]appVersion
	domains map[string]domainMetadata // removed ones too
}

func newMarks() *marks { return &marks{map[string]appVersion{}, map[string]domainMetadata{}} }

// addOlder takes the marks of a run that nothing newer has replaced.
func (m *marks) addOlder(run *actions) {
	for _, app := range run.apps {
		if _, replaced := m.apps[app.AppID]; !replaced {
			m.apps[app.AppID] = app
		}
	}
	for _, domain := range run.domains {
		if _, replaced := m.domains[domain.Domain]; !replaced {
			m.domains[domain.Domain] = domain
		}
	}
}

// domain returns a domain's configuration, or "" if the table has none.
func (m *marks) domain(name string) string {
	if d := m.domains[name]; !d.Removed {
		return d.Configuration
	}
	return ""
}

func (s *snapshot) marks(ctx context.Context) (*marks, error) {
	found := newMarks()
	for f, err := range s.openNewestFirst(ctx, s.commits) {
		if err != nil {
			return nil, err
		}
		for run, err := range s.runs(ctx, f) {
			if err != nil {
				return nil, err
			}
			found.addOlder(run)
		}
	}
	for _, part := range s.checkpoint {
		run, err := s.marksOf(ctx, part)
		if err != nil {
			return nil, err
		}
		found.addOlder(run)
	}
	return found, nil
}

func (l *log) marksOf(ctx context.Context, part logFile) (*actions, error) {
	return env.Cached(ctx, l.Env, "delta.marks "+part.key, func(ctx context.Context) (*actions, int64, error) {
		runs := l.readActions(ctx, part, appColumn, domainColumn)
		if part.isJSON() {
			runs = l.readJSON(ctx, part)
		}
		all := new(actions)
		for run, err := range runs {
			if err != nil {
				return nil, 0, err
			}
			all.apps, all.domains = append(all.apps, run.apps...), append(all.domains, run.domains...)
		}
		return all, all.footprint(), nil
	})
}
