package iceberg

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/bitmap"
)

// A deleteFile is a position delete file, an equality delete file or a deletion vector.
type deleteFile struct {
	table.File
	sequence            int64
	firstPath, lastPath string // bounds on the data files that it names; lastPath is empty if unknown
	offset, length      int64  // of a deletion vector in its Puffin file
}

// mayName reports whether the file may delete rows of the data file at a recorded path. Tools that
// relocate a table can leave bounds without the scheme and host that the paths themselves have.
func (d *deleteFile) mayName(path string) bool {
	if d.Format == puffin {
		return path == d.firstPath
	}
	within := func(path string) bool { return path >= d.firstPath && (d.lastPath == "" || path <= d.lastPath) }
	return within(path) || within(pathOf(path))
}

// A deleteIndex finds the deletes that apply to a data file, by the rules under "Scan Planning".
type deleteIndex struct {
	snapshot    *snapshot
	byPath      map[string][]*deleteFile  // those that name one data file, by its path without scheme and host
	byPartition map[string]*positionGroup // other position deletes
	equality    map[string][]*equalityGroup
	key         []byte
}

const deleteIndexConsumer = "the index of an Iceberg table's delete files"

// everyPartition is the key of the equality deletes of an unpartitioned spec.
const everyPartition = ""

func (s *snapshot) indexDeletes(ctx context.Context, manifests []*manifestFile, p *pruner, account *env.Account) (*deleteIndex, error) {
	if len(manifests) == 0 {
		return &deleteIndex{}, nil
	}
	index := &deleteIndex{s, map[string][]*deleteFile{}, map[string]*positionGroup{}, map[string][]*equalityGroup{}, nil}
	for e, err := range s.entries(ctx, manifests, withBounds) {
		if err == nil && p.keepsPartition(e) {
			const overhead = 256
			if err = account.Grow(int64(overhead + 3*len(e.text(filePath)))); err == nil {
				err = index.add(e, p)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	for _, g := range index.byPartition {
		g.sort()
	}
	return index, nil
}

func (v *version) deleteFile(e entry) (*deleteFile, error) {
	file, err := v.locate(e)
	first, last := e.deletedPaths()
	switch content := e.number(fileContent); {
	case err != nil:
		return nil, err
	case content != contentPositions && content != contentEquality:
		return nil, errs.Unsupportedf("%s: Iceberg file content %d", file.Path, content)
	case file.Format == puffin && e.text(fileReferenced) == "":
		return nil, errs.Corruptf("a deletion vector in %s names no data file", file.Path)
	}
	return &deleteFile{file, e.sequence(), strings.Clone(first), strings.Clone(last), e.number(fileContentOffset), e.number(fileContentSize)}, nil
}

func (x *deleteIndex) add(e entry, p *pruner) error {
	d, err := x.snapshot.deleteFile(e)
	if err != nil {
		return err
	}
	if e.number(fileContent) == contentEquality {
		return x.addEquality(e, d, p)
	}
	if d.firstPath == d.lastPath && d.firstPath != "" {
		key := pathOf(d.firstPath)
		x.byPath[key] = append(x.byPath[key], d)
	} else {
		key := string(e.partitionKey(nil))
		if x.byPartition[key] == nil {
			x.byPartition[key] = &positionGroup{snapshot: x.snapshot}
		}
		x.byPartition[key].files = append(x.byPartition[key].files, d)
	}
	return nil
}

// deletedPaths returns bounds on the data files that a position delete file or a vector names.
func (e entry) deletedPaths() (first, last string) {
	if referenced := e.text(fileReferenced); referenced != "" {
		return referenced, referenced
	}
	return e.bound(fileLowerBounds, deletedPathID, stringType).Text(), e.bound(fileUpperBounds, deletedPathID, stringType).Text()
}

func (x *deleteIndex) addEquality(e entry, d *deleteFile, p *pruner) error {
	var ids []int
	for _, id := range e.field(fileEqualityIDs).Value(e.row).Items() {
		ids = append(ids, int(id.Int()))
	}
	// Only the compared columns say which rows the file deletes: the rest may hold anything.
	for _, t := range p.tests {
		if slices.Contains(ids, t.column.ID) && !t.set.Overlaps(e.bounds(t.column)) {
			return nil
		}
	}
	slices.Sort(ids)
	key := everyPartition
	if e.spec.isPartitioned() {
		key = string(e.partitionKey(nil))
	}
	at := slices.IndexFunc(x.equality[key], func(g *equalityGroup) bool { return slices.Equal(g.ids, ids) })
	if at < 0 {
		group, err := newEqualityGroup(x.snapshot, ids)
		if err != nil {
			return fmt.Errorf("%s: %w", d.Path, err)
		}
		at, x.equality[key] = len(x.equality[key]), append(x.equality[key], group)
	}
	x.equality[key][at].add(d)
	return nil
}

// fileDeletes are the deletes that apply to one data file.
type fileDeletes struct {
	snapshot *snapshot
	path     string // as recorded
	sequence int64
	own      []*deleteFile // that name no other file
	shared   *positionGroup
	equality []*equalityGroup
	newest   int64 // the highest sequence number among them all
}

// matching returns the deletes that apply to a data file, or nil if none do.
func (x *deleteIndex) matching(e entry) *fileDeletes {
	if x.snapshot == nil {
		return nil
	}
	f := fileDeletes{snapshot: x.snapshot, path: e.text(filePath), sequence: e.sequence()}
	x.key = e.partitionKey(x.key[:0])
	for _, d := range x.byPath[pathOf(f.path)] {
		if f.isNamedBy(d) {
			f.own, f.newest = append(f.own, d), max(f.newest, d.sequence)
		}
	}
	if isVector := func(d *deleteFile) bool { return d.Format == puffin }; slices.ContainsFunc(f.own, isVector) {
		f.own = slices.DeleteFunc(f.own, func(d *deleteFile) bool { return !isVector(d) }) // a vector holds all earlier deletes
	} else if g := x.byPartition[string(x.key)]; g != nil {
		if d := g.newestFor(&f); d != nil {
			f.shared, f.newest = g, max(f.newest, d.sequence)
		}
	}
	for _, candidates := range [][]*equalityGroup{x.equality[everyPartition], x.equality[string(x.key)]} {
		for _, g := range candidates {
			if g.newest > f.sequence {
				f.equality, f.newest = append(f.equality, g), max(f.newest, g.newest)
			}
		}
	}
	if f.own == nil && f.shared == nil && f.equality == nil {
		return nil
	}
	found := f
	found.path = strings.Clone(f.path)
	return &found
}

func (f *fileDeletes) isNamedBy(d *deleteFile) bool {
	return d.sequence >= f.sequence && d.mayName(f.path)
}

// areAfter reports whether one of the deletes, of which there may be none, is newer than a snapshot.
func (f *fileDeletes) areAfter(s *snapshotJSON) bool {
	return f != nil && (s == nil || f.newest > s.SequenceNumber)
}

// load is a split's Deletes.
func (f *fileDeletes) load(ctx context.Context) (deletes table.Deletes, err error) {
	account, held := f.snapshot.site.Env.Account(positionConsumer), 0
	release := func() {
		account.Close()
		for _, g := range f.equality[:held] {
			g.release()
		}
	}
	deleted, err := f.positions(ctx)
	if err == nil && !deleted.IsEmpty() {
		deletes.Mask = bitmap.Mask(deleted, false)
		err = account.Grow(int64(deleted.GetSizeInBytes()))
	}
	for err == nil && held < len(f.equality) {
		var filter table.Filter
		if filter, err = f.equality[held].acquire(ctx, f.sequence); err == nil {
			deletes.Filters, held = append(deletes.Filters, filter), held+1
		}
	}
	if err != nil {
		release()
		return table.Deletes{}, err
	}
	deletes.Release = release
	return deletes, nil
}
