package agg

import (
	"cmp"
	"math"
	"slices"
)

const (
	// A digest keeps up to this many values as they came, and so is exact for small groups.
	digestBuffer = 1024
	// compression is about twice the centroids that a digest keeps beyond that.
	compression = 400
)

var stepSine, stepCosine = math.Sincos(2 * math.Pi / compression)

// A digest is Dunning's merging t-digest: weighted means, the lighter the nearer to either end.
type digest struct {
	centroids []centroid
	values    []float64 // of weight 1, not yet among the centroids
	unsorted  bool
	merged    bool // a centroid may stand for several values
	low, high float64
}

type centroid struct{ mean, weight float64 }

func (d *digest) size() int64 { return 16*int64(cap(d.centroids)) + 8*int64(cap(d.values)) }

func (d *digest) isFull() bool { return len(d.values)+len(d.centroids) > digestBuffer }

func (d *digest) addWeighted(c centroid) { d.centroids, d.unsorted = append(d.centroids, c), true }

func (d *digest) absorb(other *digest) {
	if other.merged {
		d.cover(other.low, other.high)
	}
	d.values = append(d.values, other.values...)
	for _, c := range other.centroids {
		d.addWeighted(c)
	}
}

func (d *digest) cover(low, high float64) {
	if d.merged {
		low, high = min(low, d.low), max(high, d.high)
	}
	d.low, d.high, d.merged = low, high, true
}

// sorted returns all centroids in order, in buffer's storage.
func (d *digest) sorted(buffer []centroid) []centroid {
	if d.unsorted {
		slices.SortFunc(d.centroids, func(a, b centroid) int { return cmp.Compare(a.mean, b.mean) })
	}
	d.sortValues()
	buffer, rest := buffer[:0], d.centroids
	for _, v := range d.values {
		for ; len(rest) > 0 && rest[0].mean < v; rest = rest[1:] {
			buffer = append(buffer, rest[0])
		}
		buffer = append(buffer, centroid{v, 1})
	}
	return append(buffer, rest...)
}

// sortValues first deals the values between the centroids, which leaves few in each gap to compare.
func (d *digest) sortValues() {
	const gaps = 256
	if !d.merged || len(d.values) > digestBuffer || len(d.values) < gaps {
		slices.Sort(d.values)
		return
	}
	var (
		bounds [gaps]float64
		ends   [gaps + 1]uint16
		places [digestBuffer]uint8
		dealt  [digestBuffer]float64
	)
	for i := range bounds {
		bounds[i] = d.centroids[i*len(d.centroids)/gaps].mean
	}
	for step := uint8(gaps / 2); step > 0; step /= 2 { // many binary searches in step, so that none waits
		for i, v := range d.values {
			places[i] += step * uint8(oneIf(bounds[places[i]+step] < v))
		}
	}
	for _, place := range places[:len(d.values)] {
		ends[int(place)+1]++
	}
	for i := range gaps {
		ends[i+1] += ends[i]
	}
	for i, v := range d.values {
		dealt[ends[places[i]]] = v
		ends[places[i]]++
	}
	copy(d.values, dealt[:])
	var from uint16
	for _, to := range ends[:gaps] {
		if to-from > 1 {
			slices.Sort(d.values[from:to])
		}
		from = to
	}
}

func totalWeight(all []centroid) (total float64) {
	for _, c := range all {
		total += c.weight
	}
	return total
}

// compress replaces d's contents by few centroids, given all of them in order.
func (d *digest) compress(all []centroid) {
	d.cover(all[0].mean, all[len(all)-1].mean)
	total, kept := totalWeight(all), d.centroids[:0]
	var reached, limit float64
	for _, c := range all {
		if last := len(kept) - 1; last >= 0 && reached+c.weight <= limit && c.mean-kept[last].mean <= math.MaxFloat64 {
			kept[last].weight += c.weight
			kept[last].mean += (c.mean - kept[last].mean) * (c.weight / kept[last].weight)
		} else {
			// A centroid spans a fixed step of the angle whose sine is its place, from -1 to 1.
			sine := min(2*reached/total-1, stepCosine)
			kept, limit = append(kept, c), total*(sine*stepCosine+math.Sqrt(1-sine*sine)*stepSine+1)/2
		}
		reached += c.weight
	}
	d.centroids, d.values, d.unsorted = kept, d.values[:0], false
}

// quantile takes all of d's centroids, in order.
func (d *digest) quantile(all []centroid, fraction float64) float64 {
	wanted, reached := fraction*totalWeight(all), 0.0
	if !d.merged {
		for _, c := range all {
			if reached += c.weight; reached > wanted {
				return c.mean
			}
		}
		return all[len(all)-1].mean
	}
	before, beforeAt := d.low, 0.0
	for _, c := range all {
		middle := reached + c.weight/2
		if middle >= wanted {
			return between(before, c.mean, (wanted-beforeAt)/(middle-beforeAt))
		}
		before, beforeAt, reached = c.mean, middle, reached+c.weight
	}
	return between(before, max(d.high, before), (wanted-beforeAt)/(reached-beforeAt))
}

func between(low, high, share float64) float64 {
	if v := low + (high-low)*share; !math.IsNaN(v) && !math.IsInf(v, 0) {
		return min(max(v, low), high)
	} else if share < 0.5 {
		return low
	}
	return high
}
