package hive

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// bucketFile matches the names that Hive, Trino and old Presto give to a bucket's files.
var bucketFile = regexp.MustCompile(`^(?:(0\d{4,8})_\d+|bucket_(\d{1,9})(?:_\d+)?$|\d{8}_\d{6}_\d{5}_[a-z0-9]{5}_bucket-(\d{1,9}))`)

// bucketOf returns the bucket that a file's name states.
func bucketOf(name string) (int, bool) {
	match := bucketFile.FindStringSubmatch(name)
	if match == nil {
		return 0, false
	}
	bucket, err := strconv.Atoi(match[1] + match[2] + match[3])
	return bucket, err == nil
}

// bucketing is how a table spreads its rows over files.
type bucketing struct {
	columns []page.Field
	count   int
	version int // of the hash
}

// bucketingOf returns nil for a table that has no buckets of Hive's kind.
func bucketingOf(t *metastore.Table, columns []page.Field) *bucketing {
	if t.Storage.BucketCount <= 0 || len(t.Storage.BucketColumns) == 0 || isSparkSource(t) {
		return nil
	}
	b := &bucketing{count: t.Storage.BucketCount, version: 1}
	if text, stated := t.Parameters["bucketing_version"]; stated {
		b.version, _ = strconv.Atoi(text) // a version that we do not know prunes nothing
	}
	for _, name := range t.Storage.BucketColumns {
		i := page.Find(columns, name)
		if i < 0 {
			return nil
		}
		b.columns = append(b.columns, columns[i])
	}
	return b
}

// mostHashes bounds the combinations of values that are worth hashing.
const mostHashes = 10_000

// hashes returns the hash of every key that d admits, or false if they cannot be listed.
func (b *bucketing) hashes(d domain.Domain) ([]int32, bool) {
	hashes := []int32{0}
	for _, column := range b.columns {
		set, constrained := d.Set(domain.Path(column.Name))
		values, listed := set.Points()
		if set.HasNull() {
			values = append(slices.Clone(values), page.Value{})
		}
		if !constrained || !listed || len(values)*len(hashes) > mostHashes || b.version != 1 && b.version != 2 {
			return nil, false
		}
		var longer []int32
		for _, value := range values {
			hash, ok := bucketHash(b.version, column.Type, value)
			if !ok {
				return nil, false
			}
			for _, start := range hashes {
				longer = append(longer, start*31+hash)
			}
		}
		hashes = longer
	}
	return hashes, true
}

// appliesTo reports whether a partition was hashed as the table is now. Its count may differ.
func (b *bucketing) appliesTo(s metastore.Storage, columns []page.Field) bool {
	return s.BucketCount > 0 && slices.EqualFunc(b.columns, s.BucketColumns, func(column page.Field, name string) bool {
		i := page.Find(columns, name)
		return strings.EqualFold(column.Name, name) && i >= 0 && columns[i].Type.Equal(column.Type)
	})
}

// mayHold reports whether the named file, of a partition with count buckets, can hold one of hashes.
func (b *bucketing) mayHold(name string, count int, hashes []int32) bool {
	bucket, named := bucketOf(name)
	// Spark imitates Hive's names, but always hashes by version 1.
	if !named || bucket >= count || b.version != 1 && strings.Contains(name, "_part-") {
		return true
	}
	return slices.ContainsFunc(hashes, func(hash int32) bool { return int(hash&math.MaxInt32)%count == bucket })
}

// number returns "$bucket" for the named file, or NULL if its rows need not share one.
func (b *bucketing) number(name string, count int) page.Value {
	if bucket, named := bucketOf(name); named && bucket < count && count%b.count == 0 {
		return page.IntValue(int64(bucket % b.count))
	}
	return page.Value{}
}
