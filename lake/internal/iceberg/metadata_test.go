package iceberg

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/bitmap"
	"github.com/lakesql/lakesql/timetravel"
)

func withColumn(members string) string {
	return `{"format-version":3,"location":"/t","schemas":[{"fields":[{"id":1,"name":"c",` + members + `}]}]}`
}

func openDocument(document []byte) (*snapshot, error) {
	m, err := parseMetadata(document)
	if err != nil {
		return nil, err
	}
	return (&Site{Dir: "/elsewhere/t"}).version(m, storage.Info{Path: "v1.metadata.json"}).at(timetravel.Point{})
}

func gzipped(data []byte, copies int) []byte {
	var packed bytes.Buffer
	zw := gzip.NewWriter(&packed)
	_, _ = zw.Write(data)
	_ = zw.Close()
	return bytes.Repeat(packed.Bytes(), copies)
}

func TestRefusedMetadata(t *testing.T) {
	deep := `"int"`
	for id := range page.MaxDepth + 1 {
		deep = `{"type":"list","element-id":` + string(encode(id+2)) + `,"element":` + deep + `}`
	}
	for _, c := range []struct {
		document, want string
		kind           errs.Kind
	}{
		{`{"format-version":4,"snapshots":7}`, "format version 4", errs.Unsupported},
		{`{"format-version":2,`, "invalid table metadata", errs.Corrupt},
		{`{}`, "format-version", errs.Corrupt},
		{`{"format-version":2,"current-snapshot-id":5}`, "snapshot 5", errs.Corrupt},
		{`{"format-version":2,"schemas":[null]}`, "null schema", errs.Corrupt},
		{withColumn(`"type":"interval"`), `"interval"`, errs.Unsupported},
		{withColumn(`"type":"decimal(39,0)"`), "decimal(39,0)", errs.Unsupported},
		{withColumn(`"type":"date","initial-default":"soon"`), "soon", errs.Corrupt},
		{withColumn(`"type":{"type":"list","element-id":1,"element":"int"}`), "twice", errs.Corrupt},
		{withColumn(`"type":` + deep), "deeper", errs.Limit},
		{string(gzipped(make([]byte, 1<<20), maxMetadataBytes>>20+1)), "larger than", errs.Limit},
	} {
		if _, err := openDocument([]byte(c.document)); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q gives %v, want %q with %q", c.document, err, c.kind, c.want)
		}
	}
}

func TestNestedDefaults(t *testing.T) {
	point := `"type":{"type":"struct","fields":[{"id":2,"name":"x","type":"int","initial-default":4},{"id":3,"name":"y","type":"int"}]}`
	for members, want := range map[string]string{
		point + `,"initial-default":{}`:       `{"x":4,"y":null}`,
		point + `,"initial-default":{"3":-1}`: `{"x":4,"y":-1}`,
		`"type":{"type":"list","element-id":2,"element":"decimal(4,2)"},"initial-default":["1.5"]`:                                 `[1.50]`,
		`"type":{"type":"map","key-id":2,"key":"string","value-id":3,"value":"int"},"initial-default":{"keys":["a"],"values":[1]}`: `{"a":1}`,
	} {
		s, err := openDocument([]byte("\ufeff" + withColumn(members)))
		if err != nil {
			t.Fatal(err)
		}
		if c := s.columns.fields[0]; page.Format(c.Type, c.Default) != want {
			t.Errorf("%s has the default %s, want %s", members, page.Format(c.Type, c.Default), want)
		}
	}
}

func TestRebase(t *testing.T) {
	for _, c := range [][4]string{
		{"s3://b/db/t", "", "s3a://b/db/t/data/x%20y", "s3://b/db/t/data/x%20y"},
		{"s3://b/db/t/", "/copy", "s3a://b/db/t/data/x", "/copy/data/x"},
		{"hdfs://nn:8020/w/t", "/copy", "/w/t/data/x", "/copy/data/x"},
		{"data/t", "s3://b/t", "data/t/x", "s3://b/t/x"},
		{"file:/w/db/t", "/copy/db/t", "file:///w/db/shared/x", "/copy/db/shared/x"},
		{"/w/t", "/copy", "/w/t2/x", "/w/t2/x"},
		{"/w/t", "/w/t/inner", "/w/t/data/x", "/w/t/inner/data/x"},
		{"/w/t/inner", "/w/t", "/w/t/inner/data/x", "/w/t/data/x"},
	} {
		if got := newRebaser(c[0], c[1]).locate(c[2]); got != c[3] {
			t.Errorf("moved from %q to %q, %s is at %s, want %s", c[0], c[1], c[2], got, c[3])
		}
	}
}

// vectorBlob frames positions below 65,536 as the Puffin and Roaring specifications say.
func vectorBlob(positions ...uint16) []byte {
	le := binary.LittleEndian
	body := le.AppendUint32(le.AppendUint64(slices.Clone(vectorMagic), 1), 0)
	body = le.AppendUint32(le.AppendUint32(body, 12346), 1)
	body = le.AppendUint32(le.AppendUint16(le.AppendUint16(body, 0), uint16(len(positions)-1)), 16)
	for _, position := range positions {
		body = le.AppendUint16(body, position)
	}
	return framed(body)
}

func framed(body []byte) []byte {
	return binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...), crc32.ChecksumIEEE(body))
}

func TestVector(t *testing.T) {
	blob := vectorBlob(1, 2, 700)
	positions, err := parseVector(blob)
	if err != nil {
		t.Fatal(err)
	}
	if got := bitmap.Mask(positions, false)(1, []int32{0, 2, 3, 698, 699, 700}); !slices.Equal(got, []int32{2, 3, 698, 700}) {
		t.Errorf("the live rows are %v", got)
	}
	for i := range blob {
		damaged := slices.Clone(blob)
		damaged[i]++
		for _, blob := range [][]byte{damaged, blob[:i]} {
			if _, err := parseVector(blob); !errors.Is(err, errs.Corrupt) {
				t.Errorf("damage at byte %d gives %v", i, err)
			}
		}
	}
}

func FuzzVector(f *testing.F) {
	blob := vectorBlob(1, 2, 700)
	f.Add(blob[4 : len(blob)-4])
	f.Fuzz(func(t *testing.T, body []byte) {
		positions, err := parseVector(framed(body))
		if err != nil {
			return
		}
		kept := bitmap.Mask(positions, false)(0, page.AllRows(nil, 1024))
		for row := range int32(1024) {
			if _, live := slices.BinarySearch(kept, row); live == positions.Contains(uint64(row)) {
				t.Fatalf("row %d is masked wrongly", row)
			}
		}
	})
}

func FuzzMetadata(f *testing.F) {
	seeds, _ := filepath.Glob("../../../testdata/iceberg/events/metadata/*.json")
	for _, name := range seeds {
		document, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(document)
	}
	f.Add(gzipped([]byte(withColumn(`"type":"decimal(9,2)","initial-default":"1e2"`)), 1))
	f.Add([]byte(`{"format-version":1,"schema":{"fields":[{"id":1,"name":"m","type":{"type":"map","key-id":2,"key":"uuid","value-id":3,"value":{"type":"struct","fields":[]}}}]},` +
		`"partition-spec":[{"name":"p","transform":"bucket[2]","source-id":2}],"properties":{"schema.name-mapping.default":"[{\"field-id\":1,\"names\":[\"m\"]}]"}}`))
	f.Fuzz(func(t *testing.T, document []byte) {
		s, err := openDocument(document)
		if err != nil {
			if _, classified := errors.AsType[*errs.Error](err); !classified {
				t.Fatalf("%v has no kind", err)
			}
			return
		}
		for _, c := range s.columns.fields {
			page.Format(c.Type, c.Default)
		}
		for _, name := range []string{"snapshots", "history", "metadata_log_entries", "refs", "properties"} {
			if _, err := s.Metadata(t.Context(), name); err != nil {
				t.Fatal(err)
			}
		}
		_, _ = s.Metadata(t.Context(), "partitions")
		for name := range s.Refs {
			_, _ = s.at(timetravel.Point{Kind: timetravel.Ref, Ref: name})
		}
		a := &attempt{parent: s.version, updates: []update{addSnapshot{&snapshotJSON{ID: 1}}, s.moveRef(mainBranch, 1)}}
		a.seal()
		if next, err := parseMetadata(a.next.spell()); err != nil || next.current().ID != 1 {
			t.Fatalf("a commit on top gives %s: %v", a.next.spell(), err)
		}
	})
}
