package delta

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
)

// A Ratifier is the catalog of one catalog-managed table, which alone says what is committed.
type Ratifier interface {
	// Ratified must not give an answer that is older than the statement.
	Ratified(context.Context) (Tail, error)
	// Ratify makes a staged commit the table's next version. It gives errs.Conflict if that is taken.
	Ratify(context.Context, StagedCommit, Revision) error
	// Published says that the log holds every commit up to a version, so the catalog can forget them.
	Published(ctx context.Context, version int64) error
}

// A Tail is the end of a catalog-managed table's log.
type Tail struct {
	Latest  int64          // nothing after this version counts
	Commits []StagedCommit // those that the catalog still keeps, in any order
	// The catalog may leave these to its clients. Checkpoints need no leave.
	AllowsOptimize, AllowsVacuum bool
}

// A StagedCommit is a file in _delta_log/_staged_commits.
type StagedCommit struct {
	Version int64
	Name    string
	Size    int64
	Time    time.Time // its in-commit timestamp; only Ratify needs it
}

// A Revision is the part of a commit that a catalog keeps a copy of.
type Revision struct {
	Before, After *Outline // nil unless the commit changes it; a new table has only After
	Domains       Domains
	Time          time.Time
}

// An Outline is a table's metadata and protocol.
type Outline struct {
	Columns      *sparkschema.Type
	Partitioning []string
	Comment      string
	Properties   map[string]string
	Protocol     Protocol
}

// Protocol is the protocol action, as catalogs spell it.
type Protocol struct {
	MinReaderVersion int      `json:"min-reader-version"`
	MinWriterVersion int      `json:"min-writer-version"`
	ReaderFeatures   []string `json:"reader-features,omitzero"`
	WriterFeatures   []string `json:"writer-features,omitzero"`
}

// Domains are those that a commit sets.
type Domains struct {
	Clustering *struct {
		Columns [][]string `json:"clusteringColumns"`
	} `json:"delta.clustering,omitempty"`
	RowTracking *struct {
		Last int64 `json:"rowIdHighWaterMark"`
	} `json:"delta.rowTracking,omitempty"`
}

// Terms are what a catalog requires of a new table.
type Terms struct {
	Protocol   Protocol          `json:"required-protocol"`
	Properties map[string]string `json:"required-properties"` // an empty one may have any value
}

func (st *state) outline() *Outline {
	m := st.metadata
	return &Outline{st.schema.tree, m.PartitionColumns, m.Description, m.Configuration, Protocol(*st.protocol)}
}

func (p *proposal) time() time.Time { return commitTime(logFile{}, p.lines[0].Info) }

func (p *proposal) revision() (Revision, error) {
	r, changed := Revision{Time: p.time()}, header{}
	for _, l := range p.lines {
		changed.fill(header{protocol: l.Protocol, metadata: l.Metadata})
		if l.Domain != nil {
			named := map[string]json.RawMessage{l.Domain.Domain: json.RawMessage(l.Domain.Configuration)}
			if err := json.Unmarshal(encodeJSON(named), &r.Domains); err != nil {
				return r, err
			}
		}
	}
	if changed.protocol == nil && changed.metadata == nil {
		return r, nil
	}
	changed.fill(header{protocol: p.previous.protocol, metadata: p.previous.metadata})
	next, err := new(state).defined(changed)
	if err != nil {
		return r, err
	}
	if r.After = next.outline(); p.previous.version >= 0 {
		r.Before = p.previous.outline()
	}
	return r, nil
}

// impose comes before the definition, and check after it.
func (terms Terms) impose(d *draft) {
	d.protocol = d.protocol.with(slices.Concat(terms.Protocol.ReaderFeatures, slices.DeleteFunc(slices.Clone(terms.Protocol.WriterFeatures), func(f string) bool {
		return slices.Contains(terms.Protocol.ReaderFeatures, f)
	}))...)
	d.Configuration = maps.Clone(terms.Properties)
	maps.DeleteFunc(d.Configuration, func(_, value string) bool { return value == "" })
}

func (terms Terms) check(d *draft) error {
	for key, value := range terms.Properties {
		if value != "" && !strings.EqualFold(d.Configuration[key], value) {
			return errs.New(errs.Invalid, "the catalog requires that %s be %s", key, value)
		}
	}
	required := protocol(terms.Protocol)
	return required.checkWritable()
}

// isCatalogs reports whether a key may be among a catalog's Terms, which outlast CREATE OR REPLACE.
func isCatalogs(key string) bool {
	return key == keyVectors || strings.HasPrefix(key, "delta.checkpoint.") || key == keyCheckpointPolicy || strings.HasPrefix(key, "io.unitycatalog.")
}

// checkUpkeep refuses what a catalog has not allowed.
func (l *log) checkUpkeep(ctx context.Context, statement string) error {
	if l.Ratifier == nil {
		return nil
	}
	tail, err := l.Ratifier.Ratified(ctx)
	if err != nil || map[string]bool{"OPTIMIZE": tail.AllowsOptimize, "VACUUM": tail.AllowsVacuum}[statement] {
		return err
	}
	return errs.Unsupportedf("%s on a table whose catalog manages it (by the feature %s) and has not allowed that", statement, featureCatalogManaged)
}

// A managedWriter asks the catalog before it rewrites a file.
type managedWriter struct {
	table.Writer
	log *log
}

func (w managedWriter) Rewrite(ctx context.Context, selection table.Selection) (table.Rewritten, error) {
	if err := w.log.checkUpkeep(ctx, "OPTIMIZE"); err != nil {
		return table.Rewritten{}, err
	}
	return w.Writer.Rewrite(ctx, selection)
}
