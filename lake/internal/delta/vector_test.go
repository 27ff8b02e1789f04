package delta_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/errs"
)

// The name of a deletion vector's file, as PROTOCOL.md's first example encodes it and spells it out.
const (
	encodedVectorName = "ab^-aqEH.-t@S}K{vb[*k^"
	vectorName        = "ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin"
)

// vectorFixture has the ids 0 to 2999 in one file. Version 1 deletes three of them by a vector at a
// relative path, and version 2 restores one and deletes another by a vector at an absolute path.
func vectorFixture(t *testing.T) fixture {
	f := newFixture(t, "CREATE TABLE t AS SELECT id FROM UNNEST(sequence(0, 2999)) s(id)")
	stored, add := []byte{1}, f.action(0, "add")
	withVector := func(storage, path string, rows ...uint64) string {
		bitmap, _ := roaring64.BitmapOf(rows...).ToBytes()
		data, offset := append(binary.LittleEndian.AppendUint32(nil, 1681511377), bitmap...), len(stored)
		stored = append(binary.BigEndian.AppendUint32(stored, uint32(len(data))), data...)
		stored = binary.BigEndian.AppendUint32(stored, crc32.ChecksumIEEE(data))
		return fmt.Sprintf(`%s,"deletionVector":{"storageType":%q,"pathOrInlineDv":%q,"offset":%d,"sizeInBytes":%d,"cardinality":%d}}}`,
			strings.TrimSuffix(add, "}}"), storage, path, offset, len(data), len(rows))
	}
	first := withVector("u", encodedVectorName, 0, 1500, 2999)
	second := withVector("p", "file://"+filepath.ToSlash(filepath.Join(f.table, vectorName)), 0, 7, 2999)
	writeFile(t, filepath.Join(f.table, vectorName), string(stored))
	f.commit(1, protocolWith(`"deletionVectors"`, `"deletionVectors"`), first, strings.Replace(add, `"add"`, `"remove"`, 1))
	f.commit(2, strings.Replace(first, `"add"`, `"remove"`, 1), second)
	return f
}

func missingIDs(table string) string {
	return "SELECT id FROM UNNEST(sequence(0, 2999)) s(id) EXCEPT SELECT id FROM " + table
}

func TestDeletionVectors(t *testing.T) {
	f := vectorFixture(t)
	f.Expect(missingIDs(`"t@v1"`), "0", "1500", "2999")
	f.Expect(missingIDs("t"), "0", "7", "2999")
	f.Expect("SELECT count(*) FROM t", "2997")
	f.Expect("SELECT id, _change_type, _commit_version FROM TABLE(table_changes('default', 't', 0))",
		"0|delete|1", "1500|delete|1", "2999|delete|1", "7|delete|2", "1500|insert|2")
}

func TestWritingOverDeletionVectors(t *testing.T) {
	f := vectorFixture(t)
	for v := 3; v <= 10; v++ {
		f.Run("INSERT INTO t VALUES 1")
	}
	removeCommitsBefore(t, f.table, 10)
	f.cold().Expect(missingIDs("t"), "0", "7", "2999")
	if deleted := f.Run("DELETE FROM t WHERE id IN (7, 8)"); deleted != 1 {
		t.Errorf("deleted %d rows, want 1", deleted)
	}
	f.Expect(missingIDs("t"), "0", "7", "8", "2999")
	f.Expect("SELECT count(*) FROM t", "3004")
}

func TestDamagedDeletionVectors(t *testing.T) {
	f := vectorFixture(t)
	path := filepath.Join(f.table, vectorName)
	whole := readFile(t, path)
	for _, damaged := range []string{whole[:len(whole)-1], whole[:len(whole)-6] + "\x55" + whole[len(whole)-5:]} {
		writeFile(t, path, damaged)
		f.expectError("SELECT * FROM t", errs.Corrupt, "deletion_vector_d2c639aa")
	}
}
