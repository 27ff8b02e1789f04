package hms

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lakesql/lakesql/internal/errs"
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

// AlterTable guards against both kinds of Iceberg writer: it holds the table's exclusive lock, and
// names the expected metadata file for servers that compare it themselves (HIVE-26882).
func (c *client) AlterTable(ctx context.Context, t *metastore.Table, change metastore.Change) error {
	unlock, err := c.lock(ctx, t)
	if err != nil {
		return err
	}
	defer unlock()
	ctx, cancel := context.WithTimeout(ctx, alterTimeout)
	defer cancel()

	whole, err := c.tableRecord(ctx, t.Schema, t.Name)
	if err != nil {
		return err
	}
	current := decodeTable(whole)
	if err := change.Check(current); err != nil {
		return err
	}
	storage := whole.fields[tableStorage].fields
	if storage == nil {
		return errs.Corruptf("table %s has no storage descriptor", t)
	}
	whole.fields[tableParameters] = textMap(change.Apply(current.Parameters))
	if change.Columns != nil {
		storage[storageColumns] = encodeColumns(change.Columns)
	}
	environment := map[string]string{keepStats: "true"}
	if expected, ok := change.Expect[metastore.MetadataKey]; ok {
		environment["expected_parameter_key"] = metastore.MetadataKey
		environment["expected_parameter_value"] = expected
	}
	_, err = c.change(ctx, "alter_table_with_environment_context",
		fields{1: text(t.Schema), 2: text(t.Name), 3: whole, 4: record(fields{1: textMap(environment)})})
	r, refused := errors.AsType[*refusal](err)
	switch {
	case !refused || thrown(err, 1):
		return err
	case strings.Contains(r.message, "The table has been modified"):
		return errs.New(errs.Conflict, "another writer changed table %s", t)
	}
	// A MetaException can come after the server's database has committed.
	return errs.New(errs.CommitUnknown, "the change to table %s may have taken effect: %w", t, err)
}

func (c *client) lock(ctx context.Context, t *metastore.Table) (unlock func(), err error) {
	const exclusive, tableLevel, noTransaction = 3, 2, 6
	component := fields{1: int32Of(exclusive), 2: int32Of(tableLevel), 3: text(t.Schema), 4: text(t.Name), 6: int32Of(noTransaction)}
	host, _ := os.Hostname() // only shown by SHOW LOCKS
	state, err := c.change(ctx, "lock",
		fields{1: record(fields{1: listOf(thrift.STRUCT, []fields{component}, record), 3: text(c.owner()), 4: text(host)})})
	if err != nil {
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
