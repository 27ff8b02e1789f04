package fn

import (
	"math"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
)

var splitting = []overload{
	{sig: "split(varchar(n), varchar, bigint?) -> array(varchar(n))", row: split, doc: "Splits at a delimiter, into at most so many parts."},
	{sig: "split_part(varchar(n), varchar, bigint) -> varchar(n)", row: splitPart, doc: "The nth part, or NULL."},
	{sig: "split_to_map(varchar, varchar, varchar) -> map(varchar, varchar)", row: splitToMap,
		doc: "Splits into entries at the second argument, and each into key and value at the third."},
	{sig: "split_to_multimap(varchar, varchar, varchar) -> map(varchar, array(varchar))", row: splitToMultimap, doc: "The same, where keys may repeat."},
}

func split(k *Kernel) error {
	text, delimiter, limit := k.text(0), k.text(1), k.intOr(2, math.MaxInt64)
	if limit <= 0 || delimiter == "" {
		return k.fail("the limit must be positive, and the delimiter may not be empty")
	}
	for ; limit > 1; limit-- {
		part, rest, found := strings.Cut(text, delimiter)
		if !found {
			break
		}
		k.out.Children[0].AppendText(part)
		text = rest
	}
	k.out.Children[0].AppendText(text)
	return k.putNested()
}

func splitPart(k *Kernel) error {
	n := k.int(2)
	if n <= 0 {
		return k.fail("the index must be greater than zero")
	}
	for part := range strings.SplitSeq(k.text(0), k.text(1)) {
		if n--; n == 0 {
			return k.putText(part)
		}
	}
	return k.putNull()
}

func (k *Kernel) splitEntries(keys, values *page.Block) error {
	text, between, within := k.text(0), k.text(1), k.text(2)
	if between == "" || within == "" || between == within {
		return k.fail("the delimiters must differ, and may not be empty")
	}
	for text != "" {
		var entry string
		entry, text, _ = strings.Cut(text, between)
		key, value, found := strings.Cut(entry, within)
		if !found || strings.Contains(value, within) {
			return k.fail("the key-value delimiter must appear exactly once in each entry, not as in '%.100s'", entry)
		}
		keys.AppendText(key)
		values.AppendText(value)
	}
	return nil
}

func splitToMap(k *Kernel) error {
	if err := k.splitEntries(k.out.Children[0], k.out.Children[1]); err != nil {
		return err
	}
	return k.putMap()
}

// putMap ends a MAP whose keys are yet to be checked.
func (k *Kernel) putMap() error {
	if err := cast.EndMap(k.out); err != nil {
		return k.fail("%v", err)
	}
	return nil
}

func splitToMultimap(k *Kernel) error {
	keys, values := &k.scratch[0], &k.scratch[1]
	keys.Reset(page.Of(page.Varchar))
	values.Reset(page.Of(page.Varchar))
	if err := k.splitEntries(keys, values); err != nil {
		return err
	}
	return k.putGrouped(list{keys, values, 0, keys.Len})
}
