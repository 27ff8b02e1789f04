package write

import (
	"encoding/binary"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/storage"
)

// randomBytes of a FileID are followed by a hash of them and of the table's folder.
const randomBytes = 10

// FileID returns the unique part of the name of a file of the Delta or Iceberg table in dir. It lets
// MadeIn recognise the file even if its writer dies before any metadata names it.
func FileID(dir string) uuid.UUID {
	id := uuid.New()
	id[6] = id[6]&0x0f | 0x80 // version 8, whose layout is the maker's own
	return vouched(id, dir)
}

func vouched(id uuid.UUID, dir string) uuid.UUID {
	hash := xxhash.Sum64String(string(id[:randomBytes]) + storage.Clean(dir))
	copy(id[randomBytes:], binary.BigEndian.AppendUint64(nil, hash))
	return id
}

// MadeIn reports whether a file's name holds a FileID of dir.
func MadeIn(dir, name string) bool {
	const length, version = 36, 13 // of a UUID's text, and where "-8" stands in it
	for start := 0; start+length <= len(name); start++ {
		if strings.HasPrefix(name[start+version:], "-8") {
			if id, err := uuid.Parse(name[start : start+length]); err == nil && id == vouched(id, dir) {
				return true
			}
		}
	}
	return false
}
