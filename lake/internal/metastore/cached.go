package metastore

import (
	"context"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/table"
)

// Directory puts c in front of a service's names.
func (c *Cache) Directory(service Directory) Directory { return cachedDirectory{service, c} }

// Client puts c in front of a service.
func (c *Cache) Client(service Client) Client {
	return cachedClient{cachedDirectory{service, c}, service}
}

type cachedDirectory struct {
	Directory
	cache *Cache
}

type uncachedKey struct{}

// Uncached returns a context whose calls go to the service itself.
func Uncached(ctx context.Context) context.Context {
	return context.WithValue(ctx, uncachedKey{}, true)
}

// ask makes a counted call, which the cache answers if the call is in scope.
func ask[T any](ctx context.Context, c *Cache, inScope bool, key string, call func(context.Context) (T, error), size func(T) int64) (T, error) {
	counted := func(ctx context.Context) (T, error) {
		env.Add(ctx, env.CatalogCalls, 1)
		return call(ctx)
	}
	if !inScope || ctx.Value(uncachedKey{}) != nil {
		return counted(ctx)
	}
	return remember(ctx, c, key, counted, size)
}

func (d cachedDirectory) Schemas(ctx context.Context) ([]string, error) {
	return ask(ctx, d.cache, d.cache.all, d.cache.prefix(directorySubject)+"schemas", d.Directory.Schemas, sizeOfTexts)
}

func (d cachedDirectory) Tables(ctx context.Context, schema string) ([]table.Listed, error) {
	return ask(ctx, d.cache, d.cache.all, d.cache.prefix(directorySubject)+"tables\x00"+schema,
		func(ctx context.Context) ([]table.Listed, error) { return d.Directory.Tables(ctx, schema) },
		func(list []table.Listed) int64 { return sizeOf(list, func(l table.Listed) int { return len(l.Name) }) })
}

func (d cachedDirectory) CreateSchema(ctx context.Context, schema *Schema) error {
	defer d.cache.ForgetNames()
	return d.Directory.CreateSchema(ctx, schema)
}

func (d cachedDirectory) DropSchema(ctx context.Context, name string) error {
	defer d.cache.ForgetNames()
	return d.Directory.DropSchema(ctx, name)
}

type cachedClient struct {
	cachedDirectory
	service Client
}

// Schema serves only writes, which should not act on an old answer.
func (c cachedClient) Schema(ctx context.Context, name string) (*Schema, error) {
	env.Add(ctx, env.CatalogCalls, 1)
	return c.service.Schema(ctx, name)
}

// Table never serves an Iceberg table from the cache, since its record names the newest commit.
func (c cachedClient) Table(ctx context.Context, schema, name string) (*Table, error) {
	asked := false
	call := func(ctx context.Context) (*Table, error) {
		asked = true
		return c.service.Table(ctx, schema, name)
	}
	t, err := ask(ctx, c.cache, c.cache.all, c.cache.prefix(schema+"."+name)+"table\x00"+schema, call,
		func(t *Table) int64 { return sizeOfRecord(t.Storage, t.Parameters) + int64(len(t.ViewText)) })
	if err == nil && !asked && t.Format() == table.Iceberg {
		return ask(ctx, c.cache, false, "", call, nil)
	}
	return t, err
}

func (c cachedClient) PartitionNames(ctx context.Context, t *Table) ([]string, error) {
	return ask(ctx, c.cache, true, c.cache.tablePrefix(t)+"names",
		func(ctx context.Context) ([]string, error) { return c.service.PartitionNames(ctx, t) }, sizeOfTexts)
}

// Partitions keeps each partition on its own, and fetches those that it lacks in one call.
func (c cachedClient) Partitions(ctx context.Context, t *Table, names []string) ([]*Partition, error) {
	if c.cache.ttl == 0 || ctx.Value(uncachedKey{}) != nil {
		env.Add(ctx, env.CatalogCalls, 1)
		return c.service.Partitions(ctx, t, names)
	}
	prefix := c.cache.tablePrefix(t) + "partition\x00"
	found, missing := c.knownPartitions(ctx, prefix, names)
	if len(missing) == 0 {
		return found, nil
	}
	// The batch has a key only so that concurrent misses share the call.
	batch := prefix + "\x00" + strings.Join(missing, "\x00")
	defer c.cache.env.Forget(batch)
	fetched, err := env.Cached(ctx, c.cache.env, batch, func(ctx context.Context) ([]*Partition, int64, error) {
		arrived, missing := c.knownPartitions(ctx, prefix, missing)
		if len(missing) == 0 {
			return arrived, 0, nil
		}
		env.Add(ctx, env.CatalogCalls, 1)
		fetched, err := c.service.Partitions(ctx, t, missing)
		for _, p := range fetched {
			env.Put(c.cache.env, prefix+PartitionName(t.PartitionKeys, p.Values),
				dated[*Partition]{p, time.Now().Add(c.cache.ttl)}, sizeOfRecord(p.Storage, p.Parameters))
		}
		return append(arrived, fetched...), 0, err
	})
	return append(found, fetched...), err
}

func (c cachedClient) knownPartitions(ctx context.Context, prefix string, names []string) (found []*Partition, missing []string) {
	for _, name := range names {
		if entry, ok := env.Peek[dated[*Partition]](ctx, c.cache.env, prefix+name); ok && entry.fresh() {
			found = append(found, entry.value)
		} else {
			missing = append(missing, name)
		}
	}
	return found, missing
}

func (c cachedClient) ColumnStats(ctx context.Context, t *Table, partitions []string) ([]map[string]ColumnStats, error) {
	return ask(ctx, c.cache, true, c.cache.tablePrefix(t)+"statistics\x00"+strings.Join(partitions, "\x00"),
		func(ctx context.Context) ([]map[string]ColumnStats, error) {
			return c.service.ColumnStats(ctx, t, partitions)
		},
		func(stats []map[string]ColumnStats) int64 {
			return sizeOf(stats, func(columns map[string]ColumnStats) int { return 2 * itemOverhead * len(columns) })
		})
}

func (c cachedClient) WriteIDs(ctx context.Context, t *Table) (*WriteIDs, error) {
	env.Add(ctx, env.CatalogCalls, 1)
	return c.service.WriteIDs(ctx, t)
}

func (c cachedClient) CreateTable(ctx context.Context, t *Table) error {
	defer c.cache.ForgetNames()
	defer c.cache.Forget(t)
	return c.service.CreateTable(ctx, t)
}

func (c cachedClient) DropTable(ctx context.Context, t *Table) error {
	defer c.cache.ForgetNames()
	defer c.cache.Forget(t)
	return c.service.DropTable(ctx, t)
}

func (c cachedClient) AlterTable(ctx context.Context, t *Table, change Change) error {
	defer c.cache.Forget(t)
	return c.service.AlterTable(ctx, t, change)
}

func (c cachedClient) AddPartitions(ctx context.Context, t *Table, partitions []*Partition) error {
	defer c.cache.Forget(t)
	return c.service.AddPartitions(ctx, t, partitions)
}

func (c cachedClient) AlterPartition(ctx context.Context, t *Table, p *Partition, change Change) error {
	defer c.cache.Forget(t)
	return c.service.AlterPartition(ctx, t, p, change)
}
