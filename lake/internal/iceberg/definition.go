package iceberg

import (
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

func (v *version) definition(s *schema) table.Definition {
	def := table.Definition{
		Type: table.Iceberg, Columns: s.fields, Format: v.fileFormat(), Location: v.paths.dir,
		Rules: v.rules(s), Comment: v.Properties[commentProperty], Properties: map[string]string{versionOption: strconv.Itoa(v.FormatVersion)},
		ID: v.UUID, SortedBy: v.sortOrder().keys(s),
	}
	if all(maps.Keys(modeProperties), v.mergesOnRead) {
		def.Properties[rowChangesOption] = "merge_on_read"
	}
	if spec, err := v.partitioning(v.DefaultSpecID, s); err == nil { // reading needs no default spec
		for _, key := range spec.keys {
			if key.Type != nil && s.columns[key.source.ID] != nil && (key.transform.name != void || v.FormatVersion > 1) {
				def.Partitioning = append(def.Partitioning, key.transform.spell(s.quotedName(key.source)))
			}
		}
	}
	return def
}

func (t transform) spell(column string) string {
	switch {
	case t.name == identity:
		return column
	case t.width > 0:
		return fmt.Sprintf("%s(%s, %d)", t.name, column, t.width)
	}
	return t.name + "(" + column + ")"
}

// lineTo returns the columns that lead to a field, from the top.
func (s *schema) lineTo(id int) (line []*column) {
	c, fields := s.columns[id], s.fields
	for i := 0; c != nil && i < len(c.path); i++ {
		line, fields = append(line, s.columns[fields[c.path[i]].ID]), fields[c.path[i]].Type.Fields
	}
	return line
}

// fullName joins the names that lead to c with dots.
func (s *schema) fullName(c *column) string {
	var names []string
	for _, step := range s.lineTo(c.ID) {
		names = append(names, step.Name)
	}
	return strings.Join(names, ".")
}

var plainName = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_]*$`)

func (s *schema) quotedName(c *column) string {
	name := s.fullName(c)
	if plainName.MatchString(name) {
		return name
	}
	return quoted(name)
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func (s *schema) find(purpose, name string) (*column, error) {
	if len(name) > 1 && name[0] == '"' && name[len(name)-1] == '"' {
		name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
	}
	var found *column
	for _, c := range s.columns {
		if !c.repeated && strings.EqualFold(s.fullName(c), name) && (found == nil || c.ID < found.ID) {
			found = c
		}
	}
	if found == nil {
		return nil, errs.New(errs.Invalid, "%s column %q does not exist%s", purpose, name, errs.Suggest(name, page.Names(s.fields)))
	}
	return found, nil
}
