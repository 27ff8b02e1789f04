package iceberg

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

// ErrShared says that a table's files must outlive it.
var ErrShared = errs.New(errs.ReadOnly, "the table has %s=false, so other tables may share its files", gcProperty)

// CheckOwned refuses a table that is a copy, or another catalog's. One that is damaged, or merely beyond our writer, passes.
func CheckOwned(ctx context.Context, site Site) error {
	v, err := site.newest(ctx)
	if errors.Is(err, errs.Corrupt) {
		return nil
	} else if err != nil {
		return err
	}
	return v.checkOwned()
}

func (v *version) checkOwned() error {
	switch inFolder := v.site.Pointer == nil && v.site.Service == nil; {
	case v.site.ReadOnly != nil:
		return v.site.ReadOnly
	case v.paths.isCopy():
		return errs.New(errs.ReadOnly, "the table was copied from %s, and a copy is read-only", v.Location)
	case inFolder && !v.isNew() && parseMetadataName(v.file.Path).inCatalog:
		return errs.New(errs.ReadOnly, "a catalog manages this table, as the name of %s shows: write through that catalog", v.file.Path)
	}
	return nil
}

// Files returns the location of every file that the table's snapshots and logs name, or ErrShared.
func Files(ctx context.Context, site Site) ([]string, error) {
	v, err := site.newest(ctx)
	if err != nil {
		return nil, err
	}
	if !v.ownsItsFiles() {
		return nil, ErrShared
	}
	found := inventory{}
	if err := found.addSnapshots(ctx, v, v.Snapshots, true); err != nil {
		return nil, err
	}
	// The oldest file of each log leads to the log before it.
	for found.addMetadata(v); len(v.MetadataLog) > 0; {
		known := len(found)
		older, err := v.site.with(v.store).read(ctx, storage.Info{Path: v.paths.locate(v.MetadataLog[0].File)})
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errs.Corrupt) || errors.Is(err, errs.Denied) || err == nil && older.UUID != v.UUID {
			break
		} else if err != nil {
			return nil, err
		}
		if found.addMetadata(older); len(found) == known {
			break
		}
		v = older
	}
	return slices.Sorted(maps.Keys(found)), nil
}

// with returns the site as another store reaches it.
func (s *Site) with(store *storage.Store) *Site {
	reached := *s
	reached.Store = store
	return &reached
}

// An inventory is a set of locations.
type inventory map[string]bool

// add reports whether the file is new.
func (found inventory) add(v *version, recorded string) bool {
	location := v.paths.locate(recorded)
	if recorded == "" || found[location] {
		return false
	}
	found[location] = true
	return true
}

// addMetadata adds what a metadata file names, but for its snapshots.
func (found inventory) addMetadata(v *version) {
	found[storage.Clean(v.file.Path)] = true
	found[storage.Join(storage.Dir(storage.Clean(v.file.Path)), hintFile)] = true
	for _, logged := range v.MetadataLog {
		found.add(v, logged.File)
	}
	for _, file := range slices.Concat(v.Statistics, v.PartitionStatistics) {
		found.add(v, file.Path)
	}
}

// addSnapshots adds the files that reading the snapshots takes. If lenient, it passes over manifests that are gone.
func (found inventory) addSnapshots(ctx context.Context, v *version, snapshots []*snapshotJSON, lenient bool) error {
	s, err := v.onBranch(mainBranch)
	if err != nil {
		return err
	}
	for _, commit := range snapshots {
		if commit.KeyID != "" {
			return errEncrypted()
		}
		if commit.ManifestList != "" && !found.add(v, commit.ManifestList) {
			continue
		}
		manifests, err := v.manifests(ctx, commit)
		for i := 0; i < len(manifests) && (err == nil || lenient && errors.Is(err, errs.FileRemoved)); i++ {
			if found.add(v, manifests[i].path) {
				err = s.readManifest(ctx, manifests[i], withoutMetrics, func(b *batch) error {
					for e := range b.live {
						found.add(v, strings.Clone(e.text(filePath)))
					}
					return ctx.Err()
				})
			}
		}
		if err != nil && (!lenient || !errors.Is(err, errs.FileRemoved)) {
			return err
		}
	}
	return nil
}
