package iceberg

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/klauspost/compress/gzip"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// publish makes the attempt the table's current version, or gives write.ErrRaced.
func (a *attempt) publish(ctx context.Context) (err error) {
	site := a.parent.site
	switch {
	case site.Service != nil:
		err = site.Service.Commit(ctx, a.commitRequest())
	case site.Pointer != nil:
		err = a.swap(ctx)
	default:
		err = a.publishInFolder(ctx)
	}
	switch {
	case !errors.Is(err, errs.Conflict):
		return err
	case a.parent.file == "":
		return errs.New(errs.AlreadyExists, "the table already exists: another writer made it first")
	}
	return write.ErrRaced
}

func (a *attempt) swap(ctx context.Context) error {
	document, suffix, err := a.metadataFile()
	if err != nil {
		return err
	}
	location := a.newFile(fmt.Sprintf("%05d-%s%s", parseMetadataName(a.parent.file).number+1, uuid.New(), suffix))
	if err := storage.Put(ctx, a.parent.store, location, document); err != nil {
		return err
	}
	columns := a.parent.columns
	if a.schema != nil {
		columns = a.view.columns
	}
	return a.parent.site.Pointer.Swap(ctx, a.parent.file, a.parent.paths.record(location), columns.fields)
}

func (a *attempt) publishInFolder(ctx context.Context) error {
	document, suffix, err := a.metadataFile()
	if err != nil {
		return err
	}
	dir, number := storage.Join(a.parent.paths.dir, metadataFolder), 1
	if a.parent.file != "" {
		number += parseMetadataName(a.parent.file).number
	}
	if err := write.Publish(ctx, a.parent.store, storage.Join(dir, fmt.Sprint("v", number, suffix)), document); err != nil {
		return err
	}
	// The commit stands without the hint, which only tells other engines where to start looking.
	_ = storage.Put(ctx, a.parent.store, storage.Join(dir, "version-hint.text"), fmt.Append(nil, number))
	return nil
}

// metadataFile returns the next metadata file, and how its name ends.
func (a *attempt) metadataFile() (document []byte, suffix string, err error) {
	if document, err = a.nextDocument(); err != nil {
		return nil, "", err
	}
	if len(document) > maxMetadataBytes {
		return nil, "", errMetadataSize()
	}
	if !strings.EqualFold(a.parent.Properties["write.metadata.compression-codec"], "gzip") {
		return document, metadataSuffix, nil
	}
	var packed bytes.Buffer
	zw := gzip.NewWriter(&packed)
	_, err = zw.Write(document)
	err = errors.Join(err, zw.Close())
	return packed.Bytes(), ".gz" + metadataSuffix, err
}

// nextDocument edits the parent's JSON, so that what this package does not model is passed on.
func (a *attempt) nextDocument() ([]byte, error) {
	parent := a.parent
	var doc object
	if err := json.Unmarshal(parent.document, &doc); err != nil {
		return nil, err
	}
	doc["last-updated-ms"] = encode(a.now)
	if parent.file != "" {
		log := append(slices.Clip(parent.MetadataLog), metadataLogged{parent.LastUpdated, parent.paths.record(parent.file)})
		doc["metadata-log"] = encode(log[max(0, len(log)-parent.metadataLogLength()):])
	}
	if a.schema != nil {
		if doc["schemas"] == nil {
			doc["schemas"] = encode(parent.Schemas)
		}
		doc.extend("schemas", encode(a.schema))
		doc["current-schema-id"], doc["last-column-id"] = encode(a.schema.ID), encode(a.lastID)
		if doc["schema"] != nil {
			doc["schema"] = encode(a.schema)
		}
	}
	if a.next != nil {
		refs := map[string]ref{mainBranch: a.mainRef()}
		for name, r := range parent.Refs {
			if name != mainBranch {
				refs[name] = r
			}
		}
		doc.extend("snapshots", encode(a.next))
		doc.extend("snapshot-log", encode(snapshotLogged{a.now, a.next.ID}))
		doc["current-snapshot-id"], doc["refs"] = encode(a.next.ID), encode(refs)
		if parent.FormatVersion > 1 {
			doc["last-sequence-number"] = encode(a.next.SequenceNumber)
		}
	}
	return json.Marshal(doc)
}

// extend adds an item to a member that is an array, null or missing.
func (o object) extend(name string, item json.RawMessage) {
	items := bytes.Trim(o[name], " \t\r\n")
	if len(items) < 2 || items[0] != '[' || len(bytes.TrimSpace(items[1:len(items)-1])) == 0 {
		o[name] = fmt.Appendf(nil, "[%s]", item)
	} else {
		o[name] = fmt.Appendf(nil, "%s,%s]", items[:len(items)-1], item)
	}
}

// mainRef moves the main branch, and keeps its retention settings.
func (a *attempt) mainRef() ref {
	main := a.parent.Refs[mainBranch]
	main.SnapshotID, main.Type = a.next.ID, "branch"
	return main
}

// commitRequest spells the attempt as the REST protocol's requirements and updates.
func (a *attempt) commitRequest() []byte {
	var requirements, updates []json.RawMessage
	require := func(kind, members string) {
		requirements = append(requirements, fmt.Appendf(nil, `{"type":%q%s}`, kind, members))
	}
	update := func(action, members string) {
		updates = append(updates, fmt.Appendf(nil, `{"action":%q%s}`, action, members))
	}
	parent, isNew := a.parent, a.parent.file == ""
	if isNew {
		require("assert-create", "")
		update("assign-uuid", member("uuid", parent.UUID))
		update("upgrade-format-version", member("format-version", parent.FormatVersion))
	} else {
		require("assert-table-uuid", member("uuid", parent.UUID))
		require("assert-current-schema-id", member("current-schema-id", parent.CurrentSchemaID))
		require("assert-last-assigned-field-id", member("last-assigned-field-id", parent.LastColumnID))
		require("assert-ref-snapshot-id", member("ref", mainBranch)+member("snapshot-id", parent.CurrentSnapshotID))
	}
	const lastAdded = -1
	if isNew || a.schema != nil {
		update("add-schema", member("schema", a.schemaJSON())+member("last-column-id", a.lastID))
		update("set-current-schema", member("schema-id", lastAdded))
	}
	if isNew {
		spec, _ := parent.spec(parent.DefaultSpecID) // Begin found it
		update("add-spec", member("spec", partitionSpec{spec.ID, append([]partitionField{}, spec.Fields...)}))
		update("set-default-spec", member("spec-id", lastAdded))
		update("add-sort-order", member("sort-order", json.RawMessage(unsorted)))
		update("set-default-sort-order", member("sort-order-id", lastAdded))
		update("set-location", member("location", parent.Location))
		if len(parent.Properties) > 0 {
			update("set-properties", member("updates", parent.Properties))
		}
	}
	if a.next != nil {
		main := encode(a.mainRef())
		update("add-snapshot", member("snapshot", a.next))
		update("set-snapshot-ref", member("ref-name", mainBranch)+","+string(main[1:len(main)-1]))
	}
	return encode(object{"requirements": encode(requirements), "updates": encode(updates)})
}

// member spells a member of a JSON object, with the comma before it.
func member[T any](name string, value T) string { return fmt.Sprintf(",%q:%s", name, encode(value)) }
