package hms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

const (
	// lockWait is how long a writer queues for a table; it is Iceberg's default.
	lockWait = 3 * time.Minute
	// alterTimeout keeps a change well inside the five minutes after which a lock lapses.
	alterTimeout  = time.Minute
	unlockTimeout = 10 * time.Second
)

// keepStats stops the server from listing the files to work out statistics of its own.
const keepStats = "DO_NOT_UPDATE_STATS"

// Values of LockState.
const (
	lockAcquired = 1
	lockWaiting  = 2
)

// lockProperty, if false, says that a table's writers take no lock. Iceberg copies it into the record.
const lockProperty = "engine.hive.lock-enabled"

// AlterTable guards against both kinds of Iceberg writer: it holds the table's exclusive lock, and
// names the expected metadata file for servers that compare it themselves (HIVE-26882).
func (c *client) AlterTable(ctx context.Context, t *metastore.Table, change metastore.Change) error {
	name := table.Name{Schema: t.Schema, Table: t.Name}
	return c.locked(ctx, name, func(ctx context.Context, whole value) error {
		current, storage := decodeTable(whole), whole.fields[tableStorage].fields
		if err := change.Check(current); err != nil {
			return err
		}
		if storage == nil {
			return errs.Corruptf("table %s has no storage descriptor", t)
		}
		whole.fields[tableParameters] = textMap(change.Apply(current.Parameters))
		if change.Columns != nil {
			storage[storageColumns] = encodeColumns(change.Columns)
		}
		if change.ViewText != "" {
			whole.fields[tableViewText] = text(change.ViewText)
		}
		return change.Settle(ctx, c, t, c.alter(ctx, name, whole, change.Expect))
	})
}

// locked gives change the table's record, and holds its lock meanwhile unless the table forbids that.
func (c *client) locked(ctx context.Context, name table.Name, change func(context.Context, value) error) error {
	whole, err := c.tableRecord(ctx, name.Schema, name.Table)
	if err != nil {
		return err
	}
	if t := decodeTable(whole); t.Format() != table.Iceberg || !strings.EqualFold(t.Parameters[lockProperty], "false") {
		unlock, err := c.lock(ctx, t)
		if err != nil {
			return err
		}
		defer unlock()
		if whole, err = c.tableRecord(ctx, name.Schema, name.Table); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, alterTimeout)
	defer cancel()
	return change(ctx, whole)
}

// alter replaces the record of the named table. The server is told which metadata file it had when it was read.
func (c *client) alter(ctx context.Context, name table.Name, whole value, expected map[string]string) error {
	environment := map[string]string{keepStats: "true"}
	if file := cmp.Or(expected[metastore.MetadataKey], whole.fields[tableParameters].textMap()[metastore.MetadataKey]); file != "" {
		environment["expected_parameter_key"], environment["expected_parameter_value"] = metastore.MetadataKey, file
	}
	_, err := c.change(ctx, "alter_table_with_environment_context",
		fields{1: text(name.Schema), 2: text(name.Table), 3: whole, 4: record(fields{1: textMap(environment)})})
	if r, ok := errors.AsType[*refusal](err); ok && strings.Contains(r.message, "The table has been modified") {
		return errs.New(errs.Conflict, "another writer changed table %s", name)
	}
	return inDoubt(err, 2)
}

func (c *client) lock(ctx context.Context, t *metastore.Table) (unlock func(), err error) {
	const exclusive, tableLevel, noTransaction = 3, 2, 6
	component := fields{1: int32Of(exclusive), 2: int32Of(tableLevel), 3: text(t.Schema), 4: text(t.Name), 6: int32Of(noTransaction)}
	host, _ := os.Hostname() // only shown by SHOW LOCKS
	state, err := c.change(ctx, "lock",
		fields{1: record(fields{1: listOf(thrift.STRUCT, []fields{component}, record), 3: text(c.owner()), 4: text(host)})})
	if errors.Is(err, errs.Denied) {
		return nil, err
	} else if err != nil {
		// The table is certainly unchanged, so the cause's kind must not show through.
		return nil, errors.Join(fmt.Errorf("locking table %s: %s", t, err.Error()), ctx.Err())
	}
	id := fields{1: record(fields{1: state.fields[1]})}
	unlock = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), unlockTimeout)
		defer cancel()
		_, _ = c.read(ctx, "unlock", id) // failing that, it lapses
	}
	giveUp := time.Now().Add(lockWait)
	for pause := 20 * time.Millisecond; err == nil && state.fields[2].number == lockWaiting && time.Now().Before(giveUp); pause = min(2*pause, time.Second) {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-time.After(pause):
			state, err = c.read(ctx, "check_lock", id)
		}
	}
	if err == nil && state.fields[2].number != lockAcquired {
		err = errs.New(errs.Conflict, "table %s is locked by another writer", t)
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

func (c *client) AlterPartition(ctx context.Context, t *metastore.Table, p *metastore.Partition, change metastore.Change) error {
	whole, err := c.read(ctx, "get_partition", fields{1: text(t.Schema), 2: text(t.Name), 3: textList(p.Values)})
	if err != nil || whole.fields == nil {
		return err
	}
	whole.fields[partitionParameters] = textMap(change.Apply(whole.fields[partitionParameters].textMap()))
	_, err = c.change(ctx, "alter_partition_with_environment_context",
		fields{1: text(t.Schema), 2: text(t.Name), 3: whole, 4: record(fields{1: textMap(map[string]string{keepStats: "true"})})})
	return err
}
