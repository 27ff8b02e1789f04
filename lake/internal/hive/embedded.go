package hive

import (
	"regexp"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/home"
)

const uuidPattern = `[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`

var (
	// deltaName is one that only Delta's writers give: ours, the first of delta-rs, and that of a deletion vector.
	deltaName = regexp.MustCompile(`^(?:part-` + uuidPattern + `\.snappy\.parquet|\d+-` + uuidPattern + `-\d+\.parquet|deletion_vector_` + uuidPattern + `\.bin)$`)
	// jobName is that of Spark and delta-rs. The files of one job share the UUID, unless they are a Delta table's.
	jobName = regexp.MustCompile(`^part-\d{5}-(` + uuidPattern + `)[-.]c\d{3}\.(?:\w+\.)?parquet$`)
)

// checkEmbedded refuses what looks like a Delta table whose log go:embed has left out, along with every
// other name that starts with "_" or ".". Its files would give back the rows that were deleted.
func (s Site) checkEmbedded(files []storage.Info) error {
	if _, embedded := storage.Relative(storage.FSRoot, s.Path); !embedded {
		return nil
	}
	var job, suspect string
	for _, file := range files {
		if within := "/" + home.Within(s.Path, file); strings.Contains(within, "/_") || strings.Contains(within, "/.") {
			return nil
		}
		if match := jobName.FindStringSubmatch(file.Name()); match != nil && job == "" {
			job = match[1]
		} else if match != nil && match[1] != job || deltaName.MatchString(file.Name()) {
			suspect = file.Path
		}
	}
	if suspect == "" {
		return nil
	}
	return errs.New(errs.Invalid, "table %q: %s is named as a Delta writer names its files, but there is no _delta_log: "+
		"write //go:embed all:FOLDER to embed it. If these are plain files, embed an empty _SUCCESS beside them", s.Name, suspect)
}
