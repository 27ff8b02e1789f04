package hive

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
)

// sampledFolders is how many of a table's first level of partitions give a file each to a guess.
const sampledFolders = 8

// A memory is what a sql.DB has learnt of the columns of a large folder.
type memory struct {
	columns   []page.Field // of all its files, when they were last read
	misjudged bool         // since then, a guess was wrong
}

func (s Site) memoryKey() string { return "hive columns\x00" + s.Path }

// remember takes the snapshot of all of a folder's files.
func (s Site) remember(whole *folderSnapshot) {
	env.Put(s.Env, s.memoryKey(), memory{columns: whole.Def.Columns}, int64(len(whole.Def.Columns))*itemSize)
}

// listOrGuess lists an undeclared folder or, if that is large and the query allows haste, guesses its definition.
func (s Site) listOrGuess(ctx context.Context) (f *finding, err error) {
	f = &finding{}
	haste := table.HasteOf(ctx)
	known, _ := env.Peek[memory](ctx, s.Env, s.memoryKey())
	if _, embedded := storage.Relative(storage.FSRoot, s.Path); haste != nil && !known.misjudged && !embedded {
		if f.listed, err = s.list(ctx, nil, s.listFew); !errors.Is(err, errManyFiles) {
			return f, err
		}
		if f.declared, err = s.guess(ctx, known.columns); f.declared != nil || err != nil {
			haste.Taken, haste.Blind = true, haste.Blind || known.columns == nil
			return f, err
		}
	}
	f.listed, err = s.list(ctx, nil, s.listAll)
	return f, err
}

// guess returns the definition that a few partitions show, together with the columns that are known, or nil.
func (s Site) guess(ctx context.Context, known []page.Field) (*declared, error) {
	entries, err := storage.Collect(s.Store.List(ctx, s.Path, storage.Listing{}))
	if err != nil {
		return nil, err
	}
	l, sample := &listing{}, []string{}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == streamLog: // its files may not all count
			return nil, nil
		case IsHidden(name):
		case entry.IsDir && IsPartition(name):
			l.skipped = append(l.skipped, entry.Path)
		case entry.IsDir || s.isTableFile(entry):
			return nil, nil
		}
	}
	for i := 0; i < sampledFolders && len(l.skipped) > 0; i++ { // the last is among them, since columns come with time
		sample = append(sample, l.skipped[(len(l.skipped)-1)*i/(sampledFolders-1)])
	}
	for files, err := range env.Ahead(ctx, s.width(), slices.Values(slices.Compact(sample)), s.firstFile) {
		if err != nil {
			return nil, err
		}
		l.files = append(l.files, files...)
	}
	if len(l.files) == 0 {
		return nil, nil
	}
	sampled, err := s.infer(ctx, l)
	if err != nil || sampled.unwritable != "" || len(sampled.damaged) > 0 { // only a plain layout is worth a guess
		return nil, ctx.Err()
	}
	def := sampled.Def
	if known != nil {
		if !holdsAll(known, def.Columns) {
			return nil, nil
		}
		def.Columns = known
	}
	return &declared{def: def, guessed: true}, nil
}

func (s Site) firstFile(ctx context.Context, dir string) ([]storage.Info, error) {
	for file, err := range s.walk(ctx, dir) {
		if err != nil || s.isTableFile(file) {
			return []storage.Info{file}, err
		}
	}
	return nil, nil
}

// holdsAll reports whether merging others into columns would change nothing.
func holdsAll(columns, others []page.Field) bool {
	m := merger{onClash: nearestType}
	return sameFields(m.fields(columns, others), columns) && m.clashes == 0
}

// confirm returns the snapshot of some of a guessed table's files, or table.ErrMisjudged.
func (s Site) confirm(ctx context.Context, l *listing) (*folderSnapshot, error) {
	def := l.declared.def
	found, err := s.snapshotOf(ctx, &listing{files: l.files, skipped: l.skipped})
	if err != nil {
		return nil, err
	}
	fits := len(found.partitions) == 0 ||
		found.chosen == nil && holdsAll(def.Columns, dataColumns(&found.Def)) && slices.EqualFunc(found.Def.Partitioning, def.Partitioning, strings.EqualFold)
	for _, key := range keysOf(&def) {
		fits = fits && !slices.ContainsFunc(found.valuesOf(key.Name), func(text string) bool { return !isSpeltAs(text, key.Type) })
	}
	if !fits {
		env.Put(s.Env, s.memoryKey(), memory{misjudged: true}, 1)
		return nil, table.ErrMisjudged
	}
	confirmed := *found
	confirmed.Def, confirmed.partitions = def, nil
	for _, p := range found.partitions {
		confirmed.partitions = append(confirmed.partitions, new(*p))
	}
	return &confirmed, confirmed.parseKeys()
}

// isSpeltAs reports whether a key of an inferred type would keep that type with text among its values.
func isSpeltAs(text string, t *page.Type) bool {
	if t.Kind == page.BigInt {
		return isPlainInteger(text)
	}
	if t.Spells == nil {
		return true
	}
	own := typeOfText(text)
	return own != nil && cast.Implicit(own, t.Spells)
}

// partitionAt returns the keys' values in the name of a folder that has not been listed, or nil if it cannot tell them.
func (s Site) partitionAt(dir string) *folderPartition {
	p := &folderPartition{texts: map[string]string{}}
	folders := slices.DeleteFunc(strings.Split(home.Within(s.Path, storage.Info{Path: dir}), "/"), func(name string) bool { return !IsPartition(name) })
	if _, err := p.readKeys(folders, nil); err != nil || slices.Contains(slices.Collect(maps.Values(p.texts)), duckNull) {
		return nil
	}
	return p
}
