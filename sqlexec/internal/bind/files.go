package bind

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// fileOptions say what each option of a function or of COPY does with its value.
type fileOptions map[string]func(name string, value syntax.Expr)

// optionAliases are DuckDB's and PostgreSQL's names.
var optionAliases = map[string]string{"delim": "separator", "delimiter": "separator", "sep": "separator", "nullstr": "null"}

func (p *Pass) applyOptions(owner string, known fileOptions, given []syntax.Property) {
	seen := map[string]bool{}
	for _, option := range given {
		name := strings.ToLower(option.Name.Name)
		name = cmp.Or(optionAliases[name], name)
		if known[name] == nil || seen[name] {
			p.invalid("%s takes a path and, by name and once each, %s; not %q",
				owner, cmp.Or(strings.Join(slices.Sorted(maps.Keys(known)), ", "), "nothing else"), option.Name.Name)
			return
		}
		known[name](name, option.Value)
		seen[name] = true
	}
}

func (p *Pass) textOption(name string, value syntax.Expr) string {
	if value == nil {
		p.invalid("%s needs a value", name)
		return ""
	}
	return p.constantAs(value, page.Of(page.Varchar), name).Text()
}

func (p *Pass) flagOption(name string, value syntax.Expr) bool {
	return value == nil || p.constantAs(value, page.Of(page.Boolean), name).Bool()
}

// characterOption returns 0 for an empty quote.
func (p *Pass) characterOption(name string, value syntax.Expr) byte {
	switch text := strings.Replace(p.textOption(name, value), `\t`, "\t", 1); {
	case text == "" && name == "quote":
	case len(text) != 1 || text[0] == 0 || text[0] >= utf8.RuneSelf || text == "\n" || text == "\r" || name == "separator" && text == `"`:
		p.invalid("%s must be one ASCII character with no other meaning, not %q", name, text)
	default:
		return text[0]
	}
	return 0
}

func (p *Pass) columnsOption(name string, value syntax.Expr) []page.Field {
	given := p.constant(value, name)
	t := given.Type
	if t.IsText() && p.OK() {
		var err error
		if t, err = syntax.ParseType("row(" + given.Value.Text() + ")"); err != nil {
			t = given.Type
		}
	}
	for i, field := range t.Fields {
		if page.Find(t.Fields[:i], field.Name) >= 0 || field.Name == "" {
			t = page.Of(page.Unknown)
			break
		}
	}
	if t.Kind != page.Row {
		p.invalid("%s must give distinct names and their types, as in DESCRIPTOR(id bigint, zip varchar)", name)
	}
	return t.Fields
}

func (p *Pass) readOptions(format table.Format, how *table.Loose) fileOptions {
	if format == table.Parquet {
		return nil
	}
	flag := func(to *table.Known[bool]) func(string, syntax.Expr) {
		return func(name string, value syntax.Expr) { *to = table.Know(p.flagOption(name, value)) }
	}
	options := fileOptions{
		"columns":   func(name string, value syntax.Expr) { how.Columns = p.columnsOption(name, value) },
		"encoding":  func(name string, value syntax.Expr) { how.Encoding = p.textOption(name, value) },
		"day_first": flag(&how.DayFirst),
	}
	if format == table.JSON {
		return options
	}
	maps.Copy(options, fileOptions{
		"header":          flag(&how.Header),
		"skip_totals":     flag(&how.Totals),
		"separator":       func(name string, value syntax.Expr) { how.Separator = table.Know(p.characterOption(name, value)) },
		"quote":           func(name string, value syntax.Expr) { how.Quote = table.Know(p.characterOption(name, value)) },
		"null":            func(name string, value syntax.Expr) { how.Null = p.textOption(name, value) },
		"null_padding":    func(name string, value syntax.Expr) { how.PadRows = p.flagOption(name, value) },
		"keep_empty_rows": func(name string, value syntax.Expr) { how.KeepEmpty = p.flagOption(name, value) },
		"skip": func(name string, value syntax.Expr) {
			if how.Skip = table.Know(int(p.constantAs(value, page.Of(page.BigInt), name).Int())); how.Skip.Value < 0 {
				p.invalid("%s cannot be negative", name)
			}
		},
		"decimal_separator": func(name string, value syntax.Expr) {
			mark := p.textOption(name, value)
			if how.DecimalComma = table.Know(mark == ","); mark != "," && mark != "." {
				p.invalid("%s must be '.' or ','", name)
			}
		},
	})
	return options
}

// readFiles binds read_csv, read_json and read_parquet.
func (p *Pass) readFiles(f *syntax.TableFunction) *source {
	function := strings.ToLower(f.Name.Last())
	format, how := table.Format(strings.ToUpper(strings.TrimPrefix(function, "read_"))), table.Loose{}
	first := slices.IndexFunc(f.Args, func(a syntax.Property) bool { return a.Name.Name == "" || strings.EqualFold(a.Name.Name, "path") })
	if first < 0 {
		p.invalid("%s needs a path", function)
		return nil
	}
	pattern := p.textOption("path", f.Args[first].Value)
	if p.applyOptions(function, p.readOptions(format, &how), slices.Delete(slices.Clone(f.Args), first, first+1)); !p.OK() {
		return nil
	}
	snapshot, err := p.request.Catalog.ReadFiles(p.ctx, pattern, format, how)
	p.Fail(err)
	return &source{Table: logical.Table{Name: table.Name{Table: pattern}, Snapshot: snapshot}}
}

// Copy binds COPY: its rows, its file, and how that is written.
func (p *Pass) Copy(s *syntax.Copy) (rows *logical.Plan, path string, how table.Export, err error) {
	path = p.textOption("the file of COPY", s.Path)
	format := table.ExportFormat(path)
	options := fileOptions{
		"overwrite": func(name string, value syntax.Expr) { how.Overwrite = p.flagOption(name, value) },
		"format": func(name string, value syntax.Expr) {
			if given := p.textOption(name, value); !strings.EqualFold(given, string(format)) {
				p.invalid("the ending of %q does not fit the format %s", path, given)
			}
		},
	}
	switch format {
	case "":
		p.invalid("COPY takes the format from the file's ending, and %q has none of .parquet, .csv, .tsv, .json, .jsonl and .ndjson", path)
	case table.CSV:
		options["header"] = func(name string, value syntax.Expr) { how.NoHeader = !p.flagOption(name, value) }
		options["keep_empty_rows"] = func(name string, value syntax.Expr) { how.KeepEmpty = p.flagOption(name, value) }
		options["separator"] = func(name string, value syntax.Expr) { how.Separator = p.characterOption(name, value) }
	}
	p.applyOptions("COPY to "+string(format), options, s.Options)
	if rows, err = p.Query(s.Query); err != nil {
		return nil, "", how, err
	}
	for i, column := range rows.Columns {
		if page.Find(rows.Columns[:i], column.Name) >= 0 {
			return nil, "", how, errs.New(errs.Invalid, "COPY needs distinct names, and two columns are called %q", column.Name)
		}
	}
	return rows, path, how, nil
}
