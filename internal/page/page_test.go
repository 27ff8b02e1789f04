package page

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"
)

func randomWide(r *rand.Rand) Int128 {
	magnitude := new(big.Int).Rsh(Int128{Hi: r.Int64(), Lo: r.Uint64()}.Big(), r.UintN(127))
	v, _ := Int128FromBig(magnitude)
	if r.IntN(2) == 0 {
		return v.Neg()
	}
	return v
}

func TestInt128AgreesWithBig(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		a, b := randomWide(r), randomWide(r)
		x, y := a.Big(), b.Big()
		check := func(op string, got Int128, ok bool, want *big.Int) {
			if fits := want.BitLen() <= 127; ok != fits || ok && got.Big().Cmp(want) != 0 {
				t.Fatalf("%v %s %v: got %v, %v", x, op, y, got.Big(), ok)
			}
		}
		sum, ok := a.Add(b)
		check("+", sum, ok, new(big.Int).Add(x, y))
		difference, ok := a.Sub(b)
		check("-", difference, ok, new(big.Int).Sub(x, y))
		product, ok := a.Mul(b)
		check("*", product, ok, new(big.Int).Mul(x, y))
		same, ok := Int128FromBytes(a.AppendBytes(nil, 0))
		check("through bytes", same, ok, x)
		if b.Sign() != 0 {
			quotient, remainder := a.QuoRem(b)
			check("/", quotient, true, new(big.Int).Quo(x, y))
			check("%", remainder, true, new(big.Int).Rem(x, y))
			rounded, _ := new(big.Int).SetString(new(big.Rat).SetFrac(x, y).FloatString(0), 10)
			check("rounded /", a.DivRound(b), true, rounded)
		}
		scale := r.IntN(MaxDecimal + 1)
		want := new(big.Rat).SetFrac(x, Pow10(scale).Big()).FloatString(scale)
		if got := string(AppendDecimal(nil, a, scale)); a.Fits(MaxDecimal) && got != want || a.Cmp(b) != x.Cmp(y) {
			t.Fatalf("%v at scale %d is %s, want %s", x, scale, got, want)
		}
	}
}

var someTypes = []*Type{
	Of(Boolean), Of(BigInt), Of(Double), DecimalOf(30, 2), Sized(Timestamp, 9), Of(Varchar),
	ArrayOf(ArrayOf(Of(Varchar))), RowOf(Field{Name: "a", Type: Of(BigInt)}, Field{Name: "b", Type: ArrayOf(Of(Double))}),
}

func randomValue(r *rand.Rand, t *Type) Value {
	n := r.Int64N(4)
	if r.IntN(5) == 0 {
		return Value{}
	}
	items := []Value{}
	switch t.Storage() {
	case StoreBool:
		return BoolValue(n > 1)
	case StoreInt:
		return IntValue(n)
	case StoreFloat:
		return FloatValue([]float64{0, math.Copysign(0, -1), math.NaN(), 1}[n])
	case StoreWide:
		return WideValue(Widen(n - 2))
	case StoreStamp:
		return StampValue(Stamp{Micros: n / 2, Nanos: int16(n % 2)})
	case StoreBytes:
		return TextValue(strconv.Itoa(123)[:n])
	case StoreList:
		for range n {
			items = append(items, randomValue(r, t.Fields[0].Type))
		}
		return ListValue(items)
	}
	for _, field := range t.Fields {
		items = append(items, randomValue(r, field.Type))
	}
	return RowValue(items)
}

// randomBlock returns a block of a random shape, and the values that it stands for.
func randomBlock(r *rand.Rand, t *Type, n int) (*Block, []Value) {
	values := make([]Value, n+1)
	for i := range values {
		values[i] = randomValue(r, t)
	}
	flat, meant := BlockOf(t, values...), make([]Value, n)
	switch r.IntN(3) {
	case 0:
		return flat.Slice(1, n+1), values[1:]
	case 1:
		for i := range meant {
			meant[i] = values[0]
		}
		return NewConstant(t, values[0], n), meant
	}
	ids := make([]int32, n)
	for i := range ids {
		ids[i] = r.Int32N(int32(n))
		meant[i] = values[ids[i]]
	}
	return &Block{Type: t, Len: n, Shape: Dictionary, IDs: ids, Dict: flat}, meant
}

func TestEveryShapeKeepsItsValues(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var reused, other Block // across types too, as a reader's buffers are
	for range 2000 {
		typ := someTypes[r.IntN(len(someTypes))]
		block, values := randomBlock(r, typ, 1+r.IntN(20))
		rows := make([]int32, r.IntN(30))
		for i := range rows {
			rows[i] = r.Int32N(int32(block.Len))
		}
		check := func(op string, got *Block, rows []int32) {
			for i, row := range rows {
				if got.Len != len(rows) || !got.Value(i).Identical(values[row]) {
					t.Fatalf("%s of %s in shape %d: row %d is %s, want %s", op, typ, block.Shape, i, Format(typ, got.Value(i)), Format(typ, values[row]))
				}
			}
		}
		all := AllRows(nil, block.Len)
		reused.Select(block, rows)
		check("Select", &reused, rows)
		other.Copy(&reused)
		check("Copy", &other, rows)
		check("Flatten", reused.Flatten(block), all)
		reused.Reset(typ)
		reused.AppendRange(block, 1, block.Len)
		reused.AppendRows(block, rows)
		check("Append", &reused, append(all[1:], rows...))
	}
}

func TestEqualRowsHashAlike(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		typ := someTypes[r.IntN(len(someTypes))]
		a, as := randomBlock(r, typ, 8)
		b, bs := randomBlock(r, typ, 8)
		aHashes, bHashes := make([]uint64, 8), make([]uint64, 8)
		Hash(a, aHashes)
		Hash(b, bHashes)
		for i := range 8 {
			if order := Compare(a, i, b, i); order != as[i].Compare(bs[i]) || order == 0 && aHashes[i] != bHashes[i] {
				t.Fatalf("%s against %s: order %d, hashes %x and %x", Format(typ, as[i]), Format(typ, bs[i]), order, aHashes[i], bHashes[i])
			}
		}
	}
}
