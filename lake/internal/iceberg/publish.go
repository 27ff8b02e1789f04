package iceberg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// An attempt is one try at a commit, on top of the table's newest version.
type attempt struct {
	parent  *version
	now     int64
	updates []update
	next    *metadata // set by seal
	created []string  // files that only this attempt names
}

func newAttempt(parent *version) *attempt {
	return &attempt{parent: parent, now: max(parent.site.Env.Clock().UnixMilli(), parent.LastUpdated)}
}

// tidying returns the context of the requests that follow a commit, which go on though the caller's has ended.
func tidying(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
}

// errUnknown quotes its cause, so that nobody takes it for a failure that is safe to repeat.
func errUnknown(cause error) error {
	return errs.New(errs.CommitUnknown, "the commit may or may not have happened: %s", cause.Error())
}

// newFile returns a location in the metadata folder, and notes it for removal if the attempt fails.
func (a *attempt) newFile(name string) string {
	return a.note(storage.Join(a.parent.folder(metadataPathProperty, metadataFolder), name))
}

func (a *attempt) newDataFile(name string) string {
	return a.note(storage.Join(a.parent.folder(dataPathProperty, dataFolder), name))
}

func (a *attempt) note(location string) string {
	a.created = append(a.created, location)
	return location
}

// end removes the attempt's files if it has certainly failed, and returns its outcome.
func (a *attempt) end(ctx context.Context, outcome error) error {
	if outcome != nil && !errors.Is(outcome, errs.CommitUnknown) {
		ctx, cancel := tidying(ctx)
		defer cancel()
		for _, location := range a.created {
			_ = a.parent.store.Remove(ctx, location) // no version names it, so it costs only space
		}
	}
	return outcome
}

// seal works out the next version, once all updates are known.
func (a *attempt) seal() {
	start := *a.parent.metadata
	if a.parent.isNew() {
		a.updates, start = slices.Concat(start.creation(), a.updates), metadata{document: &document{}}
	}
	start.LastUpdated = a.now
	if a.next = start.with(a.updates); !a.parent.isNew() {
		log := append(slices.Clip(a.next.MetadataLog), metadataLogged{a.parent.LastUpdated, a.parent.paths.record(a.parent.file.Path)})
		a.next.MetadataLog = log[max(0, len(log)-a.next.metadataLogLength()):]
	}
}

// publish makes the attempt the table's current version, or gives write.ErrRaced.
func (a *attempt) publish(ctx context.Context) error {
	a.seal()
	switch site := a.parent.site; {
	case site.Service != nil:
		return a.settle(ctx, site.Service.Commit(ctx, a.request()))
	case site.Pointer != nil:
		return a.swap(ctx)
	}
	return a.lost(ctx, a.publishInFolder(ctx))
}

func (a *attempt) request() Commit {
	if a.parent.isNew() {
		return Commit{[]requirement{{Type: "assert-create"}}, spellUpdates(a.updates)}
	}
	return Commit{a.parent.requirements(a.updates), spellUpdates(a.updates)}
}

func (a *attempt) swap(ctx context.Context) error {
	text, suffix, err := a.metadataFile()
	if err != nil {
		return err
	}
	columns, err := a.next.schema(a.next.CurrentSchemaID)
	if err != nil {
		return err
	}
	parent := a.parent
	location := a.newFile(fmt.Sprintf("%05d-%s%s", parseMetadataName(parent.file.Path).number+1, parent.newFileID(), suffix))
	if err := storage.Put(ctx, parent.store, location, text); err != nil {
		return err
	}
	recorded := parent.paths.record(location)
	if err = parent.site.Pointer.Swap(ctx, parent.file.Path, recorded, columns.fields); errors.Is(err, errs.Conflict) {
		err = write.ErrRaced
	}
	if err := a.settle(ctx, err); err != nil {
		return err
	}
	if a.remember(storage.Info{Path: recorded}); !a.removesOldMetadata() {
		return nil
	}
	ctx, cancel := tidying(ctx)
	defer cancel()
	for _, logged := range parent.MetadataLog[:len(parent.MetadataLog)+1-len(a.next.MetadataLog)] {
		if old := parent.paths.locate(logged.File); storage.Dir(old) == storage.Dir(location) && IsMetadataFile(path.Base(old)) && !a.next.hasLogged(old) {
			for _, file := range storage.WithChecksum(old) {
				_ = parent.store.Remove(ctx, file) // VACUUM takes what stays
			}
		}
	}
	return nil
}

func (a *attempt) removesOldMetadata() bool {
	return !a.parent.isNew() && a.next.boolProperty(deleteAfterCommitProperty, false) && a.next.ownsItsFiles()
}

// remember saves the next statement from parsing what this one has just spelt.
func (a *attempt) remember(file storage.Info) {
	e := a.parent.site.Env
	e.Forget(metadataKey(a.parent.file))
	env.Put(e, metadataKey(file), a.next, a.next.size())
}

// settle does not take a catalog's word that a commit failed: a proxy or a client library may have
// sent it twice, and pass on the refusal of the second.
func (a *attempt) settle(ctx context.Context, refusal error) error {
	if refusal == nil {
		return nil
	}
	ctx, cancel := tidying(ctx)
	defer cancel()
	now, err := a.parent.site.newest(ctx)
	isGone := errors.Is(err, errs.TableNotFound) && (a.parent.isNew() || errors.Is(refusal, errs.TableNotFound))
	_, wasAnswered := errors.AsType[*errs.Error](refusal)
	switch {
	case err == nil && a.isIn(now):
		return nil
	case errors.Is(refusal, errs.CommitUnknown):
		return refusal
	case isGone && !a.parent.isNew():
		return errDropped()
	case err != nil && !isGone && wasAnswered && !errors.Is(refusal, errs.Denied) && !errors.Is(refusal, errs.ReadOnly):
		return errUnknown(fmt.Errorf("%w; then %w", refusal, err))
	case err == nil && now.file.Path == a.parent.file.Path && errors.Is(refusal, write.ErrRaced):
		a.created = nil // nothing has won yet, so the first sending still may
	}
	return a.lost(ctx, refusal)
}

// lost tells a new table's writer that its name was taken, unless the race was over another table of the same commit.
func (a *attempt) lost(ctx context.Context, err error) error {
	if a.parent.isNew() && errors.Is(err, write.ErrRaced) {
		if _, err := a.parent.site.newest(ctx); !errors.Is(err, errs.TableNotFound) || !write.IsJoint(ctx) {
			return errs.New(errs.AlreadyExists, "the table already exists: another writer made it first")
		}
	}
	return err
}

// isIn reports whether a later version shows what the attempt did.
func (a *attempt) isIn(now *version) bool {
	if s := a.snapshot(); s != nil {
		return now.snapshotByID[s.ID] != nil
	}
	if now.UUID != a.next.UUID || a.parent.isNew() {
		return now.UUID == a.next.UUID
	}
	for _, u := range a.updates {
		if !now.shows(u, a.next) {
			return false
		}
	}
	return true
}

// wouldShowIn reports whether isIn can be trusted to say no: a snapshot may also have expired,
// unless a rival has its place.
func (a *attempt) wouldShowIn(now *version) bool {
	s := a.snapshot()
	return s == nil || now.UUID != a.next.UUID || slices.ContainsFunc(now.Snapshots, func(other *snapshotJSON) bool {
		isSibling := other.ParentID == nil && s.ParentID == nil || other.ParentID != nil && s.ParentID != nil && *other.ParentID == *s.ParentID
		return s.SequenceNumber > 0 && other.SequenceNumber == s.SequenceNumber || isSibling && a.parent.snapshotByID[other.ID] == nil
	})
}

// snapshot returns the one that the attempt adds, or nil.
func (a *attempt) snapshot() *snapshotJSON {
	for _, u := range a.updates {
		if added, ok := u.(addSnapshot); ok {
			return added.Snapshot
		}
	}
	return nil
}

// shows reports whether m has what an update changes as it is in next.
func (m *metadata) shows(u update, next *metadata) bool {
	isAlike := func(name string) bool { return m.Properties[name] == next.Properties[name] }
	switch u := u.(type) {
	case setRef:
		return m.head(u.Name) != nil && m.head(u.Name).ID == u.SnapshotID
	case removeRef:
		return m.head(u.Name) == nil
	case removeSnapshots:
		return !slices.ContainsFunc(u.IDs, func(id snapshotID) bool { return m.snapshotByID[id] != nil })
	case setProperties:
		return all(maps.Keys(u.Updates), isAlike)
	case removeProperties:
		return all(slices.Values(u.Removals), isAlike)
	}
	return m.structure() == next.structure()
}

func all[T any](items iter.Seq[T], holds func(T) bool) bool {
	for item := range items {
		if !holds(item) {
			return false
		}
	}
	return true
}

// structure spells the format version and the current columns, partitioning and sort order.
func (m *metadata) structure() string {
	spec, _ := m.spec(m.DefaultSpecID)
	return fmt.Sprint(m.FormatVersion, m.schemaJSON(m.CurrentSchemaID).content(), spec.Fields, m.sortOrder().Fields)
}

// metadataFile returns the next metadata file, and how its name ends.
func (a *attempt) metadataFile() (text []byte, suffix string, err error) {
	text = a.next.spell()
	if a.next.document.length = len(text); len(text) > maxMetadataBytes {
		return nil, "", errMetadataSize()
	}
	// The parent decides, so that rivals for one number in a folder ask for one name.
	if !strings.EqualFold(a.parent.Properties[metadataCodecProperty], "gzip") {
		return text, metadataSuffix, nil
	}
	var packed bytes.Buffer
	zw := gzip.NewWriter(&packed)
	_, err = zw.Write(text)
	err = errors.Join(err, zw.Close())
	return packed.Bytes(), ".gz" + metadataSuffix, err
}
