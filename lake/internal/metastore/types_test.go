package metastore

import (
	"slices"
	"strings"
	"testing"
)

// The answers are how Trino describes such columns, but for the precision of a timestamp.
var typeSpellings = map[string]string{
	"INT":                                   "integer",
	"decimal":                               "decimal(10,0)",
	"decimal( 5 , 2 )":                      "decimal(5,2)",
	"array<varchar(3)>":                     "array(varchar(3))",
	"map<string, array<float>>":             "map(varchar, array(real))",
	"struct<A:char(2),`b`: timestamp>":      "row(A char(2), b timestamp(9))",
	"uniontype<bigint,struct<x:binary>>":    "row(tag tinyint, field0 bigint, field1 row(x varbinary))",
	"array<timestamp with local time zone>": "array(timestamp(9) with time zone)",
}

func TestParseType(t *testing.T) {
	for text, want := range typeSpellings {
		if got, err := ParseType(text); err != nil || got.String() != want {
			t.Errorf("%s is %v (error: %v), want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "array<int", "array<int,int>", "map<int>", "struct<a>", "struct<>", "decimal(39,0)", "decimal(2,3)", "int>", "char(0)", strings.Repeat("array<", 1e5)} {
		if got, err := ParseType(text); err == nil {
			t.Errorf("%.20s is %s", text, got)
		}
	}
}

func FuzzType(f *testing.F) {
	for text := range typeSpellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := ParseType(text)
		if err != nil {
			return
		}
		if name, err := TypeName(parsed); err == nil {
			if again, err := ParseType(name); err != nil || NearestTypeName(again) != name {
				t.Errorf("%q is spelt %q, which reads as %v (error: %v)", text, name, again, err)
			}
		}
	})
}

func FuzzPartitionName(f *testing.F) {
	f.Add("a/b=c", "100%")
	f.Add("%2F", "é\x00")
	f.Fuzz(func(t *testing.T, a, b string) {
		if a == "" || b == "" {
			return
		}
		name := PartitionName([]Column{{Name: "x=/"}, {Name: "y"}}, []string{a, b})
		if got, err := PartitionValues(name, 2); err != nil || !slices.Equal(got, []string{a, b}) {
			t.Errorf("%q reads as %q (error: %v)", name, got, err)
		}
	})
}
