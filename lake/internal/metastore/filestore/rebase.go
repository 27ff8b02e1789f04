package filestore

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// rebase returns where a recorded location of t lies now. No record says where the catalog's folder
// used to be, so the test is whether the end of the location, put under the folder, holds data.
func (c *client) rebase(ctx context.Context, t *metastore.Table, recorded string) (string, error) {
	if _, inside := storage.Relative(c.root, recorded); inside && c.onlySchema == "" {
		return storage.Clean(recorded), nil
	}
	for _, candidate := range c.candidates(t, recorded) {
		if c.store.Check(candidate) != nil {
			continue
		}
		for entry, err := range c.store.List(ctx, candidate, storage.Listing{}) {
			if err != nil {
				return "", err
			}
			// A folder that holds only records, its own or its partitions', is not where the data went.
			if name := entry.Name(); name[0] != '.' && (!entry.IsDir || !strings.Contains(name, "=")) {
				return candidate, nil
			}
		}
	}
	return recorded, nil
}

// candidates lists the places to which a location may have moved, likeliest first.
func (c *client) candidates(t *metastore.Table, recorded string) (places []string) {
	_, _, within := storage.Split(recorded)
	names := strings.Split(strings.Trim(within, "/"), "/")
	if slices.Contains(names, "..") {
		return nil
	}
	schemaDir := c.schemaDir(t.Schema)
	for start := range len(names) - 1 {
		place := storage.Join(c.root, names[start:]...)
		if names[start] == path.Base(schemaDir) {
			places = slices.Insert(places, 0, place)
		} else {
			places = append(places, place)
		}
	}
	// The folder of the schema or of the table may have been copied alone, under another name.
	if c.onlySchema != "" && t.Format() != table.Hive {
		places = append(places, storage.Join(schemaDir, names[len(names)-1]), c.tableDir(t))
	}
	return places
}
