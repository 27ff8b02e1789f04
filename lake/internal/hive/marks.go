package hive

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
)

// How the names start of what only a Hive table has in home.OwnFolder.
const (
	// stagedPrefix is that of a data file that is not committed.
	stagedPrefix = "staged-"
	// publishingMark is followed by the id of a commit whose files are not yet part of the table. It
	// lists the folders that they go to, one a line, as far as those lie outside the table's.
	publishingMark = "publishing-"
	// registeredMark says that a metastore lists the table, and is followed by the table's id if it has one.
	registeredMark = "registered-"
)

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

// unpublished returns the commits whose files must be passed over. Those that a declaration or a
// metastore's record has completed count, whatever marks they left.
func unpublished(marks home.Marks, completed []string) map[string]bool {
	commits := map[string]bool{}
	for _, mark := range marks.Of(publishingMark) {
		commits[strings.TrimPrefix(mark.Name(), publishingMark)] = true
	}
	for _, commit := range completed {
		delete(commits, commit)
	}
	return commits
}

// IsLeftOver reports whether a file is that of a commit to a Hive table which, by the marks, never ended.
func IsLeftOver(file storage.Info, marks home.Marks) bool {
	commit, count := commitOf(file)
	return count > 0 && marks.Has(publishingMark+commit)
}

// IsDeclared reports whether a folder's marks describe its table.
func IsDeclared(marks home.Marks) bool { return marks.Has(declarationPrefix) }

// IsRegistered reports whether a folder's marks say that a metastore lists it.
func IsRegistered(marks home.Marks) bool { return marks.Has(registeredMark) }
