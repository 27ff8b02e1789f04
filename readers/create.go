package readers

import (
	"context"
	"io"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// Create starts a file. ctx must last until the writer is closed.
func Create(ctx context.Context, request table.CreateRequest) (table.FileWriter, error) {
	if request.Env == nil || request.File.Store == nil {
		return nil, errEmptyRequest
	}
	create, known := creators[request.File.Format]
	if !known {
		return nil, errs.Unsupportedf("writing %s files", request.File.Format)
	}
	file, err := request.File.Store.Create(ctx, request.File.Path)
	if err != nil {
		return nil, err
	}
	w := &fileWriter{file: file, out: countingWriter{to: file}}
	request.Columns = physicalNames(request.Columns)
	if w.encoder, err = create(&w.out, request); err != nil {
		file.Abort()
		return nil, err
	}
	return w, nil
}

func physicalNames(fields []page.Field) []page.Field {
	fields = slices.Clone(fields)
	for i := range fields {
		field := &fields[i]
		if len(field.Physical) > 0 && field.Physical[0] != "" {
			field.Name = field.Physical[0]
		}
		if field.Type.IsNested() {
			field.Type = withFields(field.Type, physicalNames(field.Type.Fields))
		}
	}
	return fields
}

type fileWriter struct {
	file    storage.Writer
	out     countingWriter
	encoder format.Writer
}

func (w *fileWriter) Write(p *page.Page) error { return w.encoder.Write(p) }
func (w *fileWriter) Size() int64              { return w.out.size + w.encoder.Buffered() }
func (w *fileWriter) Buffered() int64          { return w.encoder.Buffered() }
func (w *fileWriter) Abort()                   { w.file.Abort() }

func (w *fileWriter) Close() (int64, error) {
	if err := w.encoder.Close(); err != nil {
		w.file.Abort()
		return 0, err
	}
	return w.out.size, w.file.Close()
}

type countingWriter struct {
	to   io.Writer
	size int64
}

func (w *countingWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	w.size += int64(n)
	return n, err
}
