package folder

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/format"
	"github.com/lakesql/lakesql/lake/internal/source"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// jointTurn keeps two joint commits from each holding a fence that the other waits for.
var jointTurn sync.Mutex

func (f *catalog) Together(ctx context.Context, types []table.Type) (source.JointCommit, error) {
	keeper, err := f.rootMetastore(ctx, newSurvey(f.store))
	if err != nil || keeper != nil || !strings.HasPrefix(f.root, "mem://") {
		return nil, cmp.Or(err, source.ErrNotTogether)
	}
	for _, t := range types {
		if !format.Of(t).Joins {
			return nil, errs.Unsupportedf("one commit to several tables, of which one has the type %s,", t)
		}
	}
	return func(ctx context.Context, writers []table.Writer) error {
		jointTurn.Lock()
		defer jointTurn.Unlock()
		return write.Together(ctx, writers, f.putAll)
	}, nil
}

func (f *catalog) putAll(ctx context.Context, puts []write.Put) error {
	files := map[string][]byte{}
	for _, put := range puts {
		files[put.Path] = put.Data
	}
	err := f.store.PutAllIfAbsent(ctx, files)
	if errors.Is(err, fs.ErrExist) {
		return write.ErrRaced
	}
	return err
}
