// Package all links every store, catalog and engine that the driver has. A program that needs only
// some of them is much smaller if it imports just those.
//
//	import _ "github.com/lakesql/lakesql/lake/all"
package all

import (
	// Each registers itself.
	_ "github.com/lakesql/lakesql/lake/azure"
	_ "github.com/lakesql/lakesql/lake/gcs"
	_ "github.com/lakesql/lakesql/lake/glue"
	_ "github.com/lakesql/lakesql/lake/hdfs"
	_ "github.com/lakesql/lakesql/lake/hms"
	_ "github.com/lakesql/lakesql/lake/rest"
	_ "github.com/lakesql/lakesql/lake/s3"
	_ "github.com/lakesql/lakesql/lake/unity"
	_ "github.com/lakesql/lakesql/sqlexec/trino"
)
