package delta

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
)

// A draft is a table's definition while it is being changed. Whatever it does not touch stays as another
// engine wrote it.
type draft struct {
	metadata
	protocol *protocol // without the features that the changes need
	tree     *sparkschema.Type
	from     *snapshot // nil for a new table
}

func (s *snapshot) newDraft() (*draft, error) {
	d := &draft{metadata: *s.metadata, protocol: s.protocol, from: s}
	d.Configuration, d.PartitionColumns = maps.Clone(d.Configuration), slices.Clone(d.PartitionColumns)
	d.fillDefaults()
	if s.schema.mapping == mapNone && d.isMapped() { // the protocol never took it up
		delete(d.Configuration, keyMappingMode)
	}
	var err error
	d.tree, err = sparkschema.Parse(d.SchemaString)
	return d, err
}

func (m *metadata) mapping() string {
	return strings.ToLower(cmp.Or(m.Configuration[keyMappingMode], mapNone))
}
func (m *metadata) isMapped() bool { return m.mapping() != mapNone }

// finish returns the metadata, and a protocol that asks no more of other engines than it must.
func (d *draft) finish() (header, error) {
	if d.enabled(keyChangeFeed) {
		var columns []page.Field
		for _, f := range d.tree.Fields {
			columns = append(columns, page.Field{Name: f.Name})
		}
		if err := checkFeedNames(columns); err != nil {
			return header{}, err
		}
	}
	if d.enabled(keySymlinks) && (d.enabled(keyVectors) || d.isMapped() || d.protocol.lists(featureVectors)) {
		return header{}, errs.Unsupportedf("symlink manifests, whose readers see whole files under their own column names, with deletion vectors or column mapping")
	}
	d.SchemaString = d.tree.String()
	return header{metadata: &d.metadata, protocol: d.protocol.with(d.features()...)}, nil
}

// edited returns s with another definition.
func (s *snapshot) edited(edit func(*draft) error) (*snapshot, error) {
	d, err := s.newDraft()
	if err == nil {
		err = edit(d)
	}
	if err != nil {
		return nil, err
	}
	h, err := d.finish()
	if err != nil {
		return nil, err
	}
	st, err := new(*s.state).defined(h)
	if err != nil {
		return nil, err
	}
	return s.snapshot(st), nil
}

// features returns those that the definition uses.
func (d *draft) features() []string {
	uses := map[string]bool{
		featureAppendOnly: d.enabled(keyAppendOnly), featureChangeFeed: d.enabled(keyChangeFeed), featureColumnMapping: d.isMapped(),
		featureVectors: d.enabled(keyVectors), featureWidening: d.enabled(keyWidening),
		featureRowTracking: d.enabled(keyRowTracking), featureDomains: d.enabled(keyRowTracking),
		featureV2Checkpoint: strings.EqualFold(d.Configuration[keyCheckpointPolicy], "v2"), featureChecks: len(d.constraints()) > 0,
	}
	d.tree.Walk(func(f *sparkschema.Field) {
		uses[featureInvariants] = uses[featureInvariants] || f.Required
		uses[featureGenerated] = uses[featureGenerated] || f.Notes[noteGeneration] != nil
		uses[featureIdentity] = uses[featureIdentity] || f.Notes[noteStart] != nil
		uses[featureNoZone] = uses[featureNoZone] || holdsNoZone(f.Type)
	})
	maps.DeleteFunc(uses, func(_ string, used bool) bool { return !used })
	return slices.Sorted(maps.Keys(uses))
}

func holdsNoZone(t *sparkschema.Type) bool {
	return t != nil && (t.Name == "timestamp_ntz" || holdsNoZone(t.Key) || holdsNoZone(t.Element))
}

// addField appends a field to a struct of the tree.
func (d *draft) addField(parent *sparkschema.Type, f page.Field) error {
	if err := checkFree(parent, f.Name); err != nil {
		return err
	}
	added := &sparkschema.Field{Name: f.Name, Required: f.NotNull, Notes: map[string]json.RawMessage{}}
	added.SetNote(sparkschema.CommentNote, f.Comment)
	if d.isMapped() {
		d.mapField(added, "col-"+uuid.NewString())
	} else if needsMapping(f) {
		return d.errNeeds(fmt.Sprintf("the name of column %q, or of a field in it, has a space or one of ,;{}()= and", f.Name), setMapping)
	}
	var err error
	if added.Type, err = d.encodeType(f.Type); err != nil {
		return fmt.Errorf("column %q: %w", f.Name, err)
	}
	parent.Fields = append(parent.Fields, added)
	return nil
}

// checkFree also minds the void columns, which queries do not see.
func checkFree(parent *sparkschema.Type, name string) error {
	if name == "" {
		return errs.New(errs.Invalid, "each column and field of a Delta table needs a name of its own")
	}
	if i := slices.IndexFunc(parent.Fields, func(f *sparkschema.Field) bool { return strings.EqualFold(f.Name, name) }); i >= 0 {
		return errs.New(errs.AlreadyExists, "column %q already exists, with type %s", parent.Fields[i].Name, parent.Fields[i].Type.Name)
	}
	return nil
}

// needsMapping reports whether f has a name that Spark does not allow in a Parquet file.
func needsMapping(f page.Field) bool {
	return strings.ContainsAny(f.Name, " ,;{}()\n\t=") || slices.ContainsFunc(f.Type.Fields, needsMapping)
}

const (
	setMapping  = "column_mapping_mode = 'name'"
	setWidening = "type_widening_enabled = true"
)

// errNeeds refuses to turn on unasked a feature that would lock older readers out.
func (d *draft) errNeeds(change, setting string) error {
	name := cmp.Or(d.from.Name, path.Base(d.from.Dir))
	return errs.New(errs.Unsupported, "%s needs a Delta feature that older readers lack: to turn it on, run ALTER TABLE %s SET PROPERTIES %s", change, name, setting)
}

func (d *draft) mapField(f *sparkschema.Field, physical string) {
	id := strconv.Itoa(d.lastColumnID() + 1)
	f.Notes[noteID], d.Configuration[keyMaxColumnID] = []byte(id), id
	f.SetNote(notePhysicalName, physical)
}

func (m *metadata) lastColumnID() int {
	id, _ := strconv.Atoi(m.Configuration[keyMaxColumnID])
	return id
}

func (d *draft) encodeType(t *page.Type) (encoded *sparkschema.Type, err error) {
	encoded = new(sparkschema.Type)
	switch t.Kind {
	case page.Row:
		encoded.Name = sparkschema.Struct
		for _, f := range t.Fields {
			if err := d.addField(encoded, f); err != nil {
				return nil, err
			}
		}
		return encoded, nil
	case page.Array:
		encoded.Name = sparkschema.Array
		encoded.Element, err = d.encodeType(t.Fields[0].Type)
	case page.Map:
		encoded.Name = sparkschema.Map
		if encoded.Key, err = d.encodeType(t.Fields[0].Type); err == nil {
			encoded.Element, err = d.encodeType(t.Fields[1].Type)
		}
	default:
		encoded.Name, err = primitiveName(t)
	}
	return encoded, err
}

func primitiveName(t *page.Type) (string, error) {
	switch t.Kind {
	case page.Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale), nil
	case page.Char, page.JSON, page.UUID: // Delta has no such types, and their text loses nothing
		return "string", nil
	}
	for name, primitive := range primitiveTypes {
		if primitive.Kind == t.Kind && t.Kind != page.Unknown {
			return name, nil
		}
	}
	return "", errs.Unsupportedf("type %s in a Delta table", t)
}
