package iceberg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

const (
	metadataFolder = "metadata"
	metadataSuffix = ".metadata.json"
	// Past this many files, probing for a successor is cheaper than a listing. An object store lists a thousand at a time.
	crowdedOnDisk, crowdedInStore = 50, 1000
)

// IsMetadataFile reports whether a file of this name, in a folder's metadata/, makes that folder a table.
func IsMetadataFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".gz"), metadataSuffix) && !strings.HasPrefix(name, ".")
}

// A metadataName is v3.metadata.json in a table that needs no catalog, and 00003-<uuid>.metadata.json in one that does.
type metadataName struct {
	number    int // -1 if the name has none
	inCatalog bool
}

var numberedName = regexp.MustCompile(`^(?:v(\d+)\.|(\d+)[-.])`)

func parseMetadataName(location string) metadataName {
	name := path.Base(location)
	stem, _, _ := strings.Cut(name, ".")
	parts := numberedName.FindStringSubmatch(name)
	if parts == nil || uuid.Validate(stem) == nil { // a bare UUID is a commit in progress
		return metadataName{-1, true}
	}
	number, err := strconv.Atoi(parts[1] + parts[2])
	if err != nil {
		return metadataName{-1, true}
	}
	return metadataName{number, parts[2] != ""}
}

// newest returns the table as it is now.
func (s *Site) newest(ctx context.Context) (*version, error) {
	switch {
	case s.Service != nil:
		loaded, err := s.Service.Load(ctx)
		if err != nil {
			return nil, err
		}
		return s.served(ctx, loaded)
	case s.Pointer != nil:
		return s.pointedTo(ctx)
	}
	return s.newestInFolder(ctx)
}

func (s *Site) served(ctx context.Context, loaded Loaded) (*version, error) {
	key := fmt.Sprint("iceberg served\x00", loaded.MetadataLocation, "\x00", xxhash.Sum64(loaded.Metadata))
	m, err := env.Cached(ctx, s.Env, key, func(context.Context) (*metadata, int64, error) {
		return sized(parseMetadata(loaded.Metadata))
	})
	if err != nil {
		return nil, err
	}
	v := s.version(m, loaded.MetadataLocation)
	v.store = loaded.Store
	return v, nil
}

func sized(m *metadata, err error) (*metadata, int64, error) {
	if err != nil {
		return nil, 0, err
	}
	return m, m.size(), nil
}

func (s *Site) pointedTo(ctx context.Context) (*version, error) {
	location, err := s.Pointer.Current(ctx)
	if err != nil {
		return nil, err
	}
	file := storage.Info{Path: location}
	if !parseMetadataName(location).inCatalog { // a table made again would use this name again
		if file, err = s.Store.Stat(ctx, location); err != nil {
			return nil, err
		}
	}
	return s.read(ctx, file)
}

func (s *Site) read(ctx context.Context, file storage.Info) (*version, error) {
	m, err := env.Cached(ctx, s.Env, "iceberg metadata\x00"+file.Key(), func(ctx context.Context) (*metadata, int64, error) {
		data, _, err := s.Store.ReadAll(ctx, file.Path, maxMetadataBytes)
		if err != nil {
			return nil, 0, err
		}
		m, err := parseMetadata(data)
		if err != nil {
			err = fmt.Errorf("%s: %w", file.Path, err)
		}
		return sized(m, err)
	})
	if err != nil {
		return nil, err
	}
	return s.version(m, file.Path), nil
}

// A sighting is the newest metadata file, and what settledAt said just before it was found.
type sighting struct {
	file    storage.Info
	settled time.Time
}

// settledAt returns when a metadata folder on disk last gained or lost a file. That is zero if it
// is unknown, or so recent that the file system might give another change the same time.
func (s *Site) settledAt(ctx context.Context) time.Time {
	const coarsestClock = 2 * time.Second
	if storage.IsLocal(s.Dir) {
		if dir, err := s.Store.Stat(ctx, storage.Join(s.Dir, metadataFolder)); err == nil && time.Since(dir.ModTime) > coarsestClock {
			return dir.ModTime
		}
	}
	return time.Time{}
}

// newestInFolder goes by the names of the metadata files. A version hint can be stale, so it settles nothing.
func (s *Site) newestInFolder(ctx context.Context) (*version, error) {
	key, settled := "iceberg newest\x00"+s.Dir, s.settledAt(ctx)
	remember := func(file storage.Info) { env.Put(s.Env, key, sighting{file, settled}, int64(len(file.Path))) }
	if last, ok := env.Peek[sighting](ctx, s.Env, key); ok && s.isStillNewest(ctx, last, settled) {
		remember(last.file)
		return s.read(ctx, last.file)
	}
	heads, listed, err := s.listHeads(ctx)
	if err != nil {
		return nil, err
	}
	if (listed > crowdedInStore || listed > crowdedOnDisk && storage.IsLocal(s.Dir)) && len(heads) == 1 {
		remember(heads[0])
	} else {
		s.Env.Forget(key)
	}
	first, err := s.read(ctx, heads[0])
	if err != nil || len(heads) == 1 {
		return first, err
	}
	second, err := s.read(ctx, heads[1])
	if err != nil {
		return nil, err
	}
	return later(first, second)
}

// listHeads returns the highest numbered file of each style of name, and how many files it saw.
func (s *Site) listHeads(ctx context.Context) (heads []storage.Info, listed int, err error) {
	highest := map[bool][]storage.Info{} // by inCatalog
	for file, err := range s.Store.List(ctx, storage.Join(s.Dir, metadataFolder), storage.Listing{}) {
		if err != nil {
			return nil, 0, err
		}
		if listed++; file.IsDir || !IsMetadataFile(file.Name()) {
			continue
		}
		name := parseMetadataName(file.Path)
		switch rivals := highest[name.inCatalog]; {
		case rivals == nil || name.number > parseMetadataName(rivals[0].Path).number:
			highest[name.inCatalog] = []storage.Info{file}
		case name.number == parseMetadataName(rivals[0].Path).number:
			highest[name.inCatalog] = append(rivals, file)
		}
	}
	if len(highest) == 2 && parseMetadataName(highest[true][0].Path).number < 0 {
		delete(highest, true)
	}
	for _, rivals := range [][]storage.Info{highest[false], highest[true]} {
		if len(rivals) > 1 {
			return nil, 0, errTie(rivals[0].Path, rivals[1].Path)
		}
		heads = append(heads, rivals...)
	}
	if len(heads) == 0 {
		return nil, 0, errs.New(errs.TableNotFound, "%s has no Iceberg metadata file", s.Dir)
	}
	return heads, listed, nil
}

func errTie(one, other string) error {
	return errs.New(errs.Invalid, "%s and %s tie for the newest metadata file, and only the table's catalog knows which is current", one, path.Base(other))
}

// later chooses between the two styles of name, which meet when a catalog takes a table over and numbers its files afresh.
func later(a, b *version) (*version, error) {
	switch {
	case a.follows(b):
		return a, nil
	case b.follows(a):
		return b, nil
	case b.hasFullLog() && b.LastUpdated > a.LastUpdated:
		return b, nil
	case a.hasFullLog() && a.LastUpdated > b.LastUpdated:
		return a, nil
	}
	return nil, errTie(a.file, b.file)
}

func (v *version) follows(other *version) bool {
	return slices.ContainsFunc(v.MetadataLog, func(logged metadataLogged) bool { return path.Base(logged.File) == path.Base(other.file) })
}

// hasFullLog reports whether older files may have dropped out of the metadata log.
func (m *metadata) hasFullLog() bool { return len(m.MetadataLog) >= m.metadataLogLength() }

func (m *metadata) metadataLogLength() int {
	return max(1, m.intProperty("write.metadata.previous-versions-max", 100))
}

func (m *metadata) intProperty(name string, fallback int) int {
	if n, err := strconv.Atoi(m.Properties[name]); err == nil {
		return n
	}
	return fallback
}

// isStillNewest reports whether a file is unchanged and has no successor. On any doubt it says no.
func (s *Site) isStillNewest(ctx context.Context, last sighting, settled time.Time) bool {
	known := last.file
	if now, err := s.Store.Stat(ctx, known.Path); err != nil || now.Key() != known.Key() {
		return false
	}
	if !settled.IsZero() && settled.Equal(last.settled) {
		return true
	}
	dir, name := storage.Dir(known.Path), parseMetadataName(known.Path)
	from, until := fmt.Sprintf("%05d-", name.number), fmt.Sprintf("%05d.", name.number+1)
	if !name.inCatalog {
		from = ""
		for _, suffix := range []string{metadataSuffix, ".gz" + metadataSuffix, metadataSuffix + ".gz"} {
			if _, err := s.Store.Stat(ctx, storage.Join(dir, fmt.Sprint("v", name.number+1, suffix))); !errors.Is(err, fs.ErrNotExist) {
				return false
			}
		}
	}
	for file, err := range s.Store.List(ctx, dir, storage.Listing{After: from}) {
		if err != nil || IsMetadataFile(file.Name()) && file.Path != known.Path {
			return false
		}
		if file.Name() > until {
			break
		}
	}
	return from < until
}
