package readers

import (
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
	"github.com/lakesql/lakesql/readers/internal/parquet"
)

var openers = map[table.Format]format.Opener{
	table.Parquet: parquet.Open,
}

var creators = map[table.Format]format.Creator{
	table.Parquet: parquet.Create,
}
