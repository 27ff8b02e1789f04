package iceberg

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// The table properties that are honoured.
const (
	commentProperty           = "comment"
	formatProperty            = "write.format.default"
	fileSizeProperty          = "write.target-file-size-bytes"
	dataPathProperty          = "write.data.path"
	metadataPathProperty      = "write.metadata.path"
	metadataCodecProperty     = "write.metadata.compression-codec"
	previousVersionsProperty  = "write.metadata.previous-versions-max"
	deleteAfterCommitProperty = "write.metadata.delete-after-commit.enabled"
	mergeProperty             = "commit.manifest-merge.enabled"
	mergeCountProperty        = "commit.manifest.min-count-to-merge"
	manifestSizeProperty      = "commit.manifest.target-size-bytes"
	snapshotAgeProperty       = "history.expire.max-snapshot-age-ms"
	minSnapshotsProperty      = "history.expire.min-snapshots-to-keep"
	refAgeProperty            = "history.expire.max-ref-age-ms"
	gcProperty                = "gc.enabled"

	mergeOnRead = "merge-on-read"
)

var modeProperties = map[table.Operation]string{table.Delete: "write.delete.mode", table.Update: "write.update.mode", table.Merge: "write.merge.mode"}

func codecProperty(format table.Format) string {
	return "write." + strings.ToLower(string(format)) + ".compression-codec"
}

// The options of WITH and SET PROPERTIES that are no table property.
const (
	versionOption    = "format_version"
	sortedByOption   = "sorted_by"
	rowChangesOption = "row_changes"
)

// aliases are Trino's names for table properties.
var aliases = map[string]string{
	"format": formatProperty, "data_location": dataPathProperty,
	"delete_after_commit_enabled": deleteAfterCommitProperty, "max_previous_versions": previousVersionsProperty,
}

// valuesOf returns the pattern of a property's values, or "" for any text. It reports false for a
// property that governs writers and is not honoured here.
func valuesOf(name string) (pattern string, ok bool) {
	switch name {
	case deleteAfterCommitProperty, mergeProperty, gcProperty, "engine.hive.lock-enabled":
		return "true|false", true
	case fileSizeProperty, previousVersionsProperty, manifestSizeProperty, minSnapshotsProperty, refAgeProperty:
		return `[1-9]\d{0,17}`, true
	case mergeCountProperty, snapshotAgeProperty, metricsPrefix + "max-inferred-column-defaults":
		return `\d{1,18}`, true
	case formatProperty:
		return "parquet|orc|avro", true
	case metadataCodecProperty:
		return "none|gzip", true
	case codecProperty(table.Parquet), codecProperty(table.Avro):
		return "zstd|snappy|gzip|uncompressed", true
	case modeProperties[table.Delete], modeProperties[table.Update], modeProperties[table.Merge]:
		return "copy-on-write|" + mergeOnRead, true
	case dataPathProperty, metadataPathProperty, nameMappingProperty:
		return "", true
	}
	if name == metricsPrefix+"default" || strings.HasPrefix(name, metricsPrefix+"column.") {
		return `none|counts|full|truncate\([1-9]\d{0,8}\)`, true
	}
	family, _, isDotted := strings.Cut(name, ".")
	return "", isDotted && !slices.Contains([]string{"write", "commit", "history", "gc", "encryption", "schema", "delta", engineName}, family)
}

// setOption gives an option a value among a table's properties, or with "" takes it away.
func setOption(properties map[string]string, name, value string) error {
	if name == rowChangesOption {
		mode := strings.ReplaceAll(strings.ToLower(value), "_", "-")
		if !slices.Contains([]string{"", "copy-on-write", mergeOnRead}, mode) {
			return errs.New(errs.Invalid, "%s is 'copy_on_write' or 'merge_on_read', not %q", name, value)
		}
		for _, property := range modeProperties {
			setOrDelete(properties, property, mode)
		}
		return nil
	}
	property := cmp.Or(aliases[name], name)
	pattern, ok := valuesOf(property)
	switch _, isSet := properties[property]; {
	case value == "" && isSet && !strings.HasPrefix(property, engineName+"."):
	case !ok && strings.Contains(name, "."):
		return errs.Unsupportedf("the Iceberg table property %q", name)
	case !ok:
		known := slices.AppendSeq([]string{versionOption, sortedByOption, rowChangesOption, "partitioning", "location"}, maps.Keys(aliases))
		return errs.New(errs.Invalid, "an Iceberg table has no property %q%s", name, errs.Suggest(name, known))
	case value == "":
	case pattern != "":
		if value = strings.ToLower(value); !regexp.MustCompile("^(?:" + pattern + ")$").MatchString(value) {
			return errs.New(errs.Invalid, "%q is no value for %s, which takes %s", value, name, pattern)
		}
	case property == dataPathProperty || property == metadataPathProperty:
		if !storage.IsAbsolute(value) {
			return errs.New(errs.Invalid, "%s is an absolute location, not %q", name, value)
		}
	case property == nameMappingProperty:
		if _, err := parseNameMapping(value); err != nil {
			return errs.New(errs.Invalid, "%s", err.Error())
		}
	}
	if property == formatProperty {
		value = strings.ToUpper(value)
	}
	setOrDelete(properties, property, value)
	return nil
}

func setOrDelete(properties map[string]string, name, value string) {
	if properties[name] = value; value == "" {
		delete(properties, name)
	}
}

// changeProperties lets change edit a copy of the table's properties.
func (t *target) changeProperties(change func(map[string]string)) error {
	properties := cloned(t.view.Properties)
	change(properties)
	return t.update(t.view.propertyUpdates(properties)...)
}

func (m *metadata) propertyUpdates(properties map[string]string) (updates []update) {
	set, removed := setProperties{map[string]string{}}, removeProperties{}
	for name, value := range properties {
		if old, ok := m.Properties[name]; !ok || old != value {
			set.Updates[name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Properties)) {
		if _, ok := properties[name]; !ok {
			removed.Removals = append(removed.Removals, name)
		}
	}
	if len(set.Updates) > 0 {
		updates = append(updates, set)
	}
	if len(removed.Removals) > 0 {
		updates = append(updates, removed)
	}
	return updates
}

func (t *target) setOptions(set table.SetProperties) error {
	options := cloned(set.Values)
	for _, name := range set.Reset {
		options[name] = ""
	}
	if err := t.setVersion(options[versionOption]); err != nil {
		return err
	}
	if set.Partitioning.OK {
		fields, err := parsePartitioning(set.Partitioning.Value, t.view.columns)
		if err == nil {
			err = t.update(t.view.partitionedBy(fields)...)
		}
		if err != nil {
			return err
		}
	}
	if items, ok := options[sortedByOption]; ok {
		fields, err := parseSortOrder(itemsIn(items), t.view.columns)
		if err == nil {
			err = t.update(t.view.sortedBy(fields)...)
		}
		if err != nil {
			return err
		}
	}
	properties := cloned(t.view.Properties)
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if name == versionOption || name == sortedByOption {
			continue
		}
		if err := cmp.Or(setOption(properties, name, options[name]), t.view.checkFolderOption(name, options[name])); err != nil {
			return err
		}
	}
	if t.view.FormatVersion == 1 && strings.EqualFold(options[rowChangesOption], "merge_on_read") {
		return errs.New(errs.Invalid, "merge-on-read needs %s 2 or 3", versionOption)
	}
	return t.update(t.view.propertyUpdates(properties)...)
}

// checkFolderOption keeps a statement from sending a table's files where the DSN may not write. Under a
// catalog service, nothing else confines a local table.
func (v *version) checkFolderOption(name, location string) error {
	if property := cmp.Or(aliases[name], name); location == "" || property != dataPathProperty && property != metadataPathProperty {
		return nil
	}
	store, own := v.store, cmp.Or(v.site.Dir, v.Location)
	switch {
	case v.site.Pointer == nil && v.site.Service == nil:
	case !storage.IsLocal(location):
		return nil
	case own == "":
		store = store.RemoteOnly()
	default:
		store = store.Confined(storage.Clean(own))
	}
	if err := store.Check(storage.Clean(location)); err != nil {
		return fmt.Errorf("%s %s: %w", name, location, err)
	}
	return nil
}

func (t *target) setVersion(text string) error {
	version, err := strconv.Atoi(cmp.Or(text, strconv.Itoa(t.view.FormatVersion)))
	switch {
	case err != nil || version < 1 || version > maxFormatVersion:
		return errs.Unsupportedf("Iceberg format version %s", text)
	case version < t.view.FormatVersion:
		return errs.New(errs.Invalid, "%s cannot go back from %d to %d", versionOption, t.view.FormatVersion, version)
	case version == t.view.FormatVersion:
		return nil
	case t.view.UUID == "" && t.view.site.Service == nil && !t.base.isNew():
		return errs.Unsupportedf("upgrading a table that has no table-uuid")
	}
	return t.update(upgradeVersion{version})
}

// itemsIn reads an option that is an ARRAY, whose text is JSON, or a lone item.
func itemsIn(text string) (items []string) {
	if json.Unmarshal([]byte(text), &items) != nil && text != "" {
		return []string{text}
	}
	return items
}

// followRenames moves what the table's properties say of a column to its new name.
func (t *target) followRenames(before *schema) error {
	const prefix = metricsPrefix + "column."
	return t.changeProperties(func(properties map[string]string) {
		for id, was := range before.columns {
			old := prefix + before.fullName(was)
			if mode, ok := t.view.Properties[old]; ok {
				if delete(properties, old); t.view.columns.columns[id] != nil {
					properties[prefix+t.view.columns.fullName(t.view.columns.columns[id])] = mode
				}
			}
		}
	})
}

func (m *metadata) fileFormat() table.Format {
	return cmp.Or(table.Format(strings.ToUpper(m.Properties[formatProperty])), table.Parquet)
}

// compression returns the codec that the table asks for, or "" for the format's usual one.
func (m *metadata) compression(format table.Format) string {
	switch codec := strings.ToLower(m.Properties[codecProperty(format)]); codec {
	case "snappy", "zstd", "gzip", "none":
		return codec
	case "uncompressed":
		return "none"
	}
	return ""
}

func (m *metadata) mergesOnRead(operation table.Operation) bool {
	return m.FormatVersion > 1 && strings.EqualFold(m.Properties[modeProperties[operation]], mergeOnRead)
}

// ownsItsFiles is false if other tables share them, as a snapshot of a table does.
func (m *metadata) ownsItsFiles() bool { return m.boolProperty(gcProperty, true) }
