package table

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
)

// Rules say which rows a table may hold, and what fills a column that a statement leaves out. The
// engine applies them; a format only stores them. Columns go by their exact names.
type Rules struct {
	Defaults    map[string]string     `json:"-"` // SQL text
	Keys        []Key                 `json:"keys,omitempty"`
	ForeignKeys []ForeignKey          `json:"foreign_keys,omitempty"`
	Checks      []Check               `json:"checks,omitempty"`
	Generated   map[string]Expression `json:"generated,omitempty"`
	Identities  map[string]Identity   `json:"identities,omitempty"`
}

// A Key is a PRIMARY KEY, a UNIQUE constraint or a unique index.
type Key struct {
	Name        string   `json:"name,omitempty"`
	Columns     []string `json:"columns"`
	Primary     bool     `json:"primary,omitempty"`
	Index       bool     `json:"index,omitempty"`
	NotEnforced bool     `json:"not_enforced,omitempty"`
}

// A ForeignKey is declared and not enforced.
type ForeignKey struct {
	Name       string   `json:"name,omitempty"`
	Columns    []string `json:"columns"`
	References string   `json:"references"` // the SQL text after REFERENCES
}

// A Check refuses the rows for which it is false.
type Check struct {
	Name string `json:"name"`
	Expression
}

// An Expression is over a table's columns. One that another engine stored in a Delta table has only
// Spark. One of ours has SQL, and also Spark if it can be spelled so as to mean the same there.
type Expression struct {
	SQL   string `json:"sql,omitempty"`
	Spark string `json:"spark,omitempty"`
}

// An Identity numbers the rows.
type Identity struct {
	Always bool   `json:"always,omitempty"` // a statement may not give the value
	Start  int64  `json:"start"`
	Step   int64  `json:"step"`
	Last   *int64 `json:"last,omitempty"` // the furthest value so far
	// Added says that the column was there before. Delta has no way to say that, so other engines are not told.
	Added bool `json:"added,omitempty"`
}

// Raised returns i with Last at least as far as last.
func (i Identity) Raised(last int64) Identity {
	if i.Last == nil || (last > *i.Last) == (i.Step > 0) {
		i.Last = &last
	}
	return i
}

// The table properties that hold what a format has no place for. Other engines pass them over.
const (
	defaultPrefix = "lakesql.default."
	rulesProperty = "lakesql.rules"
)

// Clone returns a copy whose maps and slices may be changed.
func (r Rules) Clone() Rules {
	return Rules{
		maps.Clone(r.Defaults), slices.Clone(r.Keys), slices.Clone(r.ForeignKeys), slices.Clone(r.Checks),
		maps.Clone(r.Generated), maps.Clone(r.Identities),
	}
}

// Equal reports whether r and s say the same.
func (r Rules) Equal(s Rules) bool {
	a, b := map[string]string{}, map[string]string{}
	r.StoreIn(a)
	s.StoreIn(b)
	return maps.Equal(a, b)
}

// Names returns the names of the constraints.
func (r Rules) Names() (names []string) {
	for _, k := range r.Keys {
		names = append(names, k.Name)
	}
	for _, k := range r.ForeignKeys {
		names = append(names, k.Name)
	}
	for _, c := range r.Checks {
		names = append(names, c.Name)
	}
	return names
}

// Has reports whether a constraint has the given name, in any case.
func (r Rules) Has(name string) bool {
	return name != "" && slices.ContainsFunc(r.Names(), func(own string) bool { return strings.EqualFold(own, name) })
}

// HasOnlyDefaults reports whether r puts no condition on rows.
func (r Rules) HasOnlyDefaults() bool {
	return len(r.Keys)+len(r.ForeignKeys)+len(r.Checks)+len(r.Generated)+len(r.Identities) == 0
}

// StoreIn replaces the rules in a table's stored properties with r.
func (r Rules) StoreIn(properties map[string]string) {
	maps.DeleteFunc(properties, func(key, _ string) bool { return IsRuleProperty(key) })
	for column, text := range r.Defaults {
		properties[defaultPrefix+column] = text
	}
	if !r.HasOnlyDefaults() {
		text, _ := json.Marshal(r) // strings, numbers and booleans cannot fail
		properties[rulesProperty] = string(text)
	}
}

// IsRuleProperty reports whether StoreIn owns a property.
func IsRuleProperty(key string) bool {
	return key == rulesProperty || strings.HasPrefix(key, defaultPrefix)
}

// RulesIn undoes StoreIn. After an error the table can still be read, but must not be written.
func RulesIn(properties map[string]string) (Rules, error) {
	r := Rules{Defaults: map[string]string{}}
	for key, text := range properties {
		if column, ok := strings.CutPrefix(key, defaultPrefix); ok {
			r.Defaults[column] = text
		}
	}
	text, ok := properties[rulesProperty]
	if !ok {
		return r, nil
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields() // a later release's rule must not be broken by this one
	if err := decoder.Decode(&r); err != nil {
		return r, errs.Unsupportedf("writing to a table with rules that this release cannot read (property %s: %v)", rulesProperty, err)
	}
	return r, nil
}

// DefaultProperties returns the table properties under which a format stores d.Defaults.
func (d *Definition) DefaultProperties() map[string]string {
	properties := map[string]string{}
	d.StoreIn(properties)
	return properties
}

// DefaultsIn undoes DefaultProperties, given all of a table's stored properties.
func DefaultsIn(properties map[string]string) map[string]string {
	r, _ := RulesIn(properties)
	return r.Defaults
}
