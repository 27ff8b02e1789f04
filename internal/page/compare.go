package page

import (
	"bytes"
	"cmp"
)

// Compare orders row i of a and row j of b, which have one type, as ORDER BY does: NaN above
// every number, NULL above all. It is 0 exactly when they are NOT DISTINCT. Maps have no order:
// for them, only whether it is 0 has meaning.
func Compare(a *Block, i int, b *Block, j int) int {
	a, i = a.At(i)
	b, j = b.At(j)
	if x, y := a.IsNull(i), b.IsNull(j); x || y {
		return compareBools(x, y)
	}
	switch a.Type.Storage() {
	case StoreBool:
		return compareBools(a.Bools[i], b.Bools[j])
	case StoreInt:
		return cmp.Compare(a.Ints[i], b.Ints[j])
	case StoreFloat:
		return CompareFloats(a.Floats[i], b.Floats[j])
	case StoreWide:
		return a.Wides[i].Cmp(b.Wides[j])
	case StoreStamp:
		return a.Stamps[i].Cmp(b.Stamps[j])
	case StoreBytes:
		return bytes.Compare(a.Bytes(i), b.Bytes(j))
	case StoreList:
		if a.Type.Kind == Map {
			return compareMaps(a, i, b, j)
		}
		return compareArrays(a, i, b, j)
	}
	for k, child := range a.Children {
		if order := Compare(child, i, b.Children[k], j); order != 0 {
			return order
		}
	}
	return 0
}

// CompareFloats puts NaN above every number, and takes the two zeros as equal.
func CompareFloats(a, b float64) int { return cmp.Compare(-b, -a) }

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func compareArrays(a *Block, i int, b *Block, j int) int {
	x, xEnd := a.Span(i)
	y, yEnd := b.Span(j)
	for ; x < xEnd && y < yEnd; x, y = x+1, y+1 {
		if order := Compare(a.Children[0], x, b.Children[0], y); order != 0 {
			return order
		}
	}
	return cmp.Compare(xEnd-x, yEnd-y)
}

func compareMaps(a *Block, i int, b *Block, j int) int {
	xFrom, xEnd := a.Span(i)
	yFrom, yEnd := b.Span(j)
	size := xEnd - xFrom
	if size != yEnd-yFrom {
		return cmp.Compare(size, yEnd-yFrom)
	}
	for x := range size {
		found := false
		// Equal maps mostly list their keys alike, so the search starts at the same place.
		for step := 0; step < size && !found; step++ {
			y := yFrom + (x+step)%size
			found = Compare(a.Children[0], xFrom+x, b.Children[0], y) == 0 &&
				Compare(a.Children[1], xFrom+x, b.Children[1], y) == 0
		}
		if !found {
			return 1
		}
	}
	return 0
}
