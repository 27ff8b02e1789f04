package delta

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
)

func (d *draft) alter(alteration table.Alteration) error {
	switch a := alteration.(type) {
	case table.AddColumn:
		return d.addColumn(a)
	case table.DropColumn:
		return d.dropColumn(a.Path)
	case table.RenameColumn:
		return d.renameColumn(a)
	case table.SetType:
		return d.setType(a)
	case table.SetNotNull:
		at, err := d.findField(a.Path)
		if err == nil {
			at.field.Required = a.NotNull
		}
		return err
	case table.SetComment:
		if len(a.Path) == 0 {
			d.Description = a.Comment
			return nil
		}
		at, err := d.findField(a.Path)
		if err == nil {
			at.field.SetNote(sparkschema.CommentNote, a.Comment)
		}
		return err
	case table.SetProperties:
		return d.alterProperties(a)
	case table.SetRules:
		return d.setRules(raised(a.Rules, d.from.state, d.from.state))
	case table.RaiseIdentity:
		rules := d.from.rules.Clone()
		identity, ok := rules.Identities[a.Column]
		if !ok {
			return errs.New(errs.Invalid, "%q is not an identity column", a.Column)
		}
		rules.Identities[a.Column] = raise(identity, &a.Last)
		return d.setRules(rules)
	case table.Replace:
		return d.replace(a.Definition)
	}
	return errs.Unsupportedf("%s on a Delta table", alteration.Statement())
}

// A place is where a ColumnPath leads.
type place struct {
	*sparkschema.Type
	field  *sparkschema.Field // the nearest one on the way
	parent *sparkschema.Type  // the struct that has it
	within []string           // the steps through arrays and maps since then
}

func (d *draft) find(path table.ColumnPath) (place, error) {
	at := place{Type: d.tree}
	for _, step := range path {
		switch f := fieldNamed(at.Type, step); {
		case f != nil:
			at = place{f.Type, f, at.Type, nil}
		case step == "key" && at.Name == sparkschema.Map:
			at.Type, at.within = at.Key, append(at.within, step)
		case step == "value" && at.Name == sparkschema.Map, step == "element" && at.Name == sparkschema.Array:
			at.Type, at.within = at.Element, append(at.within, step)
		default:
			return at, errs.New(errs.Invalid, "column %q does not exist", strings.Join(path, "."))
		}
		if at.IsUserDefined() {
			return at, errs.Unsupportedf("changing column %q, which has one of Spark's user-defined types,", at.field.Name)
		}
	}
	return at, nil
}

func (d *draft) findField(path table.ColumnPath) (place, error) {
	at, err := d.find(path)
	if err == nil && (at.field == nil || at.within != nil) {
		err = errs.New(errs.Invalid, "%q is not a column or a field of a ROW", strings.Join(path, "."))
	}
	return at, err
}

func (d *draft) addColumn(a table.AddColumn) error {
	at, err := d.find(a.Parent)
	switch {
	case err != nil:
		return err
	case at.Name != sparkschema.Struct:
		return errs.New(errs.Invalid, "column %q is not a ROW", strings.Join(a.Parent, "."))
	case a.Column.NotNull:
		return errs.New(errs.Invalid, "column %q cannot be added as NOT NULL: the table's rows would have no value for it", a.Column.Name)
	}
	return d.addField(at.Type, a.Column)
}

// findMapped finds a field that is about to lose its name.
func (d *draft) findMapped(path table.ColumnPath, statement string) (place, error) {
	at, err := d.findField(path)
	switch {
	case err != nil:
		return at, err
	case !d.isMapped():
		return at, d.errNeeds(statement, setMapping)
	}
	return at, d.checkUnused(at.field.Name, statement)
}

// checkUnused refuses a change to a column that another engine's expression may name. Ours are the caller's care.
func (d *draft) checkUnused(name, statement string) error {
	word := regexp.MustCompile(`(?i)(^|[^\pL\pN_])` + regexp.QuoteMeta(strings.ReplaceAll(name, "`", "``")) + `($|[^\pL\pN_(])`)
	users := map[string]table.Expression{}
	for _, check := range d.from.rules.Checks {
		users["constraint "+check.Name] = check.Expression
	}
	for column, expression := range d.from.rules.Generated {
		users["generated column "+column] = expression
	}
	for _, user := range slices.Sorted(maps.Keys(users)) {
		if e := users[user]; e.SQL == "" && word.MatchString(e.Spark) {
			return errs.New(errs.Invalid, "%s cannot change %q, which %s uses", statement, name, user)
		}
	}
	return nil
}

func (d *draft) isPartition(path table.ColumnPath) bool {
	return len(path) == 1 && slices.ContainsFunc(d.PartitionColumns, func(name string) bool { return strings.EqualFold(name, path[0]) })
}

func (d *draft) dropColumn(path table.ColumnPath) error {
	at, err := d.findMapped(path, "DROP COLUMN")
	if err != nil {
		return err
	}
	at.parent.Fields = slices.DeleteFunc(at.parent.Fields, func(f *sparkschema.Field) bool { return f == at.field })
	isData := func(f *sparkschema.Field) bool {
		return f.Type.Name != "void" && (at.parent != d.tree || !d.isPartition([]string{f.Name}))
	}
	switch {
	case d.isPartition(path):
		return errs.New(errs.Invalid, "partition column %q cannot be dropped", at.field.Name)
	case slices.ContainsFunc(d.from.clustering, func(key []string) bool { return slices.Contains(key, at.field.Note(notePhysicalName)) }):
		return errs.New(errs.Invalid, "clustering column %q cannot be dropped", at.field.Name)
	case !slices.ContainsFunc(at.parent.Fields, isData):
		return errs.New(errs.Invalid, "%q cannot be dropped: it is the last field of its ROW, or the last column that is not a partition column", at.field.Name)
	}
	d.renameIndexed(path, "")
	return nil
}

func (d *draft) renameColumn(a table.RenameColumn) error {
	at, err := d.findMapped(a.Path, "RENAME COLUMN")
	if err != nil {
		return err
	}
	at.field.Name = "" // so that it may change only its case
	if err := checkFree(at.parent, a.To); err != nil {
		return err
	}
	at.field.Name = a.To
	for i, name := range d.PartitionColumns {
		if len(a.Path) == 1 && strings.EqualFold(name, a.Path[0]) {
			d.PartitionColumns[i] = a.To
		}
	}
	d.renameIndexed(a.Path, a.To)
	return nil
}

// renameIndexed follows a column in the list of those with statistics, which Spark checks against the
// schema. With no new name, it takes the column out.
func (d *draft) renameIndexed(path table.ColumnPath, to string) {
	list, ok := d.Configuration[keyStatsColumns]
	if !ok {
		return
	}
	var kept []string
	for entry := range strings.SplitSeq(list, ",") {
		steps := strings.Split(strings.TrimSpace(entry), ".")
		if len(steps) >= len(path) && slices.EqualFunc(steps[:len(path)], path, func(a, b string) bool { return strings.EqualFold(strings.Trim(a, "`"), b) }) {
			if steps[len(path)-1] = "`" + strings.ReplaceAll(to, "`", "``") + "`"; to == "" {
				continue
			}
		}
		kept = append(kept, strings.Join(steps, "."))
	}
	if d.Configuration[keyStatsColumns] = strings.Join(kept, ","); kept == nil {
		delete(d.Configuration, keyStatsColumns)
	}
}

func (d *draft) alterProperties(a table.SetProperties) error {
	if a.Partitioning.OK && !slices.EqualFunc(a.Partitioning.Value, d.PartitionColumns, strings.EqualFold) {
		return errs.Unsupportedf("changing the partitioning of a Delta table other than by CREATE OR REPLACE TABLE")
	}
	mapping, tracked := d.mapping(), d.enabled(keyRowTracking)
	if err := d.setProperties(a.Values, a.Reset); err != nil {
		return err
	}
	switch {
	case !tracked && d.enabled(keyRowTracking):
		return errs.Unsupportedf("turning on row tracking other than in CREATE TABLE")
	case mapping == d.mapping():
		return nil
	case mapping != mapNone || d.mapping() != mapName:
		return errUnmapping
	}
	d.tree.Walk(func(f *sparkschema.Field) { d.mapField(f, f.Name) }) // the names that the files have
	return nil
}
