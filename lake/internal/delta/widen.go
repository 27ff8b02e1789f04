package delta

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
)

// A typeChange is an entry of a field's noteTypeChanges.
type typeChange struct {
	From string `json:"fromType"`
	To   string `json:"toType"`
	Path string `json:"fieldPath,omitempty"`
}

func (d *draft) setType(a table.SetType) error {
	at, err := d.find(a.Path)
	if err != nil {
		return err
	}
	column := strings.Join(a.Path, ".")
	if a.Type.IsNested() {
		return d.setNestedType(at, a)
	}
	to, err := primitiveName(a.Type)
	if err != nil {
		return err
	}
	if to == at.Name {
		if at.within == nil && a.Type.Kind == page.Varchar {
			delete(at.field.Notes, noteLength)
		}
		return nil
	}
	from, err := parsePrimitive(at.Name)
	switch {
	case err != nil || !widens(from, a.Type):
		return errs.Unsupportedf("changing column %q from %s to %s, which Delta does not count as widening,", column, at.Name, to)
	case d.isPartition(a.Path) && !a.Type.IsInteger(), at.field.Notes[noteGeneration] != nil, at.field.Notes[noteStart] != nil:
		return errs.Unsupportedf("changing the type of %q, a partition, generated or identity column, to %s", column, to)
	case !d.enabled(keyWidening):
		return d.errNeeds("SET DATA TYPE", setWidening)
	}
	var changes []json.RawMessage
	if earlier := at.field.Notes[noteTypeChanges]; earlier != nil {
		if err := json.Unmarshal(earlier, &changes); err != nil {
			return malformed(noteTypeChanges, err)
		}
	}
	at.field.Notes[noteTypeChanges] = encodeJSON(append(changes, encodeJSON(typeChange{at.Name, to, strings.Join(at.within, ".")})))
	at.Name = to
	return d.checkUnused(at.field.Name, "SET DATA TYPE")
}

// setNestedType widens the parts of a type whose shape stays.
func (d *draft) setNestedType(at place, a table.SetType) error {
	var steps []string
	switch {
	case at.Name == sparkschema.Array && a.Type.Kind == page.Array:
		steps = []string{"element"}
	case at.Name == sparkschema.Map && a.Type.Kind == page.Map:
		steps = []string{"key", "value"}
	case at.Name == sparkschema.Struct && a.Type.Kind == page.Row &&
		slices.EqualFunc(at.Fields, a.Type.Fields, func(old *sparkschema.Field, f page.Field) bool { return strings.EqualFold(old.Name, f.Name) }):
		for _, f := range at.Fields {
			steps = append(steps, f.Name)
		}
	default:
		return errs.Unsupportedf("changing the shape of column %q by SET DATA TYPE", strings.Join(a.Path, "."))
	}
	for i, step := range steps {
		if err := d.setType(table.SetType{Path: append(slices.Clip(a.Path), step), Type: a.Type.Fields[i].Type}); err != nil {
			return err
		}
	}
	return nil
}

// widens is the protocol's list of type changes.
func widens(from, to *page.Type) bool {
	switch {
	case from.IsInteger() && to.IsInteger():
		return from.Kind < to.Kind
	case to.Kind == page.Double:
		return from.Kind == page.Real || from.IsInteger() && from.Kind != page.BigInt
	case to.Kind != page.Decimal:
		return from.Kind == page.Date && to.Kind == page.Timestamp
	case from.Kind == page.BigInt:
		from = page.DecimalOf(20, 0)
	case from.IsInteger():
		from = page.DecimalOf(10, 0)
	}
	return from.Kind == page.Decimal && to.Scale >= from.Scale && to.Precision-to.Scale >= from.Precision-from.Scale
}
