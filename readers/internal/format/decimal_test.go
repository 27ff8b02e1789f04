package format

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
)

func TestWideDecimalsAreExactOrRefused(t *testing.T) {
	for stored, want := range map[[2]int]string{{76, 38}: "decimal(38,18)", {40, 38}: "decimal(38,36)", {50, 20}: "decimal(38,20)", {38, 38}: "decimal(38,38)"} {
		if got := DecimalType(stored[0], stored[1]).String(); got != want {
			t.Errorf("%v reads as %s, want %s", stored, got, want)
		}
	}
	power := func(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }
	random, typ, accepted := rand.New(rand.NewPCG(1, 2)), DecimalType(76, 38), 0
	for range 5000 {
		stored := big.NewInt(int64(random.Uint64()) >> random.IntN(64))
		stored.Mul(stored, power(random.IntN(57)))
		want, rest := new(big.Int).QuoRem(stored, power(20), new(big.Int))
		raw := new(big.Int).Mod(stored, new(big.Int).Lsh(big.NewInt(1), 256)).FillBytes(make([]byte, 32))
		got, err := Decimal(raw, 38, typ)
		if rest.Sign() != 0 || want.CmpAbs(power(38)) >= 0 {
			if !errors.Is(err, errs.Data) {
				t.Fatalf("%s read as %s (error: %v)", stored, got.Big(), err)
			}
		} else if accepted++; err != nil || got.Big().Cmp(want) != 0 {
			t.Fatalf("%s read as %s (error: %v)", stored, got.Big(), err)
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d values fitted", accepted)
	}
}
