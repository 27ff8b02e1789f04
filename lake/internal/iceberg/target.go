package iceberg

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
)

const dataFolder = "data"

// A target is Iceberg's part in one commit.
type target struct {
	base *snapshot     // as the commit found it
	view *snapshot     // base as altered
	spec *partitioning // of new files
	// snapshotID is the same in all attempts, so that each can tell whether an earlier one has landed.
	snapshotID snapshotID

	updates  []update // of the alterations
	raises   []table.RaiseIdentity
	replaces bool
	move     move // if set, it is all that the commit does
}

// Begin implements table.Snapshot.
func (s *snapshot) Begin(context.Context) (table.Writer, error) {
	if s.branch == "" {
		return nil, errs.New(errs.ReadOnly, "a tag or an earlier version of a table is read-only")
	}
	head, err := s.onBranch(s.branch)
	if err == nil {
		err = head.checkWritable()
	}
	if err != nil {
		return nil, err
	}
	for _, c := range head.columns.columns {
		if c.typeName != "" && c.typeName != s.typeName(c.Type) {
			return nil, errs.Unsupportedf("writing column %q, of Iceberg type %s,", head.columns.fullName(c), c.typeName)
		}
	}
	spec, err := head.partitioningOf(s.DefaultSpecID)
	if err == nil {
		err = spec.checkWritable()
	}
	if err != nil {
		return nil, err
	}
	return write.NewWriter(&target{base: head, view: head, spec: spec, snapshotID: snapshotID(rand.Int64())}), nil
}

func (v *version) checkWritable() error {
	if err := v.checkOwned(); err != nil {
		return err
	}
	if v.Properties["encryption.key-id"] != "" {
		return errEncrypted()
	}
	_, err := table.RulesIn(v.Properties)
	return err
}

func (p *partitioning) checkWritable() error {
	for _, key := range p.keys {
		if key.Type == nil {
			return errs.Unsupportedf("writing with the transform of partition field %q", key.Name)
		}
	}
	return nil
}

// Snapshot implements write.Target.
func (t *target) Snapshot() table.Snapshot { return t.view }

// Layout implements write.Target.
func (t *target) Layout() write.Layout {
	s := t.view
	layout := write.Layout{
		Env: s.site.Env, Store: s.store, Columns: s.columns.fields,
		Format: s.fileFormat(), Dialect: table.Iceberg, Compression: s.compression(s.fileFormat()), Path: t.dataPath,
		FileSize: max(0, s.intProperty(fileSizeProperty, 0)), MergeOnRead: s.mergesOnRead, Lineage: s.lineage(), Fence: s.site.Fence,
	}
	if !s.isNew() {
		layout.Table = s.paths.dir + "\x00" + s.branch
		layout.Shape = fmt.Sprintln(s.UUID, s.FormatVersion, s.columns.id, s.DefaultSpecID, s.fileFormat(), lastingRules(s))
	}
	if t.spec == nil { // VACUUM writes no rows
		return layout
	}
	for _, key := range t.spec.keys {
		k := write.Key{Source: key.source.path, Type: key.Type}
		if key.transform.name == void { // whose column may be gone
			k.Source = []int{0}
		}
		if key.transform.name != identity {
			k.Transform = func(v page.Value) page.Value { return key.transform.apply(key.source.Type, v) }
		}
		layout.Keys = append(layout.Keys, k)
	}
	return layout
}

func (t *target) dataPath(partition []page.Value) (string, error) {
	const longestPart = 100 // file systems allow 255 bytes in a name
	escape := func(text string) string {
		text = url.QueryEscape(text)
		return text[:min(len(text), longestPart)]
	}
	location := t.view.folder(dataPathProperty, dataFolder)
	for i, key := range t.spec.keys {
		if v := partition[i]; key.Type.Kind == page.Decimal && !v.IsNull() && !v.Wide().Fits(key.Type.Precision) {
			// Truncating rounds down, past the least decimal. No engine could read the manifest.
			return "", errs.New(errs.Invalid, "partition field %q would be %s, which does not fit %s", key.Name, page.Format(key.Type, v), key.Type)
		}
		location = storage.Join(location, escape(key.Name)+"="+escape(key.transform.describe(key.source.Type, partition[i])))
	}
	return storage.Join(location, t.view.newFileID()+"."+strings.ToLower(string(t.view.fileFormat()))), nil
}

func (v *version) newFileID() string { return write.FileID(v.paths.dir).String() }

// folder returns where new files of one kind go.
func (v *version) folder(property, usual string) string {
	if chosen := v.Properties[property]; chosen != "" {
		return v.paths.locate(chosen)
	}
	return storage.Join(v.paths.dir, usual)
}

// Split implements write.Target.
func (t *target) Split(f write.File) table.Split {
	file := table.File{Info: f.Info, Store: t.base.store, Format: t.view.fileFormat()}
	return table.Split{File: file, Mapping: table.ByID, Rows: table.Know(f.Rows)}
}

// CheckChange implements write.Target.
func (*target) CheckChange() error { return nil }
