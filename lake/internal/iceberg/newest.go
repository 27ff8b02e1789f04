package iceberg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
)

const (
	metadataFolder = "metadata"
	metadataSuffix = ".metadata.json"
	hintFile       = "version-hint.text"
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
func (s *Site) newest(ctx context.Context) (v *version, err error) {
	const attempts = 4 // other writers may remove a file as superseded between its finding and its reading
	for range attempts {
		if v, err = s.load(ctx); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return v, err
}

func (s *Site) load(ctx context.Context) (*version, error) {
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
	v := s.version(m, storage.Info{Path: loaded.MetadataLocation})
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

func metadataKey(file storage.Info) string { return "iceberg metadata\x00" + file.Key() }

func (s *Site) read(ctx context.Context, file storage.Info) (*version, error) {
	m, err := env.Cached(ctx, s.Env, metadataKey(file), func(ctx context.Context) (*metadata, int64, error) {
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
	return s.version(m, file), nil
}
