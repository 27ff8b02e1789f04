package delta

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/timetravel"
)

// protocolExample is the inline deletion vector that PROTOCOL.md shows, with the rows it gives for it.
const protocolExample = "wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L"

var protocolExampleRows = []int32{3, 4, 7, 11, 18, 29}

func TestProtocolsExampleVector(t *testing.T) {
	e := env.New(env.Settings{})
	deleted, err := newLog(Location{Env: e}).positions(t.Context(), &vector{StorageType: "i", PathOrInlineDv: protocolExample, SizeInBytes: 40, Cardinality: 6})
	if err != nil {
		t.Fatal(err)
	}
	if got := mask(deleted, true).Mask(0, page.AllRows(nil, 100)); !slices.Equal(got, protocolExampleRows) {
		t.Errorf("deleted rows %v, want %v", got, protocolExampleRows)
	}
	if got, want := mask(deleted, false).Mask(3, []int32{0, 2, 4, 5}), []int32{2, 5}; !slices.Equal(got, want) {
		t.Errorf("live rows %v, want %v", got, want)
	}
}

func TestZ85(t *testing.T) {
	for text, want := range map[string]string{"HelloWorld": "\x86\x4f\xd2\x6f\xb5\x59\xf7\x5b", "00001##093": "\x00\x00\x00\x01\x03\x00"} {
		if got, ok := decodeZ85(text); !ok || string(got) != want {
			t.Errorf("%s: got %x, want %x", text, got, want)
		}
	}
	for _, text := range []string{"Hell", "##09300001", "Hell~"} {
		if _, ok := decodeZ85(text); ok {
			t.Errorf("%s is accepted", text)
		}
	}
}

func FuzzVector(f *testing.F) {
	native, _ := decodeZ85(protocolExample)
	f.Add(native)
	ranges := roaring64.BitmapOf(1, 5, 1<<33)
	ranges.AddRange(100, 70000)
	ranges.RunOptimize()
	serialized, _ := ranges.ToBytes()
	f.Add(append([]byte{0xd1, 0xd3, 0x39, 0x64}, serialized...))
	f.Fuzz(func(t *testing.T, data []byte) {
		deleted, err := decodeBitmap(data)
		if err != nil {
			return
		}
		const first, count = 65000, 2000
		for _, row := range mask(deleted, false).Mask(first, page.AllRows(nil, count)) {
			if deleted.Contains(first + uint64(row)) {
				t.Fatalf("deleted row %d is kept", first+row)
			}
		}
	})
}

// FuzzLog plans a table of one commit: anything may be refused, but nothing may panic.
func FuzzLog(f *testing.F) {
	for _, pattern := range []string{"sales/apac/sales_data", "delta/*", "written/delta"} {
		paths, _ := filepath.Glob(filepath.Join("../../../testdata", pattern, logFolder, commitName(0)))
		for _, path := range paths {
			commit, err := os.ReadFile(path)
			if err != nil {
				f.Fatal(err)
			}
			f.Add(commit)
		}
	}
	f.Fuzz(func(t *testing.T, commit []byte) {
		e := env.New(env.Settings{})
		l := newLog(Location{Env: e, Store: storage.New(e), Dir: "mem://fuzz/t"})
		if err := storage.Put(t.Context(), l.Store, storage.Join(l.dir, commitName(0)), commit); err != nil {
			t.Fatal(err)
		}
		if err := planEverything(t, l); err != nil {
			if known, ok := errors.AsType[*errs.Error](err); !ok || known.Kind == errs.Internal {
				t.Fatal(err)
			}
		}
	})
}

func planEverything(t *testing.T, l *log) error {
	s, err := l.Snapshot(t.Context(), timetravel.Point{})
	if err != nil {
		return err
	}
	var wanted table.Constraint
	for _, column := range s.Definition().Columns {
		wanted.Domain = wanted.Domain.Intersect(domain.Of(domain.Path(column.Name), domain.NotNull()))
	}
	for split, err := range s.Splits(t.Context(), wanted) {
		if err == nil && split.Deletes != nil {
			_, err = split.Deletes(t.Context())
		}
		if err != nil {
			return err
		}
	}
	_, err = s.Stats(t.Context())
	return err
}
