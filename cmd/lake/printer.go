package main

import (
	"bufio"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/page"
)

// A printer writes one statement's result.
type printer interface {
	row(values []any) error
	end() error
	// done takes the place of end for a statement that has no result.
	done(affected int64)
}

type printerMaker func(*bufio.Writer, []column) printer

// printerFor takes the function that tells the user where the output is not the plain value.
func printerFor(format string, options csvOptions, note func(string)) (printerMaker, error) {
	switch format = strings.ToLower(format); {
	case strings.ContainsAny(options.null, "\",\r\n"):
		return nil, errors.New("-null cannot hold a quote, a comma or a line break")
	case format == "csv":
		return func(out *bufio.Writer, columns []column) printer {
			return &csvPrinter{csvOptions: options, out: out, note: note, columns: columns}
		}, nil
	case options.null != "":
		return nil, errors.New("-null needs -format csv")
	case format == "table":
		return newTablePrinter, nil
	case format == "jsonl":
		return newJSONPrinter, nil
	}
	return nil, fmt.Errorf("unknown format %q: use table, csv or jsonl", format)
}

// silent is for the formats that scripts read, in which a write prints nothing.
type silent struct{}

func (silent) done(int64) {}

type column struct {
	name, typeName string
	precision      int
}

func columnsOf(types []*sql.ColumnType) []column {
	columns := make([]column, len(types))
	for i, t := range types {
		precision, _, _ := t.DecimalSize()
		columns[i] = column{t.Name(), t.DatabaseTypeName(), int(precision)}
	}
	return columns
}

func (c column) isNumeric() bool {
	return slices.Contains([]string{"TINYINT", "SMALLINT", "INTEGER", "BIGINT", "REAL", "DOUBLE", "DECIMAL"}, c.typeName)
}

// text spells a value that is not NULL as SQL does.
func (c column) text(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		if c.typeName == "REAL" {
			return string(page.AppendFloat(nil, v, 32))
		}
		return string(page.AppendFloat(nil, v, 64))
	case []byte:
		return hex.EncodeToString(v)
	case time.Time:
		if c.typeName == "DATE" {
			return string(page.AppendDate(nil, page.DateOf(v)))
		}
		stamp, kind := page.StampOf(v), page.Timestamp
		if c.typeName != "TIMESTAMP" {
			stamp.Zone, kind = page.ZoneOf(v), page.TimestampTZ
		}
		return string(page.AppendStamp(nil, stamp, page.Sized(kind, c.precision)))
	}
	return fmt.Sprint(value)
}
