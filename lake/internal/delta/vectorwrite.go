package delta

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
	"github.com/lakesql/lakesql/readers"
)

// A vectorFile holds the deletion vectors of one commit.
type vectorFile struct {
	location string
	masked   []maskedFile
}

// A maskedFile is a data file before and after it got a new vector.
type maskedFile struct{ old, fresh file }

// writeVectors joins each mask with the file's earlier vector, since a file has only one.
func (l *log) writeVectors(ctx context.Context, changes *write.Changes) (*vectorFile, error) {
	const formatVersion = 1
	id := write.FileID(l.Dir)
	written := &vectorFile{location: storage.Join(l.Dir, vectorPrefix+id.String()+".bin")}
	type joined struct {
		maskedFile
		deleted *roaring64.Bitmap
	}
	join := func(ctx context.Context, path string) (j joined, err error) {
		mask := changes.Masked[path]
		j.old = fileOf(mask.Split)
		if j.deleted, err = l.positions(ctx, j.old.vector); err != nil {
			return j, err
		}
		j.fresh, j.deleted = j.old, roaring64.Or(j.deleted, mask.Rows)
		j.fresh.stats, err = l.wideStats(ctx, j.old.stats, mask.Split.File)
		return j, err
	}
	data := []byte{formatVersion}
	for j, err := range env.Ahead(ctx, probeWidth, slices.Values(slices.Sorted(maps.Keys(changes.Masked))), join) {
		if err != nil {
			return nil, err
		}
		j.deleted.RunOptimize()
		encoded, err := j.deleted.ToBytes()
		if err != nil {
			return nil, err
		}
		encoded = append(binary.LittleEndian.AppendUint32(nil, portableMagic), encoded...)
		if len(encoded) > maxVectorBytes || len(data) > math.MaxInt32 {
			return nil, errs.New(errs.Limit, "a deletion vector would be over %d MiB, or those of one commit over 2 GiB", maxVectorBytes>>20)
		}
		j.fresh.vector = &vector{relativeVector, encodeZ85(id[:]), int64(len(data)), int64(len(encoded)), int64(j.deleted.GetCardinality())}
		data = binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(data, uint32(len(encoded))), encoded...), crc32.ChecksumIEEE(encoded))
		written.masked = append(written.masked, j.maskedFile)
	}
	changes.Track(l.Store, written.location)
	return written, storage.Put(ctx, l.Store, written.location, data)
}

// wideStats marks a file's bounds as no longer reached by its rows, and adds the count that a vector needs.
func (l *log) wideStats(ctx context.Context, stats string, f table.File) (string, error) {
	var members map[string]json.RawMessage
	if json.Unmarshal([]byte(stats), &members) != nil || members == nil {
		members = map[string]json.RawMessage{}
	}
	if _, err := strconv.ParseUint(string(members["numRecords"]), 10, 63); err != nil {
		described, err := readers.Describe(ctx, table.DescribeRequest{Env: l.Env, File: f})
		if err != nil {
			return "", err
		}
		members["numRecords"] = strconv.AppendInt(nil, described.Rows.Value, 10)
	}
	members["tightBounds"] = json.RawMessage("false")
	return string(encodeJSON(members)), nil
}

// encodeZ85 takes whole words of four bytes.
func encodeZ85(data []byte) string {
	var text []byte
	for chunk := range slices.Chunk(data, 4) {
		word := binary.BigEndian.Uint32(chunk)
		for place := uint32(85 * 85 * 85 * 85); place > 0; place /= 85 {
			text = append(text, z85Digits[word/place%85])
		}
	}
	return string(text)
}
