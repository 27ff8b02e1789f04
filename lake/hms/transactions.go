package hms

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

func (c *client) WriteIDs(ctx context.Context, t *metastore.Table) (*metastore.WriteIDs, error) {
	open, err := c.read(ctx, "get_open_txns", fields{})
	if err != nil {
		return nil, err
	}
	transactions := decodeIDs(open.fields[1], open.fields[2], open.fields[4])
	result, err := c.read(ctx, "get_valid_write_ids",
		fields{1: record(fields{1: textList([]string{t.String()}), 2: text(transactionList(transactions))})})
	if r, ok := errors.AsType[*refusal](err); ok && r.unknown {
		// Before Hive 3, a write's id is its transaction's.
		return &metastore.WriteIDs{Writes: transactions, Transactions: transactions}, nil
	}
	if err != nil {
		return nil, err
	}
	if len(result.fields[1].items) != 1 {
		return nil, errs.Corruptf("the Hive Metastore gave no valid write ids for table %s", t)
	}
	writes := result.fields[1].items[0].fields
	return &metastore.WriteIDs{Writes: decodeIDs(writes[2], writes[3], writes[5]), Transactions: transactions}, nil
}

// decodeIDs takes the ids that are not committed, and a little-endian bit set of the aborted ones.
func decodeIDs(highWatermark, invalid, abortedBits value) metastore.IDList {
	list := metastore.IDList{HighWatermark: highWatermark.number}
	for i, id := range invalid.items {
		if i/8 < len(abortedBits.text) && abortedBits.text[i/8]>>(i%8)&1 == 1 {
			list.Aborted = append(list.Aborted, id.number)
		} else {
			list.Open = append(list.Open, id.number)
		}
	}
	slices.Sort(list.Open)
	slices.Sort(list.Aborted)
	return list
}

// transactionList spells Hive's ValidReadTxnList.
func transactionList(l metastore.IDList) string {
	oldestOpen := int64(math.MaxInt64)
	if len(l.Open) > 0 {
		oldestOpen = l.Open[0]
	}
	return fmt.Sprintf("%d:%d:%s:%s", l.HighWatermark, oldestOpen, joinIDs(l.Open), joinIDs(l.Aborted))
}

func joinIDs(ids []int64) string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = strconv.FormatInt(id, 10)
	}
	return strings.Join(texts, ",")
}
