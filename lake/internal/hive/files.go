package hive

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// IsHidden reports whether Hive and Spark pass over a file or folder of this name.
func IsHidden(name string) bool {
	if strings.HasPrefix(name, ".") {
		return true
	}
	return !IsPartition(name) && (strings.HasPrefix(name, "_") || isUnfinished(name))
}

// isUnfinished recognises a file that is still being copied or streamed into place.
func isUnfinished(name string) bool {
	return slices.Contains([]string{"._COPYING_", ".tmp", ".inprogress"}, path.Ext(name))
}

// IsPartition reports whether a folder's name has the form key=value.
func IsPartition(name string) bool { return strings.IndexByte(name, '=') > 0 }

// IsTableContent reports whether an entry, directly in a folder, shows that folder to be a table.
func IsTableContent(entry storage.Info) bool {
	name := entry.Name()
	if !entry.IsDir {
		return entry.Size > 0 && !IsHidden(name) && !IsForeign(name)
	}
	folder, transactional := parseWriteFolder(name)
	return name == OwnFolder || IsPartition(name) && !IsHidden(name) || transactional && folder.padded
}

var extensions = map[string]table.Format{
	".parquet": table.Parquet, ".parq": table.Parquet, ".pq": table.Parquet, ".orc": table.ORC, ".avro": table.Avro,
}

// FormatOf returns the format that a file's name states, if it does.
func FormatOf(name string) table.Format { return extensions[strings.ToLower(path.Ext(name))] }

var foreignExtensions = strings.Fields(`.bin .csv .go .html .ipynb .json .jsonl .lock .log .md .mod .pdf .png .py
	.sh .sql .sum .toml .tsv .txt .xlsx .xml .yaml .yml .zip`)

// IsForeign reports whether a file's name says that it is not Parquet, ORC or Avro.
func IsForeign(name string) bool {
	return slices.Contains(foreignExtensions, strings.ToLower(path.Ext(name))) ||
		slices.Contains([]string{"README", "LICENSE", "NOTICE", "Makefile"}, name)
}

// relative returns the path of a listed file within the folder that was listed.
func relative(dir string, file storage.Info) string {
	return strings.TrimPrefix(strings.TrimPrefix(file.Path, dir), "/")
}

// isData reports whether a file that was listed under dir holds rows.
func isData(dir string, file storage.Info) bool {
	for name := range strings.SplitSeq(relative(dir, file), "/") {
		if IsHidden(name) {
			return false
		}
	}
	return file.Size > 0 && !strings.HasPrefix(file.Name(), "_") && !isUnfinished(file.Name())
}

// unionFolder starts the name of a subfolder in which Hive leaves one branch of a UNION ALL.
const unionFolder = "HIVE_UNION_SUBDIR_"

// listPartition returns a folder's entries, hidden ones included, since they show that it exists.
func listPartition(ctx context.Context, store *storage.Store, dir string, recursive bool) ([]storage.Info, error) {
	entries, err := storage.Collect(store.List(ctx, dir, storage.Listing{Recursive: recursive}))
	for _, entry := range entries {
		if entry.IsDir && strings.HasPrefix(entry.Name(), unionFolder) {
			nested, err := listPartition(ctx, store, entry.Path, true)
			if err != nil {
				return nil, err
			}
			entries = append(entries, nested...)
		}
	}
	return entries, err
}
