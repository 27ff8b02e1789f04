package iceberg

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/timetravel"
)

// Files returns the location of every file that the table's snapshots and logs name.
func Files(ctx context.Context, site Site) ([]string, error) {
	v, err := site.newest(ctx)
	if err != nil {
		return nil, err
	}
	s, err := v.at(timetravel.Point{})
	if err != nil {
		return nil, err
	}
	found := map[string]bool{storage.Clean(v.file): true}
	isNew := func(recorded string) bool {
		location := v.paths.locate(recorded)
		if recorded == "" || found[location] {
			return false
		}
		found[location] = true
		return true
	}
	for _, logged := range v.MetadataLog {
		isNew(logged.File)
	}
	for _, file := range slices.Concat(v.Statistics, v.PartitionStatistics) {
		isNew(file.Path)
	}
	for _, commit := range v.Snapshots {
		isNew(commit.ManifestList)
		manifests, err := v.manifests(ctx, commit)
		if err != nil && !errors.Is(err, errs.FileRemoved) {
			return nil, err
		}
		manifests = slices.DeleteFunc(slices.Clone(manifests), func(m *manifestFile) bool { return !isNew(m.path) })
		for e, err := range s.entries(ctx, manifests, withoutMetrics) {
			if err == nil {
				isNew(e.text(filePath))
			} else if !errors.Is(err, errs.FileRemoved) {
				return nil, err
			}
		}
	}
	return slices.Sorted(maps.Keys(found)), nil
}
