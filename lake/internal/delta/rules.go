package delta

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
)

// A rule that Delta has a place for lies there, where other engines honour it and may change it. Our
// own property adds its SQL, and holds the other rules.
const (
	constraintPrefix = "delta.constraints."

	noteDefault    = "CURRENT_DEFAULT"
	noteExplicit   = "delta.identity.allowExplicitInsert"
	noteGeneration = "delta.generationExpression"
	noteInvariant  = "delta.invariants"
	noteLast       = "delta.identity.highWaterMark"
	noteLength     = "__CHAR_VARCHAR_TYPE_STRING"
	noteStart      = "delta.identity.start"
	noteStep       = "delta.identity.step"
)

// constraints returns the CHECK constraints by name.
func (m *metadata) constraints() map[string]string {
	found := map[string]string{}
	for key, text := range m.Configuration {
		if isConstraint(key) {
			found[key[len(constraintPrefix):]] = text
		}
	}
	return found
}

func isConstraint(key string) bool {
	return len(key) > len(constraintPrefix) && strings.EqualFold(key[:len(constraintPrefix)], constraintPrefix)
}

// Delta refuses a row whose check is NULL, and SQL lets it pass.
func passingNull(condition string) string  { return "coalesce(" + condition + ", true)" }
func refusingNull(condition string) string { return "coalesce(" + condition + ", false)" }

// invariants returns the older kind of constraint, each with a made-up name, and the field that holds it.
func invariants(tree *sparkschema.Type) (checks []table.Check, holders []*sparkschema.Field) {
	tree.Walk(func(f *sparkschema.Field) {
		if f.Notes[noteInvariant] != nil {
			var invariant struct{ Expression struct{ Expression string } }
			if json.Unmarshal([]byte(f.Note(noteInvariant)), &invariant) != nil {
				invariant.Expression.Expression = ""
			}
			checks = append(checks, table.Check{Name: f.Name + "_invariant", Expression: table.Expression{Spark: refusingNull(invariant.Expression.Expression)}})
			holders = append(holders, f)
		}
	})
	return checks, holders
}

// readRules returns a table's rules. After an error it can be read, but not written.
func readRules(m *metadata, tree *sparkschema.Type) (table.Rules, error) {
	own, err := table.RulesIn(m.Configuration)
	r := table.Rules{Defaults: own.Defaults, Keys: own.Keys, ForeignKeys: own.ForeignKeys}
	native := m.constraints()
	for _, check := range own.Checks {
		if name := strings.ToLower(check.Name); check.Spark == "" {
			r.Checks = append(r.Checks, check)
		} else if native[name] == passingNull(check.Spark) {
			r.Checks = append(r.Checks, check)
			delete(native, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(native)) {
		r.Checks = append(r.Checks, table.Check{Name: name, Expression: table.Expression{Spark: refusingNull(native[name])}})
	}
	older, holders := invariants(tree)
	for i, check := range older {
		if check.Spark == refusingNull("") {
			err = errs.Unsupportedf("writing to a table with a malformed invariant at %q", holders[i].Name)
		}
	}
	r.Checks = append(r.Checks, older...)
	r.Generated, r.Identities = map[string]table.Expression{}, map[string]table.Identity{}
	maps.Copy(r.Identities, own.Identities)
	for column, expression := range own.Generated {
		if expression.Spark == "" {
			r.Generated[column] = expression
		}
	}
	for _, f := range tree.Fields {
		if spark := f.Note(noteGeneration); spark != "" && spark == own.Generated[f.Name].Spark {
			r.Generated[f.Name] = own.Generated[f.Name]
		} else if spark != "" {
			r.Generated[f.Name] = table.Expression{Spark: spark}
		}
		err = cmp.Or(err, readIdentity(f, r.Identities), readDefault(f, r.Defaults))
	}
	return r, cmp.Or(err, checkNotes(tree))
}

func readIdentity(f *sparkschema.Field, into map[string]table.Identity) error {
	if f.Notes[noteStart] == nil {
		return nil
	}
	identity := table.Identity{Always: f.Note(noteExplicit) != "true"}
	err := errors.Join(json.Unmarshal(f.Notes[noteStart], &identity.Start), json.Unmarshal(f.Notes[noteStep], &identity.Step))
	if last := f.Notes[noteLast]; err == nil && last != nil {
		err = json.Unmarshal(last, &identity.Last)
	}
	if err != nil || identity.Step == 0 {
		return errs.Unsupportedf("writing to a table with a malformed identity column %q", f.Name)
	}
	into[f.Name] = identity
	return nil
}

var (
	plainLiteral = regexp.MustCompile(`(?i)^(null|true|false|-?\d+(\.\d+)?|'[^'\\]*'|date ?'\d{4}-\d\d-\d\d')$`)
	clockReading = regexp.MustCompile(`(?i)^(current_date|current_timestamp)(\(\))?$`)
)

// defaultOf returns Spark's DEFAULT of a column in our SQL, if it is one of those that mean the same in both.
func defaultOf(f *sparkschema.Field) string {
	text := strings.TrimSpace(f.Note(noteDefault))
	switch {
	case clockReading.MatchString(text):
		return strings.Replace(strings.TrimSuffix(strings.ToLower(text), "()"), "timestamp", "timestamp(6)", 1)
	case plainLiteral.MatchString(text) && (strings.EqualFold(text, "null") || (text[0] == '\'') == (f.Type.Name == "string")):
		return text
	}
	return ""
}

func readDefault(f *sparkschema.Field, into map[string]string) error {
	if f.Notes[noteDefault] == nil {
		return nil
	}
	text := defaultOf(f)
	if text == "" {
		return errs.Unsupportedf("writing to a table with the default %s at %q (of the feature allowColumnDefaults)", f.Note(noteDefault), f.Name)
	}
	into[f.Name] = text
	return nil
}

// lengthOf returns the n of Spark's VARCHAR(n).
func lengthOf(f *sparkschema.Field) (length int, limited bool) {
	_, err := fmt.Sscanf(f.Note(noteLength), "varchar(%d)", &length)
	return length, err == nil
}

// checkNotes refuses what a field asks of writers and we do not do.
func checkNotes(tree *sparkschema.Type) (err error) {
	tree.Walk(func(f *sparkschema.Field) {
		_, limited := lengthOf(f)
		for _, key := range []string{noteDefault, noteGeneration, noteStart, noteLength} {
			if f.Notes[key] != nil && (!slices.Contains(tree.Fields, f) || key == noteLength && !limited) {
				err = errs.Unsupportedf("writing to a table whose field %q has %s = %s", f.Name, key, f.Note(key))
			}
		}
	})
	return err
}

// lengthCheck returns what enforces the columns that are Spark's VARCHAR(n), or nil if there are none.
func (s *schema) lengthCheck() func(*page.Page) error {
	limits := map[int]int{}
	for _, f := range s.tree.Fields {
		if length, limited := lengthOf(f); limited && f.Type.Name == "string" {
			limits[page.Find(s.fields, f.Name)] = length
		}
	}
	if len(limits) == 0 {
		return nil
	}
	return func(p *page.Page) error {
		for column, limit := range limits {
			for row := range p.Len {
				if b, i := p.Blocks[column].At(row); !b.IsNull(i) && len(b.Bytes(i)) > limit && utf8.RuneCount(b.Bytes(i)) > limit {
					return errs.New(errs.Data, "a value is too long for column %q, which holds at most %d characters", s.fields[column].Name, limit)
				}
			}
		}
		return nil
	}
}

// setRules undoes readRules.
func (d *draft) setRules(r table.Rules) error {
	r = r.Clone()
	older, holders := invariants(d.tree)
	for i, check := range older {
		if !slices.Contains(r.Checks, check) {
			delete(holders[i].Notes, noteInvariant)
		}
	}
	r.Checks = slices.DeleteFunc(r.Checks, func(check table.Check) bool { return slices.Contains(older, check) })
	before := d.constraints()
	maps.DeleteFunc(d.Configuration, func(key, _ string) bool { return isConstraint(key) })
	for _, check := range r.Checks {
		key, text := constraintPrefix+strings.ToLower(check.Name), passingNull(check.Spark)
		if check.SQL == "" && check.Spark == refusingNull(before[check.Name]) {
			key, text = constraintPrefix+check.Name, before[check.Name]
		}
		if _, taken := d.Configuration[key]; taken || check.Name == "" {
			return errs.New(errs.Invalid, "each constraint of a Delta table needs a name of its own, and %q is not one", check.Name)
		}
		if check.Spark != "" {
			d.Configuration[key] = text
		}
	}
	r.Checks = slices.DeleteFunc(r.Checks, func(check table.Check) bool { return check.SQL == "" })
	for _, f := range d.tree.Fields {
		if f.SetNote(noteGeneration, r.Generated[f.Name].Spark); r.Generated[f.Name].SQL == "" {
			delete(r.Generated, f.Name)
		}
		if text := defaultOf(f); text != "" && text == r.Defaults[f.Name] {
			delete(r.Defaults, f.Name)
		} else {
			delete(f.Notes, noteDefault)
		}
		maps.DeleteFunc(f.Notes, func(key string, _ json.RawMessage) bool { return strings.HasPrefix(key, "delta.identity.") })
		if identity, ok := r.Identities[f.Name]; ok && !identity.Added && f.Type.Name == "long" { // Spark knows no narrower one
			f.Notes[noteStart], f.Notes[noteStep] = strconv.AppendInt(nil, identity.Start, 10), strconv.AppendInt(nil, identity.Step, 10)
			if f.Notes[noteExplicit] = strconv.AppendBool(nil, !identity.Always); identity.Last != nil {
				f.Notes[noteLast] = strconv.AppendInt(nil, *identity.Last, 10)
			}
			delete(r.Identities, f.Name)
		}
	}
	r.StoreIn(d.Configuration)
	return nil
}

// raise moves an identity at least as far as last.
func raise(identity table.Identity, last *int64) table.Identity {
	if last != nil && (identity.Last == nil || (*last > *identity.Last) == (identity.Step > 0)) {
		identity.Last = last
	}
	return identity
}

// raised returns rules for the columns of st, with each identity at least as far as other's.
func raised(rules table.Rules, st, other *state) table.Rules {
	physical := func(st *state, column string) string {
		if i := page.Find(st.schema.fields, column); i >= 0 {
			return physicalName(st.schema.fields[i])
		}
		return column
	}
	rules = rules.Clone()
	for column := range rules.Identities {
		for name, theirs := range other.rules.Identities {
			if physical(st, column) == physical(other, name) {
				rules.Identities[column] = raise(rules.Identities[column], theirs.Last)
			}
		}
	}
	return rules
}

// keepIdentities sees that no value which other has given out is given again.
func (d *draft) keepIdentities(other *state) error {
	if len(d.from.rules.Identities) == 0 || d.from.unwritable != nil {
		return nil
	}
	return d.setRules(raised(d.from.rules, d.from.state, other))
}

// unstarted returns st's rules as they were before any identity had given a value.
func (st *state) unstarted() table.Rules {
	r := st.rules.Clone()
	for column, identity := range r.Identities {
		identity.Last = nil
		r.Identities[column] = identity
	}
	return r
}

// conditions spells all that the table asks of a row.
func (st *state) conditions() string {
	text := string(encodeJSON(st.unstarted()))
	for _, f := range st.schema.tree.Fields {
		if f.Notes[noteLength] != nil {
			text += f.Name + f.Note(noteLength)
		}
	}
	return text
}
