package readers

import (
	"math/rand/v2"
	"testing"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// cost scans a file, as if from a remote store or not, and returns the requests and bytes that it took.
func cost(t *testing.T, file table.File, remote bool, request table.ScanRequest, wantRows int) (requests, size int64) {
	t.Helper()
	if remote {
		data, _, err := file.Store.ReadAll(t.Context(), file.Path, file.Size)
		store := storage.New(env.New(env.Settings{}))
		store.Mount("far", storage.NewMemory(env.New(env.Settings{}).Clock))
		file.Store, file.Info = store, storage.Info{Path: "far://bucket/data", Size: file.Size}
		if err := storage.Put(t.Context(), store, file.Path, must(data, err)(t)); err != nil {
			t.Fatal(err)
		}
	}
	ctx, counters := env.WithCounters(t.Context())
	if lines := must(scanLines(ctx, request, table.Split{File: file}))(t); len(lines) != wantRows {
		t.Fatalf("got %d rows, want %d", len(lines), wantRows)
	}
	return counters.Get(env.Requests), counters.Get(env.BytesRead)
}

// wideFile has an ascending id and seven columns of noise, which does not compress.
func wideFile(t *testing.T, format table.Format, rows int) (table.File, []page.Field) {
	r, columns := rand.New(rand.NewPCG(9, 10)), make([]page.Field, 8)
	for i := range columns {
		columns[i] = page.Field{Name: string(rune('a' + i)), Type: page.Of(page.BigInt)}
	}
	p := page.NewPage(columns)
	for p.Len = 0; p.Len < rows; p.Len++ {
		p.Blocks[0].AppendInt(int64(p.Len))
		for _, block := range p.Blocks[1:] {
			block.AppendInt(r.Int64())
		}
	}
	return writeFile(t, format, columns, p), columns
}

func TestAScanFetchesLittleMoreThanItNeeds(t *testing.T) {
	const rows = 200_000
	for _, format := range []table.Format{table.Parquet, table.ORC} {
		file, columns := wideFile(t, format, rows)
		wanted := domain.Points(page.IntValue(123_456))
		lookup := table.ScanRequest{Columns: columns, Constraint: table.Constraint{
			Domain: domain.Of("a", wanted), Filters: []table.Filter{filterOn(columns[0], wanted.Contains)},
		}}
		for _, remote := range []bool{false, true} {
			requests, size := cost(t, file, remote, table.ScanRequest{Columns: columns[3:4]}, rows)
			t.Logf("%s, remote %v: one column of %d bytes takes %d requests, %d bytes", format, remote, file.Size, requests, size)
			if size > file.Size/6 || remote && requests > 3 {
				t.Error("one column of eight costs too much")
			}
			requests, size = cost(t, file, remote, lookup, 1)
			t.Logf("%s, remote %v: one row takes %d requests, %d bytes", format, remote, requests, size)
			if size > file.Size/4 || requests > 40 {
				t.Error("one row costs too much")
			}
		}
	}
}

func TestASmallFileTakesOneRequest(t *testing.T) {
	for _, format := range storedFormats {
		file, columns := wideFile(t, format, 2000)
		if requests, size := cost(t, file, true, table.ScanRequest{Columns: columns}, 2000); requests != 1 || size != file.Size {
			t.Errorf("%s: %d requests for %d of %d bytes", format, requests, size, file.Size)
		}
	}
}
