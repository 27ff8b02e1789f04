package readers

import (
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

var openers = map[table.Format]format.Opener{}

var creators = map[table.Format]format.Creator{}
