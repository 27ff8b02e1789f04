package hive

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/readers"
)

// newTarget checks what CREATE TABLE asks for.
func newTarget(ctx context.Context, site Site, k keeper, def table.Definition, claim home.Claim) (*target, error) {
	def.Type, def.Format, def.Location = table.Hive, cmp.Or(def.Format, table.Parquet), site.Path
	if len(def.Properties) > 0 {
		return nil, errs.Unsupportedf("the property %s on a new Hive table", slices.Min(slices.Collect(maps.Keys(def.Properties))))
	}
	if err := cmp.Or(checkFormat(def.Format), checkRules(def.Rules)); err != nil {
		return nil, err
	}
	def.Partitioning = slices.Clone(def.Partitioning)
	for i, name := range def.Partitioning {
		column := page.Find(def.Columns, name)
		if column < 0 || slices.Contains(def.Partitioning[:i], def.Columns[column].Name) {
			return nil, errs.New(errs.Invalid, "the partition key %q is not a column, or is named twice%s", name, errs.Suggest(name, page.Names(def.Columns)))
		}
		if t := def.Columns[column].Type; !t.IsNumeric() && !t.IsText() && t.Kind != page.Boolean && t.Kind != page.Date && t.Kind != page.Timestamp {
			return nil, errs.Unsupportedf("partitioning a Hive table by %q, of type %s,", name, t)
		}
		if IsHidden(name + "=") {
			return nil, errs.New(errs.Invalid, "the partition key %q would make hidden folders", name)
		}
		def.Partitioning[i] = def.Columns[column].Name
	}
	stored := dataColumns(&def)
	if len(stored) == 0 {
		return nil, errs.New(errs.Invalid, "a Hive table needs a column that is not a partition key")
	}
	if err := k.check(&def); err != nil {
		return nil, err
	}
	return &target{site: site, keeper: k, claim: claim, def: def, altered: true}, site.checkStorable(ctx, def.Format, stored)
}

func dataColumns(def *table.Definition) []page.Field {
	return slices.DeleteFunc(slices.Clone(def.Columns), func(c page.Field) bool { return slices.Contains(def.Partitioning, c.Name) })
}

func checkFormat(format table.Format) error {
	if format != table.Parquet && format != table.ORC {
		return errs.Unsupportedf("writing a Hive table as %s", format)
	}
	return nil
}

func checkRules(rules table.Rules) error {
	if len(rules.Identities) > 0 {
		return errs.Unsupportedf("an identity column in a Hive table")
	}
	return nil
}

// spellRules returns the properties that hold rules.
func spellRules(rules table.Rules) map[string]string {
	properties := map[string]string{}
	rules.StoreIn(properties)
	return properties
}

// checkSameRules keeps out the rows that were checked against rules which have since changed.
func (t *target) checkSameRules(now table.Rules) error {
	was := t.base.Definition().Rules
	if was.Defaults, now.Defaults = nil, nil; !maps.Equal(spellRules(was), spellRules(now)) {
		return errs.New(errs.Conflict, "conflict: another writer changed the constraints of table %s", t.site.Name)
	}
	return nil
}

// checkStorable asks the file writer now, so that a table is not made that could never take a row.
func (s Site) checkStorable(ctx context.Context, format table.Format, columns []page.Field) error {
	trial := table.File{Info: storage.Info{Path: s.Name.String()}, Store: storage.NewMemory(s.Env.Clock), Format: format}
	out, err := readers.Create(ctx, table.CreateRequest{Env: s.Env, File: trial, Columns: columns, Dialect: table.Hive})
	if err == nil {
		out.Abort()
	}
	return err
}
