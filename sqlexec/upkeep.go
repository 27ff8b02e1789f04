package sqlexec

import (
	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/arrange"
	"github.com/lakesql/lakesql/sqlexec/internal/bind"
	"github.com/lakesql/lakesql/sqlexec/internal/exec"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// report returns the row that says what a statement did.
func report(names []string, values ...int64) *table.Result {
	columns := lists.Map(names, func(name string) page.Field { return page.Field{Name: name, Type: page.Of(page.BigInt), NotNull: true} })
	row := page.NewPage(columns)
	row.AppendRow(lists.Map(values, page.IntValue)...)
	return &table.Result{Columns: columns, Rows: page.SourceOf(row)}
}

// commitAlone makes some work the only change of a commit.
func (r *run) commitAlone(typed syntax.Name, work func(*write) error) (table.Outcome, error) {
	name, err := r.binder.TableName(typed)
	if err != nil {
		return table.Outcome{}, err
	}
	w, err := r.tx.begin(r.ctx, name, "")
	if err == nil {
		err = r.tx.apply(w, func() error { return work(w) })
	}
	if err != nil {
		r.tx.abort(r.ctx)
		return table.Outcome{}, err
	}
	return r.tx.commit(r.ctx)
}

func (r *run) analyze(s *syntax.Analyze) (*table.Result, error) {
	analysis, err := r.binder.Analysis(s)
	if err != nil {
		return nil, err
	}
	name, snapshot, err := r.existing(s.Table)
	if err != nil {
		return nil, err
	}
	rows, err := snapshot.Analyze(r.ctx, analysis)
	return &table.Result{Affected: rows}, onTable(name, err)
}

func (r *run) optimize(s *syntax.Optimize) (*table.Result, error) {
	var done table.Rewritten
	_, err := r.commitAlone(s.Table, func(w *write) error {
		selection, err := r.selection(s, w)
		if err == nil && !selection.Partitions.Domain.IsNone() {
			done, err = w.Rewrite(r.ctx, selection)
		}
		return err
	})
	return report([]string{"files_removed", "files_added", "bytes_removed", "bytes_added", "rows_rewritten"},
		done.FilesRemoved, done.FilesAdded, done.BytesRemoved, done.BytesAdded, done.Rows), err
}

func (r *run) selection(s *syntax.Optimize, w *write) (selection table.Selection, _ error) {
	snapshot, err := w.Snapshot(r.ctx)
	if err != nil {
		return selection, err
	}
	o, err := r.binder.Optimization(s, w.name, snapshot)
	if err != nil {
		return selection, err
	}
	root, err := r.lower(o.Partitions)
	if err != nil {
		return selection, err
	}
	selection = table.Selection{Below: o.Below, All: !o.Declared, Partitions: table.Constraint{Domain: domain.None()}}
	if scan, ok := root.(*plan.Scan); ok { // else the WHERE is never true
		selection.Partitions = exec.ConstraintOf(scan)
	}
	if len(o.Order) > 0 {
		selection.Arrange = arrange.Order{Env: r.env, Keys: o.Order, Z: o.ZOrder}.Rows
	}
	return selection, nil
}

// procedure runs VACUUM or RESTORE, in either spelling.
func (r *run) procedure(s syntax.Statement) (_ *table.Result, err error) {
	var p bind.Procedure
	switch s := s.(type) {
	case *syntax.Vacuum:
		p.Table = s.Table
		p.Vacuum, err = r.binder.Vacuum(s)
	case *syntax.Restore:
		p.Table, p.Restore = s.To.Name, &table.Restore{}
		p.Restore.To, err = r.binder.Point(s.To)
	case *syntax.Procedure:
		p, err = r.binder.Procedure(s)
	}
	if err != nil {
		return nil, err
	}
	if p.Restore != nil {
		return r.restore(p.Table, *p.Restore)
	}
	name, snapshot, err := r.existing(p.Table)
	if err != nil {
		return nil, err
	}
	done, err := snapshot.Vacuum(r.ctx, p.Vacuum)
	return report([]string{"versions_expired", "files_removed", "bytes_removed"}, done.VersionsExpired, done.FilesRemoved, done.BytesRemoved), onTable(name, err)
}

func (r *run) restore(name syntax.Name, restore table.Restore) (*table.Result, error) {
	outcome, err := r.commitAlone(name, func(w *write) error { return w.Alter(r.ctx, restore) })
	version := page.Value{}
	if outcome.Version.OK {
		version = page.IntValue(outcome.Version.Value)
	}
	columns := []page.Field{{Name: "version", Type: page.Of(page.BigInt)}}
	row := page.NewPage(columns)
	row.AppendRow(version)
	return &table.Result{Columns: columns, Rows: page.SourceOf(row)}, err
}

func (r *run) changeRef(s syntax.Statement) error {
	alter := func(name syntax.Name, alteration table.Alteration) error {
		_, err := r.commitAlone(name, func(w *write) error { return w.Alter(r.ctx, alteration) })
		return err
	}
	switch s := s.(type) {
	case *syntax.CreateRef:
		at, err := r.binder.Point(s.At)
		if err != nil {
			return err
		}
		return excuse(alter(s.At.Name, table.CreateRef{Name: s.Name.Name, Tag: s.Tag, Replace: s.Replace, At: at}), s.IfNotExists, errs.AlreadyExists)
	case *syntax.DropRef:
		return excuse(alter(s.Table, table.DropRef{Name: s.Name.Name, Tag: s.Tag}), s.IfExists, errs.VersionNotFound)
	case *syntax.FastForward:
		return alter(s.Table, table.FastForward{Branch: s.Branch.Name, To: s.To.Name})
	}
	return nil
}
