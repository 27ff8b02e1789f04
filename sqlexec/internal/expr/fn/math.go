package fn

import (
	"math"
	"math/rand/v2"
	"sort"
	"strconv"

	"github.com/lakesql/lakesql/internal/page"
)

var mathematics = []overload{
	{sig: "abs(int) -> int", doc: "The magnitude.", quick: quickAbs, row: func(k *Kernel) error { return k.putExact(k.decimal(0).Abs()) }},
	{sig: "abs(decimal) -> decimal", quick: quickAbs, traits: total, row: func(k *Kernel) error { return k.putDecimal(k.decimal(0).Abs(), true) }},
	ofFloat("abs(float) -> float", "", math.Abs),
	{sig: "sign(int) -> int", doc: "-1, 0 or 1.", row: exactSign, traits: total},
	{sig: "sign(decimal) -> decimal", row: exactSign, traits: total,
		types: func([]*page.Type) (*page.Type, error) { return page.DecimalOf(1, 0), nil }},
	ofFloat("sign(float) -> float", "", floatSign),
	{sig: "round(int, bigint?) -> int", doc: "Rounds half away from zero, to so many places after the point.", row: roundInt},
	{sig: "round(decimal) -> decimal", row: wholeDecimal, quick: quickRound, types: wholeType(1), traits: total},
	{sig: "round(decimal, bigint) -> decimal", row: roundDecimal, quick: quickRound, types: roundedType},
	{sig: "round(float, bigint?) -> float", row: roundFloat, traits: total},
	{sig: "ceil|ceiling|floor|truncate(int) -> int", doc: "The whole number above, below, or towards zero.", row: identity, traits: total},
	{sig: "ceil|ceiling|floor(decimal) -> decimal", row: wholeDecimal, types: wholeType(1), traits: total},
	{sig: "truncate(decimal) -> decimal", row: wholeDecimal, types: wholeType(0), traits: total},
	{sig: "truncate(decimal, bigint) -> decimal", row: roundDecimal, traits: total},
	ofFloat("ceil|ceiling(float) -> float", "", math.Ceil),
	ofFloat("floor(float) -> float", "", math.Floor),
	ofFloat("truncate(float) -> float", "", math.Trunc),
	ofFloat("sqrt(double) -> double", "The square root.", math.Sqrt),
	ofFloat("cbrt(double) -> double", "The cube root.", math.Cbrt),
	ofFloat("exp(double) -> double", "e to the given power.", math.Exp),
	ofFloat("ln(double) -> double", "The natural logarithm.", ln),
	ofFloat("log2(double) -> double", "The logarithm to base 2.", math.Log2),
	ofFloat("log10(double) -> double", "The logarithm to base 10.", log10),
	ofTwoFloats("log", "The logarithm of the second to the base of the first.", func(base, x float64) float64 { return ln(x) / ln(base) }),
	ofTwoFloats("pow|power", "The first to the power of the second.", power),
	ofFloat("sin(double) -> double", "Trigonometry, in radians.", math.Sin),
	ofFloat("cos(double) -> double", "", math.Cos),
	ofFloat("tan(double) -> double", "", math.Tan),
	ofFloat("asin(double) -> double", "", math.Asin),
	ofFloat("acos(double) -> double", "", math.Acos),
	ofFloat("atan(double) -> double", "", math.Atan),
	ofTwoFloats("atan2", "", math.Atan2),
	ofFloat("sinh(double) -> double", "", math.Sinh),
	ofFloat("cosh(double) -> double", "", math.Cosh),
	ofFloat("tanh(double) -> double", "", math.Tanh),
	ofFloat("degrees(double) -> double", "Converts an angle.", func(x float64) float64 { return x * (180 / math.Pi) }),
	ofFloat("radians(double) -> double", "", func(x float64) float64 { return x * (math.Pi / 180) }),
	constant("pi", "Constants.", math.Pi),
	constant("e", "", math.E),
	constant("nan", "", math.NaN()),
	constant("infinity", "", math.Inf(1)),
	floatTest("is_nan", "Classifies a value.", math.IsNaN),
	floatTest("is_infinite", "", func(x float64) bool { return math.IsInf(x, 0) }),
	floatTest("is_finite", "", isFinite),
	{sig: "rand|random() -> double", doc: "At least 0 and below 1.", traits: volatile | total,
		row: func(k *Kernel) error { return k.putFloat(rand.Float64()) }},
	{sig: "rand|random(int, int?) -> int", doc: "Below the last argument, and at least 0 or the first.", row: randomInt, traits: volatile},
	{sig: "from_base(varchar, bigint) -> bigint", doc: "Reads or spells a number in a base from 2 to 36.", row: fromBase},
	{sig: "to_base(bigint, bigint) -> varchar", row: toBase},
	{sig: "width_bucket(double, double, double, bigint) -> bigint", row: equalBucket,
		doc: "The bucket of the first argument, among so many of equal width between two bounds."},
	{sig: "width_bucket(double, array(double)) -> bigint", row: listedBucket, doc: "The same, for ascending bounds."},
	{sig: "wilson_interval_lower|wilson_interval_upper(double, double, double) -> double", row: wilson,
		doc: "A bound of the Wilson score interval, from successes, trials and a z-score."},
	{sig: "cosine_similarity(map(varchar, double), map(varchar, double)) -> double", row: cosineSimilarity, traits: total,
		doc: "Of two sparse vectors."},
	{sig: "cosine_similarity|cosine_distance|dot_product|euclidean_distance(array(double), array(double)) -> double", row: compareVectors,
		doc: "Of two dense vectors. NULL if an element is."},
	{sig: "beta_cdf|inverse_beta_cdf(double, double, double) -> double", row: beta, doc: "The beta distribution with a and b, at a value or a probability."},
	{sig: "normal_cdf|inverse_normal_cdf(double, double, double) -> double", row: normal,
		doc: "The normal distribution with a mean and a deviation, at a value or a probability."},
}

func ofFloat(sig, doc string, f func(float64) float64) overload {
	return overload{sig: sig, doc: doc, traits: total, row: func(k *Kernel) error { return k.putFloat(f(k.float(0))) }}
}

func ofTwoFloats(name, doc string, f func(a, b float64) float64) overload {
	return overload{sig: name + "(double, double) -> double", doc: doc, traits: total,
		row: func(k *Kernel) error { return k.putFloat(f(k.float(0), k.float(1))) }}
}

func floatTest(name, doc string, f func(float64) bool) overload {
	return overload{sig: name + "(double) -> boolean", doc: doc, traits: total, row: func(k *Kernel) error { return k.putBool(f(k.float(0))) }}
}

func constant(name, doc string, v float64) overload {
	return overload{sig: name + "() -> double", doc: doc, traits: total, row: func(k *Kernel) error { return k.putFloat(v) }}
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// ln is rounded correctly almost always, as Java's is. math.Log is a bit off for 3, and ceil(log(3, 9)) would show it.
func ln(x float64) float64 {
	if !(x > 0) || !isFinite(x) {
		return math.Log(x)
	}
	const ln2High, ln2Low = 0x1.62e42feep-1, math.Ln2 - 0x1.62e42feep-1
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = 2*m, exponent-1
	}
	// ln(m) is twice s + s³/3 + s⁵/5 + …, of which only s needs more digits than a float has.
	f, k := m-1, float64(exponent)
	s := f / (m + 1)
	sLow := math.FMA(-s, f, f-2*s) / (m + 1)
	z := s * s
	w := z * z
	tail := z*(1./3+w*(1./7+w*(1./11+w*(1./15+w*(1./19+w*(1./23)))))) + w*(1./5+w*(1./9+w*(1./13+w*(1./17+w*(1./21)))))
	rough := k*ln2High + 2*s
	rest := k*ln2High - rough + 2*s + (2*(s*tail+sLow*(1+z)) + k*ln2Low)
	return rough + rest
}

// log10 is exact at powers of ten, where math.Log10 can fall just short and floor would show it.
func log10(x float64) float64 {
	v := math.Log10(x)
	if whole := math.Round(v); isFinite(v) && math.Pow10(int(whole)) == x {
		return whole
	}
	return v
}

// power is Java's, for which 1 is no exception to the rules for NaN and infinity.
func power(x, y float64) float64 {
	if math.Abs(x) == 1 && !isFinite(y) {
		return math.NaN()
	}
	return math.Pow(x, y)
}

func exactSign(k *Kernel) error { return k.putInt(int64(k.decimal(0).Sign())) }

func floatSign(x float64) float64 {
	if x == 0 || math.IsNaN(x) {
		return x
	}
	return math.Copysign(1, x)
}

func randomInt(k *Kernel) error {
	low, high := int64(0), k.int(len(k.args)-1)
	if k.has(1) {
		low = k.int(0)
	}
	if low >= high {
		return k.fail("the bound must be above %d", low)
	}
	return k.putInt(low + int64(rand.Uint64N(uint64(high-low))))
}

func (k *Kernel) radix() (int, error) {
	if radix := k.int(1); radix >= 2 && radix <= 36 {
		return int(radix), nil
	}
	return 0, k.fail("the radix must be between 2 and 36")
}

func fromBase(k *Kernel) error {
	radix, err := k.radix()
	if err != nil {
		return err
	}
	n, err := strconv.ParseInt(k.text(0), radix, 64)
	if err != nil {
		return k.fail("not a valid base-%d number: %.100s", radix, k.text(0))
	}
	return k.putInt(n)
}

func toBase(k *Kernel) error {
	radix, err := k.radix()
	if err != nil {
		return err
	}
	return k.putData(strconv.AppendInt(k.out.Data, k.int(0), radix))
}

func equalBucket(k *Kernel) error {
	x, from, to, buckets := k.float(0), k.float(1), k.float(2), k.int(3)
	if buckets <= 0 || buckets == math.MaxInt64 || math.IsNaN(x) || !isFinite(from) || !isFinite(to) || from == to {
		return k.fail("needs a number, two different finite bounds and a positive count of buckets")
	}
	var bucket int64
	switch low, high := min(from, to), max(from, to); {
	case x >= high:
		bucket = buckets + 1
	case x >= low:
		bucket = int64(float64(buckets)*(x-low)/(high-low) + 1)
	}
	if from > to {
		bucket = buckets - bucket + 1
	}
	return k.putInt(bucket)
}

func listedBucket(k *Kernel) error {
	x, l := k.float(0), k.list(1)
	bounds := l.items.Floats[l.from:l.to]
	if len(bounds) == 0 || math.IsNaN(x) || l.hasNull() || !sort.Float64sAreSorted(bounds) || !isFinite(bounds[0]+bounds[len(bounds)-1]) {
		return k.fail("needs a number, and bounds that are finite and ascending")
	}
	return k.putInt(int64(sort.Search(len(bounds), func(i int) bool { return x < bounds[i] })))
}
