package hive

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/write"
	"github.com/lakesql/lakesql/timetravel"
)

// CreateFolder starts a table that no metastore will know.
func CreateFolder(ctx context.Context, site Site, def table.Definition, claim home.Claim) (table.Writer, error) {
	t, err := newTarget(ctx, site, &folderKeeper{}, def, claim)
	if err != nil {
		return nil, err
	}
	return t.writer(), nil
}

func (s *lazySnapshot) Begin(context.Context) (table.Writer, error) {
	if s.declared.unwritable != nil {
		return nil, s.declared.unwritable
	}
	return s.site.begin(s, &folderKeeper{declared: s.declared})
}

func (s *folderSnapshot) Begin(context.Context) (table.Writer, error) {
	if s.unwritable != "" {
		return nil, errs.Unsupportedf("writing to %s, %s,", s.site.Name, s.unwritable)
	}
	k := &folderKeeper{}
	if len(s.partitions) > 0 {
		k.witness = s.partitions[0].splits[0].File.Info
	}
	return s.site.begin(s, k)
}

// folderKeeper keeps a table's description in its own folder.
type folderKeeper struct {
	declared *declared    // as the commit began, or nil
	witness  storage.Info // without that, a file of the table, which a DROP would have removed
	newest   *declared    // as the commit found it
}

func (*folderKeeper) isRemote() bool { return false }

func (k *folderKeeper) completed() []string { return k.newest.completed() }

func (*folderKeeper) check(def *table.Definition) error {
	_, err := declare(def.Columns)
	return err
}

func (k *folderKeeper) checkSame(ctx context.Context, t *target, marks home.Marks) (err error) {
	if marks.Has(registeredMark) && (t.altered || len(t.def.Partitioning) > 0) {
		return t.site.errRegistered(marks)
	}
	if k.newest, err = t.site.declaration(ctx, marks); errors.Is(err, errs.TableNotFound) {
		return t.site.ErrGone()
	} else if err != nil {
		return err
	}
	if k.declared != nil && k.newest.tableID() != k.declared.tableID() {
		return t.site.ErrGone()
	}
	if k.newest != nil {
		if err := t.checkSameRules(k.newest.def.Rules); err != nil || k.declared != nil {
			return err
		}
	}
	now, err := t.site.Store.Stat(ctx, k.witness.Path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && now.Size != k.witness.Size {
		return t.site.ErrGone()
	}
	return err
}

func (s Site) errRegistered(marks home.Marks) error {
	return errs.New(errs.ReadOnly, "a metastore lists table %s, and would not learn of this change: open the metastore's DSN. If it no longer does, remove %s",
		s.Name, marks.Of(registeredMark)[0].Path)
}

func (*folderKeeper) reopen(ctx context.Context, t *target) (table.Snapshot, error) {
	return (&folderTable{site: t.site}).Snapshot(ctx, timetravel.Point{})
}

func (*folderKeeper) locate(_ context.Context, t *target, partitions [][]string) (dirs []string, _ error) {
	for _, texts := range partitions {
		dirs = append(dirs, storage.Join(t.site.Path, t.partitionName(texts)))
	}
	return dirs, nil
}

// record writes the next declaration, which is then what commits the files too.
func (k *folderKeeper) record(ctx context.Context, t *target, _ bool) (bool, error) {
	if !t.altered {
		return false, nil
	}
	next := 0
	if k.declared != nil {
		next = k.declared.next
	}
	err := t.site.writeDeclaration(write.Alone(ctx), next, &t.def, append(slices.Clone(k.declared.completed()), t.id))
	switch {
	case errors.Is(err, write.ErrRaced) && t.base == nil:
		return false, metastore.TableExists(t.site.Name.Schema, t.site.Name.Table)
	case errors.Is(err, write.ErrRaced):
		return false, errs.New(errs.Conflict, "another writer changed the definition of table %s", t.site.Name)
	}
	return err == nil, err
}
