// Package feed is what the table formats share of table_changes.
package feed

import (
	"context"
	"hash/maphash"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/bitmap"
	"github.com/lakesql/lakesql/readers"
)

// A rowKey is a 128-bit hash of all of a row's values.
type rowKey [2]uint64

var keySeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// Net narrows the splits that a commit removed and added to the rows that it did not merely copy.
// It holds a count for each distinct removed row, and none of their values.
func Net(ctx context.Context, e *env.Env, columns []page.Field, removed, added []table.Split) error {
	const entryBytes = 48
	account := e.Account("table_changes on a table without a change feed")
	defer account.Close()
	unmatched := map[rowKey]int64{}
	for _, split := range removed {
		count := func(key rowKey, _ int64) { unmatched[key]++ }
		if err := eachRow(ctx, e, columns, split, count, func() error { return account.Set(entryBytes * int64(len(unmatched))) }); err != nil {
			return err
		}
	}
	narrow := func(splits []table.Split, keepMatched bool) error {
		for i := range splits {
			kept := roaring64.New()
			choose := func(key rowKey, position int64) {
				matched := unmatched[key] > 0
				if matched {
					unmatched[key]--
				}
				if matched == keepMatched {
					kept.Add(uint64(position))
				}
			}
			if err := eachRow(ctx, e, columns, splits[i], choose, ctx.Err); err != nil {
				return err
			}
			splits[i].Deletes = func(context.Context) (table.Deletes, error) { return table.Deletes{Mask: bitmap.Mask(kept, true)}, nil }
		}
		return nil
	}
	if err := narrow(added, false); err != nil {
		return err
	}
	return narrow(removed, true) // what the added rows left over is gone
}

// eachRow hands use the key and position of each row of a split, and calls check after each page.
func eachRow(ctx context.Context, e *env.Env, columns []page.Field, split table.Split, use func(rowKey, int64), check func() error) error {
	position := page.Field{Name: table.PositionColumn, Type: page.Of(page.BigInt)}
	scanner, err := readers.Scan(ctx, table.ScanRequest{Env: e, Columns: append(slices.Clip(columns), position)})
	if err != nil {
		return err
	}
	defer scanner.Close()
	var text []byte
	return page.Drain(ctx, scanner.Read(table.SplitsOf(split)), func(p *page.Page) error {
		for row := range p.Len {
			text = text[:0]
			for _, b := range p.Blocks[:len(columns)] {
				text = append(page.AppendJSON(text, b, row), ',')
			}
			positions, i := p.Blocks[len(columns)].At(row)
			use(rowKey{maphash.Bytes(keySeeds[0], text), maphash.Bytes(keySeeds[1], text)}, positions.Ints[i])
		}
		return check()
	})
}
