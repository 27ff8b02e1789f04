// Package iceberg reads and writes Apache Iceberg tables, as the format's specification describes them.
package iceberg

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
	"github.com/lakesql/lakesql/timetravel"
)

// A Site says where a table is, and who keeps track of its versions.
type Site struct {
	Env   *env.Env
	Store *storage.Store
	// Dir is the folder where the table now lies. Paths in its metadata are rebased to Dir, unless that is empty.
	Dir string
	// With neither Pointer nor Service, the newest metadata file in Dir is the current one.
	Pointer Pointer
	Service Service
	// Location, if set, is how the metadata of a new table spells Dir.
	Location string
	Fence    write.Fence
	// ReadOnly, if set, is why the table cannot be written.
	ReadOnly error
}

// A Pointer is a catalog's record of a table's current metadata file.
type Pointer interface {
	Current(context.Context) (location string, err error)
	// Swap replaces old, which is empty for a new table, or fails with errs.Conflict or
	// errs.AlreadyExists. If it may have happened, the error is errs.CommitUnknown.
	Swap(ctx context.Context, old, next string, columns []page.Field) error
}

// A Service is a catalog that reads and writes metadata files itself, in the terms of the REST protocol.
type Service interface {
	// Load returns the current metadata, and the store that reaches the table's files.
	Load(context.Context) (Loaded, error)
	// Stage prepares a new table from a CreateTableRequest that lacks the name. It returns no
	// MetadataLocation, unless the catalog cannot stage a table and has made it at once.
	Stage(ctx context.Context, request map[string]json.RawMessage) (Loaded, error)
	// Commit gives write.ErrRaced if a requirement is not met, and errs.CommitUnknown if it cannot tell.
	Commit(context.Context, Commit) error
	// Drop removes the table.
	Drop(context.Context) error
}

// Loaded is a Service's answer.
type Loaded struct {
	MetadataLocation string
	Metadata         []byte
	Store            *storage.Store
}

// Open returns the table at a site, without any I/O.
func Open(site Site) table.Table { return &site }

// A version is a table as one metadata file describes it.
type version struct {
	*metadata
	site  *Site
	store *storage.Store
	file  storage.Info // where the metadata was found; zero for a table not yet made
	paths rebaser
}

func (s *Site) version(m *metadata, file storage.Info) *version {
	return &version{m, s, s.Store, file, newRebaser(m.Location, s.Dir)}
}

func (v *version) isNew() bool { return v.file.Path == "" }

// with returns the table as the updates would leave it.
func (v *version) with(updates ...update) *version {
	next := *v
	next.metadata = v.metadata.with(updates)
	return &next
}

// Snapshot implements table.Table.
func (s *Site) Snapshot(ctx context.Context, point timetravel.Point) (table.Snapshot, error) {
	v, err := s.newest(ctx)
	if err != nil {
		return nil, err
	}
	return v.at(point)
}

func (v *version) at(point timetravel.Point) (*snapshot, error) {
	commit, schemaID := v.current(), v.CurrentSchemaID
	if point.Kind != timetravel.Latest {
		var err error
		if commit, err = v.resolve(point); err != nil {
			return nil, err
		}
		if commit.SchemaID != nil {
			schemaID = *commit.SchemaID
		}
	}
	s, err := v.schema(schemaID)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", v.file.Path, err)
	}
	if commit != nil && commit.KeyID != "" {
		return nil, errEncrypted()
	}
	found := v.snapshot(commit, s)
	if point.Kind != timetravel.Latest {
		if found.branch = ""; v.Refs[point.Ref].Type == branchRef {
			found.branch = point.Ref
		}
	}
	return found, nil
}

func (v *version) snapshot(commit *snapshotJSON, columns *schema) *snapshot {
	s := &snapshot{Basic: table.Basic{Def: v.definition(columns)}, version: v, commit: commit, columns: columns, branch: mainBranch}
	if commit != nil {
		s.Def.Version = table.Know(int64(commit.ID))
	}
	return s
}

// onBranch returns the head of a branch as writers see it, under the table's current schema.
func (v *version) onBranch(name string) (*snapshot, error) {
	columns, err := v.schema(v.CurrentSchemaID)
	if err != nil {
		return nil, err
	}
	s := v.snapshot(v.head(name), columns)
	s.branch = name
	return s, nil
}

func errEncrypted() error { return errs.Unsupportedf("Iceberg table encryption") }

func (m *metadata) resolve(point timetravel.Point) (*snapshotJSON, error) {
	if named, ok := m.Refs[point.Ref]; ok && point.Ref != "" { // a name may also read as a snapshot id
		point = timetravel.Point{Kind: timetravel.Version, Version: int64(named.SnapshotID)}
	}
	if s := m.snapshotByID[snapshotID(point.Version)]; s != nil && point.Kind == timetravel.Version {
		return s, nil
	}
	var history []timetravel.Commit
	if point.Kind == timetravel.Timestamp {
		for _, logged := range m.SnapshotLog {
			history = append(history, timetravel.Commit{Version: int64(logged.SnapshotID), Time: time.UnixMilli(logged.Timestamp)})
		}
	} else {
		for _, s := range m.Snapshots {
			history = append(history, timetravel.Commit{Version: int64(s.ID), Time: time.UnixMilli(s.Timestamp)})
		}
	}
	found, err := timetravel.Resolve(point, history)
	if err != nil {
		return nil, err
	}
	if s := m.snapshotByID[snapshotID(found.Version)]; s != nil {
		return s, nil
	}
	return nil, errs.New(errs.VersionNotFound, "snapshot %d, which was current at that time, has expired", found.Version)
}
