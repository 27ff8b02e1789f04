package hive

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// A listing is what a plain folder holds at one moment.
type listing struct {
	files    []storage.Info // hidden ones too
	declared *declared      // nil if the files alone describe the table
}

func (l *listing) digest() [sha256.Size]byte {
	hash := sha256.New()
	for _, file := range l.files {
		_, _ = fmt.Fprintf(hash, "%s\x00%d\x00", file.Key(), file.ModTime.UnixNano())
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// list fails with errs.TableNotFound if the folder holds no Hive table.
func (s Site) list(ctx context.Context) (*listing, error) {
	files, err := s.listFiles(ctx)
	if err != nil {
		return nil, err
	}
	l := &listing{files: files}
	var newest storage.Info
	incomplete, declarations, marks := false, s.own(declarationPrefix), s.own(incompleteMark)
	for _, file := range files {
		if strings.HasPrefix(file.Path, declarations) && file.Path > newest.Path {
			newest = file
		}
		incomplete = incomplete || strings.HasPrefix(file.Path, marks)
	}
	if incomplete {
		return nil, errs.New(errs.TableNotFound, "table %q does not exist: %s holds the files of one that is being made or dropped", s.Name, s.Path)
	}
	if newest.Path != "" {
		if l.declared, err = s.readDeclaration(ctx, newest); err != nil {
			return nil, err
		}
	}
	if err := s.keepWholeCommits(ctx, l); err != nil {
		return nil, err
	}
	if l.declared == nil && !slices.ContainsFunc(l.files, func(f storage.Info) bool { return isData(s.Path, f) && !IsForeign(f.Name()) }) {
		return nil, errs.New(errs.TableNotFound, "table %q does not exist: %s holds no Parquet, ORC or Avro file", s.Name, s.Path)
	}
	return l, nil
}

func (s Site) listFiles(ctx context.Context) ([]storage.Info, error) {
	var files []storage.Info
	for file, err := range s.Store.List(ctx, s.Path, storage.Listing{Recursive: true}) {
		if err == nil {
			err = s.checkPlain(file)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// checkPlain refuses a file which shows that only some metadata can say which files are live.
func (s Site) checkPlain(file storage.Info) error {
	dir := s.Path
	for rest := relative(s.Path, file); rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		switch {
		case name == ".hoodie":
			return errs.Unsupportedf("the Apache Hudi table in %s", dir)
		case name == "_delta_log", name == "metadata" && strings.Contains(rest, ".metadata.json"), rest == "" && metastore.IsRecord(name), name == OwnFolder && dir != s.Path:
			return errs.New(errs.TableNotFound, "table %q does not exist: %s belongs to a table of its own", s.Name, dir)
		case name == SchemaMark:
			return errs.New(errs.TableNotFound, "table %q does not exist: %s is a schema's folder", s.Name, dir)
		case IsHidden(name):
			return nil
		case rest != "":
			dir = file.Path[:len(file.Path)-len(rest)-1]
		}
	}
	return nil
}

// keepWholeCommits leaves l with all or none of the files of each commit of ours.
func (s Site) keepWholeCommits(ctx context.Context, l *listing) error {
	missing := map[string]int{}
	for _, file := range l.files {
		if commit, count := commitOf(file); count > 0 {
			if _, seen := missing[commit]; !seen {
				missing[commit] = count
			}
			missing[commit]--
		}
	}
	if len(missing) == 0 {
		return nil
	}
	unpublished, err := s.unpublished(ctx)
	if err != nil {
		return err
	}
	if l.declared != nil {
		for _, commit := range l.declared.commits {
			delete(unpublished, commit)
		}
	}
	for commit, count := range missing {
		// It ended while we were listing, or someone has since removed a partition.
		if count > 0 && !unpublished[commit] {
			if l.files, err = s.listFiles(ctx); err != nil {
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

// Exists reports whether the folder, in which content has been seen, holds a table. Unlike
// OpenFolder, it lists all the files only if a writer has left some work undone.
func (s Site) Exists(ctx context.Context, content storage.Info) (bool, error) {
	own, err := storage.Collect(s.Store.List(ctx, s.own(), storage.Listing{}))
	if err != nil || len(own) == 0 && content.Name() != OwnFolder {
		return true, err
	}
	has := func(prefix string) bool {
		return slices.ContainsFunc(own, func(e storage.Info) bool { return strings.HasPrefix(e.Name(), prefix) })
	}
	if has(incompleteMark) || has(declarationPrefix) {
		return !has(incompleteMark), nil
	}
	if _, err = s.list(ctx); errors.Is(err, errs.TableNotFound) {
		return false, nil
	}
	return true, err
}
