package hms

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// client speaks the calls that Hive 2.3, 3 and 4 share. The numbers are the field ids and the
// places in the throws clauses of hive_metastore.thrift.
type client struct {
	pool
	user string // empty unless the DSN names one
}

// insertOnlyTables is the capability without which Hive 3 hides such tables.
const insertOnlyTables = 2

func (c *client) owner() string { return cmp.Or(c.user, "lakesql") }

func (c *client) Schemas(ctx context.Context) ([]string, error) {
	names, err := c.read(ctx, "get_all_databases", fields{})
	return names.texts(), err
}

func (c *client) Schema(ctx context.Context, name string) (*metastore.Schema, error) {
	database, err := c.read(ctx, "get_database", fields{1: text(name)})
	if thrown(err, 1) {
		return nil, metastore.NoSchema(name)
	}
	if err != nil {
		return nil, err
	}
	return &metastore.Schema{Name: database.fields[1].text, Location: database.fields[3].text}, nil
}

func (c *client) Tables(ctx context.Context, schema string) ([]table.Listed, error) {
	// The next call takes a pattern, and finds nothing rather than fail; this one takes a name.
	if _, err := c.Schema(ctx, schema); err != nil {
		return nil, err
	}
	list, err := c.read(ctx, "get_table_meta", fields{1: text(schema), 2: text("*"), 3: textList(nil)})
	var entries []table.Listed
	for _, meta := range list.items {
		if strings.EqualFold(meta.fields[1].text, schema) {
			entries = append(entries, table.Listed{Name: meta.fields[2].text, IsView: meta.fields[3].text == metastore.VirtualView})
		}
	}
	return entries, err
}

func (c *client) Table(ctx context.Context, schema, name string) (*metastore.Table, error) {
	whole, err := c.tableRecord(ctx, schema, name)
	if err != nil {
		return nil, err
	}
	return decodeTable(whole), nil
}

func (c *client) tableRecord(ctx context.Context, schema, name string) (value, error) {
	capabilities := record(fields{1: listOf(thrift.I32, []int{insertOnlyTables}, int32Of)})
	result, err := c.read(ctx, "get_table_req", fields{1: record(fields{1: text(schema), 2: text(name), 3: capabilities})})
	if thrown(err, 2) {
		err = metastore.NoTable(schema, name)
	}
	return result.fields[1], err
}

func (c *client) PartitionNames(ctx context.Context, t *metastore.Table) ([]string, error) {
	names, err := c.read(ctx, "get_partition_names", fields{1: text(t.Schema), 2: text(t.Name), 3: int16Of(-1)})
	return names.texts(), err
}

func (c *client) Partitions(ctx context.Context, t *metastore.Table, names []string) ([]*metastore.Partition, error) {
	list, err := c.read(ctx, "get_partitions_by_names", fields{1: text(t.Schema), 2: text(t.Name), 3: textList(names)})
	if thrown(err, 2) {
		err = metastore.NoTable(t.Schema, t.Name)
	}
	return itemsOf(list, decodePartition), err
}

func (c *client) ColumnStats(ctx context.Context, t *metastore.Table, partitions []string) ([]map[string]metastore.ColumnStats, error) {
	columns := listOf(thrift.STRING, t.Storage.Columns, func(c metastore.Column) value { return text(c.Name) })
	request, engine := fields{1: text(t.Schema), 2: text(t.Name), 3: columns}, text("hive")
	if len(partitions) == 0 {
		request[6] = engine
		result, err := c.read(ctx, "get_table_statistics_req", fields{1: record(request)})
		return []map[string]metastore.ColumnStats{decodeStats(result.fields[1])}, err
	}
	request[4], request[7] = textList(partitions), engine
	result, err := c.read(ctx, "get_partitions_statistics_req", fields{1: record(request)})
	var stats []map[string]metastore.ColumnStats
	for entry := range slices.Chunk(result.fields[1].items, 2) {
		stats = append(stats, decodeStats(entry[len(entry)-1]))
	}
	return stats, err
}

func (c *client) CreateSchema(ctx context.Context, schema *metastore.Schema) error {
	const ownedByUser = 1
	database := fields{1: text(schema.Name), 4: textMap(nil), 6: text(c.owner()), 7: int32Of(ownedByUser)}
	if schema.Location != "" {
		database[3] = text(schema.Location)
	}
	_, err := c.change(ctx, "create_database", fields{1: record(database)})
	if thrown(err, 1) {
		return metastore.SchemaExists(schema.Name)
	}
	return err
}

func (c *client) DropSchema(ctx context.Context, name string) error {
	deleteData, cascade := boolean(false), boolean(false)
	_, err := c.change(ctx, "drop_database", fields{1: text(name), 2: deleteData, 3: cascade})
	if thrown(err, 1) {
		return metastore.NoSchema(name)
	}
	return err
}

func (c *client) CreateTable(ctx context.Context, t *metastore.Table) error {
	return metastore.CreateOnce(ctx, c, t, func(t *metastore.Table) error {
		_, err := c.change(ctx, "create_table", fields{1: encodeTable(t, c.owner())})
		if thrown(err, 1) {
			return metastore.TableExists(t.Schema, t.Name)
		}
		return inDoubt(err, 3)
	})
}

// inDoubt is for the exception at the given place, a MetaException, and for one that the method does not
// declare. Either can come after the server's database has committed.
func inDoubt(err error, metaException int16) error {
	if r, ok := errors.AsType[*refusal](err); ok && !r.unknown && (r.id == metaException || r.id == 0) {
		return errs.New(errs.CommitUnknown, "the change may have taken effect: %w", err)
	}
	return err
}

func (c *client) DropTable(ctx context.Context, t *metastore.Table) error {
	deleteData := boolean(false)
	_, err := c.change(ctx, "drop_table", fields{1: text(t.Schema), 2: text(t.Name), 3: deleteData})
	if thrown(err, 1) {
		return metastore.NoTable(t.Schema, t.Name)
	}
	return inDoubt(err, 2)
}

func (c *client) AddPartitions(ctx context.Context, t *metastore.Table, partitions []*metastore.Partition) error {
	list := listOf(thrift.STRUCT, partitions, func(p *metastore.Partition) value { return encodePartition(t, p) })
	ifNotExists, needResult := boolean(true), boolean(false)
	_, err := c.change(ctx, "add_partitions_req",
		fields{1: record(fields{1: text(t.Schema), 2: text(t.Name), 3: list, 4: ifNotExists, 5: needResult})})
	return inDoubt(err, 3)
}
