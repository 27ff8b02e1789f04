package hive

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// A listing is what a plain folder, or some of its partitions, holds at one moment.
type listing struct {
	files    []storage.Info // hidden ones too
	skipped  []string       // the partitions' folders that were not listed
	declared *declared      // nil if the files alone describe the table
}

func (l *listing) digest() [sha256.Size]byte {
	hash := sha256.New()
	if l.declared != nil {
		_, _ = fmt.Fprint(hash, l.declared.commits)
	}
	_, _ = fmt.Fprint(hash, l.skipped)
	for _, file := range l.files {
		_, _ = fmt.Fprintf(hash, "%s\x00%d\x00", file.Key(), file.ModTime.UnixNano())
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

func (s Site) errNoTable(format string, args ...any) error {
	return errs.New(errs.TableNotFound, "table %q does not exist: %s", s.Name, fmt.Sprintf(format, args...))
}

// declaration returns nil for a folder that has none, and errs.TableNotFound if its files are no table.
func (s Site) declaration(ctx context.Context, marks home.Marks) (*declared, error) {
	declarations := marks.Of(declarationPrefix)
	switch {
	case marks.Has(home.Dropping):
		return nil, s.errNoTable("it is being dropped")
	case marks.Has(home.Remains):
		return nil, s.errNoTable("the files in %s were left by one that was dropped or never completed; remove %s to read them as a table", s.Path, s.Mark(""))
	case marks.Has(home.View):
		return nil, s.errNoTable("it is a view")
	case len(declarations) > 0:
		return s.readDeclaration(ctx, declarations[len(declarations)-1])
	case marks.Has(home.Creating):
		return nil, s.errNoTable("it is being made in %s, or its writer died", s.Path)
	}
	return nil, nil
}

// A lister lists the files of a plain folder.
type lister func(context.Context) (files []storage.Info, skipped []string, err error)

// list returns the live files of the table that d declares, or of the undeclared one if d is nil.
func (s Site) list(ctx context.Context, d *declared, find lister) (_ *listing, err error) {
	l := &listing{declared: d}
	if l.files, l.skipped, err = find(ctx); err != nil {
		return nil, err
	}
	marks, err := s.Marks(ctx)
	if err != nil {
		return nil, err
	}
	now, err := s.declaration(ctx, marks)
	if err != nil {
		return nil, err
	}
	if d.tableID() != "" && now.tableID() != d.tableID() {
		return nil, errs.New(errs.Conflict, "conflict: table %s was dropped, renamed or replaced while it was being read", s.Name)
	}
	if err := l.keepWholeCommits(ctx, unpublished(marks, now.completed()), find); err != nil {
		return nil, err
	}
	if l.files, err = s.dropUncommitted(ctx, l.files, len(l.skipped) == 0); err != nil || d != nil {
		return l, err
	}
	return l, s.checkOneTable(l.files)
}

func (s Site) listAll(ctx context.Context) ([]storage.Info, []string, error) {
	files, err := storage.Collect(s.walk(ctx, s.Path))
	return files, nil, err
}

// walk yields the files under dir, which is the table's folder or lies in it, but for the marks.
func (s Site) walk(ctx context.Context, dir string) iter.Seq2[storage.Info, error] {
	return func(yield func(storage.Info, error) bool) {
		own := s.Mark("") + "/"
		for file, err := range s.Store.List(ctx, dir, storage.Listing{Recursive: true}) {
			if err == nil {
				if strings.HasPrefix(file.Path, own) {
					continue
				}
				err = s.checkPlain(file)
			}
			if !yield(file, err) || err != nil {
				return
			}
		}
	}
}

// checkPlain refuses a file which shows that only some metadata can say which files are live.
func (s Site) checkPlain(file storage.Info) error {
	dir := s.Path
	for rest := home.Within(s.Path, file); rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		switch {
		case name == ".hoodie":
			return errs.Unsupportedf("the Apache Hudi table in %s", dir)
		case name == "_delta_log", name == "metadata" && strings.Contains(rest, ".metadata.json"), rest == "" && metastore.IsRecord(name),
			name == home.OwnFolder && dir != s.Path:
			return s.errNoTable("%s belongs to a table of its own", dir)
		case name == home.SchemaMark:
			return s.errNoTable("%s is a schema's folder", dir)
		case IsHidden(name):
			return nil
		case rest != "":
			dir = file.Path[:len(file.Path)-len(rest)-1]
		}
	}
	return nil
}

// isTableFile reports whether a file is enough to make the folder a table.
func (s Site) isTableFile(file storage.Info) bool {
	return s.holdsRows(s.Path, file) && !IsForeign(file.Name())
}

// stemOf returns the Stem of the table's own subfolder in which a file lies, and that folder's name.
func (s Site) stemOf(file storage.Info) (stem, folder string) {
	if folder, _, nested := strings.Cut(home.Within(s.Path, file), "/"); nested {
		return Stem(folder), folder
	}
	return "", ""
}

// checkOneTable refuses the files of an undeclared folder unless they are one table's.
func (s Site) checkOneTable(files []storage.Info) error {
	isTableFile := s.isTableFile
	if !slices.ContainsFunc(files, isTableFile) {
		if isTableFile = s.isLooseFile; !slices.ContainsFunc(files, isTableFile) {
			return s.errNoTable("%s holds no Parquet, ORC, Avro, CSV or JSON file", s.Path)
		}
	}
	if err := s.checkEmbedded(files); err != nil || !s.MayBeSchema || recursiveFolders.IsSet(s.Env) {
		return err
	}
	var firstStem, firstFolder string
	for _, file := range files {
		switch stem, folder := s.stemOf(file); {
		case stem == "" || stem == firstStem || !isTableFile(file):
		case firstStem == "":
			firstStem, firstFolder = stem, folder
		default:
			return s.errSeveralTables(firstFolder, folder)
		}
	}
	return nil
}

func (s Site) errSeveralTables(one, other string) error {
	return s.errNoTable("%s is a schema's folder, in which %q and %q are tables of their own; set %s=true to read all that it holds as one",
		s.Path, one, other, recursiveFolders.Name)
}

// keepWholeCommits leaves l with all or none of the files of each commit of ours.
func (l *listing) keepWholeCommits(ctx context.Context, unpublished map[string]bool, find lister) (err error) {
	missing := map[string]int{}
	for _, file := range l.files {
		if commit, count := commitOf(file); count > 0 {
			if _, seen := missing[commit]; !seen {
				missing[commit] = count
			}
			missing[commit]--
		}
	}
	for commit, count := range missing {
		// It ended while we were listing, or its other files are in partitions that were skipped or removed.
		if count > 0 && !unpublished[commit] {
			if l.files, l.skipped, err = find(ctx); err != nil {
				return err
			}
			break
		}
	}
	l.files = slices.DeleteFunc(l.files, func(file storage.Info) bool {
		commit, count := commitOf(file)
		_, seen := missing[commit]
		return count > 0 && (!seen || unpublished[commit])
	})
	return nil
}

// Exists reports whether a folder without another format's metadata holds a table. Unlike OpenFolder,
// it lists no further than the first data file.
func (s Site) Exists(ctx context.Context, marks home.Marks) (bool, error) {
	if marks.Has(home.Dropping, home.Remains, declarationPrefix, home.Creating, home.View) {
		return marks.Has(declarationPrefix) && !marks.Has(home.Dropping, home.Remains), nil
	}
	return home.Holds(ctx, s.Store, s.Path, true, func(file storage.Info) bool { return s.isTableFile(file) && !IsLeftOver(file, marks) })
}

// WouldRead reports whether the given files and links, were they all that the folder held, could pass for a table.
func (s Site) WouldRead(files []storage.Info) bool {
	return slices.ContainsFunc(files, func(file storage.Info) bool { return file.IsDir || s.isTableFile(file) || s.isLooseFile(file) }) &&
		!slices.ContainsFunc(files, func(file storage.Info) bool { return errors.Is(s.checkPlain(file), errs.TableNotFound) })
}
