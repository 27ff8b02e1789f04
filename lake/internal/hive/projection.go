package hive

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// maxProjectedValues bounds the values of one key that a scan tests.
const maxProjectedValues = 10_000_000

// isProjected reports whether a table's properties spell its partitions, as Athena's partition projection has it.
// Those that the metastore lists then do not count.
func isProjected(t *metastore.Table) bool {
	return isTrue(t.Parameters["projection.enabled"]) && len(t.PartitionKeys) > 0
}

// A projected value is one of a key, as the location has it and as parseKey reads it.
type projected struct{ inPath, text string }

// projectedPartitions returns those that may match. They need not have a folder.
func (s *registeredSnapshot) projectedPartitions(ctx context.Context, c table.Constraint) (partitions []*metastore.Partition, err error) {
	template, matcher := s.record.Parameters["storage.location.template"], table.NewMatcher(c)
	choices, count := make([][]projected, len(s.keys)), 1
	for i, key := range s.keys {
		if template != "" && !strings.Contains(strings.ToLower(template), "${"+strings.ToLower(key.Name)+"}") {
			return nil, errs.New(errs.Invalid, "the storage.location.template of table %s lacks ${%s}", s.record, key.Name)
		}
		if choices[i], err = s.projectKey(ctx, key, c.Domain, matcher); err != nil {
			return nil, fmt.Errorf("table %s, the projection of %q: %w", s.record, key.Name, err)
		}
		count = min(count*len(choices[i]), math.MaxInt32)
	}
	if err := s.site.checkPartitionCount(count); err != nil {
		return nil, err
	}
	values := map[string]page.Value{}
	for n := range count {
		p := &metastore.Partition{Values: make([]string, len(s.keys)), Storage: s.record.Storage}
		inPath := make([]string, len(s.keys))
		for i, choice := range slices.Backward(choices) {
			p.Values[i], inPath[i], n = choice[n%len(choice)].text, choice[n%len(choice)].inPath, n/len(choice)
		}
		if err := cmp.Or(ctx.Err(), s.parseName(metastore.PartitionName(s.record.PartitionKeys, p.Values), values)); err != nil {
			return nil, err
		}
		if matcher.MayMatch(values) {
			p.Storage.Location = s.projectedFolder(template, inPath)
			partitions = append(partitions, p)
		}
	}
	return partitions, nil
}

func (s *registeredSnapshot) projectedFolder(template string, inPath []string) string {
	if template == "" {
		return storage.Join(s.site.Path, metastore.PartitionName(s.record.PartitionKeys, inPath))
	}
	return s.locate(placeholder.ReplaceAllStringFunc(template, func(text string) string {
		if i := page.Find(s.keys, text[2:len(text)-1]); i >= 0 {
			return inPath[i]
		}
		return text
	}))
}

var placeholder = regexp.MustCompile(`\$\{[^}]+\}`)

// projectKey returns the values of one key that may match.
func (s *registeredSnapshot) projectKey(ctx context.Context, key page.Field, wanted domain.Domain, matcher *table.Matcher) (kept []projected, err error) {
	settings := map[string]string{}
	for name, value := range s.record.Parameters {
		if setting, ok := strings.CutPrefix(strings.ToLower(name), "projection."+strings.ToLower(key.Name)+"."); ok {
			settings[setting] = strings.TrimSpace(value)
		}
	}
	var all iter.Seq[projected]
	switch kind := strings.ToLower(settings["type"]); kind {
	case "enum":
		all = spelt(strings.FieldsFunc(settings["values"], func(r rune) bool { return r == ',' }), strings.TrimSpace)
	case "integer":
		all, err = projectIntegers(settings)
	case "date":
		all, err = projectDates(settings, key.Type, s.site.Env.Clock())
	case "injected":
		all, err = injected(key, wanted)
	default:
		err = errs.Unsupportedf("the type %q", kind)
	}
	if err != nil {
		return nil, err
	}
	tested, seen, values := 0, map[string]bool{}, map[string]page.Value{}
	for p := range all {
		if tested++; tested > maxProjectedValues {
			return nil, errs.New(errs.Limit, "it has more than %d values", maxProjectedValues)
		}
		if values[key.Name], err = parseKey(p.text, key.Type); err != nil || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		if !seen[p.inPath] && matcher.MayMatch(values) {
			seen[p.inPath], kept = true, append(kept, p)
		}
	}
	return kept, nil
}

func spelt[T any](items []T, spell func(T) string) iter.Seq[projected] {
	return func(yield func(projected) bool) {
		for _, item := range items {
			if text := spell(item); !yield(projected{text, text}) {
				return
			}
		}
	}
}

// injected takes a key's values from the query, and keeps them from leading out of their place in the location.
func injected(key page.Field, wanted domain.Domain) (iter.Seq[projected], error) {
	set, bounded := wanted.Set(domain.Column(key.Name))
	var texts []string
	for _, r := range set.Ranges() {
		if bounded = bounded && !r.Low.IsNull() && !r.High.IsNull() && r.Low.Compare(r.High) == 0; !bounded {
			break
		}
		text := keyText(key.Type, r.Low)
		if slices.ContainsFunc(strings.Split(strings.ReplaceAll(text, `\`, "/"), "/"), func(name string) bool { return name == "" || name == "." || name == ".." }) {
			continue // no folder has such a name
		}
		texts = append(texts, text)
	}
	if !bounded && !wanted.IsNone() {
		return nil, errs.New(errs.Invalid, "it is injected, so the query must give its values with = or IN")
	}
	return spelt(texts, func(text string) string { return text }), nil
}

func projectIntegers(settings map[string]string) (iter.Seq[projected], error) {
	low, high, _ := strings.Cut(settings["range"], ",")
	var numbers [4]int64
	for i, text := range []string{low, high, cmp.Or(settings["interval"], "1"), cmp.Or(settings["digits"], "0")} {
		var err error
		if numbers[i], err = strconv.ParseInt(strings.TrimSpace(text), 10, 64); err != nil {
			return nil, errs.New(errs.Invalid, "its range, interval or digits: %w", err)
		}
	}
	first, last, step, digits := numbers[0], numbers[1], numbers[2], numbers[3]
	if step < 1 || digits < 0 || digits > 64 {
		return nil, errs.New(errs.Invalid, "its interval or digits are out of range")
	}
	return func(yield func(projected) bool) {
		for n := first; n <= last && n >= first; n += step {
			if text := fmt.Sprintf("%0*d", digits, n); !yield(projected{text, text}) {
				return
			}
		}
	}, nil
}

// projectedSplits lists a few folders ahead of the scan.
func (l *loader) projectedSplits(ctx context.Context, c table.Constraint) iter.Seq2[[]table.Split, error] {
	return func(yield func([]table.Split, error) bool) {
		partitions, err := l.projectedPartitions(ctx, c)
		if err != nil {
			yield(nil, err)
			return
		}
		for splits, err := range env.Ahead(ctx, l.site.width(), slices.Values(partitions), l.load) {
			if env.Add(ctx, env.PartitionsRead, 1); !yield(splits, err) || err != nil {
				return
			}
		}
	}
}
