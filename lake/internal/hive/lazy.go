package hive

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// fewFiles is how many a folder may have and still be listed whole, which takes one request of an object store.
const fewFiles = 1000

// A lazySnapshot knows its columns without its files. It lists those when a scan first asks, and of a
// large table only the partitions that the scan wants.
type lazySnapshot struct {
	table.Basic
	site     Site
	declared *declared
	keys     []page.Field

	mu     sync.Mutex
	listed *listing
	known  *folderSnapshot // of listed
}

func (s Site) lazily(d *declared) *lazySnapshot {
	snapshot := &lazySnapshot{site: s, declared: d, keys: keysOf(&d.def)}
	snapshot.Def = d.def
	snapshot.Def.Type, snapshot.Def.Location, snapshot.Def.ID = table.Hive, s.Path, d.tableID()
	return snapshot
}

func (s *lazySnapshot) Hidden() []page.Field { return hiddenColumns(len(s.keys) > 0, false) }

func (s *lazySnapshot) Splits(ctx context.Context, c table.Constraint) iter.Seq2[table.Split, error] {
	return func(yield func(table.Split, error) bool) {
		known, err := s.files(ctx, c)
		if err != nil {
			yield(table.Split{}, err)
			return
		}
		known.Splits(ctx, c)(yield)
	}
}

func (s *lazySnapshot) Estimate(ctx context.Context) (table.Stats, error) {
	known, err := s.files(ctx, table.Constraint{})
	if err != nil {
		return table.Stats{}, err
	}
	return known.Estimate(ctx)
}

func (s *lazySnapshot) Stats(ctx context.Context) (table.Stats, error) {
	known, err := s.files(ctx, table.Constraint{})
	if err != nil {
		return table.Stats{}, err
	}
	return known.Stats(ctx)
}

func (s *lazySnapshot) Metadata(ctx context.Context, name string) (table.Snapshot, error) {
	known, err := s.files(ctx, table.Constraint{})
	if err != nil {
		return nil, err
	}
	return known.Metadata(ctx, name)
}

// files returns a snapshot that has at least the files that c may need.
func (s *lazySnapshot) files(ctx context.Context, c table.Constraint) (_ *folderSnapshot, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := &walker{site: s.site, keys: s.keys, matcher: table.NewMatcher(c), depth: constrainedDepth(s.keys, c)}
	switch {
	case s.known == nil && w.depth > 0:
		if err = s.load(ctx, s.site.listFew); errors.Is(err, errManyFiles) {
			err = s.load(ctx, w.list)
		}
	case s.known == nil || slices.ContainsFunc(s.listed.skipped, w.wants):
		err = s.load(ctx, s.site.listAll)
	}
	if err != nil {
		return nil, err
	}
	env.Add(ctx, env.PartitionsSkipped, int64(len(s.listed.skipped)))
	return s.known, nil
}

func (s *lazySnapshot) load(ctx context.Context, find lister) error {
	l, err := s.site.list(ctx, s.declared, find)
	if err != nil {
		return err
	}
	if s.listed != nil {
		l.files = s.listed.extendedBy(l.files)
	}
	describe := s.site.snapshotOf
	if s.declared.guessed {
		describe = s.site.confirm
	}
	known, err := describe(ctx, l)
	if err == nil {
		s.listed, s.known = l, known
	}
	return err
}

// extendedBy adds, from a later listing of everything, the files of the partitions that l skipped. It leaves
// out the commits that have since added to the others, so that the scans of one transaction agree.
func (l *listing) extendedBy(all []storage.Info) []storage.Info {
	skipped, listed, later := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, dir := range l.skipped {
		skipped[dir] = true
	}
	for _, file := range l.files {
		listed[file.Path] = true
	}
	var added []storage.Info
	for _, file := range all {
		dir := file.Path
		for !skipped[dir] && strings.Contains(dir, "/") {
			dir = dir[:strings.LastIndexByte(dir, '/')]
		}
		if commit, count := commitOf(file); skipped[dir] {
			added = append(added, file)
		} else if count > 0 && !listed[file.Path] {
			later[commit] = true
		}
	}
	return slices.Concat(l.files, slices.DeleteFunc(added, func(file storage.Info) bool {
		commit, _ := commitOf(file)
		return later[commit]
	}))
}

var errManyFiles = errors.New("the folder has too many files to be listed whole")

// listFew is listAll, or gives errManyFiles. It remembers the latter, since tables seldom shrink.
func (s Site) listFew(ctx context.Context) (files []storage.Info, _ []string, _ error) {
	key := "hive many\x00" + s.Path
	if _, many := env.Peek[bool](ctx, s.Env, key); many {
		return nil, nil, errManyFiles
	}
	for file, err := range s.walk(ctx, s.Path) {
		if err != nil {
			return nil, nil, err
		}
		if files = append(files, file); len(files) > fewFiles {
			env.Put(s.Env, key, true, 1)
			return nil, nil, errManyFiles
		}
	}
	return files, nil, nil
}

// constrainedDepth returns how many levels of partition folders c can choose among.
func constrainedDepth(keys []page.Field, c table.Constraint) (depth int) {
	for i, key := range keys {
		filtered := slices.ContainsFunc(c.Filters, func(f table.Filter) bool { return page.Find(f.Columns, key.Name) >= 0 })
		if _, bounded := c.Domain.Set(domain.Column(key.Name)); bounded || filtered || c.Domain.IsNone() {
			depth = i + 1
		}
	}
	return depth
}

// A walker lists the partitions that may match, a level of folders at a time.
type walker struct {
	site    Site
	keys    []page.Field
	matcher *table.Matcher
	depth   int
}

// wants is true of a folder whose name it cannot read: what is wrong with it shows when its files are sorted.
func (w *walker) wants(dir string) bool {
	p := w.site.partitionAt(dir)
	if p == nil {
		return true
	}
	values := map[string]page.Value{}
	for _, key := range w.keys {
		if text, ok := p.texts[strings.ToLower(key.Name)]; ok {
			value, err := parseKey(text, key.Type)
			if err != nil {
				return true
			}
			values[key.Name] = value
		}
	}
	return w.matcher.MayMatch(values)
}

func (w *walker) list(ctx context.Context) (files []storage.Info, skipped []string, _ error) {
	type folder struct {
		path  string
		whole bool
	}
	list := func(ctx context.Context, f folder) ([]storage.Info, error) {
		if f.whole {
			return storage.Collect(w.site.walk(ctx, f.path))
		}
		return storage.Collect(w.site.Store.List(ctx, f.path, storage.Listing{}))
	}
	for level, folders := 1, []folder{{path: w.site.Path}}; len(folders) > 0; level++ {
		var next []folder
		for entries, err := range env.Ahead(ctx, w.site.width(), slices.Values(folders), list) {
			if err != nil {
				return nil, nil, err
			}
			for _, entry := range entries {
				switch partition := IsPartition(entry.Name()); {
				case !entry.IsDir:
					files = append(files, entry)
				case entry.Path == w.site.Mark(""):
				case partition && !w.wants(entry.Path):
					skipped = append(skipped, entry.Path)
				default:
					next = append(next, folder{entry.Path, !partition || level >= w.depth})
				}
			}
		}
		folders = next
	}
	return files, skipped, nil
}
