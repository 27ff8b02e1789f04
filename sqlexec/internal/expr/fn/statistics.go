package fn

import "math"

func normal(k *Kernel) error {
	mean, spread, x := k.float(0), k.float(1)*math.Sqrt2, k.float(2)
	switch {
	case !(spread > 0):
		return k.fail("the standard deviation must be above 0")
	case k.name == "normal_cdf":
		return k.putFloat(math.Erfc((mean-x)/spread) / 2)
	case !(x > 0 && x < 1):
		return k.fail("the probability must be between 0 and 1")
	}
	return k.putFloat(mean + spread*math.Erfinv(2*x-1))
}

func wilson(k *Kernel) error {
	successes, n, z := k.float(0), k.float(1), k.float(2)
	if successes < 0 || successes > n || n <= 0 || z < 0 {
		return k.fail("needs at least one trial, from 0 to that many successes, and a z-score that is not negative")
	}
	p, side := successes/n, float64(1-2*count(k.name == "wilson_interval_lower"))
	return k.putFloat((p + z*z/(2*n) + side*z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))) / (1 + z*z/n))
}

func cosineSimilarity(k *Kernel) error {
	a, b := k.list(0), k.list(1)
	var norms [2]float64
	for side, l := range [...]list{a, b} {
		for at := l.from; at < l.to; at++ {
			if l.values.IsNull(at) {
				return k.putNull()
			}
			norms[side] += l.values.Floats[at] * l.values.Floats[at]
		}
	}
	dot, keys := 0.0, k.indexOf(b)
	for at := a.from; at < a.to; at++ {
		if partner := keys.find(a.items, at); partner >= 0 {
			dot += a.values.Floats[at] * b.values.Floats[partner]
		}
	}
	return k.putFloat(dot / (math.Sqrt(norms[0]) * math.Sqrt(norms[1])))
}

func compareVectors(k *Kernel) error {
	a, b := k.list(0), k.list(1)
	if a.len() != b.len() {
		return k.fail("the arrays must have the same length")
	} else if a.hasNull() || b.hasNull() {
		return k.putNull()
	}
	var dot, aa, bb, apart float64
	for i, x := range a.items.Floats[a.from:a.to] {
		y := b.items.Floats[b.from+i]
		dot, aa, bb, apart = dot+x*y, aa+x*x, bb+y*y, apart+(x-y)*(x-y)
	}
	switch {
	case k.name == "dot_product":
		return k.putFloat(dot)
	case k.name == "euclidean_distance":
		return k.putFloat(math.Sqrt(apart))
	case aa == 0 || bb == 0:
		return k.fail("a vector of zeros has no direction")
	case k.name == "cosine_distance":
		return k.putFloat(1 - dot/math.Sqrt(aa*bb))
	}
	return k.putFloat(dot / math.Sqrt(aa*bb))
}

func beta(k *Kernel) error {
	const largest = 1e9 // past it, the fraction below needs too many terms
	a, b, x := k.float(0), k.float(1), k.float(2)
	if !(a > 0 && b > 0 && max(a, b) <= largest && x >= 0 && x <= 1) {
		return k.fail("a and b must be above 0 and at most 1e9, and the last argument from 0 to 1")
	}
	if k.name == "beta_cdf" || x == 0 || x == 1 {
		k.out.AppendFloat(betaCDF(a, b, x))
		return k.spend(int(math.Sqrt(a+b)) + 100)
	}
	low, high := uint64(0), math.Float64bits(1) // positive floats are in the order of their bits
	for low < high {
		if middle := low + (high-low)/2; betaCDF(a, b, math.Float64frombits(middle)) < x {
			low = middle + 1
		} else {
			high = middle
		}
	}
	k.out.AppendFloat(math.Float64frombits(low))
	return k.spend(64 * (int(math.Sqrt(a+b)) + 100))
}

// betaCDF sums the continued fraction of the incomplete beta function by Lentz's method.
func betaCDF(a, b, x float64) float64 {
	if x == 0 || x == 1 {
		return x
	}
	mirrored := x > (a+1)/(a+b+2)
	if mirrored {
		a, b, x = b, a, 1-x
	}
	nonzero := func(v float64) float64 { return math.Copysign(max(math.Abs(v), 1e-300), v) }
	fraction, c, d := 1.0, 1.0, 0.0
	for n := 1; n < 100_000; n++ {
		m := float64(n / 2)
		term := m * (b - m) * x / ((a + 2*m - 1) * (a + 2*m))
		if n%2 == 1 {
			term = -(a + m) * (a + b + m) * x / ((a + 2*m) * (a + 2*m + 1))
		}
		c, d = nonzero(1+term/c), 1/nonzero(1+term*d)
		if fraction *= c * d; math.Abs(c*d-1) < 1e-15 {
			break
		}
	}
	logGamma := func(v float64) float64 { g, _ := math.Lgamma(v); return g }
	p := math.Exp(logGamma(a+b)-logGamma(a)-logGamma(b)+a*math.Log(x)+b*math.Log1p(-x)) / a / fraction
	if mirrored {
		return 1 - p
	}
	return p
}
