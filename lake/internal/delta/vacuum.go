package delta

import (
	"cmp"
	"context"
	"errors"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
	"github.com/lakesql/lakesql/lake/internal/write"
	"github.com/lakesql/lakesql/timetravel"
)

// A notice is what a VACUUM commits before it removes anything. A slow write or a RESTORE that would
// name one of its files either comes before it, and the file stays, or sees it and fails.
type notice struct {
	kept   int64 // the oldest version whose files stay
	before int64 // in milliseconds; a file that was written since stays too
}

const (
	vacuumOperation = "VACUUM"
	keptParameter   = "oldestKeptVersion"
	beforeParameter = "modifiedBeforeMillis"
)

func vacuumOf(info *commitInfo) (notice, bool) {
	if info == nil || info.Operation != vacuumOperation {
		return notice{}, false
	}
	kept, err := strconv.ParseInt(sparkschema.Text(info.OperationParameters[keptParameter]), 10, 64)
	before, beforeErr := strconv.ParseInt(sparkschema.Text(info.OperationParameters[beforeParameter]), 10, 64)
	return notice{kept, before}, err == nil && beforeErr == nil
}

// A vacuum is the write.Target of a notice.
type vacuum struct {
	*transaction
	notice
	doomed  []storage.Info
	expired []storage.Info // of the log
}

func (s *snapshot) Vacuum(ctx context.Context, request table.Vacuum) (table.Vacuumed, error) {
	v, err := s.planVacuum(ctx, request)
	if err == nil && !request.DryRun && len(v.doomed)+len(v.expired) > 0 {
		err = write.NewWriter(v).Commit(ctx)
	}
	if err != nil {
		return table.Vacuumed{}, s.named(err)
	}
	done, err := write.Remove(ctx, s.Store, v.doomed, request.DryRun)
	for _, f := range v.expired {
		if parseLogName(f.Name()).kind == commitFile {
			done.VersionsExpired++
		}
	}
	return done, s.named(err)
}

func (s *snapshot) planVacuum(ctx context.Context, request table.Vacuum) (*vacuum, error) {
	if err := cmp.Or(s.ReadOnly, s.protocol.checkWritable(), s.checkUpkeep(ctx, "VACUUM"), s.checkNoDynamoDB(ctx)); err != nil {
		return nil, err
	}
	if strings.EqualFold(s.metadata.Configuration["gc.enabled"], "false") {
		return nil, errs.New(errs.ReadOnly, "VACUUM is refused: the table has gc.enabled=false, so its files may be another table's too")
	}
	retention, err := s.metadata.retention(keyFileRetention)
	if err == nil {
		retention, err = write.Retention(request, retention, "deleted_file_retention ("+keyFileRetention+")")
	}
	if err != nil {
		return nil, err
	}
	horizon := s.Env.Clock().Add(-retention)
	v := &vacuum{transaction: s.newTransaction(), notice: notice{before: min(horizon.UnixMilli(), time.Now().UnixMilli()) + 1}}
	if v.kept, err = s.versionAt(ctx, horizon); err != nil {
		return nil, err
	}
	sweep := write.Sweep{Store: s.Store, Dir: s.Dir, Needed: write.Paths{}, Before: time.UnixMilli(v.before)}
	if err := s.eachNeeded(ctx, v.kept, horizon, sweep.Needed.Add); err != nil {
		return nil, err
	}
	named, err := Files(ctx, s.Location)
	if err != nil {
		return nil, err
	}
	sweep.Owns = func(f storage.Info, relative string) bool {
		if name, ok := strings.CutSuffix(f.Name(), ".crc"); ok && strings.HasPrefix(name, ".") { // Hadoop's checksum goes with its file
			f.Path, relative = storage.Join(storage.Dir(f.Path), name[1:]), path.Join(path.Dir(relative), name[1:])
		}
		_, wasNamed := slices.BinarySearch(named, f.Path)
		return !sweep.Needed.Contains(f.Path) && (wasNamed || s.looksOwn(relative))
	}
	if v.doomed, err = sweep.Find(ctx); err != nil {
		return nil, err
	}
	if s.Ratifier != nil { // the log is the catalog's to clean
		return v, nil
	}
	sidecars, err := s.unusedSidecars(ctx)
	if err != nil {
		return nil, err
	}
	v.doomed = append(v.doomed, sidecars...)
	v.expired, err = s.expiredLog(ctx, retention, math.MaxInt)
	return v, err
}

// versionAt returns the version that was current at a time, or the oldest if the log starts later.
func (s *snapshot) versionAt(ctx context.Context, when time.Time) (int64, error) {
	ls, err := s.committer.tail(ctx, 0)
	if err != nil {
		return 0, err
	}
	version, err := s.resolve(ctx, ls, timetravel.Point{Kind: timetravel.Timestamp, Time: when})
	if errors.Is(err, errs.VersionNotFound) {
		version, err = ls.oldest(), nil
	}
	return min(version, s.version), err
}

// eachNeeded adds to the kept versions' files those that were removed lately, which a reader may still
// have open though its version has left the log.
func (s *snapshot) eachNeeded(ctx context.Context, kept int64, horizon time.Time, use func(location string)) error {
	for run, err := range s.allActions(ctx, slices.Concat(s.checkpoint, s.commits)) {
		if err != nil {
			return err
		}
		for i := range run.removes {
			if f := &run.removes[i]; f.time > horizon.UnixMilli() {
				if err := s.eachLocation(f, use); err != nil {
					return err
				}
			}
		}
	}
	return s.eachNamedSince(ctx, kept, use)
}

// eachNamedSince hands use the location of each file of the versions from a given one up to s, and of their changes.
func (s *snapshot) eachNamedSince(ctx context.Context, version int64, use func(location string)) error {
	for f, err := range s.files(ctx, everyFile) {
		if err == nil {
			err = s.eachLocation(f, use)
		}
		if err != nil {
			return err
		}
	}
	commits, err := s.commitsAfter(ctx, version)
	if err != nil {
		return err
	}
	return s.eachNamed(ctx, commits, use) // whatever a kept version has and s has not, one of these removed
}

// The names that Spark, delta-rs, Trino and we give to files, and that of a file that a disk never finished.
var ownName = regexp.MustCompile(`^(` +
	`(part-|cdc-|\d{8}_\d{6}_\d{5}_\w{5}[-_])(\d+-)?(tid-\d+-)?` + uuidPattern + `([-.][\w.-]*)?|` +
	vectorPrefix + uuidPattern + `\.bin|\.[A-Z2-7]{26}\.tmp)$`)

const uuidPattern = `[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`

// looksOwn reports whether a file that the log does not name has the name and place that only a writer
// of this table would give it.
func (s *snapshot) looksOwn(relative string) bool {
	folders := strings.Split(strings.TrimPrefix(relative, changeFolder+"/"), "/")
	name, folders := folders[len(folders)-1], folders[:len(folders)-1]
	if write.MadeIn(s.Dir, name) {
		return true
	}
	const randomPrefix = 2
	if len(folders) == 1 && len(folders[0]) == randomPrefix && (s.metadata.isMapped() || s.metadata.enabled("delta.randomizeFilePrefixes")) {
		folders = nil
	}
	return ownName.MatchString(name) && (len(folders) == 0 || slices.EqualFunc(folders, s.schema.partitionColumns(), func(folder string, column page.Field) bool {
		return strings.HasPrefix(folder, metastore.EscapeName(physicalName(column))+"=")
	}))
}

// Commit spares what the commits since the plan have named, gives notice, and cleans the log.
func (v *vacuum) Commit(ctx context.Context, _ *write.Changes) error {
	latest, err := v.latestOfTable(ctx)
	if err != nil {
		return err
	}
	if !latest.isDefinedAs(v.base) {
		return errs.New(errs.Conflict, "conflict: another writer changed the table's definition during the VACUUM")
	}
	needed := write.Paths{}
	commits, err := latest.commitsAfter(ctx, v.checked)
	if err == nil {
		err = latest.eachNamed(ctx, commits, needed.Add)
	}
	if err != nil {
		return asConflict(err)
	}
	v.checked, v.doomed = latest.version, slices.DeleteFunc(v.doomed, func(f storage.Info) bool { return needed.Contains(f.Path) })
	if len(v.doomed) > 0 {
		info := v.newInfo(vacuumOperation)
		info.IsolationLevel, info.IsBlindAppend = snapshotIsolation, new(true)
		info.OperationParameters = numbers(map[string]int64{keptParameter: v.kept, beforeParameter: v.before})
		info.OperationMetrics = numbers(map[string]int64{"numFilesToDelete": int64(len(v.doomed))})
		if err := v.propose(ctx, latest, []line{{Info: info}}); err != nil {
			return err
		}
	}
	return v.removeFromLog(ctx, v.expired)
}
