package gormlake

import (
	"strings"
	"testing"
)

func TestQuoteTo(t *testing.T) {
	for name, want := range map[string]string{
		`shop.orders`:                   `"shop"."orders"`,
		`orders.*`:                      `"orders".*`,
		`orders@t2021-11-18T09:45:00.5`: `"orders@t2021-11-18T09:45:00.5"`,
		`shop."x.parquet"`:              `"shop"."x.parquet"`,
		`a" OR "b`:                      `"a"" OR ""b"`,
		`"a" OR "b"`:                    `"""a"" OR ""b"""`,
	} {
		var got strings.Builder
		if new(dialector).QuoteTo(&got, name); got.String() != want {
			t.Errorf("%s: got %s, want %s", name, &got, want)
		}
	}
}
