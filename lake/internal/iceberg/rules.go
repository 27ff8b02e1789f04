package iceberg

import (
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// rules lays what Iceberg has a place for, which other engines may have changed, over what the properties hold.
func (m *metadata) rules(s *schema) table.Rules {
	rules, _ := table.RulesIn(m.Properties) // checkWritable reports the error
	if columns := s.keyColumns(); columns != nil {
		at := slices.IndexFunc(rules.Keys, isPrimary)
		if at < 0 {
			rules.Keys = append(rules.Keys, table.Key{Columns: columns, Primary: true})
		} else if !slices.Equal(slices.Sorted(slices.Values(rules.Keys[at].Columns)), slices.Sorted(slices.Values(columns))) {
			rules.Keys[at].Columns = columns
		}
	}
	for _, f := range s.fields {
		if v := s.columns[f.ID].writeDefault; !v.IsNull() && !parseLiteral(f.Type, rules.Defaults[f.Name]).Identical(v) {
			rules.Defaults[f.Name] = spellLiteral(f.Type, v)
		}
	}
	return rules
}

func isPrimary(k table.Key) bool { return k.Primary }

// keyColumns returns the names of the identifier fields, unless one is nested.
func (s *schema) keyColumns() (names []string) {
	for _, f := range s.fields {
		if slices.Contains(s.identifiers, f.ID) {
			names = append(names, f.Name)
		}
	}
	if len(names) < len(s.identifiers) {
		return nil
	}
	return names
}

// identifiersOf returns the ids of the primary key's columns, if they can all be identifier fields.
func (s *schema) identifiersOf(rules table.Rules) (ids []int) {
	at := slices.IndexFunc(rules.Keys, isPrimary)
	if at < 0 {
		return nil
	}
	for _, name := range rules.Keys[at].Columns {
		i := page.Find(s.fields, name)
		if i < 0 || !s.fields[i].NotNull || s.fields[i].Type.IsNested() || s.fields[i].Type.Storage() == page.StoreFloat {
			return nil
		}
		ids = append(ids, s.fields[i].ID)
	}
	return ids
}

func (t *target) setRules(rules table.Rules) (err error) {
	s, e := t.view.columns, t.view.evolve()
	if ids := s.identifiersOf(rules); ids != nil || s.keyColumns() != nil {
		e.next.IdentifierIDs = ids
	}
	if t.view.hasLineage() {
		e.next.Fields = slices.Clone(e.next.Fields)
		for i, f := range s.fields {
			text, stored := rules.Defaults[f.Name], s.columns[f.ID].writeDefault
			if v := parseLiteral(f.Type, text); !v.Identical(stored) && (stored.IsNull() || text != spellLiteral(f.Type, stored)) {
				if e.next.Fields[i].WriteDefault, err = spellDefault(f.Type, v); err != nil {
					return err
				}
			}
		}
	}
	if err := t.update(e.updates()...); err != nil {
		return err
	}
	return t.changeProperties(rules.StoreIn)
}

// raised returns the updates that move identity columns on.
func (m *metadata) raised(raises ...table.RaiseIdentity) []update {
	rules, _ := table.RulesIn(m.Properties) // checkWritable has read them
	for _, raise := range raises {
		if identity, ok := rules.Identities[raise.Column]; ok {
			rules.Identities[raise.Column] = identity.Raised(raise.Last)
		}
	}
	properties := cloned(m.Properties)
	rules.StoreIn(properties)
	return m.propertyUpdates(properties)
}

// lastingRules spells the table's rules without the last values of its identity columns.
func lastingRules(s *snapshot) string {
	rules := s.Def.Clone()
	for column, identity := range rules.Identities {
		identity.Last = nil
		rules.Identities[column] = identity
	}
	return fmt.Sprint(string(encode(rules)), rules.Defaults)
}

// constraintsKey, in a snapshot's summary, lists marks of the constraints that its rows are known to meet.
const constraintsKey = "lakesql.constraints"

func constraintMarks(rules table.Rules) (marks []string) {
	add := func(text string) { marks = append(marks, fmt.Sprintf("%08x", uint32(xxhash.Sum64String(text)))) }
	for _, k := range rules.Keys {
		add(fmt.Sprintf("key %q %t", k.Columns, k.NotEnforced))
	}
	for _, c := range rules.Checks {
		add("check " + c.SQL)
	}
	for column, e := range rules.Generated {
		add(fmt.Sprintf("generated %q %s", column, e.SQL))
	}
	for column := range rules.Identities {
		add("identity " + column)
	}
	slices.Sort(marks)
	return marks
}
