package iceberg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// deletedRows are positions, by the recorded path of their data file. Once loaded they never change.
type deletedRows map[string]*roaring64.Bitmap

const positionConsumer = "the deleted rows of an Iceberg file"

// A positionGroup is the position delete files of one partition that may name several data files.
// Each is sorted by data file once, so that the work grows with their sum and not their product.
type positionGroup struct {
	snapshot *snapshot
	files    []*deleteFile // newest first

	mu     sync.Mutex
	unread []*deleteFile
	byPath map[string][]deletedAt
	size   int64
}

type deletedAt struct {
	sequence  int64
	positions *roaring64.Bitmap
}

func (g *positionGroup) sort() {
	slices.SortStableFunc(g.files, func(a, b *deleteFile) int { return cmp.Compare(b.sequence, a.sequence) })
	g.unread, g.byPath = slices.Clone(g.files), map[string][]deletedAt{}
}

func (g *positionGroup) newestFor(f *fileDeletes) *deleteFile {
	for _, d := range g.files {
		if d.sequence < f.sequence {
			break
		} else if d.mayName(f.path) {
			return d
		}
	}
	return nil
}

// positions returns what each of the group's files deletes from one data file.
func (g *positionGroup) positions(ctx context.Context, f *fileDeletes) (parts []*roaring64.Bitmap, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	var wanted []*deleteFile
	for _, d := range g.unread {
		if d.sequence < f.sequence {
			break
		} else if d.mayName(f.path) {
			wanted = append(wanted, d)
		}
	}
	if err := g.read(ctx, wanted); err != nil {
		return nil, err
	}
	if len(wanted) > 0 {
		g.unread = slices.DeleteFunc(g.unread, f.isNamedBy)
	}
	for _, part := range g.byPath[f.path] {
		if part.sequence >= f.sequence {
			parts = append(parts, part.positions)
		}
	}
	return parts, nil
}

func (g *positionGroup) read(ctx context.Context, files []*deleteFile) error {
	account, at := g.snapshot.site.Env.Account(positionConsumer), 0
	defer account.Close()
	for rows, err := range env.Ahead(ctx, readAhead, slices.Values(files), g.snapshot.loadPositions) {
		if g.size += rows.size(); err == nil {
			err = account.Set(g.size)
		}
		if err != nil {
			return err
		}
		for path, positions := range rows {
			g.byPath[path] = append(g.byPath[path], deletedAt{files[at].sequence, positions})
		}
		at++
	}
	return nil
}

// positions returns the rows that position deletes and vectors remove. The caller must not change them.
func (f *fileDeletes) positions(ctx context.Context) (_ *roaring64.Bitmap, err error) {
	var parts []*roaring64.Bitmap
	if f.shared != nil {
		if parts, err = f.shared.positions(ctx, f); err != nil {
			return nil, err
		}
	}
	for rows, err := range env.Ahead(ctx, readAhead, slices.Values(f.own), f.snapshot.loadPositions) {
		if err != nil {
			return nil, err
		}
		if rows[f.path] != nil {
			parts = append(parts, rows[f.path])
		}
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return roaring64.FastOr(parts...), nil
}

func (rows deletedRows) size() (size int64) {
	const overhead = 256
	for path, positions := range rows {
		size += int64(overhead+len(path)) + int64(positions.GetSizeInBytes())
	}
	return size
}

func (s *snapshot) loadPositions(ctx context.Context, d *deleteFile) (deletedRows, error) {
	key := fmt.Sprint("iceberg positions\x00", s.UUID, d.Key(), "\x00", d.offset)
	return env.Cached(ctx, s.site.Env, key, func(ctx context.Context) (rows deletedRows, size int64, err error) {
		if d.Format == puffin {
			rows, err = s.readVector(ctx, d)
		} else {
			rows, err = s.readPositions(ctx, d)
		}
		return rows, rows.size(), err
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
