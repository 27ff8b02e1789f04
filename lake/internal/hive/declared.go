package hive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
)

const (
	declarationFormat  = 1
	declarationPrefix  = "schema-"
	declarationPattern = declarationPrefix + "%08d.json"
	maxDeclarationSize = 16 << 20
)

// A declaration stands in for a metastore's record in a plain folder. It keeps what the files
// cannot: the columns of an empty table, and the types of the partition keys.
type declaration struct {
	Version       int               `json:"version"`
	Format        table.Format      `json:"format"`
	Columns       []declaredField   `json:"columns"`
	PartitionedBy []string          `json:"partitioned_by,omitempty"`
	Comment       string            `json:"comment,omitempty"`
	Defaults      map[string]string `json:"defaults,omitempty"`
	Properties    map[string]string `json:"properties,omitempty"` // the rules other than defaults
	// Commits are those that a declaration has completed, whatever marks they left.
	Commits []string `json:"commits"`
}

type declaredField struct {
	Name      string          `json:"name,omitempty"`
	Type      string          `json:"type"`
	Precision int             `json:"precision,omitempty"`
	Scale     int             `json:"scale,omitempty"`
	Fields    []declaredField `json:"fields,omitempty"`
	NotNull   bool            `json:"not_null,omitempty"`
	Comment   string          `json:"comment,omitempty"`
}

// storedKinds are the kinds that a table's column can have, by their names in a declaration.
var storedKinds = map[string]page.Kind{
	"boolean": page.Boolean, "tinyint": page.TinyInt, "smallint": page.SmallInt, "integer": page.Integer,
	"bigint": page.BigInt, "real": page.Real, "double": page.Double, "decimal": page.Decimal,
	"varchar": page.Varchar, "char": page.Char, "varbinary": page.Varbinary, "date": page.Date,
	"time": page.Time, "timestamp": page.Timestamp, "timestamptz": page.TimestampTZ, "uuid": page.UUID,
	"json": page.JSON, "array": page.Array, "map": page.Map, "row": page.Row,
}

func declare(fields []page.Field) ([]declaredField, error) {
	declared := make([]declaredField, len(fields))
	for i, f := range fields {
		nested, err := declare(f.Type.Fields)
		if err != nil {
			return nil, err
		}
		declared[i] = declaredField{Name: f.Name, Precision: f.Type.Precision, Scale: f.Type.Scale, Fields: nested, NotNull: f.NotNull, Comment: f.Comment}
		for name, kind := range storedKinds {
			if kind == f.Type.Kind {
				declared[i].Type = name
			}
		}
		if declared[i].Type == "" {
			return nil, errs.Unsupportedf("type %s in a Hive table", f.Type)
		}
	}
	return declared, nil
}

func fieldsOf(declared []declaredField, depth int) (fields []page.Field, err error) {
	for _, d := range declared {
		t := &page.Type{Kind: storedKinds[d.Type], Precision: d.Precision, Scale: d.Scale}
		if t.Fields, err = fieldsOf(d.Fields, depth+1); err != nil {
			return nil, err
		}
		if depth > page.MaxDepth || !isSound(t) {
			return nil, fmt.Errorf("column %q has no valid type", d.Name)
		}
		fields = append(fields, page.Field{Name: d.Name, Type: t, NotNull: d.NotNull, Comment: d.Comment})
	}
	return fields, nil
}

func isSound(t *page.Type) bool {
	const nanoDigits = 9
	switch t.Kind {
	case page.Array:
		return len(t.Fields) == 1
	case page.Map:
		return len(t.Fields) == 2
	case page.Row:
		return len(t.Fields) > 0
	case page.Decimal:
		return 0 <= t.Scale && t.Scale <= t.Precision && 1 <= t.Precision && t.Precision <= page.MaxDecimal && len(t.Fields) == 0
	case page.Time, page.Timestamp, page.TimestampTZ:
		return 0 <= t.Precision && t.Precision <= nanoDigits && len(t.Fields) == 0
	}
	return t.Kind != page.Unknown && t.Precision >= 0 && len(t.Fields) == 0
}

// declared is a declaration that has been read.
type declared struct {
	def        table.Definition
	commits    []string
	next       int // the number of the declaration that would replace it
	unwritable error
	guessed    bool // from a few files, and stored nowhere
}

// completed returns the commits that d has completed. d may be nil.
func (d *declared) completed() []string {
	if d == nil {
		return nil
	}
	return d.commits
}

// tableID is the commit that first declared the table, or empty if none has.
func (d *declared) tableID() string {
	if len(d.completed()) == 0 {
		return ""
	}
	return d.commits[0]
}

func (s Site) readDeclaration(ctx context.Context, file storage.Info) (*declared, error) {
	return env.Cached(ctx, s.Env, "hive declaration\x00"+file.Key(), func(ctx context.Context) (*declared, int64, error) {
		data, _, err := s.Store.ReadAll(ctx, file.Path, maxDeclarationSize)
		if err != nil {
			return nil, 0, err
		}
		d, err := parseDeclaration(file.Name(), data)
		if err != nil {
			return nil, 0, errs.Corruptf("%s: %w", file.Path, err)
		}
		return d, 2 * file.Size, nil
	})
}

func parseDeclaration(name string, data []byte) (*declared, error) {
	var stored declaration
	var number int
	_, err := fmt.Sscanf(name, declarationPattern, &number)
	if err = errors.Join(err, json.Unmarshal(data, &stored)); err != nil {
		return nil, err
	}
	if stored.Version != declarationFormat {
		return nil, errs.Unsupportedf("version %d of this file", stored.Version)
	}
	columns, err := fieldsOf(stored.Columns, 0)
	if err != nil {
		return nil, err
	}
	for _, key := range stored.PartitionedBy {
		if page.Find(columns, key) < 0 {
			return nil, fmt.Errorf("partition key %q is not a column", key)
		}
	}
	def := table.Definition{Type: table.Hive, Format: stored.Format, Columns: columns, Partitioning: stored.PartitionedBy, Comment: stored.Comment}
	def.Rules, err = table.RulesIn(stored.Properties)
	def.Defaults = stored.Defaults
	return &declared{def: def, commits: stored.Commits, next: number + 1, unwritable: err}, nil
}

// writeDeclaration fails with write.ErrRaced if another writer was first.
func (s Site) writeDeclaration(ctx context.Context, number int, def *table.Definition, commits []string) error {
	columns, err := declare(def.Columns)
	if err != nil {
		return err
	}
	conditions := def.Rules
	conditions.Defaults = nil
	data, err := json.MarshalIndent(declaration{declarationFormat, def.Format, columns, def.Partitioning, def.Comment, def.Defaults, spellRules(conditions), commits}, "", "  ")
	if err != nil {
		return err
	}
	return write.Publish(ctx, s.Store, s.Mark(fmt.Sprintf(declarationPattern, number)), data)
}
