package iceberg

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/timetravel"
)

// A move changes which snapshots the branches and tags name. It is worked out afresh for each attempt.
type move func(*version) ([]update, error)

// planMove returns nil for an alteration of another kind.
func (s *snapshot) planMove(ctx context.Context, alteration table.Alteration) (move, error) {
	switch a := alteration.(type) {
	case table.CreateRef:
		return s.createRef(a)
	case table.DropRef:
		return func(v *version) ([]update, error) { return v.dropRef(a) }, nil
	case table.FastForward:
		return func(v *version) ([]update, error) { return v.fastForward(a) }, nil
	case table.Restore:
		return s.restore(ctx, a.To)
	}
	return nil, nil
}

func refType(isTag bool) string {
	if isTag {
		return tagRef
	}
	return branchRef
}

// errNoSnapshot asks for an empty first snapshot, which a new branch or tag can then name.
var errNoSnapshot = errors.New("the table has no snapshot")

func errExpired() error { return errConflict("expired the snapshot that this one names") }

func (s *snapshot) createRef(create table.CreateRef) (_ move, err error) {
	at, kind := s.commit, refType(create.Tag)
	if create.At.Kind != timetravel.Latest {
		if at, err = s.resolve(create.At); err != nil {
			return nil, err
		}
	}
	var age *int64
	if create.Retain.OK {
		age = new(create.Retain.Value.Milliseconds())
	}
	if create.Name == "" || create.Name == mainBranch && (create.Tag || age != nil) || age != nil && *age <= 0 {
		return nil, errs.New(errs.Invalid, "a %s needs a name and a retention above zero, and %s is a branch that never expires", kind, mainBranch)
	}
	return func(v *version) ([]update, error) {
		at := cmp.Or(at, v.head(mainBranch))
		old, exists := v.Refs[create.Name]
		switch {
		case exists && (!create.Replace || old.Type != kind):
			return nil, errs.New(errs.AlreadyExists, "%s %q already exists", old.Type, create.Name)
		case at == nil:
			return nil, errNoSnapshot
		case v.snapshotByID[at.ID] == nil:
			return nil, errExpired()
		case create.Name == mainBranch:
			return []update{v.moveRef(mainBranch, at.ID)}, v.checkPublishable(at)
		}
		return []update{setRef{create.Name, ref{SnapshotID: at.ID, Type: kind, MaxRefAge: age}}}, nil
	}, nil
}

func (m *metadata) checkRef(name, kind string) error {
	if m.Refs[name].Type != kind {
		return errs.New(errs.VersionNotFound, "%s %q does not exist%s", kind, name, errs.Suggest(name, slices.Sorted(maps.Keys(m.Refs))))
	}
	return nil
}

func (m *metadata) dropRef(drop table.DropRef) ([]update, error) {
	if drop.Name == mainBranch && !drop.Tag {
		return nil, errs.New(errs.Invalid, "the %s branch cannot be dropped", mainBranch)
	}
	return []update{removeRef{drop.Name}}, m.checkRef(drop.Name, refType(drop.Tag))
}

func (v *version) fastForward(f table.FastForward) ([]update, error) {
	if _, exists := v.Refs[f.Branch]; exists || f.Branch != mainBranch {
		if err := v.checkRef(f.Branch, branchRef); err != nil {
			return nil, err
		}
	}
	from, to := v.head(f.Branch), v.head(f.To)
	line, follows := v.since(from, to)
	switch {
	case to == nil:
		return nil, v.checkRef(f.To, branchRef)
	case from == to:
		return nil, nil
	case from != nil && !follows:
		return nil, errs.New(errs.Invalid, "cannot fast forward %q to %q, which does not have all of its commits", f.Branch, f.To)
	case f.Branch != mainBranch:
		line = nil
	}
	return []update{v.moveRef(f.Branch, to.ID)}, v.checkPublishable(line...)
}

// checkPublishable keeps from the main branch the commits that were made before one of the table's
// constraints, since adding that checked the main branch alone.
func (v *version) checkPublishable(commits ...*snapshotJSON) error {
	now, err := v.onBranch(mainBranch)
	if err != nil {
		return err
	}
	for _, commit := range commits {
		then, err := v.at(timetravel.Point{Kind: timetravel.Version, Version: int64(commit.ID)})
		if err == nil {
			err = now.checkConstraintsOf(commit)
		}
		if err != nil {
			return err
		}
		if c := now.columns.requiredSince(then.columns); c != nil {
			return errs.New(errs.Invalid, "column %q has become NOT NULL since snapshot %d, which may have a NULL there", c.Name, commit.ID)
		}
	}
	return nil
}

// restore points the branch at an earlier snapshot. The main branch takes that snapshot's columns too.
func (s *snapshot) restore(ctx context.Context, point timetravel.Point) (move, error) {
	old, err := s.at(point)
	if err != nil {
		return nil, err
	} else if old.commit == nil {
		return nil, errs.New(errs.VersionNotFound, "there is no snapshot to restore")
	}
	if err := old.checkComplete(ctx); err != nil {
		return nil, err
	}
	return func(v *version) (updates []update, err error) {
		now, err := v.onBranch(s.branch)
		switch {
		case err != nil:
			return nil, err
		case v.snapshotByID[old.commit.ID] == nil:
			return nil, errExpired()
		case now.commit == nil || now.commit.ID != old.commit.ID:
			updates = []update{v.moveRef(s.branch, old.commit.ID)}
		}
		keepsColumns := s.branch != mainBranch || now.columns.id == old.columns.id
		if updates == nil && keepsColumns {
			return nil, nil
		}
		if err := now.checkConstraintsOf(old.commit); err != nil || keepsColumns {
			return updates, err
		}
		redefined, err := now.restoreColumns(old.columns)
		return append(updates, redefined...), err
	}, nil
}

// checkConstraintsOf refuses rows that were written before one of the table's constraints. Those of
// other engines were never held to them.
func (s *snapshot) checkConstraintsOf(old *snapshotJSON) error {
	summary := old.summary()
	isMet := func(mark string) bool { return strings.Contains(summary[constraintsKey], mark) }
	if summary[engineKey] == engineName && !all(slices.Values(constraintMarks(s.Def.Rules)), isMet) {
		return errs.New(errs.Invalid, "the table has gained or changed a constraint since snapshot %d, whose rows may break it: drop that first", old.ID)
	}
	return nil
}

// restoreColumns also takes back what the table says of the columns that go.
func (s *snapshot) restoreColumns(old *schema) ([]update, error) {
	t := &target{base: s, view: s}
	isGone := func(id int) bool { return old.columns[id] == nil }
	var updates []update
	if slices.ContainsFunc(s.sortOrder().Fields, func(f sortField) bool { return isGone(f.SourceID) }) {
		updates = s.sortedBy(nil)
	}
	if err := t.update(append(updates, setCurrentSchema{old.id})...); err != nil {
		return nil, err
	}
	rules, _ := table.RulesIn(s.Properties) // checkWritable has read them
	defaults := map[string]string{}
	for _, f := range s.columns.fields {
		if text, ok := rules.Defaults[f.Name]; ok && !isGone(f.ID) {
			defaults[old.columns[f.ID].Name] = text
		}
	}
	rules.Defaults = defaults
	rules.ForeignKeys = slices.DeleteFunc(rules.ForeignKeys, func(k table.ForeignKey) bool {
		return slices.ContainsFunc(k.Columns, func(name string) bool { return page.Find(old.fields, name) < 0 })
	})
	if err := t.changeProperties(rules.StoreIn); err != nil {
		return nil, err
	}
	err := t.followRenames(s.columns)
	return t.updates, err
}

// checkComplete fails if one of the snapshot's files is gone.
func (s *snapshot) checkComplete(ctx context.Context) error {
	manifests, err := s.manifests(ctx, s.commit)
	if err != nil {
		return err
	}
	group, groupCtx := env.NewGroup(ctx)
	group.SetLimit(readAhead)
	check := func(recorded string) {
		group.Go(func() error {
			_, err := s.store.Stat(groupCtx, s.paths.locate(recorded))
			if errors.Is(err, fs.ErrNotExist) {
				return errRemoved(err)
			}
			return err
		})
	}
	if s.commit.ManifestList != "" { // the cache may still have what the store has lost
		check(s.commit.ManifestList)
	}
	for _, m := range manifests {
		check(m.path)
	}
	for e, err := range s.entries(ctx, manifests, withoutMetrics) {
		if err != nil {
			group.Stop()
			return err
		}
		check(e.text(filePath))
	}
	return group.Wait()
}
