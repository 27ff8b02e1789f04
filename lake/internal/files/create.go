package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/format"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/readers"
)

// CreateFile refuses a place among a table's own files, where the new one would be taken for rows or
// for litter, or would replace some.
func (f Folder) CreateFile(ctx context.Context, name string, columns []page.Field, how table.Export) (table.FileWriter, error) {
	if f.Env.ReadOnly {
		return nil, errs.New(errs.ReadOnly, "the DSN has readonly=true")
	}
	location, store, err := f.locate(name)
	if err != nil {
		return nil, err
	}
	if _, inside := storage.Relative(f.Root, location); inside && f.Root != "" {
		if err := cmp.Or(home.CheckNewRoot(ctx, f.Store, f.Root), format.CheckOutside(ctx, f.Store, f.Root)); err != nil {
			return nil, err
		}
	}
	if err := f.checkOutsideTables(ctx, store, location); err != nil {
		return nil, err
	}
	file := table.File{Info: storage.Info{Path: location}, Store: store, Format: table.ExportFormat(location)}
	if !how.Overwrite {
		if err := checkAbsent(ctx, store, location); err != nil {
			return nil, err
		}
		file.Store = sparing{store}
	}
	columns = slices.Clone(columns)
	for i, column := range columns {
		columns[i] = page.Field{Name: column.Name, Type: column.Type}
	}
	return readers.Create(ctx, table.CreateRequest{Env: f.Env, File: file, Columns: columns, Export: how})
}

func (f Folder) checkOutsideTables(ctx context.Context, store *storage.Store, location string) error {
	for dir := storage.Dir(location); dir != location && store.Check(dir) == nil; location, dir = dir, storage.Dir(dir) {
		marks, err := home.Folder{Env: f.Env, Store: store, Path: dir}.Marks(ctx)
		isTable := len(marks.OfTable()) > 0
		for _, kind := range format.Described {
			if err == nil && !isTable {
				isTable, err = kind.Detect(ctx, store, dir)
			}
		}
		if isTable {
			return errs.New(errs.Invalid, "COPY does not write inside the table in %s; INSERT adds rows to it", dir)
		}
		if err != nil && !errors.Is(err, errs.Denied) || dir == f.Root {
			return err
		}
	}
	return nil
}

func errExists(location string) error {
	return errs.New(errs.AlreadyExists, "%s already exists; WITH (overwrite = true) would replace it", location)
}

func checkAbsent(ctx context.Context, store *storage.Store, location string) error {
	switch _, err := store.Stat(ctx, location); {
	case err == nil:
		return errExists(location)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	return nil
}

// sparing is a store whose new files replace none.
type sparing struct{ *storage.Store }

func (s sparing) Create(ctx context.Context, location string) (storage.Writer, error) {
	return &sparingWriter{store: s.Store, ctx: ctx, location: location}, nil
}

// mostHeld is the largest file that goes up in one conditional write.
const mostHeld = 16 << 20

// A sparingWriter streams a larger file. It looks once more before that is published, for the stores that ignore
// the condition.
type sparingWriter struct {
	store    *storage.Store
	ctx      context.Context // io.Writer takes none
	location string
	held     []byte
	stream   storage.Writer
}

func (w *sparingWriter) Write(p []byte) (_ int, err error) {
	if w.stream != nil {
		return w.stream.Write(p)
	}
	if w.held = append(w.held, p...); len(w.held) <= mostHeld {
		return len(p), nil
	}
	if w.stream, err = w.store.Create(w.ctx, w.location); err == nil {
		storage.Spare(w.stream)
		_, err = w.stream.Write(w.held)
	}
	w.held = nil
	return len(p), err
}

func (w *sparingWriter) Close() (err error) {
	defer w.Abort()
	if w.stream == nil {
		err = w.store.PutIfAbsent(w.ctx, w.location, w.held)
	} else if err = checkAbsent(w.ctx, w.store, w.location); err == nil {
		err = w.stream.Close()
	}
	if errors.Is(err, fs.ErrExist) {
		return errExists(w.location)
	}
	return err
}

func (w *sparingWriter) Abort() {
	if w.held = nil; w.stream != nil {
		w.stream.Abort()
	}
}
