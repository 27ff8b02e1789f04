package format

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/delta"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

const (
	deltaLog = "_delta_log"
	// randomPrefixLength is that of the folders over which Delta's writers spread files, by default.
	randomPrefixLength = 2
)

// Delta is Delta Lake.
var Delta = &Format{
	Metadata: deltaLog, Joins: true,
	isDataFolder: func(name string) bool {
		return hive.IsPartition(name) || name == "_change_data" || len(name) == randomPrefixLength
	},
	open: func(_ context.Context, s Site) (table.Entry, error) {
		return table.Entry{Table: delta.Open(s.delta(nil))}, nil
	},
	create: createDelta, files: deltaFiles,
}

func (s Site) delta(claim home.Claim) delta.Location {
	return delta.Location{Env: s.Env, Store: s.Store, Dir: s.Path, Name: s.Name.String(), Fence: s.fence(claim)}
}

func createDelta(ctx context.Context, s Site, def table.Definition, claim home.Claim) (table.Writer, error) {
	def.Type = table.Delta
	record := s.Record
	if record == nil {
		return delta.Create(ctx, s.delta(claim), def, nil)
	}
	// This is the placeholder that Spark, Trino and Athena all take for a Delta table.
	record.Parameters[metastore.ProviderKey], record.Parameters[metastore.TableTypeKey] = "DELTA", "DELTA"
	record.Parameters["location"] = record.Storage.Location
	record.Parameters["spark.sql.sources.schema"] = `{"type":"struct","fields":[]}`
	record.Storage.Classes = metastore.StorageFormats["SEQUENCEFILE"]
	record.Storage.Columns = []metastore.Column{{Name: "col", Type: "array<string>"}}
	record.Storage.SerDeParameters = map[string]string{"path": record.Storage.Location}
	return delta.Create(ctx, s.delta(claim), def, func(ctx context.Context) error { return s.Registry.Client.CreateTable(ctx, record) })
}

func deltaFiles(ctx context.Context, s Site, _ home.Marks, contents []storage.Info) (p possessions, _ error) {
	if err := delta.CheckDrop(ctx, s.delta(nil)); err != nil {
		return p, err
	}
	named, err := delta.Files(ctx, s.delta(nil))
	top := func(file storage.Info) string {
		name, _, _ := strings.Cut(home.Within(s.Path, file), "/")
		return name
	}
	owns := s.namedOrMade(named, contents, func(file storage.Info) bool { return top(file) == deltaLog || top(file) == "_symlink_format_manifest" })
	for _, file := range contents {
		if top(file) == deltaLog {
			p.versions = append(p.versions, file)
		} else if owns(file) {
			p.others = append(p.others, file)
		}
	}
	// The newest commit goes last: while it stands, no older version can pass for the table.
	rank := func(file storage.Info) string {
		if name := home.Within(storage.Join(s.Path, deltaLog), file); strings.HasSuffix(name, ".json") && name[0] >= '0' && name[0] <= '9' {
			return name
		}
		return ""
	}
	slices.SortStableFunc(p.versions, func(a, b storage.Info) int { return cmp.Compare(rank(a), rank(b)) })
	return p, err
}
