package readers

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// A sample is a row whose columns drift upwards with noise, so that statistics can rule ranges out.
type sample struct {
	ID     int64    `parquet:"id"`
	Small  *int32   `parquet:"small,optional"`
	Ratio  *float32 `parquet:"ratio,optional"`
	Word   *string  `parquet:"word,optional,dict"`
	Amount int64    `parquet:"amount,decimal(2:12)"`
	At     int64    `parquet:"at,timestamp(microsecond)"`
	Place  *place   `parquet:"place,optional"`
	Tags   []int64  `parquet:"tags,list"`
}

type place struct {
	Zip int64 `parquet:"zip"`
}

func sampleColumns(widened bool) []page.Field {
	small, ratio, word := page.Of(page.Integer), page.Of(page.Real), page.Of(page.Varchar)
	amount, at := page.DecimalOf(12, 2), page.Sized(page.TimestampTZ, 6)
	if widened {
		small, ratio, word = page.Of(page.BigInt), page.Of(page.Double), page.Sized(page.Varchar, 3)
		amount, at = page.DecimalOf(30, 2), page.Sized(page.TimestampTZ, 3)
	}
	return []page.Field{
		{Name: "id", Type: page.Of(page.BigInt)}, {Name: "small", Type: small}, {Name: "ratio", Type: ratio},
		{Name: "word", Type: word}, {Name: "amount", Type: amount}, {Name: "at", Type: at},
		{Name: "place", Type: page.RowOf(page.Field{Name: "zip", Type: page.Of(page.BigInt)})},
		{Name: "tags", Type: page.ArrayOf(page.Of(page.BigInt))},
	}
}

func randomSamples(r *rand.Rand, n int) ([]sample, *page.Page) {
	samples, rows := make([]sample, n), page.NewPage(sampleColumns(false))
	for i := range samples {
		drift := func() int64 { return int64(i*100/n + r.IntN(3) - 20) }
		present := func(column int) bool { return (i*7/n+column)%4 != 0 && (i < n/2 || r.IntN(10) > 0) }
		s := sample{ID: int64(i), Amount: drift() * 1001, At: 1e9 + drift()*700}
		values := []page.Value{page.IntValue(s.ID), {}, {}, {}, page.IntValue(s.Amount), page.StampValue(page.Stamp{Micros: s.At}), {}, {}}
		if present(0) {
			s.Small = new(int32(drift() * 2))
			values[1] = page.IntValue(int64(*s.Small))
		}
		if present(1) {
			s.Ratio = new(float32(drift()) / 10)
			if r.IntN(n/4) == 0 {
				*s.Ratio = float32(math.NaN())
			}
			values[2] = page.FloatValue(float64(*s.Ratio))
		}
		if present(2) {
			s.Word = new(fmt.Sprintf("é%03d", drift()+20))
			values[3] = page.TextValue(*s.Word)
		}
		if present(3) {
			s.Place = &place{drift()}
			values[6] = page.RowValue([]page.Value{page.IntValue(s.Place.Zip)})
		}
		tags := []page.Value{}
		for range r.IntN(3) {
			s.Tags = append(s.Tags, drift())
			tags = append(tags, page.IntValue(s.Tags[len(s.Tags)-1]))
		}
		values[7] = page.ListValue(tags)
		samples[i] = s
		rows.AppendRow(values...)
	}
	return samples, rows
}

// finelyIndexed has parquet-go write small pages, with a page index and bloom filters.
func finelyIndexed(t testing.TB, samples []sample, groupRows, pageBytes int) table.File {
	var out bytes.Buffer
	w := parquet.NewGenericWriter[sample](&out, parquet.MaxRowsPerRowGroup(int64(groupRows)), parquet.PageBufferSize(pageBytes),
		parquet.BloomFilters(parquet.SplitBlockFilter(10, "small"), parquet.SplitBlockFilter(10, "ratio"), parquet.SplitBlockFilter(10, "amount")))
	for some := range slices.Chunk(samples, 16) {
		must(w.Write(some))(t)
	}
	file := memoryFile(table.Parquet)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	if err := storage.Put(t.Context(), file.Store, file.Path, out.Bytes()); err != nil {
		t.Fatal(err)
	}
	return file
}

func readAll(t *testing.T, columns []page.Field, file table.File) *page.Page {
	all := page.NewPage(columns)
	scanner := must(Scan(t.Context(), table.ScanRequest{Env: env.New(env.Settings{}), Columns: columns}))(t)
	err := page.Drain(t.Context(), scanner.Read(table.SplitsOf(table.Split{File: file})), func(p *page.Page) error {
		for i, block := range p.Blocks {
			all.Blocks[i].AppendRange(block, 0, p.Len)
		}
		all.Len += p.Len
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// A condition is a random set of values for one leaf.
type condition struct {
	column int
	set    domain.Set
}

func (c condition) leaf(v page.Value) page.Value {
	if v.Storage() == page.StoreRow {
		return v.Items()[0]
	}
	return v
}

func randomCondition(r *rand.Rand, all *page.Page) condition {
	c := condition{column: r.IntN(7)}
	pick := func() page.Value { return c.leaf(all.Blocks[c.column].Value(r.IntN(all.Len))) }
	switch r.IntN(4) {
	case 0:
		c.set = domain.Points(pick(), pick())
	case 1:
		c.set = domain.Points(pick()).Complement().WithNull(r.IntN(2) == 0)
	default:
		c.set = domain.Ranges(domain.Range{Low: pick(), High: pick(), LowOpen: r.IntN(2) == 0, HighOpen: r.IntN(2) == 0})
		c.set = c.set.WithNaN(r.IntN(4) == 0)
	}
	return c
}

func TestSkippingChangesNoAnswer(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	samples, rows := randomSamples(r, 3000)
	_, many := randomSamples(r, 32_000) // ORC indexes every 10,000 rows
	for _, c := range []struct {
		name    string
		file    table.File
		written *page.Page
		trials  int
	}{
		{"Parquet", finelyIndexed(t, samples, 500, 256), rows, 300},
		{"ORC", writeFile(t, table.ORC, sampleColumns(false), many), many, 30},
		{"Avro", writeFile(t, table.Avro, sampleColumns(false), rows), rows, 10},
	} {
		t.Run(c.name, func(t *testing.T) {
			scanned := 0
			if testing.Short() {
				c.trials = c.trials/10 + 5
			}
			for _, widened := range []bool{false, true} {
				columns := sampleColumns(widened)
				all := readAll(t, columns, c.file)
				for i := 0; !widened && i < c.written.Len; i++ {
					if got, want := jsonLine(all, i), jsonLine(c.written, i); got != want {
						t.Fatalf("row %d is %s, want %s", i, got, want)
					}
				}
				for range c.trials {
					scanned += checkRandomScan(t, r, c.file, columns, all)
				}
			}
			if c.file.Format != table.Avro && scanned > 2*c.trials*c.written.Len*3/4 {
				t.Errorf("%d rows were scanned: too little was skipped for the test to mean much", scanned)
			}
		})
	}
}

// checkRandomScan compares a scan that may skip with the rows of a full one that pass the conditions.
// It returns the number of rows that were not skipped.
func checkRandomScan(t *testing.T, r *rand.Rand, file table.File, columns []page.Field, all *page.Page) (scanned int) {
	request := table.ScanRequest{Env: env.New(env.Settings{BatchRows: []int{3, 17, 1024}[r.IntN(3)], Poison: true}), Columns: columns}
	conditions := []condition{randomCondition(r, all), randomCondition(r, all)}[:1+r.IntN(2)]
	for _, c := range conditions {
		field := columns[c.column]
		path := append([]string{field.Name}, page.Names(field.Type.Fields)...)
		request.Constraint.Domain = request.Constraint.Domain.Intersect(domain.Of(domain.Path(path...), c.set))
		request.Constraint.Filters = append(request.Constraint.Filters, filterOn(field, func(v page.Value) bool { return c.set.Contains(c.leaf(v)) }))
	}
	every := int64(2 + r.IntN(50))
	split := table.Split{File: file, Deletes: func(context.Context) (table.Deletes, error) {
		return table.Deletes{Mask: func(first int64, rows []int32) []int32 {
			scanned += len(rows)
			return slices.DeleteFunc(rows, func(row int32) bool { return (first+int64(row))%every == 0 })
		}}, nil
	}}
	var want []string
	for i := range all.Len {
		fails := func(c condition) bool { return !c.set.Contains(c.leaf(all.Blocks[c.column].Value(i))) }
		if int64(i)%every != 0 && !slices.ContainsFunc(conditions, fails) {
			want = append(want, jsonLine(all, i))
		}
	}
	if got, err := scanLines(t.Context(), request, split); err != nil || !slices.Equal(got, want) {
		t.Fatalf("%+v: got %d rows, want %d: %v", conditions, len(got), len(want), err)
	}
	if held := request.Env.Reserved(); held != 0 {
		t.Fatalf("%d bytes are still reserved", held)
	}
	return scanned
}
