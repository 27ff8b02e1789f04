package hive

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/write"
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
	return name == home.OwnFolder || IsPartition(name) && !IsHidden(name) || transactional && folder.padded
}

// IsNumbered reports whether a folder is named like 2024 or 2024-01-31, as a part of a table may be.
func IsNumbered(name string) bool { return strings.Trim(name, "0123456789-_") == "" }

// Stem returns what a subfolder's name has in common with those of its series, as "batch" for batch1 and
// batch2. It is empty for one that can only be a part of the table around it.
func Stem(name string) string {
	if isWritersFolder(name) || IsHidden(name) || IsPartition(name) || IsNumbered(name) {
		return ""
	}
	if FormatOf(name) != "" { // Spark writes a "file" as a folder
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return cmp.Or(strings.ToLower(strings.TrimRight(name, "0123456789-_.")), name)
}

var extensions = map[string]table.Format{
	".parquet": table.Parquet, ".parq": table.Parquet, ".pq": table.Parquet, ".orc": table.ORC, ".avro": table.Avro,
}

// FormatOf returns the format that a file's name states, if it does.
func FormatOf(name string) table.Format { return extensions[strings.ToLower(path.Ext(name))] }

var (
	// textExtensions are those of files that may hold rows, though not as a folder's Hive table has them.
	textExtensions = strings.Fields(`.bin .txt .xls .xlsx .xml .zip`)
	// asideExtensions are those of documents, programs and checksums.
	asideExtensions = strings.Fields(`.avsc .checksum .crc .doc .docx .done .go .html .ini .ipynb .jpeg .jpg .lock .log .md .md5
		.metadata .mod .pdf .png .pptx .py .rst .rtf .sh .sha1 .sha256 .sha512 .sig .sql .sum .svg .toml .yaml .yml`)
	// asideName is that of a note, or of what an exporter says of its files.
	asideName = regexp.MustCompile(`(?i)(manifest(-files|-summary|\.?\d*)?|^(readme|license|notice|notes?|changelog|makefile|success|schema|metadata|checksums?|(md5|sha\d+)(sums?)?))(\.(json|csv|txt|xml|gz))*$|^thumbs\.db$|_\$folder\$$`)
)

// isAside reports whether a file's name says that it holds no rows, where those are in Parquet, ORC or Avro.
func isAside(name string) bool {
	return FormatOf(name) == "" && (slices.Contains(asideExtensions, strings.ToLower(path.Ext(name))) || asideName.MatchString(name))
}

// IsForeign reports whether a file's name says that it is not Parquet, ORC or Avro.
func IsForeign(name string) bool {
	return isAside(name) || IsLoose(name) || slices.Contains(textExtensions, strings.ToLower(path.Ext(name)))
}

func isColumnar(format table.Format) bool {
	return format == table.Parquet || format == table.ORC || format == table.Avro
}

// isData reports whether a file that was listed under dir is visible, and so may hold rows.
func isData(dir string, file storage.Info) bool {
	for name := range strings.SplitSeq(home.Within(dir, file), "/") {
		if IsHidden(name) {
			return false
		}
	}
	return file.Size > 0 && !strings.HasPrefix(file.Name(), "_") && !isUnfinished(file.Name())
}

// holdsRows is isData for a table of Parquet, ORC or Avro files. It also passes over what a writer
// left for a Delta or Iceberg table that was once in the same folder.
func (s Site) holdsRows(dir string, file storage.Info) bool {
	return isData(dir, file) && !isAside(file.Name()) && !write.MadeIn(s.Path, file.Name())
}

// unionFolder starts the name of a subfolder in which Hive leaves one branch of a UNION ALL.
const unionFolder = "HIVE_UNION_SUBDIR_"

// isWritersFolder reports whether Hive itself makes subfolders of this name in a partition.
func isWritersFolder(name string) bool {
	_, transactional := parseWriteFolder(name)
	return transactional || strings.HasPrefix(name, unionFolder)
}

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
