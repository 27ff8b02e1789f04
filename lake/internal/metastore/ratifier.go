package metastore

import (
	"context"
	"time"
)

// A Ratifier is the catalog of one catalog-managed Delta table, which alone says what is committed.
type Ratifier interface {
	// Ratified is asked anew for each statement, and must not answer from a cache.
	Ratified(context.Context) (Tail, error)
	// Ratify makes a staged commit the table's next version. It gives errs.Conflict if that is taken.
	Ratify(context.Context, StagedCommit) error
	// Published says that the log holds every commit up to a version, so the catalog can forget them.
	Published(ctx context.Context, version int64) error
}

// A Tail is the end of a catalog-managed table's log.
type Tail struct {
	Latest  int64          // nothing after this version counts
	Commits []StagedCommit // those that the catalog still keeps, in any order
}

// A StagedCommit is a file in _delta_log/_staged_commits.
type StagedCommit struct {
	Version int64
	Name    string
	Size    int64
	Time    time.Time // its in-commit timestamp; only Ratify needs it
}
