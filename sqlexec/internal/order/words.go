package order

import (
	"bytes"
	"math"

	"github.com/lakesql/lakesql/internal/page"
)

// Words gives each row of b a number that never falls as the rows rise in k's order, so that only
// rows with the same number need comparing. Text is told apart by what follows prefix.
func (k Key) Words(b *page.Block, prefix []byte, words []uint64) []uint64 {
	words = page.Resized(words, b.Len)
	flip, null := k.flip(), uint64(math.MaxUint64)
	if k.NullsFirst {
		null = 0
	}
	storage := b.Type.Storage()
	switch plain := b.Shape == page.Flat && b.Nulls == nil; {
	case plain && storage == page.StoreInt:
		for i, v := range b.Ints {
			words[i] = uint64(v) ^ signBit ^ flip
		}
		return words
	case plain && storage == page.StoreStamp:
		for i := range b.Stamps {
			words[i] = uint64(b.Stamps[i].Micros) ^ signBit ^ flip
		}
		return words
	case plain && storage == page.StoreFloat:
		for i, v := range b.Floats {
			words[i] = floatWord(v, k.NullsFirst) ^ flip
		}
		return words
	case plain && storage == page.StoreBytes && len(prefix) == 0:
		for i, end := range b.Offsets[1:] {
			words[i] = wordWithin(b.Data, int(b.Offsets[i]), int(end)) ^ flip
		}
		return words
	case storage == page.StoreBytes && b.Shape == page.Dictionary && b.Dict.Len > page.BatchRows:
		touch(b, words)
	}
	for i := range words {
		switch values, at := b.At(i); {
		case values.Nulls != nil && values.Nulls[at]:
			words[i] = null
		case storage == page.StoreInt:
			words[i] = uint64(values.Ints[at]) ^ signBit ^ flip
		case storage == page.StoreStamp:
			words[i] = uint64(values.Stamps[at].Micros) ^ signBit ^ flip
		case storage == page.StoreBytes:
			words[i] = wordAfter(values.Bytes(at), prefix) ^ flip
		case storage == page.StoreWide:
			words[i] = clamped(values.Wides[at]) ^ flip
		case storage >= page.StoreList:
			words[i] = signBit
		default:
			words[i] = wordOf(values, at, storage, 0, k.NullsFirst) ^ flip
		}
	}
	return words
}

// touch brings a dictionary block's text into the cache. Loads that no branch waits on overlap their misses.
func touch(b *page.Block, scratch []uint64) {
	for i, id := range b.IDs {
		scratch[i] = uint64(b.Dict.Offsets[id])
	}
	for i, from := range scratch {
		if from < uint64(len(b.Dict.Data)) {
			scratch[i] = uint64(b.Dict.Data[from])
		}
	}
}

func (k Key) flip() uint64 {
	if k.Descending {
		return math.MaxUint64
	}
	return 0
}

func wordAfter(text, prefix []byte) uint64 {
	if len(prefix) == 0 {
		return stringWord(text)
	} else if rest, found := bytes.CutPrefix(text, prefix); found {
		return stringWord(rest)
	} else if bytes.Compare(text, prefix) > 0 {
		return math.MaxUint64
	}
	return 0
}

func clamped(v page.Int128) uint64 {
	if short, fits := v.Int64(); fits {
		return uint64(short) ^ signBit
	}
	return ^uint64(v.Hi >> 63)
}
