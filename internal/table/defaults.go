package table

import "strings"

// defaultPrefix starts the table property that holds a column's DEFAULT. Other engines pass it over.
const defaultPrefix = "lakesql.default."

// DefaultProperties returns the table properties under which a format stores d.Defaults.
func (d *Definition) DefaultProperties() map[string]string {
	properties := map[string]string{}
	for column, text := range d.Defaults {
		properties[defaultPrefix+column] = text
	}
	return properties
}

// DefaultsIn undoes DefaultProperties, given all of a table's stored properties.
func DefaultsIn(properties map[string]string) map[string]string {
	defaults := map[string]string{}
	for key, text := range properties {
		if column, ok := strings.CutPrefix(key, defaultPrefix); ok {
			defaults[column] = text
		}
	}
	return defaults
}
