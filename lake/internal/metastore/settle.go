package metastore

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
)

// A service's refusal is not proof that nothing happened: a proxy, or the Hive Metastore's own retrying
// handler, may apply a change, send it again and pass on the refusal of the second.

// creationKey is the parameter by which the maker of a record knows it.
const creationKey = "lakesql.creation_id"

const settleTimeout = 10 * time.Second

func reload(ctx context.Context, c Client, t *Table) (*Table, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleTimeout)
	defer cancel()
	return c.Table(ctx, t.Schema, t.Name)
}

func isInDoubt(err error) bool {
	return errors.Is(err, errs.CommitUnknown) || errors.Is(err, errs.AlreadyExists) || errors.Is(err, errs.Conflict)
}

// CreateOnce has send create a marked copy of t, and after a failure looks whose record is there.
func CreateOnce(ctx context.Context, c Client, t *Table, send func(*Table) error) error {
	marked := *t
	marked.Parameters = Change{Set: map[string]string{creationKey: rand.Text()}}.Apply(t.Parameters)
	refusal := send(&marked)
	if !isInDoubt(refusal) {
		return refusal
	}
	switch now, err := reload(ctx, c, t); {
	case err == nil && now.Parameters[creationKey] == marked.Parameters[creationKey]:
		return nil
	case err == nil, errors.Is(err, errs.TableNotFound), errors.Is(refusal, errs.CommitUnknown):
		return refusal
	}
	return errs.New(errs.CommitUnknown, "table %s exists, and the metastore cannot be asked whether this statement made it", t)
}

// Settle returns nil for a change that the service refused after it was sent, and that t shows all the same.
func (c Change) Settle(ctx context.Context, service Client, t *Table, refusal error) error {
	if !isInDoubt(refusal) {
		return refusal
	}
	switch now, err := reload(ctx, service, t); {
	case err != nil && !errors.Is(refusal, errs.CommitUnknown):
		return errs.New(errs.CommitUnknown, "the change to table %s was refused, and the metastore cannot be asked whether it was made first: %s", t, err.Error())
	case err == nil && c.isIn(now):
		return nil
	}
	return refusal
}

func (c Change) isIn(t *Table) bool {
	return maps.Equal(c.Apply(t.Parameters), t.Parameters) && (c.Columns == nil || slices.Equal(c.Columns, t.Storage.Columns)) &&
		(c.ViewText == "" || c.ViewText == t.ViewText)
}

// ExpandedViewText is what Trino and Athena put beside a view's original text.
const ExpandedViewText = "/* Presto View */"
