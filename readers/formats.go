package readers

import (
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/avro"
	"github.com/lakesql/lakesql/readers/internal/format"
	"github.com/lakesql/lakesql/readers/internal/loose"
	"github.com/lakesql/lakesql/readers/internal/orc"
	"github.com/lakesql/lakesql/readers/internal/parquet"
	"github.com/lakesql/lakesql/readers/internal/text"
)

var openers = map[table.Format]format.Opener{
	table.ORC:     orc.Open,
	table.Avro:    avro.Open,
	table.Text:    text.Open,
	table.CSV:     text.Open,
	table.JSON:    text.Open,
	table.Parquet: parquet.Open,
}

var creators = map[table.Format]format.Creator{
	table.Avro:    avro.Create,
	table.CSV:     loose.Create,
	table.JSON:    loose.Create,
	table.ORC:     orc.Create,
	table.Parquet: parquet.Create,
}

// hasFooter reports whether a file's footer describes it, and leads to any of its rows.
func hasFooter(f table.Format) bool { return f == table.Parquet || f == table.ORC }
