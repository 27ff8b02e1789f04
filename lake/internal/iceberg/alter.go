package iceberg

import (
	"context"
	"errors"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// Alter implements write.Target.
func (t *target) Alter(ctx context.Context, alteration table.Alteration) (_ write.Target, err error) {
	altered := *t
	if altered.move, err = t.view.planMove(ctx, alteration); err != nil {
		return nil, err
	} else if altered.move != nil {
		if _, err = altered.move(t.view.version); errors.Is(err, errNoSnapshot) {
			err = nil
		}
		return &altered, err
	}
	if raise, ok := alteration.(table.RaiseIdentity); ok {
		altered.raises = append(slices.Clip(t.raises), raise)
		altered.view, err = t.view.with(t.view.raised(raise)...).onBranch(t.base.branch)
		return &altered, err
	}
	if t.base.branch != mainBranch {
		return nil, errs.Unsupportedf("%s on a branch", alteration.Statement())
	}
	return &altered, altered.alter(alteration)
}

func (t *target) alter(alteration table.Alteration) (err error) {
	e := t.view.evolve()
	switch a := alteration.(type) {
	case table.AddColumn:
		err = e.addColumn(a)
	case table.DropColumn:
		err = e.dropColumn(a.Path)
	case table.RenameColumn:
		err = e.renameColumn(a)
	case table.SetType:
		err = e.setType(a)
	case table.SetNotNull:
		err = e.setNotNull(a)
	case table.SetComment:
		if len(a.Path) == 0 {
			return t.changeProperties(func(p map[string]string) { setOrDelete(p, commentProperty, a.Comment) })
		}
		err = e.setComment(a)
	case table.SetProperties:
		return t.setOptions(a)
	case table.SetRules:
		return t.setRules(a.Rules)
	case table.Replace:
		t.replaces, t.raises = true, nil
		return t.define(a.Definition)
	default:
		return errs.Unsupportedf("%s on an Iceberg table", alteration.Statement())
	}
	if err == nil {
		err = t.update(e.updates()...)
	}
	if err != nil {
		return err
	}
	return t.followRenames(e.before)
}

// update adds to the commit's updates, and shows the table with them.
func (t *target) update(updates ...update) (err error) {
	if len(updates) == 0 {
		return nil
	}
	view, err := t.view.with(updates...).onBranch(t.base.branch)
	if err == nil {
		err = t.view.checkPartitionColumnsStay(view.columns)
	}
	if err != nil {
		return err
	}
	t.view, t.updates = view, slices.Concat(t.updates, updates)
	t.spec, err = view.partitioningOf(view.DefaultSpecID)
	return err
}

// checkPartitionColumnsStay refuses columns with which Java's library, as Trino 434 has it, could no longer read the table.
func (s *snapshot) checkPartitionColumnsStay(next *schema) error {
	for _, spec := range s.Specs {
		for _, f := range spec.Fields {
			if c := s.columns.columns[f.SourceID]; c != nil && next.columns[c.ID] == nil {
				return errs.Unsupportedf("removing or replacing column %q, by which the table is or was partitioned, other than by DROP TABLE,", s.columns.fullName(c))
			}
		}
	}
	return nil
}
