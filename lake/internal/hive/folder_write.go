package hive

import (
	"context"
	"errors"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// CreateFolder starts a table that no metastore will know.
func CreateFolder(ctx context.Context, site Site, def table.Definition) (table.Writer, error) {
	files, err := site.listFiles(ctx)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if _, ours := commitOf(file); ours == 0 && isData(site.Path, file) {
			return nil, errs.New(errs.Invalid, "the folder of the new table holds %s, which would be read as its rows", file.Path)
		}
	}
	if incomplete, err := site.IsIncomplete(ctx); incomplete || err != nil {
		return nil, errors.Join(err, errs.New(errs.Conflict, "%s belongs to a table that is being made or dropped", site.own()))
	}
	t, err := newTarget(ctx, site, &folderKeeper{}, def)
	if err != nil {
		return nil, err
	}
	return t.writer(), nil
}

func (s *folderSnapshot) Begin(context.Context) (table.Writer, error) {
	if s.unwritable != "" {
		return nil, errs.Unsupportedf("writing to %s, %s,", s.site.Name, s.unwritable)
	}
	if err := checkFormat(s.Def.Format); err != nil {
		return nil, err
	}
	k := &folderKeeper{}
	if s.declared != nil {
		k.declared = *s.declared
	}
	return (&target{site: s.site, keeper: k, base: s, def: s.Def}).writer(), nil
}

// folderKeeper keeps a table's description in its own folder.
type folderKeeper struct{ declared }

func (*folderKeeper) check(def *table.Definition) error {
	_, err := declare(def.Columns)
	return err
}

func (*folderKeeper) locate(_ context.Context, t *target, partitions [][]string) (dirs []string, _ error) {
	for _, texts := range partitions {
		dirs = append(dirs, t.defaultFolder(texts))
	}
	return dirs, nil
}

// record writes the next declaration, which is then what commits the files too.
func (k *folderKeeper) record(ctx context.Context, t *target, _ bool) (bool, error) {
	if !t.altered {
		return false, nil
	}
	err := t.site.writeDeclaration(ctx, k.next, &t.def, append(slices.Clone(k.commits), t.id))
	switch {
	case errors.Is(err, write.ErrRaced) && t.base == nil:
		return false, metastore.TableExists(t.site.Name.Schema, t.site.Name.Table)
	case errors.Is(err, write.ErrRaced):
		return false, errs.New(errs.Conflict, "another writer changed the columns of table %s", t.site.Name)
	}
	return err == nil, err
}
