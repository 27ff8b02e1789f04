package iceberg

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
)

// detail says how much of a manifest is decoded: its metrics are most of it.
type detail uint8

const (
	withoutMetrics detail = iota
	withBounds
	withEverything
)

const (
	readAhead          = 8
	maxPreloadedLength = 16 << 20 // a longer manifest is streamed in its turn
	noFieldID          = -1
)

// A batch is some entries of a manifest.
type batch struct {
	*chunk
	manifest *manifestFile
	spec     *partitioning
}

// decoded is what the cache keeps of a manifest: all of it, or the start that a LIMIT was content with.
type decoded struct {
	chunks   []*chunk
	size     int64
	complete bool
}

var errStopped = errors.New("the caller has had enough")

// entries yields the live entries of the manifests, in order.
func (s *snapshot) entries(ctx context.Context, manifests []*manifestFile, level detail) iter.Seq2[entry, error] {
	return s.entriesWhere(ctx, manifests, level, func(*batch) bool { return true })
}

func (s *snapshot) entriesWhere(ctx context.Context, manifests []*manifestFile, level detail, wanted func(*batch) bool) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		err := s.readManifests(ctx, manifests, level, func(b *batch) error {
			if !wanted(b) {
				return ctx.Err()
			}
			for e := range b.live {
				if !yield(e, nil) {
					return errStopped
				}
			}
			return ctx.Err()
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(entry{}, err)
		}
	}
}

// readManifests streams the first manifest, which may be all that a query needs, and then reads ahead.
func (s *snapshot) readManifests(ctx context.Context, manifests []*manifestFile, level detail, use func(*batch) error) error {
	if len(manifests) == 0 {
		return nil
	}
	if err := s.readManifest(ctx, manifests[0], level, use); err != nil {
		return err
	}
	width := readAhead
	if !storage.IsRemote(s.paths.dir) {
		width = min(width, s.site.Env.Threads)
	}
	type preloaded struct {
		batches []*batch
		skipped *manifestFile
	}
	preload := func(ctx context.Context, m *manifestFile) (p preloaded, err error) {
		if m.length > maxPreloadedLength {
			return preloaded{skipped: m}, nil
		}
		err = s.readManifest(ctx, m, level, func(b *batch) error {
			p.batches = append(p.batches, b)
			return nil
		})
		return p, err
	}
	for p, err := range env.Ahead(ctx, width, slices.Values(manifests[1:]), preload) {
		if err == nil && p.skipped != nil {
			err = s.readManifest(ctx, p.skipped, level, use)
		}
		for i := 0; err == nil && i < len(p.batches); i++ {
			err = use(p.batches[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *snapshot) readManifest(ctx context.Context, m *manifestFile, level detail, use func(*batch) error) error {
	spec, err := s.partitioningOf(m.specID)
	if err != nil {
		return err
	}
	e, file := s.site.Env, s.avroFile(m.path)
	key := fmt.Sprint("iceberg manifest\x00", s.UUID, file.Path, "\x00", m.length, level, spec.signature())
	kept, _ := env.Peek[decoded](ctx, e, key)
	served, rowsBefore := 0, int64(0)
	for _, p := range kept.chunks {
		if err := use(&batch{p, m, spec}); err != nil {
			return err
		}
		served, rowsBefore = served+p.Len, p.rowsBefore[p.Len]
	}
	if kept.complete {
		return nil
	}
	fields, err := s.fieldsToRead(ctx, file, spec, level)
	if err != nil {
		return err
	}
	kept.chunks = slices.Clip(kept.chunks)
	read, room := 0, e.CacheSize/4
	err = s.scan(ctx, file, fields, func(borrowed *page.Page) error {
		from := max(0, served-read)
		if read += borrowed.Len; from >= borrowed.Len {
			return nil
		}
		b := &batch{newChunk(fields, borrowed, from, rowsBefore), m, spec}
		rowsBefore = b.rowsBefore[b.Len]
		if err := b.validate(); err != nil {
			return fmt.Errorf("%s: %w", file.Path, err)
		}
		if kept.size <= room {
			kept.chunks, kept.size = append(kept.chunks, b.chunk), kept.size+b.Size()
		}
		return use(b)
	})
	if err == nil && m.counted && int64(read) < m.liveFiles() {
		return errs.Corruptf("%s has %d entries, where its manifest list counts %d", file.Path, read, m.liveFiles())
	}
	if err == nil || errors.Is(err, errStopped) {
		kept.complete = err == nil && kept.size <= room
		env.Put(e, key, kept, kept.size)
	}
	return err
}

func (s *snapshot) fieldsToRead(ctx context.Context, file table.File, spec *partitioning, level detail) ([]page.Field, error) {
	partition := spec.fields()
	for i, key := range spec.keys {
		if key.transform.name == void { // always NULL, in a type that writers disagree on
			partition[i].ID, partition[i].Physical = noFieldID, unnamed
		} else if key.Type == nil {
			var err error
			if partition[i].Type, err = s.storedType(ctx, file, key.ID); err != nil {
				return nil, err
			}
		}
	}
	fields := dataFileFields(partition)
	for _, i := range []int{fileColumnSizes, fileSplitOffsets, fileSortOrderID} {
		fields[i].Unread = level < withEverything
	}
	for _, i := range []int{fileValueCounts, fileNullCounts, fileNaNCounts, fileLowerBounds, fileUpperBounds} {
		fields[i].Unread = level < withBounds
	}
	return manifestFields(fields), nil
}

// storedType returns the type in which a manifest holds the result of a transform that is not known.
// Such a value cannot prune, but it still says which deletes apply.
func (s *snapshot) storedType(ctx context.Context, file table.File, id int) (*page.Type, error) {
	header, err := readers.Describe(ctx, table.DescribeRequest{Env: s.site.Env, File: file})
	if err != nil {
		return nil, err
	}
	fields, found := header.Columns, -1
	for _, id := range []int{dataFileID, partitionID, id} {
		if found >= 0 {
			fields = fields[found].Type.Fields
		}
		if found = slices.IndexFunc(fields, func(f page.Field) bool { return f.ID == id }); found < 0 {
			return nil, errs.Corruptf("%s lacks field %d", file.Path, id)
		}
	}
	return fields[found].Type, nil
}
