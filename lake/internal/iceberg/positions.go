package iceberg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// deletedRows are positions, by the recorded path of their data file. Once loaded they never change.
type deletedRows map[string]*roaring64.Bitmap

// positionMask returns the mask that drops the rows which files delete from the data file at path.
func (s *snapshot) positionMask(ctx context.Context, path string, files []*deleteFile, account *env.Account) (func(int64, []int32) []int32, error) {
	var parts []*roaring64.Bitmap
	for rows, err := range env.Ahead(ctx, readAhead, slices.Values(files), s.loadPositions) {
		if err != nil {
			return nil, err
		}
		if rows[path] != nil {
			parts = append(parts, rows[path])
		}
	}
	if len(parts) == 0 {
		return nil, nil
	}
	deleted := parts[0]
	if len(parts) > 1 {
		deleted = roaring64.FastOr(parts...)
	}
	mask := func(first int64, rows []int32) []int32 { return dropDeleted(deleted, uint64(first), rows) }
	return mask, account.Grow(int64(deleted.GetSizeInBytes()))
}

func dropDeleted(deleted *roaring64.Bitmap, first uint64, rows []int32) []int32 {
	kept, cursor := rows[:0], deleted.Iterator()
	var next uint64 // no position from the last row looked up to this one is deleted
	for i, row := range rows {
		position := first + uint64(row)
		if position >= next {
			if cursor.AdvanceIfNeeded(position); !cursor.HasNext() {
				return append(kept, rows[i:]...)
			}
			if next = cursor.PeekNext(); next == position {
				continue
			}
		}
		kept = append(kept, row)
	}
	return kept
}

func (s *snapshot) loadPositions(ctx context.Context, d *deleteFile) (deletedRows, error) {
	key := fmt.Sprint("iceberg positions\x00", s.UUID, d.Key(), "\x00", d.offset)
	return env.Cached(ctx, s.site.Env, key, func(ctx context.Context) (rows deletedRows, size int64, err error) {
		if d.Format == puffin {
			rows, err = s.readVector(ctx, d)
		} else {
			rows, err = s.readPositions(ctx, d)
		}
		const overhead = 256
		for path, positions := range rows {
			size += int64(overhead+len(path)) + int64(positions.GetSizeInBytes())
		}
		return rows, size, err
	})
}

func (s *snapshot) readVector(ctx context.Context, d *deleteFile) (deletedRows, error) {
	switch {
	case d.length > maxVectorBytes:
		return nil, errs.New(errs.Limit, "%s: a deletion vector is larger than the limit of %d MiB", d.Path, maxVectorBytes>>20)
	case d.offset < 0 || d.length <= 0:
		return nil, errs.Corruptf("%s: a deletion vector has no valid offset and size", d.Path)
	}
	blob := make([]byte, d.length)
	if err := d.Store.ReadAt(ctx, d.Info, blob, d.offset); errors.Is(err, fs.ErrNotExist) {
		return nil, errRemoved(err)
	} else if err != nil {
		return nil, err
	}
	positions, err := parseVector(blob)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.Path, err)
	}
	return deletedRows{d.firstPath: positions}, nil
}

func (s *snapshot) readPositions(ctx context.Context, d *deleteFile) (deletedRows, error) {
	rows := deletedRows{}
	err := s.scan(ctx, d.File, positionDeleteFields, func(p *page.Page) error {
		var path string
		var positions *roaring64.Bitmap
		for row := range p.Len {
			paths, i := p.Blocks[0].At(row)
			numbers, j := p.Blocks[1].At(row)
			if paths.IsNull(i) || numbers.IsNull(j) || numbers.Ints[j] < 0 {
				return errs.Corruptf("%s: a position delete has no path or no position", d.Path)
			}
			if positions == nil || paths.Text(i) != path {
				path = strings.Clone(paths.Text(i))
				if positions = rows[path]; positions == nil {
					positions = roaring64.New()
					rows[path] = positions
				}
			}
			positions.Add(uint64(numbers.Ints[j]))
		}
		return nil
	})
	return rows, err
}
