package laketest_test

import (
	"testing"
	"time"

	"github.com/lakesql/lakesql/lake/laketest"
)

type price struct {
	Product string
	Cents   int
}

func TestLastYearsPrice(t *testing.T) {
	lake := laketest.InMemory(t)
	lake.At(time.Date(2023, 1, 1, 0, 0, 0, 0, time.UTC)).Create("prices", laketest.Delta, []price{{"kettle", 3990}})
	lake.At(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).Replace("prices", []price{{"kettle", 4490}})

	var cents int
	err := lake.DB.QueryRow(`SELECT cents FROM "prices@t2023-06-30"`).Scan(&cents)
	if cents != 3990 || err != nil {
		t.Errorf("got %d, %v", cents, err)
	}
}
