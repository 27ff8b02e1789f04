//go:build go1.27

package lakesql

import (
	"database/sql"
	"database/sql/driver"

	"github.com/lakesql/lakesql/internal/govalue"
)

var _ driver.RowsColumnScanner = (*rows)(nil)

func (r *rows) NextRow() error { return r.advance(govalue.UntilNextLoad) }

// ScanColumn boxes nothing for the usual destinations.
func (r *rows) ScanColumn(scan driver.ScanContext, i int, dest any) error {
	if r.cells[i].Assign(r.row, dest) {
		return nil
	}
	return sql.ConvertAssign(scan, dest, r.cells[i].Value(r.row))
}
