package iceberg

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
)

func scalar(t *testing.T, typeName, text string) (*page.Type, page.Value) {
	t.Helper()
	_, typ, err := parsePrimitive(typeName)
	if err != nil {
		t.Fatal(err)
	}
	v, ok := parseScalar(typ, text)
	if !ok {
		t.Fatalf("%q is not a %s", text, typeName)
	}
	return typ, v
}

// The hashes are those of the specification's Appendix B.
func TestBucketHash(t *testing.T) {
	for _, c := range []struct {
		typeName, text string
		want           int32
	}{
		{"int", "34", 2017239379},
		{"long", "34", 2017239379},
		{"decimal(9,2)", "14.20", -500754589},
		{"decimal(38,2)", "14.20", -500754589},
		{"date", "2017-11-16", -653330422},
		{"time", "22:31:08", -662762989},
		{"timestamp", "2017-11-16T22:31:08", -2047944441},
		{"timestamp", "2017-11-16T22:31:08.000001", -1207196810},
		{"timestamptz", "2017-11-16T14:31:08-08:00", -2047944441},
		{"timestamp_ns", "2017-11-16T22:31:08.000001001", -1207196810},
		{"string", "iceberg", 1210000089},
		{"uuid", "f79c3e09-677c-4bbd-a479-3f349cb785e7", 1488055340},
		{"fixed[4]", "00010203", -188683207},
	} {
		if got := int32(bucketHash(scalar(t, c.typeName, c.text))); got != c.want {
			t.Errorf("%s %s hashes to %d, want %d", c.typeName, c.text, got, c.want)
		}
	}
}

func TestTransformResults(t *testing.T) {
	for _, c := range [][4]string{
		{"truncate[10]", "int", "1", "0"},
		{"truncate[10]", "long", "-1", "-10"},
		{"truncate[50]", "decimal(9,2)", "10.65", "10.50"},
		{"truncate[50]", "decimal(30,2)", "-0.01", "-0.50"},
		{"truncate[3]", "string", "icéberg", "icé"},
		{"truncate[3]", "binary", "0102030405", "AQID"},
		{"year", "date", "1969-12-31", "1969"},
		{"month", "timestamp", "1969-12-31T23:59:59.999999", "1969-12"},
		{"day", "timestamptz", "2024-03-01T00:30:00+01:00", "2024-02-29"},
		{"hour", "timestamp_ns", "1969-12-31T23:59:59.999999999", "1969-12-31-23"},
		{"void", "int", "7", "null"},
	} {
		typ, v := scalar(t, c[1], c[2])
		tr := parseTransform(c[0], typ)
		if got := tr.describe(typ, tr.apply(typ, v)); got != c[3] {
			t.Errorf("%s of %s is %s, want %s", c[0], c[2], got, c[3])
		}
	}
}

func TestUnknownTransforms(t *testing.T) {
	for _, text := range []string{"zorder", "bucket", "bucket[0]", "truncate[99999999999]", "hour", ""} {
		if got := parseTransform(text, page.Of(page.Date)); got != (transform{}) {
			t.Errorf("%q on a date is %v, want it unknown", text, got)
		}
	}
}

func randomValue(r *rand.Rand, t *page.Type) page.Value {
	n := r.Int64() >> r.IntN(64)
	if r.IntN(20) == 0 {
		n = math.MaxInt64 - r.Int64N(5)
	}
	if r.IntN(2) == 0 {
		n = ^n
	}
	switch t.Kind {
	case page.Integer:
		return page.IntValue(n >> 32)
	case page.Date:
		return page.IntValue(n % 1e6)
	case page.Decimal:
		return page.DecimalValue(t, page.Widen(n%1e9))
	case page.Timestamp:
		if inNanos(t) {
			return page.StampValue(page.StampFromNanos(n))
		}
		return page.StampValue(page.Stamp{Micros: n})
	case page.Varchar, page.Varbinary:
		var text string
		for range r.IntN(6) {
			text += []string{"a", "b", "é", "\U0010ffff", "\x7f", "\xff"}[r.IntN(5+int(t.Kind-page.Varchar)/2)]
		}
		return page.TextValue(text)
	}
	return page.IntValue(n)
}

// A partition must never be pruned by a filter for a value that lies in it.
func TestPartitionsAdmitTheirValues(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	types := []*page.Type{intType, longType, stringType, binaryType, page.DecimalOf(9, 2), page.DecimalOf(30, 2), primitives["date"], primitives["timestamp"], primitives["timestamp_ns"]}
	for _, text := range []string{identity, "bucket[7]", "truncate[1]", "truncate[3]", "truncate[1000]", year, month, day, hour} {
		for _, typ := range types {
			key := &partitionKey{transform: parseTransform(text, typ), source: &column{Field: page.Field{Type: typ}}}
			if key.transform == (transform{}) {
				continue
			}
			pruned := 0
			for range 2000 {
				v, other := randomValue(r, typ), randomValue(r, typ)
				test := keyTest{key: key, set: domain.Points(v)}
				if key.transform.name == bucket {
					test.set = key.buckets(test.set)
				}
				own, foreign := key.transform.apply(typ, v), key.transform.apply(typ, other)
				least, most := widened(own, own, foreign, foreign)
				if !test.mayMatch(domain.Exactly(own)) || !test.mayMatch(domain.Bounds{Min: least, Max: most}) {
					t.Fatalf("%s of %s: %s is pruned from its own partition", text, typ, page.Format(typ, v))
				}
				if !test.mayMatch(domain.Exactly(foreign)) {
					pruned++
				}
			}
			if pruned < 200 {
				t.Errorf("%s of %s pruned only %d of 2000 other partitions", text, typ, pruned)
			}
		}
	}
}

func TestShortenedBoundsEnclose(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, typ := range []*page.Type{stringType, binaryType} {
		for range 2000 {
			v := randomValue(r, typ)
			lower, upper := shortened(typ, v, v, "truncate(2)")
			if lower.IsNull() || lower.Compare(v) > 0 || upper.Compare(v) < 0 || len(upper.Text()) > 8 {
				t.Fatalf("%q is not within %q and %q", v.Text(), lower.Text(), upper.Text())
			}
		}
	}
}

func TestBinaryForm(t *testing.T) {
	for _, c := range []struct {
		typeName, text, stored string
		promoted               bool
	}{
		{"int", "-2", "\xfe\xff\xff\xff", false},
		{"long", "-2", "\xfe\xff\xff\xff", true},
		{"long", "258", "\x02\x01\x00\x00\x00\x00\x00\x00", false},
		{"float", "1.5", "\x00\x00\xc0\x3f", false},
		{"double", "1.5", "\x00\x00\xc0\x3f", true},
		{"decimal(9,2)", "1.28", "\x00\x80", false},
		{"decimal(38,0)", "-1", "\xff", false},
		{"time", "00:00:00.000001", "\x01\x00\x00\x00\x00\x00\x00\x00", false},
		{"timestamp_ns", "1970-01-02", "\x01\x00\x00\x00", true},
		{"boolean", "true", "\x01", false},
	} {
		typ, v := scalar(t, c.typeName, c.text)
		if got := decodeValue(typ, c.stored); !got.Identical(v) {
			t.Errorf("%s %x reads as %s, want %s", c.typeName, c.stored, page.Format(typ, got), c.text)
		}
		if got := encodeValue(typ, v).Text(); !c.promoted && got != c.stored {
			t.Errorf("%s %s is stored as %x, want %x", c.typeName, c.text, got, c.stored)
		}
	}
}
