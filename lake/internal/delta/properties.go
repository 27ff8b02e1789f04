package delta

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
)

// A property sets one key of the table's configuration. It goes by its name, or by that key.
type property struct {
	name, key string
	values    values
}

// values are what a property can be set to.
type values struct {
	expected string
	// store and show translate to the configuration and back. They give "" for what is not a value.
	store, show func(string) string
}

func checked(expected string, valid func(string) bool) values {
	check := func(text string) string {
		if !valid(text) {
			return ""
		}
		return text
	}
	return values{expected, check, check}
}

func oneOf(words ...string) values {
	return checked(strings.Join(words, " or "), func(text string) bool { return slices.Contains(words, text) })
}

func atLeast(least int64) values {
	return checked("an integer from "+strconv.FormatInt(least, 10), func(text string) bool {
		n, err := strconv.ParseInt(text, 10, 32)
		return err == nil && n >= least
	})
}

var (
	flags      = oneOf("true", "false")
	rowChanges = values{
		"copy_on_write or merge_on_read",
		func(text string) string {
			return map[string]string{"copy_on_write": "false", "merge_on_read": "true"}[text]
		},
		func(text string) string {
			return map[string]string{"false": "copy_on_write", "true": "merge_on_read"}[text]
		},
	}
	intervals = values{"an interval such as '7 days'", spellInterval, spellInterval}
)

// spellInterval adds the word that other engines need.
func spellInterval(text string) string {
	if _, ok := parseInterval(text); !ok {
		return ""
	}
	return "interval " + strings.Join(strings.Fields(strings.TrimPrefix(strings.TrimSpace(text), "interval")), " ")
}

// properties have Trino's name where there is one. Of those with one key, the first is shown.
var properties = []property{
	{"append_only", keyAppendOnly, flags},
	{"change_data_feed_enabled", keyChangeFeed, flags},
	{"checkpoint_interval", keyCheckpointInterval, atLeast(1)},
	{"checkpoint_policy", keyCheckpointPolicy, oneOf("classic", "v2")},
	{"column_mapping_mode", keyMappingMode, oneOf(mapNone, mapName, mapID)},
	{"deleted_file_retention", keyFileRetention, intervals},
	{"indexed_columns", keyIndexedColumns, atLeast(-1)},
	{"log_cleanup_enabled", keyLogCleanup, flags},
	{"log_retention", keyLogRetention, intervals},
	{"row_changes", keyVectors, rowChanges},
	{"deletion_vectors_enabled", keyVectors, flags},
	{"row_tracking_enabled", keyRowTracking, flags},
	{"symlink_manifests_enabled", keySymlinks, flags},
	{"type_widening_enabled", keyWidening, flags},
}

func findProperty(name string) (property, error) {
	var names []string
	for _, p := range slices.Backward(properties) { // so that a key takes its own values
		if strings.EqualFold(name, p.name) || strings.EqualFold(name, p.key) {
			return p, nil
		}
		names = append(names, p.name, p.key)
	}
	return property{}, errs.New(errs.Invalid, "a Delta table has no property %q%s", name, errs.Suggest(name, names))
}

func shownProperties(m *metadata) map[string]string {
	shown := map[string]string{}
	for i, p := range properties {
		if stored, ok := m.Configuration[p.key]; ok && (i == 0 || properties[i-1].key != p.key) {
			if value := p.values.show(strings.ToLower(stored)); value != "" {
				shown[p.name] = value
			}
		}
	}
	return shown
}

func (m *metadata) setProperties(given map[string]string, reset []string) error {
	for _, name := range reset {
		p, err := findProperty(name)
		if err != nil {
			return err
		}
		delete(m.Configuration, p.key)
	}
	setBy := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		p, err := findProperty(name)
		if err != nil {
			return err
		}
		value := p.values.store(strings.ToLower(given[name]))
		if value == "" {
			return errs.New(errs.Invalid, "property %s must be %s", name, p.values.expected)
		}
		if other, ok := setBy[p.key]; ok && m.Configuration[p.key] != value {
			return errs.New(errs.Invalid, "properties %s and %s contradict each other", other, name)
		}
		m.Configuration[p.key], setBy[p.key] = value, name
	}
	return nil
}
