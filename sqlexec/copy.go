package sqlexec

import (
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/exec"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

func (r *run) copyTo(s *syntax.Copy, alone bool) (*table.Result, error) {
	if !alone || table.SequenceOf(r.ctx).App != "" {
		return nil, errs.Unsupportedf("COPY in a transaction or under a sequence number, which could not take its file back,")
	}
	query, path, how, err := r.binder.Copy(s)
	if err != nil {
		return nil, err
	}
	root, err := r.lower(query)
	if err != nil {
		return nil, err
	}
	file, err := r.catalog.CreateFile(r.ctx, path, query.Columns, how)
	if err != nil {
		return nil, err
	}
	defer file.Abort()
	rows, err := exec.Run(r.ctx, r.env, root)
	if err != nil {
		return nil, err
	}
	result := &table.Result{}
	err = page.Drain(r.ctx, rows, func(p *page.Page) error {
		result.Affected += int64(p.Len)
		return file.Write(p)
	})
	if err == nil {
		_, err = file.Close()
	}
	return result, err
}
