package agg

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/sample"
)

var double = page.Of(page.Double)

func TestMergedStatisticsMatchTheirDefinitions(t *testing.T) {
	s, x, y := sample.New(1), page.NewBlock(double), page.NewBlock(double)
	const n = 900.0
	for row := range int(n) {
		v := s.ExpFloat64() + float64(row)/300 // so that the pieces differ in their means
		x.AppendFloat(v)
		y.AppendFloat(2*v + s.NormFloat64())
	}
	moment := func(xPower, yPower float64) (sum float64) {
		var meanX, meanY float64
		for row, v := range x.Floats {
			meanX, meanY = meanX+v/n, meanY+y.Floats[row]/n
		}
		for row, v := range x.Floats {
			sum += math.Pow(v-meanX, xPower) * math.Pow(y.Floats[row]-meanY, yPower) / n
		}
		return sum
	}
	for name, want := range map[string]float64{
		"var_pop":    moment(2, 0),
		"skewness":   moment(3, 0) / math.Pow(moment(2, 0), 1.5),
		"kurtosis":   (n - 1) / (n - 2) / (n - 3) * ((n+1)*moment(4, 0)/moment(2, 0)/moment(2, 0) - 3*(n-1)),
		"corr":       moment(1, 1) / math.Sqrt(moment(2, 0)*moment(0, 2)),
		"regr_slope": moment(1, 1) / moment(2, 0),
	} {
		rows := page.Page{Blocks: []*page.Block{y, x}[2-aggregates[name].minArgs:]}
		got, err := inPages(t, name, rows.Slice(0, 0), rows.Slice(0, 100), rows.Slice(100, 101), rows.Slice(101, n))
		if err != nil || !(math.Abs(got.Float()/want-1) < 1e-10) {
			t.Errorf("%s: got %v, %v; want %v", name, got.Float(), err, want)
		}
	}
}

func TestAPercentileIsWithinHalfAPercentOfItsRank(t *testing.T) {
	s := sample.New(1)
	for shape, draw := range map[string]func(row int) float64{
		"skewed":  func(int) float64 { return math.Exp(3 * s.NormFloat64()) },
		"rising":  func(row int) float64 { return float64(row) },
		"falling": func(row int) float64 { return float64(-row) },
	} {
		b := page.NewBlock(double)
		for row := range 30000 {
			b.AppendFloat(draw(row))
		}
		sorted := slices.Sorted(slices.Values(b.Floats))
		for _, fraction := range []float64{0, 0.001, 0.3, 0.5, 0.99, 1} {
			rows := page.Page{Blocks: []*page.Block{b, page.NewConstant(double, page.FloatValue(fraction), b.Len)}}
			got, err := inPages(t, "approx_percentile", rows.Slice(0, 500), rows.Slice(500, 9000), rows.Slice(9000, b.Len))
			rank, _ := slices.BinarySearch(sorted, got.Float())
			if err != nil || math.Abs(float64(rank)/float64(b.Len)-fraction) > 0.005 {
				t.Errorf("%s at %v: got %v, of rank %d, and %v", shape, fraction, got.Float(), rank, err)
			}
		}
	}
}

func TestMaxLetsGoOfBeatenValues(t *testing.T) {
	const size = 100 << 10
	text := page.Of(page.Varchar)
	p := newPicker(greatest, text)
	p.Grow(1)
	for length := size; length < size+200; length++ {
		if err := p.Add([]int32{0}, []*page.Block{page.BlockOf(text, page.TextValue(strings.Repeat("x", length)))}); err != nil || p.Size() > 12*size {
			t.Fatalf("it holds %d bytes, %v", p.Size(), err)
		}
	}
}
