package hive

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/readers"
)

// infer works out the table that the files of a plain folder make.
func (s Site) infer(ctx context.Context, l *listing) (*folderSnapshot, error) {
	snapshot := &folderSnapshot{site: s, declared: l.declared}
	if l.declared != nil {
		snapshot.Def = l.declared.def
	} else if !slices.ContainsFunc(l.files, s.isTableFile) && slices.ContainsFunc(l.files, s.isLooseFile) {
		return s.inferLoose(ctx, l.files)
	}
	snapshot.Def.Type, snapshot.Def.Location = table.Hive, s.Path
	for _, dir := range l.skipped {
		if p := s.partitionAt(dir); p != nil {
			snapshot.unlisted = append(snapshot.unlisted, p)
		}
	}
	if slices.ContainsFunc(l.files, s.isStreamLog) {
		snapshot.unwritable = "the output of a Spark stream, whose log would not name the new files"
	}
	keys, err := snapshot.findPartitions(ctx, l.files)
	if err != nil {
		return nil, err
	}
	if l.declared == nil {
		if err := snapshot.describeFiles(ctx); err != nil {
			return nil, err
		}
		snapshot.addKeys(keys)
	}
	return snapshot, snapshot.parseKeys()
}

func (s Site) splitOf(file storage.Info) table.Split {
	return table.Split{File: table.File{Info: file, Store: s.Store, Format: FormatOf(file.Name())}}
}

// findPartitions sorts the files by their key=value folders, and returns the keys that it met.
func (s *folderSnapshot) findPartitions(ctx context.Context, files []storage.Info) (keys []string, err error) {
	// A group is the files under one innermost key=value folder.
	groups := map[string][]storage.Info{}
	var dirs []string
	for _, file := range files {
		dir := partitionFolder(home.Within(s.site.Path, file))
		if groups[dir] == nil {
			dirs = append(dirs, dir)
		}
		groups[dir] = append(groups[dir], file)
	}
	byName := map[string]*folderPartition{}
	for _, dir := range dirs {
		splits, err := s.splitsOf(ctx, dir, groups[dir])
		if err != nil {
			return nil, err
		}
		if len(splits) == 0 {
			continue
		}
		folders := slices.DeleteFunc(strings.Split(dir, "/"), func(name string) bool { return !IsPartition(name) })
		name := strings.Join(folders, "/")
		p := byName[name]
		if p == nil {
			p = &folderPartition{name: name, texts: map[string]string{}}
			byName[name], s.partitions = p, append(s.partitions, p)
			if keys, err = p.readKeys(folders, keys); err != nil {
				return nil, errs.Corruptf("%s: %w", storage.Join(s.site.Path, dir), err)
			}
		}
		if within := storage.Join(s.site.Path, dir); looksTransactional(within, groups[dir]) {
			p.refusal = cmp.Or(p.refusal, s.site.checkCompacted(within, groups[dir]))
		}
		p.splits = append(p.splits, splits...)
	}
	return keys, nil
}

// partitionFolder returns a file's path as far as its last key=value folder.
func partitionFolder(file string) string {
	dir := path.Dir(file)
	for dir != "." && dir != "/" && !IsPartition(path.Base(dir)) {
		dir = path.Dir(dir)
	}
	if dir == "." || dir == "/" {
		return ""
	}
	return dir
}

// readKeys fills in p.texts, and adds the keys that are new to those known.
func (p *folderPartition) readKeys(folders, known []string) ([]string, error) {
	for _, folder := range folders {
		key, text, _ := strings.Cut(folder, "=")
		key, text = metastore.Unescape(key), metastore.Unescape(text)
		if earlier, repeated := p.texts[strings.ToLower(key)]; repeated && earlier != text {
			return nil, errs.Corruptf("the path gives partition key %q two values", key)
		}
		p.texts[strings.ToLower(key)] = text
		if !slices.ContainsFunc(known, func(k string) bool { return strings.EqualFold(k, key) }) {
			known = append(known, key)
		}
	}
	return known, nil
}

func (s *folderSnapshot) splitsOf(ctx context.Context, partition string, files []storage.Info) (splits []table.Split, err error) {
	if s.chosen != nil {
		return s.chosenSplits(files), nil
	}
	site, dir := s.site, storage.Join(s.site.Path, partition)
	if slices.ContainsFunc(strings.Split(partition, "/"), IsHidden) {
		return nil, nil
	}
	if looksTransactional(dir, files) {
		s.unwritable = "a transactional table"
		return site.transactionalSplits(ctx, dir, files, "", metastore.AllCommitted())
	}
	recursive := recursiveFolders.Of(site.Env) || !recursiveFolders.IsSet(site.Env)
	for _, file := range files {
		if site.holdsRows(dir, file) && (recursive || !strings.Contains(home.Within(dir, file), "/")) {
			split := site.splitOf(file)
			if split.File.Format == "" && s.declared != nil {
				split.File.Format = s.Def.Format
			}
			splits = append(splits, split)
		}
	}
	return splits, nil
}

// fileSchema is what a footer says.
type fileSchema struct {
	format  table.Format
	rows    table.Known[int64]
	columns []page.Field
	writer  string
	damage  error // why the file cannot be read, if that is the fault of its bytes
}

// describeFiles reads every file's footer, and merges their columns.
func (s *folderSnapshot) describeFiles(ctx context.Context) (err error) {
	var splits []*table.Split
	var homes []*folderPartition // of each split
	for _, p := range s.partitions {
		for i := range p.splits {
			splits, homes = append(splits, &p.splits[i]), append(homes, p)
		}
	}
	var variants []*variant
	var damage error
	s.damaged = map[string]error{}
	for schema, err := range env.Ahead(ctx, s.site.width(), slices.Values(splits), s.site.describe) {
		if err != nil {
			return err
		}
		split, p := splits[0], homes[0]
		if strings.HasPrefix(schema.writer, "DuckDB") {
			p.takeDuckNulls()
		}
		if splits, homes = splits[1:], homes[1:]; schema.damage != nil {
			// One bad file fails the queries that need it, and not those of the other partitions.
			damage, s.damaged[split.File.Path] = schema.damage, schema.damage
			continue
		}
		split.File.Format, s.Def.Format = schema.format, cmp.Or(s.Def.Format, schema.format)
		if split.Deletes == nil {
			split.Rows = schema.rows
		}
		i := len(variants) - 1
		for i >= 0 && !sameFields(variants[i].columns, schema.columns) {
			if i--; len(variants)-i > recentVariants {
				i = -1
			}
		}
		if i < 0 {
			i, variants = len(variants), append(variants, &variant{columns: schema.columns})
		}
		variants[i].files = append(variants[i].files, split)
	}
	if len(variants) == 0 {
		return damage
	}
	s.Def.Columns, err = s.site.mergeVariants(ctx, variants)
	return err
}

// recentVariants bounds the search for a file's columns among those met before.
const recentVariants = 8

func isDamage(err error) bool {
	return errors.Is(err, errs.Corrupt) || errors.Is(err, errs.Unsupported)
}

// duckNull is DuckDB's folder for a key that is NULL. To other writers it is text.
const duckNull = "NULL"

func (p *folderPartition) takeDuckNulls() {
	for key, text := range p.texts {
		if text == duckNull {
			p.texts[key] = metastore.NullPartition
		}
	}
}

func sameFields(a, b []page.Field) bool {
	return slices.EqualFunc(a, b, func(x, y page.Field) bool { return x.Name == y.Name && x.Type.Equal(y.Type) })
}

func (s Site) describe(ctx context.Context, split *table.Split) (fileSchema, error) {
	d, err := readers.Describe(ctx, table.DescribeRequest{Env: s.Env, File: split.File})
	if isDamage(err) {
		return fileSchema{damage: err}, nil
	}
	if err == nil && split.Within != "" {
		d.Columns = d.Columns[len(d.Columns)-1].Type.Fields
	}
	return fileSchema{d.Format, d.Rows, d.Columns, d.Writer, nil}, err
}

// addKeys makes columns of the partition keys. One that the files also hold keeps its place and,
// if the folders' values fit it, its type.
func (s *folderSnapshot) addKeys(keys []string) {
	for _, key := range keys {
		inferred := page.Field{Name: key, Type: page.Of(page.BigInt)}
		if !s.allValues(key, isPlainInteger) {
			inferred.Type = &page.Type{Kind: page.Varchar, Spells: s.spelledType(key)}
		}
		i := page.Find(s.Def.Columns, key)
		if i < 0 {
			i, s.Def.Columns = len(s.Def.Columns), append(s.Def.Columns, inferred)
		} else {
			s.unwritable = "a table whose files repeat a partition key"
			fits := func(text string) bool {
				_, err := parseKey(text, s.Def.Columns[i].Type)
				return err == nil
			}
			if !s.allValues(key, fits) {
				s.Def.Columns[i].Type = inferred.Type
			}
		}
		s.Def.Partitioning = append(s.Def.Partitioning, s.Def.Columns[i].Name)
	}
}

// valuesOf returns the texts of a key that are not NULL.
func (s *folderSnapshot) valuesOf(key string) (texts []string) {
	key = strings.ToLower(key)
	for _, p := range slices.Concat(s.partitions, s.unlisted) {
		if text, ok := p.texts[key]; ok && text != metastore.NullPartition {
			texts = append(texts, text)
		}
	}
	return slices.Compact(texts)
}

// allValues reports whether a key has a value that is not NULL, and all such pass test.
func (s *folderSnapshot) allValues(key string, test func(string) bool) bool {
	texts := s.valuesOf(key)
	return len(texts) > 0 && !slices.ContainsFunc(texts, func(text string) bool { return !test(text) })
}

// spelledType returns the type of the dates, times or numbers that all of a key's values spell, or nil.
func (s *folderSnapshot) spelledType(key string) *page.Type {
	common := page.Of(page.Unknown)
	spells := func(text string) (ok bool) {
		if t := typeOfText(text); t != nil {
			common, ok = cast.Common(common, t)
		}
		return ok
	}
	converts := func(text string) bool {
		_, err := cast.Value(page.TextValue(text), page.Of(page.Varchar), common, cast.Assign, 0)
		return err == nil
	}
	if s.allValues(key, spells) && s.allValues(key, converts) {
		return common
	}
	return nil
}

var numberText = regexp.MustCompile(`^[-+]?(\d+)(?:\.(\d+))?([eE][-+]?\d+)?$`)

func typeOfText(text string) *page.Type {
	match := numberText.FindStringSubmatch(text)
	if match == nil {
		return cast.TypeOfTime(text)
	}
	digits, scale := len(match[1])+len(match[2]), len(match[2])
	switch {
	case match[3] != "" || digits > page.MaxDecimal:
		return page.Of(page.Double)
	case scale == 0 && digits < integerDigits[page.BigInt]:
		return page.Of(page.BigInt)
	}
	return page.DecimalOf(digits, scale)
}

// isPlainInteger takes 7, but not 07 or +7, which would not read back as they are spelt.
func isPlainInteger(text string) bool {
	n, err := strconv.ParseInt(text, 10, 64)
	return err == nil && strconv.FormatInt(n, 10) == text
}

// parseKeys gives each partition its values. A key that a path lacks is left to the files.
func (s *folderSnapshot) parseKeys() error {
	if s.keys = keysOf(&s.Def); len(s.keys) == 0 {
		return nil
	}
	for _, p := range s.partitions {
		p.values = map[string]page.Value{partitionColumn: page.TextValue(p.name)}
		for _, key := range s.keys {
			text, ok := p.texts[strings.ToLower(key.Name)]
			if !ok {
				s.unwritable = "a table whose files lie under different partition keys"
				continue
			}
			value, err := parseKey(text, key.Type)
			if err != nil {
				return errs.Corruptf("partition %s: %w", p.name, err)
			}
			p.values[key.Name] = value
		}
	}
	return nil
}
