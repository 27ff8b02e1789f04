// Package readers turns data files into pages, and pages into data files.
//
// It is for the lakesql driver only: its functions take types that applications cannot name.
package readers

import (
	"bytes"
	"context"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

var errEmptyRequest = errs.New(errs.Invalid, "package readers is for the lakesql driver only")

// Scan prepares to read the splits of one table. It does no I/O.
func Scan(_ context.Context, request table.ScanRequest) (table.Scanner, error) {
	if request.Env == nil {
		return nil, errEmptyRequest
	}
	return newScanner(request), nil
}

// Describe reads what a file says of itself.
func Describe(ctx context.Context, request table.DescribeRequest) (description table.Description, err error) {
	if request.Env == nil || request.File.Store == nil {
		return description, errEmptyRequest
	}
	file := request.File
	defer blame(&err, file.Path)
	defer errs.Recover(&err, errs.Corrupt)
	if file.Loose != nil {
		survey, err := surveyOf(ctx, request.Env, file, format.NewBlob(file.Store, file.Info))
		if err != nil {
			return description, err
		}
		return table.Description{Format: file.Format, Rows: table.Know(survey.Rows()), Evidence: survey.Evidence()}, nil
	}
	if file.Format == "" {
		if file.Format, err = sniff(ctx, file); err != nil {
			return description, err
		}
	}
	opened, _, err := openFile(ctx, request.Env, file, format.Options{Format: file.Format, Properties: file.Properties})
	if err != nil {
		return description, err
	}
	rows := table.Know[int64](0)
	for _, unit := range opened.Units() {
		if rows.Value += unit.Rows; unit.Rows < 0 {
			rows = table.Known[int64]{}
			break
		}
	}
	description = table.Description{Format: file.Format, Columns: opened.Schema(), Rows: rows, Metadata: opened.Metadata()}
	if signed, ok := opened.(interface{ Writer() string }); ok {
		description.Writer = signed.Writer()
	}
	if estimator, ok := opened.(format.Estimator); ok && request.Estimate {
		description.Stats = estimator.Estimate()
	}
	return description, nil
}

// sniff tells the self-describing formats apart by their first bytes.
func sniff(ctx context.Context, file table.File) (table.Format, error) {
	magic := make([]byte, 4)
	if file.Size > 0 && file.Size < int64(len(magic)) {
		return "", errs.Corruptf("it has only %d bytes", file.Size)
	}
	if err := file.Store.ReadAt(ctx, file.Info, magic, 0); err != nil {
		return "", err
	}
	switch {
	case string(magic) == "PAR1", string(magic) == "PARE":
		return table.Parquet, nil
	case bytes.HasPrefix(magic, []byte("ORC")):
		return table.ORC, nil
	case string(magic) == "Obj\x01":
		return table.Avro, nil
	}
	return "", errs.New(errs.Unsupported, "it is not a Parquet, ORC or Avro file; for text under such a name, there are read_csv and read_json")
}
