//go:build unix

package ingest_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/ingest"
)

// BenchmarkAppend reports the CPU of Append divided by that of parquet-go's GenericWriter, with the
// same rows and codec, each at its own default level.
func BenchmarkAppend(b *testing.B) {
	type order struct {
		ID       int64     `parquet:"id"`
		Customer int64     `parquet:"customer"`
		Status   string    `parquet:"status"`
		Note     string    `parquet:"note"`
		Total    float64   `parquet:"total"`
		Paid     bool      `parquet:"paid"`
		At       time.Time `parquet:"at,timestamp(microsecond)"`
	}
	random, rows := rand.New(rand.NewPCG(1, 2)), make([]order, 1_000_000)
	for i := range rows {
		rows[i] = order{
			int64(i), random.Int64N(100_000), []string{"new", "paid", "sent"}[random.IntN(3)], fmt.Sprintf("order %x", random.Uint64()),
			float64(random.IntN(100_000)) / 100, i%3 == 0, time.UnixMilli(1_700_000_000_000 + int64(i)*37),
		}
	}
	for format, codec := range map[string]compress.Codec{"delta": &parquet.Snappy, "iceberg": &parquet.Zstd} {
		b.Run(format, func(b *testing.B) {
			dir := b.TempDir()
			db := testkit.Open(b, dir)
			testkit.Run(b, db, `CREATE TABLE t (id bigint, customer bigint, status varchar, note varchar, total double, paid boolean,
				at timestamp(6) with time zone) WITH (table_type = '`+format+`')`)
			var ours, theirs time.Duration
			for b.Loop() {
				ours += testkit.CPUTime(b, func() { testkit.Must(b, errorOf(ingest.Append(b.Context(), db, "t", rows))) })
				theirs += testkit.CPUTime(b, func() {
					testkit.Must(b, parquet.WriteFile(filepath.Join(b.TempDir(), "peer"), rows, parquet.Compression(codec)))
				})
			}
			b.ReportMetric(float64(ours)/float64(theirs), "cpu/parquet-go")
			b.ReportMetric(float64(b.N*len(rows))/ours.Seconds(), "rows/cpu-s")
		})
	}
}
