package hive

import (
	"cmp"
	"context"
	"encoding/binary"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

var writeFolderName = regexp.MustCompile(`^(base|delta|delete_delta)_(-?\d+)(?:_(\d+))?(?:_(\d+))?(?:_v(\d+))?$`)

// A writeFolder holds what a range of writes did to one partition of a transactional table.
// The zero one stands for the files from before the table became transactional.
type writeFolder struct {
	name          string
	base, deletes bool
	first, last   int64 // write ids
	statement     int64 // negative if the folder holds whole writes
	visibleAfter  int64 // the transaction of the compaction that made it, or 0
	padded        bool  // its first number has Hive's seven digits, unlike a year or a date
	files         []storage.Info
}

func parseWriteFolder(name string) (writeFolder, bool) {
	if !strings.HasPrefix(name, "base_") && !strings.HasPrefix(name, "del") {
		return writeFolder{}, false
	}
	match := writeFolderName.FindStringSubmatch(name)
	if match == nil || (match[1] == "base") != (match[3] == "") {
		return writeFolder{}, false
	}
	valid := true
	number := func(text string) int64 {
		n, err := strconv.ParseInt(text, 10, 64)
		valid = valid && err == nil
		return n
	}
	folder := writeFolder{
		name: name, base: match[1] == "base", deletes: match[1] == "delete_delta", padded: len(match[2]) == 7,
		first: number(match[2]), last: number(cmp.Or(match[3], match[2])),
		statement: number(cmp.Or(match[4], "-1")), visibleAfter: number(cmp.Or(match[5], "0")),
	}
	return folder, valid
}

// looksTransactional recognises a partition of a transactional table by its layout.
func looksTransactional(dir string, files []storage.Info) bool {
	return slices.ContainsFunc(files, func(file storage.Info) bool {
		name, rest, _ := strings.Cut(home.Within(dir, file), "/")
		folder, ok := parseWriteFolder(name)
		return ok && (folder.padded && rest != "" || strings.HasPrefix(rest, "bucket_"))
	})
}

// liveFolders returns the folders that make up a partition for a reader: the newest usable base,
// or else the original files, and then the deltas that no wider one has replaced.
func liveFolders(dir string, files []storage.Info, ids *metastore.WriteIDs) ([]*writeFolder, error) {
	start, deltas, err := chooseBase(dir, groupByFolder(dir, files), ids)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(deltas, func(a, b *writeFolder) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(b.last, a.last), cmp.Compare(a.statement, b.statement),
			cmp.Compare(b.visibleAfter, a.visibleAfter), cmp.Compare(a.name, b.name))
	})
	live := []*writeFolder{start}
	for _, delta := range deltas {
		previous := live[len(live)-1]
		sameWrites := previous != start && delta.first == previous.first && delta.last == previous.last
		switch {
		case !ids.Writes.AnyCommitted(delta.first, delta.last):
		case delta.last > previous.last,
			sameWrites && previous.statement >= 0,
			sameWrites && delta.statement < 0 && delta.deletes != previous.deletes && delta.visibleAfter == previous.visibleAfter:
			live = append(live, delta)
		}
	}
	return live, nil
}

func groupByFolder(dir string, files []storage.Info) map[string]*writeFolder {
	folders := map[string]*writeFolder{"": {}}
	for _, file := range files {
		name, _, nested := strings.Cut(home.Within(dir, file), "/")
		if folders[name] == nil {
			if folder, ok := parseWriteFolder(name); ok && nested {
				folders[name] = &folder
			} else {
				name = ""
			}
		}
		folders[name].files = append(folders[name].files, file)
	}
	return folders
}

func chooseBase(dir string, folders map[string]*writeFolder, ids *metastore.WriteIDs) (base *writeFolder, deltas []*writeFolder, err error) {
	var tooNew *writeFolder
	for _, f := range folders {
		compacted := f.visibleAfter > 0
		switch {
		case f.name == "" || compacted && !ids.Transactions.Committed(f.visibleAfter):
		case !f.base:
			deltas = append(deltas, f)
		case compacted && !ids.Writes.Settled(f.last):
			tooNew = f
		case f.last > 0 && !compacted && !ids.Writes.Committed(f.last):
			// An INSERT OVERWRITE that has not committed, or a compaction that ends at an aborted write.
			if ids.Writes.Settled(f.last) && f.hasFile(compactedMarker) {
				base = newerBase(base, f)
			}
		default:
			base = newerBase(base, f)
		}
	}
	if base == nil && tooNew != nil {
		return nil, nil, errs.New(errs.Conflict, "%s was compacted past the writes that this query may see; run it again", dir)
	}
	return cmp.Or(base, folders[""]), deltas, nil
}

// checkCompacted refuses a partition whose rows depend on which writes were committed, where nobody can say.
func (s Site) checkCompacted(dir string, files []storage.Info) error {
	folders, err := liveFolders(dir, files, metastore.AllCommitted())
	if err != nil || acidWrites.Of(s.Env) == assumeCommitted {
		return err
	}
	for _, f := range folders {
		if f.name != "" && !f.isCompactedBase() {
			return errs.New(errs.Unsupported, "%s is a write to a transactional Hive table, and only its Hive Metastore knows whether that was committed or aborted: "+
				"open the metastore, run a major compaction, or set %s=%s", storage.Join(dir, f.name), acidWrites.Name, assumeCommitted)
		}
	}
	return nil
}

// isCompactedBase tells the base of a major compaction from that of an INSERT OVERWRITE. The latter came
// with Hive 3, as did the file that states a version.
func (f *writeFolder) isCompactedBase() bool {
	hasBuckets := slices.ContainsFunc(f.files, func(file storage.Info) bool { return strings.HasPrefix(file.Name(), "bucket_") })
	return f.base && (f.visibleAfter > 0 || f.hasFile(compactedMarker) || hasBuckets && !f.hasFile(versionMarker))
}

const versionMarker = "_orc_acid_version"

// compactedMarker is the file by which Hive 3 tells a compaction's base from an overwrite's.
const compactedMarker = "_metadata_acid"

func (f *writeFolder) hasFile(name string) bool {
	return slices.ContainsFunc(f.files, func(file storage.Info) bool { return file.Name() == name })
}

func newerBase(a, b *writeFolder) *writeFolder {
	if a == nil || cmp.Or(cmp.Compare(b.last, a.last), cmp.Compare(b.visibleAfter, a.visibleAfter)) > 0 {
		return b
	}
	return a
}

const (
	// flushSuffix names the side file in which a streaming writer records each length that is whole.
	flushSuffix  = "_flush_length"
	maxFlushFile = 16 << 20
)

// dataFiles returns the files of f that hold events, each cut to the part that has been flushed.
func (f *writeFolder) dataFiles(ctx context.Context, store *storage.Store, dir string) ([]storage.Info, error) {
	var files []storage.Info
	for _, file := range f.files {
		if !isData(dir, file) || strings.HasSuffix(file.Path, flushSuffix) {
			continue
		}
		if f.name != "" && f.hasFile(file.Name()+flushSuffix) {
			lengths, _, err := store.ReadAll(ctx, file.Path+flushSuffix, maxFlushFile)
			if err != nil {
				return nil, err
			}
			file.Size = 0
			if whole := len(lengths) / 8 * 8; whole > 0 {
				file.Size = int64(binary.BigEndian.Uint64(lengths[whole-8:]))
			}
		}
		if file.Size > 0 {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b storage.Info) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}
