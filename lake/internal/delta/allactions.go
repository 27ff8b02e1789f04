package delta

import (
	"context"
	"iter"
)

// allActions streams every action, with all of its fields, of the given files of the log and of their
// sidecars. It is for upkeep: queries read less, by way of the cache.
func (l *log) allActions(ctx context.Context, files []logFile) iter.Seq2[*actions, error] {
	return func(yield func(*actions, error) bool) {
		for _, f := range files {
			var sidecars []logFile
			for run, err := range l.actionsOf(ctx, f) {
				if !yield(run, err) || err != nil {
					return
				}
				sidecars = append(sidecars, l.sidecarsOf(f, run)...)
			}
			for run, err := range l.allActions(ctx, sidecars) {
				if !yield(run, err) || err != nil {
					return
				}
			}
		}
	}
}

func (l *log) actionsOf(ctx context.Context, f logFile) iter.Seq2[*actions, error] {
	if f.isJSON() && !f.isSmall() {
		return l.readJSON(ctx, f)
	}
	return func(yield func(*actions, error) bool) {
		if f.isSmall() {
			c, err := l.readSmall(ctx, f)
			if err != nil {
				yield(nil, err)
			}
			for _, run := range c.runs {
				if !yield(run, nil) {
					return
				}
			}
		} else if add, err := l.addColumnOf(ctx, f, addColumn.Type.Fields, false); err != nil {
			yield(nil, err)
		} else {
			l.readActions(ctx, f, add, removeColumn, appColumn, domainColumn, sidecarColumn)(yield)
		}
	}
}
