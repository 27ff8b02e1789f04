package hive

import (
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// OwnFolder is where a table keeps its declarations, the files being written, and marks: empty
// files that stand for work in progress. Other engines pass over it.
const OwnFolder = "_lakesql"

// SchemaMark is an empty file that makes its folder a schema, even while it has no tables.
const SchemaMark = "_lakesql_schema"

const (
	// publishingMark is followed by the id of a commit whose files are not yet part of the table.
	publishingMark = "publishing-"
	// incompleteMark says that the files are those of a table that is being made or dropped.
	incompleteMark = "incomplete-"
)

func (s Site) own(names ...string) string {
	return storage.Join(storage.Join(s.Path, OwnFolder), names...)
}

// NewID returns a name that no other commit or folder has.
func NewID() string { return strings.ToLower(rand.Text()) }

// MarkIncomplete keeps the files in a folder from being taken for a Hive table, until unmark is called.
func (s Site) MarkIncomplete(ctx context.Context) (unmark func(context.Context), err error) {
	mark := s.own(incompleteMark + NewID())
	unmark = func(ctx context.Context) {
		if err := s.Store.Remove(ctx, mark); err != nil {
			s.Env.Logger.WarnContext(ctx, "a mark was left behind", "error", err)
		}
		s.removeIfEmpty(ctx, s.own(), s.Path)
	}
	return unmark, storage.Put(ctx, s.Store, mark, nil)
}

// IsIncomplete reports whether MarkIncomplete's mark is in the folder.
func (s Site) IsIncomplete(ctx context.Context) (bool, error) {
	marked, err := s.marks(ctx, incompleteMark)
	return len(marked) > 0, err
}

// RemoveOwnFiles empties OwnFolder, the marks last.
func (s Site) RemoveOwnFiles(ctx context.Context) error {
	files, err := storage.Collect(s.Store.List(ctx, s.own(), storage.Listing{Recursive: true}))
	for _, file := range slices.Backward(files) {
		if err == nil {
			err = s.Store.Remove(ctx, file.Path)
		}
	}
	return err
}

// removeIfEmpty tidies folders away. A folder that is not empty refuses, which is no failure.
func (s Site) removeIfEmpty(ctx context.Context, dirs ...string) {
	for _, dir := range dirs {
		_ = s.Store.Remove(ctx, dir)
	}
}

// A file that we publish is named after its commit, and says how many files that has.
var publishedName = regexp.MustCompile(`^part-([a-z2-7]{26})-\d+-of-(\d+)\.`)

func publishedAs(commit string, index, count int, format table.Format) string {
	return fmt.Sprintf("part-%s-%05d-of-%05d.%s", commit, index+1, count, strings.ToLower(string(format)))
}

// commitOf returns the commit that published a file, and its number of files, or 0 for another writer's.
func commitOf(file storage.Info) (commit string, count int) {
	name := file.Name()
	if !strings.Contains(name, "-of-") {
		return "", 0
	}
	if match := publishedName.FindStringSubmatch(name); match != nil {
		commit = match[1]
		count, _ = strconv.Atoi(match[2])
	}
	return commit, count
}

// unpublished returns the commits whose files must be passed over.
func (s Site) unpublished(ctx context.Context) (map[string]bool, error) {
	return s.marks(ctx, publishingMark)
}

// marks returns the ids in the marks of one kind.
func (s Site) marks(ctx context.Context, kind string) (map[string]bool, error) {
	commits := map[string]bool{}
	for entry, err := range s.Store.List(ctx, s.own(), storage.Listing{}) {
		if err != nil {
			return nil, err
		}
		if commit, ok := strings.CutPrefix(entry.Name(), kind); ok {
			commits[commit] = true
		}
	}
	return commits, nil
}
