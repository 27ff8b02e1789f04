package iceberg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

// This file finds the current metadata file of a table that no catalog points to.

// Past this many files, probing for a successor is cheaper than a listing. An object store lists a thousand at a time.
const crowdedOnDisk, crowdedInStore = 50, 1000

// A metadataFile is one that a listing showed.
type metadataFile struct {
	storage.Info
	metadataName
}

// A sighting is the newest metadata file, with what was seen just before it was found.
type sighting struct {
	file   storage.Info
	folder folderTime
	names  uint64    // see catalogNames
	listed time.Time // when names was worked out
	isOwn  bool      // this sql.DB made the folder's last change
}

// A folderTime is when a metadata folder on disk last gained or lost a file, or zero.
type folderTime struct {
	time.Time
	isSettled bool // so long ago that the file system would give another change another time
}

func (s *Site) metadataDir() string { return storage.Join(storage.Clean(s.Dir), metadataFolder) }

func (s *Site) sightingKey() string { return "iceberg newest\x00" + s.Dir }

func (s *Site) folderTime(ctx context.Context) folderTime {
	const coarsestClock = 2 * time.Second
	if storage.IsLocal(s.Dir) {
		if dir, err := s.Store.Stat(ctx, s.metadataDir()); err == nil {
			return folderTime{dir.ModTime, time.Since(dir.ModTime) > coarsestClock}
		}
	}
	return folderTime{}
}

// newestInFolder goes by the names of the metadata files. A version hint can be stale, so it settles nothing.
func (s *Site) newestInFolder(ctx context.Context) (*version, error) {
	folder := s.folderTime(ctx)
	if last, ok := env.Peek[sighting](ctx, s.Env, s.sightingKey()); ok {
		if now, ok := s.probe(ctx, last, folder); ok {
			s.remember(now)
			return s.read(ctx, now.file)
		}
	}
	s.Env.Forget(s.sightingKey())
	files, listed, err := s.listMetadata(ctx)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 && listed > 0 {
		return nil, errs.New(errs.TableNotFound, "%s has no Iceberg metadata file: %w", s.Dir, fs.ErrNotExist)
	}
	v, err := s.choose(ctx, files)
	crowded := listed > crowdedInStore || listed > crowdedOnDisk && storage.IsLocal(s.Dir)
	if err == nil && crowded && v.file.Path == files[len(files)-1].Path && files[0].inCatalog == files[len(files)-1].inCatalog {
		s.remember(sighting{file: v.file, folder: folder, names: catalogNames(files), listed: time.Now()})
	}
	return v, err
}

func (s *Site) remember(seen sighting) {
	env.Put(s.Env, s.sightingKey(), seen, int64(len(seen.file.Path)))
}

// sightOwn notes a version that was just published.
func (s *Site) sightOwn(ctx context.Context, file storage.Info) {
	if seen, ok := env.Peek[sighting](ctx, s.Env, s.sightingKey()); ok {
		seen.file, seen.folder, seen.isOwn = file, folderTime{Time: s.folderTime(ctx).Time}, true
		s.remember(seen)
	}
}

// listMetadata returns the metadata files, lowest number first, and how many files of any kind it saw.
func (s *Site) listMetadata(ctx context.Context) (files []metadataFile, listed int, err error) {
	for file, err := range s.Store.List(ctx, s.metadataDir(), storage.Listing{}) {
		if err != nil {
			return nil, 0, err
		}
		if listed++; !file.IsDir && IsMetadataFile(file.Name()) {
			files = append(files, metadataFile{file, parseMetadataName(file.Path)})
		}
	}
	slices.SortStableFunc(files, func(a, b metadataFile) int { return cmp.Compare(a.number, b.number) })
	return files, listed, nil
}

// catalogNames sums up the names that catalogs gave. A table that is made again in the folder changes it.
func catalogNames(files []metadataFile) (sum uint64) {
	for _, file := range files {
		if file.inCatalog && file.number >= 0 {
			sum += xxhash.Sum64String(file.Name())
		}
	}
	return sum
}

// probe brings a sighting up to date without listing the whole folder. On any doubt it gives up.
func (s *Site) probe(ctx context.Context, last sighting, folder folderTime) (now sighting, ok bool) {
	isQuiet, name := !folder.IsZero() && folder.Equal(last.folder.Time), parseMetadataName(last.file.Path)
	if isQuiet && last.folder.isSettled {
		return last, s.isUnchanged(ctx, last.file)
	}
	now = sighting{file: last.file, folder: folder, names: last.names, listed: time.Now()}
	for !name.inCatalog {
		next, err := s.numbered(ctx, name.number+1)
		if errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return now, false
		}
		now.file, name.number = next, name.number+1
	}
	// Old files go in order, so while the last one is here, none after it is missing. The hint guards against writers that leave gaps.
	const longestSorted = 99999 // names with more digits sort out of order
	if !s.isUnchanged(ctx, last.file) || name.inCatalog && name.number >= longestSorted || !name.inCatalog && s.hint(ctx) > name.number {
		return now, false
	}
	// A disk lists the whole folder, which would make each commit of a run dearer than the last. Only
	// a catalog that took the table over during our own commit can have gone unseen, and not for long.
	if isQuiet && last.isOwn && now.file.Path == last.file.Path && time.Since(last.listed) < time.Second/2 {
		return last, true
	}
	var files []metadataFile
	until := fmt.Sprintf("%05d.", name.number+1)
	for file, err := range s.Store.List(ctx, s.metadataDir(), storage.Listing{}) {
		if err != nil {
			return now, false
		}
		if file.Name() > until {
			break
		}
		if IsMetadataFile(file.Name()) {
			files = append(files, metadataFile{file, parseMetadataName(file.Path)})
		}
	}
	return now, name.number >= 0 && catalogNames(files) == last.names
}

func (s *Site) isUnchanged(ctx context.Context, file storage.Info) bool {
	now, err := s.Store.Stat(ctx, file.Path)
	return err == nil && now.Key() == file.Key()
}

// numbered finds a version of a table that needs no catalog.
func (s *Site) numbered(ctx context.Context, number int) (file storage.Info, err error) {
	for _, suffix := range []string{metadataSuffix, ".gz" + metadataSuffix, metadataSuffix + ".gz"} {
		if file, err = s.Store.Stat(ctx, storage.Join(s.metadataDir(), fmt.Sprint("v", number, suffix))); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return file, err
}

// choose returns the current version. Several files can have a claim: a catalog that takes a table
// over numbers its files afresh, and one that drops a table may leave them for the next of that name.
func (s *Site) choose(ctx context.Context, files []metadataFile) (*version, error) {
	heads, err := s.heads(ctx, files)
	if err != nil {
		return nil, err
	}
	if len(heads) == 0 {
		return nil, errs.New(errs.TableNotFound, "%s has no Iceberg metadata file", s.Dir)
	}
	for _, v := range heads {
		if !slices.ContainsFunc(heads, func(other *version) bool { return other != v && !v.supersedes(other) }) {
			return v, nil
		}
	}
	return nil, errs.New(errs.Invalid, "%s and %s tie for the newest metadata file, and only the table's catalog knows which is current",
		heads[0].file.Path, heads[1].file.Name())
}

// heads returns the highest numbered files of each table, in each style of name.
func (s *Site) heads(ctx context.Context, files []metadataFile) (heads []*version, _ error) {
	for _, inCatalog := range []bool{false, true} {
		alike := slices.DeleteFunc(slices.Clone(files), func(f metadataFile) bool {
			return f.inCatalog != inCatalog || f.number < 0 && files[len(files)-1].number >= 0
		})
		found, err := s.headsAmong(ctx, alike)
		if err != nil {
			return nil, err
		}
		heads = append(heads, found...)
	}
	return heads, nil
}

// headsAmong reads only the files that no later one accounts for.
func (s *Site) headsAmong(ctx context.Context, files []metadataFile) (heads []*version, err error) {
	logged, highest := map[string]bool{}, map[string]int{} // by name; by table
	ancestors := 0                                         // the numbers below this are too old for a log
	for i, file := range slices.Backward(files) {
		isAlone := (i == 0 || files[i-1].number < file.number) && i+1 < len(files) && files[i+1].number == file.number+1
		if logged[file.Name()] || file.number < ancestors && isAlone || !file.inCatalog && file.number < files[len(files)-1].number {
			continue
		}
		v, err := s.read(ctx, file.Info)
		if file.number < files[len(files)-1].number && (errors.Is(err, errs.Corrupt) || errors.Is(err, fs.ErrNotExist)) {
			continue // left by a commit that failed
		} else if err != nil {
			return nil, err
		}
		if number, known := highest[v.UUID]; !known || number == file.number {
			heads, highest[v.UUID] = append(heads, v), file.number
		}
		for _, entry := range v.MetadataLog {
			logged[path.Base(entry.File)] = true
		}
		if v.hasFullLog() {
			ancestors = max(ancestors, file.number-len(v.MetadataLog))
		}
	}
	return heads, nil
}

func (v *version) supersedes(other *version) bool {
	switch {
	case v.UUID != other.UUID && v.UUID != "" && other.UUID != "":
		return v.earliestTrace() > other.LastUpdated
	case parseMetadataName(v.file.Path).inCatalog == parseMetadataName(other.file.Path).inCatalog:
		return parseMetadataName(v.file.Path).number > parseMetadataName(other.file.Path).number
	}
	return v.follows(other) || !other.follows(v) && v.hasFullLog() && v.LastUpdated > other.LastUpdated
}

// earliestTrace returns the first time at which the table is known to have existed.
func (m *metadata) earliestTrace() int64 {
	earliest := m.LastUpdated
	for _, logged := range m.MetadataLog {
		earliest = min(earliest, logged.Timestamp)
	}
	for _, s := range m.Snapshots {
		earliest = min(earliest, s.Timestamp)
	}
	return earliest
}

func (v *version) follows(other *version) bool { return v.hasLogged(other.file.Path) }

func (m *metadata) hasLogged(file string) bool {
	return slices.ContainsFunc(m.MetadataLog, func(logged metadataLogged) bool { return path.Base(logged.File) == path.Base(file) })
}

// hasFullLog reports whether older files may have dropped out of the metadata log.
func (m *metadata) hasFullLog() bool { return len(m.MetadataLog) >= m.metadataLogLength() }
