package iceberg

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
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
	byPath      map[string][]*deleteFile // those that name one data file, by its path without scheme and host
	byPartition map[string][]*deleteFile // other position deletes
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
	index := &deleteIndex{s, map[string][]*deleteFile{}, map[string][]*deleteFile{}, map[string][]*equalityGroup{}, nil}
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
	return index, nil
}

func (x *deleteIndex) add(e entry, p *pruner) error {
	file, err := x.snapshot.locate(e)
	if err != nil {
		return err
	}
	d := &deleteFile{File: file, sequence: e.sequence(), offset: e.number(fileContentOffset), length: e.number(fileContentSize)}
	switch content := e.number(fileContent); content {
	case contentEquality:
		return x.addEquality(e, d, p)
	case contentPositions:
	default:
		return errs.Unsupportedf("%s: Iceberg file content %d", file.Path, content)
	}
	d.firstPath = strings.Clone(e.bound(fileLowerBounds, deletedPathID, stringType).Text())
	d.lastPath = strings.Clone(e.bound(fileUpperBounds, deletedPathID, stringType).Text())
	if referenced := strings.Clone(e.text(fileReferenced)); referenced != "" {
		d.firstPath, d.lastPath = referenced, referenced
	} else if d.Format == puffin {
		return errs.Corruptf("a deletion vector in %s names no data file", file.Path)
	}
	if d.firstPath == d.lastPath && d.firstPath != "" {
		key := pathOf(d.firstPath)
		x.byPath[key] = append(x.byPath[key], d)
	} else {
		key := string(e.partitionKey(nil))
		x.byPartition[key] = append(x.byPartition[key], d)
	}
	return nil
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

// matching returns the deletes that apply to a data file.
func (x *deleteIndex) matching(e entry) (positions []*deleteFile, groups []*equalityGroup) {
	if x.snapshot == nil {
		return nil, nil
	}
	path, sequence := e.text(filePath), e.sequence()
	x.key = e.partitionKey(x.key[:0])
	for _, candidates := range [][]*deleteFile{x.byPath[pathOf(path)], x.byPartition[string(x.key)]} {
		for _, d := range candidates {
			if d.sequence >= sequence && d.mayName(path) {
				positions = append(positions, d)
			}
		}
	}
	if isVector := func(d *deleteFile) bool { return d.Format == puffin }; slices.ContainsFunc(positions, isVector) {
		positions = slices.DeleteFunc(positions, func(d *deleteFile) bool { return !isVector(d) }) // a vector holds all earlier deletes
	}
	for _, candidates := range [][]*equalityGroup{x.equality[everyPartition], x.equality[string(x.key)]} {
		for _, g := range candidates {
			if g.newest > sequence {
				groups = append(groups, g)
			}
		}
	}
	return positions, groups
}

// of returns the Deletes of a data file's split, which is nil if none apply.
func (x *deleteIndex) of(e entry) func(context.Context) (table.Deletes, error) {
	positions, groups := x.matching(e)
	if positions == nil && groups == nil {
		return nil
	}
	s, path, sequence := x.snapshot, strings.Clone(e.text(filePath)), e.sequence()
	return func(ctx context.Context) (deletes table.Deletes, err error) {
		account, held := s.site.Env.Account("the deleted rows of an Iceberg file"), 0
		release := func() {
			account.Close()
			for _, g := range groups[:held] {
				g.release()
			}
		}
		if positions != nil {
			deletes.Mask, err = s.positionMask(ctx, path, positions, account)
		}
		for err == nil && held < len(groups) {
			var filter table.Filter
			if filter, err = groups[held].acquire(ctx, sequence); err == nil {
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
}
