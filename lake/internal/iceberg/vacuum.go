package iceberg

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// youngestOrphan spares the files of writers that are under way, however soon the table's snapshots expire.
const youngestOrphan = time.Hour

// A vacuum is one run of VACUUM.
type vacuum struct {
	now       time.Time
	retention time.Duration
	needed    inventory
	released  inventory // named by the snapshots that expire
}

// Vacuum implements table.Snapshot. It reads all that it must before it changes anything.
func (s *snapshot) Vacuum(ctx context.Context, request table.Vacuum) (done table.Vacuumed, err error) {
	if err := s.checkWritable(); err != nil {
		return done, err
	} else if !s.ownsItsFiles() {
		return done, ErrShared
	}
	own := min(s.intProperty(snapshotAgeProperty, write.UsualRetention.Milliseconds()), math.MaxInt64/int64(time.Millisecond))
	run := &vacuum{now: s.site.Env.Clock(), needed: inventory{}, released: inventory{}}
	if run.retention, err = write.Retention(request, time.Duration(max(0, own))*time.Millisecond, snapshotAgeProperty); err != nil {
		return done, err
	}
	updates, expired := s.expiry(run.now, run.retention)
	after := s.with(updates...)
	run.released.addMetadata(s.version)
	if err := run.released.addSnapshots(ctx, s.version, expired, true); err != nil {
		return done, err
	}
	if err := run.keep(ctx, after); err != nil {
		return done, err
	}
	files, err := run.find(ctx, after)
	if err != nil {
		return done, err
	}
	if request.DryRun {
		done, err = s.remove(ctx, files, true)
	} else if expired, err = run.expire(ctx, s); err == nil {
		err = s.site.Fence.Around(ctx, func() (err error) {
			done, err = run.sweep(ctx, s.version, files)
			return err
		})
	}
	done.VersionsExpired = int64(len(expired))
	return done, err
}

// sweep looks at the table once more, since others may have tagged or restored what was to go.
func (run *vacuum) sweep(ctx context.Context, base *version, files []storage.Info) (done table.Vacuumed, _ error) {
	now, err := base.reload(ctx)
	if err == nil {
		err = run.keep(ctx, now)
	}
	if err != nil || !now.ownsItsFiles() {
		return done, err
	}
	needed := run.needed.paths()
	return now.remove(ctx, slices.DeleteFunc(files, func(file storage.Info) bool { return needed.Contains(file.Path) }), false)
}

func (run *vacuum) keep(ctx context.Context, v *version) error {
	run.needed.addMetadata(v)
	return run.needed.addSnapshots(ctx, v, v.Snapshots, false)
}

func (found inventory) paths() write.Paths {
	paths := write.Paths{}
	for location := range found {
		for _, file := range storage.WithChecksum(location) {
			paths.Add(file)
		}
	}
	return paths
}

func (run *vacuum) expire(ctx context.Context, s *snapshot) (expired []*snapshotJSON, _ error) {
	err := write.NewWriter(&target{base: s, view: s, move: func(v *version) (updates []update, _ error) {
		updates, expired = v.expiry(run.now, run.retention)
		return updates, nil
	}}).Commit(ctx)
	return expired, err
}

// find returns the files that only expired snapshots name, and the old ones that nothing names.
func (run *vacuum) find(ctx context.Context, v *version) (files []storage.Info, _ error) {
	isAlone, err := v.isAlone(ctx)
	if err != nil {
		return nil, err
	}
	// The store dates files, whatever clock dates the commits.
	orphansBefore, needed := time.Now().Add(-max(run.retention, youngestOrphan)), run.needed.paths()
	folders := []string{v.paths.dir}
	for _, dir := range []string{v.folder(dataPathProperty, dataFolder), v.folder(metadataPathProperty, metadataFolder)} {
		if !slices.ContainsFunc(folders, func(listed string) bool { _, inside := storage.Relative(listed, dir); return inside }) {
			folders = append(folders, dir)
		}
	}
	for _, dir := range folders {
		owns := func(file storage.Info, relative string) bool {
			location := storage.Clean(file.Path)
			if checked, ok := strings.CutSuffix(file.Name(), ".crc"); ok && strings.HasPrefix(checked, ".") {
				location = storage.Join(storage.Dir(location), checked[1:])
			}
			// Other tables may write to the folders that the properties name.
			return run.released[location] || isAlone && file.ModTime.Before(orphansBefore) &&
				(write.MadeIn(v.paths.dir, file.Name()) || dir == v.paths.dir && isWritersName(path.Join(path.Dir(relative), path.Base(location))))
		}
		// What a snapshot has named is no writer's file in the making, whatever its time.
		found, err := write.Sweep{Store: v.store, Dir: dir, Needed: needed, Before: time.Unix(math.MaxInt32*16, 0), Owns: owns}.Find(ctx)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	return files, nil
}

// writersName matches what Iceberg's writers put in a table's folders: each has a UUID in its name.
var writersName = regexp.MustCompile(`^(?:data/(?:.+/)?|metadata/)[^/]*[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}[^/]*\.(?:parquet|orc|avro|puffin|stats)$`)

func isWritersName(relative string) bool {
	return writersName.MatchString(relative) || path.Dir(relative) == metadataFolder && IsMetadataFile(path.Base(relative))
}

// isAlone reports whether the folder holds no other table, nor versions that another catalog has added to this one.
func (v *version) isAlone(ctx context.Context) (bool, error) {
	site := v.site.with(v.store)
	site.Dir = v.paths.dir
	files, _, err := site.listMetadata(ctx)
	if err != nil {
		return false, err
	}
	heads, err := site.heads(ctx, files)
	if errors.Is(err, errs.Corrupt) || errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return !slices.ContainsFunc(heads, func(head *version) bool { return head.UUID != v.UUID || head.follows(v) }), err
}

// remove takes the numbered metadata files one by one from the oldest, as a slow writer's check needs.
func (v *version) remove(ctx context.Context, files []storage.Info, dryRun bool) (table.Vacuumed, error) {
	isNumbered := func(file storage.Info) bool {
		return IsMetadataFile(file.Name()) && !parseMetadataName(file.Path).inCatalog
	}
	numbered := slices.DeleteFunc(slices.Clone(files), func(file storage.Info) bool { return !isNumbered(file) })
	slices.SortFunc(numbered, func(a, b storage.Info) int {
		return cmp.Compare(parseMetadataName(a.Path).number, parseMetadataName(b.Path).number)
	})
	done, err := write.Remove(ctx, v.store, slices.DeleteFunc(files, isNumbered), dryRun)
	for _, file := range numbered {
		if err == nil && !dryRun {
			err = v.store.Remove(ctx, file.Path)
		}
		done.FilesRemoved, done.BytesRemoved = done.FilesRemoved+1, done.BytesRemoved+file.Size
	}
	return done, err
}
