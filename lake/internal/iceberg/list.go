package iceberg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
)

// A manifestFile is a row of a manifest list.
type manifestFile struct {
	path                  string
	length                int64
	specID, content       int
	sequence, minSequence int64
	snapshotID            snapshotID
	files, rows           [3]int64 // by status
	counted               bool     // false if version 1 left files or rows out
	partitions            []partitionSummary
	firstRowID            page.Value
}

// A partitionSummary covers one partition field in all of a manifest. Its bounds are in binary form.
type partitionSummary struct{ hasNull, hasNaN, lower, upper page.Value }

func (m *manifestFile) liveFiles() int64 { return m.files[statusAdded] + m.files[statusExisting] }

func (m *manifestFile) isEmpty() bool { return m.counted && m.liveFiles() == 0 }

// manifests returns those of a snapshot, which may be nil. The caller must not change them.
func (v *version) manifests(ctx context.Context, s *snapshotJSON) ([]*manifestFile, error) {
	if s == nil {
		return nil, nil
	}
	return env.Cached(ctx, v.site.Env, v.listKey(s), func(ctx context.Context) (list []*manifestFile, size int64, err error) {
		switch {
		case s.ManifestList != "":
			list, err = v.readManifestList(ctx, s.ManifestList)
		case s.Manifests != nil:
			list, err = v.describeManifests(ctx, s)
		default:
			err = errs.Corruptf("snapshot %d has no manifest list", s.ID)
		}
		return list, listSize(list), err
	})
}

func (v *version) listKey(s *snapshotJSON) string {
	return fmt.Sprint("iceberg list\x00", v.UUID, v.paths.dir, s.ManifestList, "\x00", s.ID, s.Timestamp)
}

func listSize(list []*manifestFile) (size int64) {
	const manifestBytes, summaryBytes = 240, 400
	for _, m := range list {
		size += int64(manifestBytes + len(m.path) + summaryBytes*len(m.partitions))
	}
	return size
}

// avroFile leaves the size for the store to tell: tools that rewrite paths leave manifest_length stale.
func (v *version) avroFile(recorded string) table.File {
	return table.File{Info: storage.Info{Path: v.paths.locate(recorded)}, Store: v.store, Format: table.Avro}
}

// scan hands the pages of a file to use, finding the fields by id.
func (v *version) scan(ctx context.Context, file table.File, fields []page.Field, use func(*page.Page) error) error {
	scanner, err := readers.Scan(ctx, table.ScanRequest{Env: v.site.Env, Columns: fields})
	if err != nil {
		return err
	}
	defer scanner.Close()
	err = page.Drain(ctx, scanner.Read(table.SplitsOf(table.Split{File: file, Mapping: table.ByID})), use)
	if errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errs.FileRemoved) {
		return errRemoved(err)
	}
	return err
}

func errRemoved(cause error) error {
	return errs.New(errs.FileRemoved, "the snapshot needs a file that is gone, perhaps because it has expired: %w", cause)
}

func (v *version) readManifestList(ctx context.Context, recorded string) (list []*manifestFile, err error) {
	file := v.avroFile(recorded)
	err = v.scan(ctx, file, manifestListFields, func(p *page.Page) error {
		for row := range p.Len {
			cell := func(column int) page.Value { return p.Blocks[column].Value(row) }
			if cell(listPath).IsNull() || cell(listSpecID).IsNull() {
				return errs.Corruptf("%s is not a manifest list", file.Path)
			}
			if cell(listKeyMetadata).Text() != "" {
				return errEncrypted()
			}
			list = append(list, parseManifestFile(cell))
		}
		return nil
	})
	return list, err
}

// The columns of a manifest list that hold its counts, by status.
var (
	fileCountColumns = [3]int{statusExisting: listExistingFiles, statusAdded: listAddedFiles, statusDeleted: listDeletedFiles}
	rowCountColumns  = [3]int{statusExisting: listExistingRows, statusAdded: listAddedRows, statusDeleted: listDeletedRows}
)

func parseManifestFile(cell func(column int) page.Value) *manifestFile {
	m := &manifestFile{
		path: cell(listPath).Text(), length: cell(listLength).Int(),
		specID: int(cell(listSpecID).Int()), content: int(cell(listContent).Int()),
		sequence: cell(listSequence).Int(), minSequence: cell(listMinSequence).Int(),
		snapshotID: snapshotID(cell(listSnapshotID).Int()), counted: true, firstRowID: cell(listFirstRowID),
	}
	for status := range m.files {
		files, rows := cell(fileCountColumns[status]), cell(rowCountColumns[status])
		m.files[status], m.rows[status] = files.Int(), rows.Int()
		m.counted = m.counted && !files.IsNull() && !rows.IsNull()
	}
	for _, summary := range cell(listPartitions).Items() {
		if parts := summary.Items(); !summary.IsNull() {
			m.partitions = append(m.partitions, partitionSummary{parts[0], parts[1], parts[2], parts[3]})
		}
	}
	return m
}

// describeManifests serves a version 1 snapshot that names its manifests itself.
func (v *version) describeManifests(ctx context.Context, s *snapshotJSON) ([]*manifestFile, error) {
	list := make([]*manifestFile, len(s.Manifests))
	for i, recorded := range s.Manifests {
		file := v.avroFile(recorded)
		var err error
		if file.Info, err = v.store.Stat(ctx, file.Path); err != nil {
			return nil, err
		}
		header, err := readers.Describe(ctx, table.DescribeRequest{Env: v.site.Env, File: file})
		if err != nil {
			return nil, err
		}
		specID, _ := strconv.Atoi(header.Metadata["partition-spec-id"]) // absent means 0
		list[i] = &manifestFile{path: recorded, length: file.Size, specID: specID, snapshotID: s.ID}
	}
	return list, nil
}
