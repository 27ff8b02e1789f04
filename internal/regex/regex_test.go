package regex

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
)

func free(int) error { return nil }

// randomPattern keeps to what package regexp reads alike: no repeat of something that can be empty.
func randomPattern(r *rand.Rand, depth int) string {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	atom := pick("a", "b", "é", "ab", ".", "[ab]", "[^a]", `\w`, `\pL`, "(?i:A)")
	if depth > 0 && r.IntN(2) == 0 {
		atom = pick("(", "(?:") + atom + randomPattern(r, depth-1) + pick("", "|b"+randomPattern(r, depth-1)) + ")"
	}
	text := pick("", "", "", "", "^") + atom + pick("", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}", "{0,2}?", "{2,}")
	if r.IntN(2) == 0 {
		return text + randomPattern(r, depth-1)
	}
	return text + pick("", "", "", `\z`)
}

func TestBothProgramsAgreeWithPackageRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		pattern := randomPattern(r, 2)
		re, err := Compile(pattern, free)
		if err != nil {
			t.Fatalf("%s: %v", pattern, err)
		}
		peer := regexp.MustCompile(pattern)
		for range 8 {
			var text strings.Builder
			for range r.IntN(12) {
				text.WriteString([]string{"a", "a", "b", "é", " ", "\n"}[r.IntN(6)])
			}
			want := peer.FindStringSubmatchIndex(text.String())
			check := func(got []int32, err error) {
				if err != nil || !slices.EqualFunc(got, want, func(a int32, b int) bool { return int(a) == b }) {
					t.Fatalf("%s in %q: got %v, %v; want %v", pattern, &text, got, err, want)
				}
			}
			check(re.Find(text.String(), 0))
			re.text, re.failures = text.String(), nil
			check(re.search(re.startRemembering(), maxSteps))
		}
	}
}

func TestWorkIsLinear(t *testing.T) {
	text := strings.Repeat("a", 50_000) + "!"
	for _, pattern := range []string{`(a+)+$`, `(a|aa)*[bc]`, `a*a*a*[bc]`, `\w+$`, `(a*)*(?=b)`, strings.Repeat("a?", 25) + "[bc]"} {
		work := 0
		re, _ := Compile(pattern, func(n int) error { work += n; return nil })
		if match, err := re.Find(text, 0); match != nil || err != nil || work > 200*len(text) {
			t.Errorf("%s: got %v, %v after %d steps", pattern, match, err, work)
		}
	}
}

func TestASearchStopsWhenToldTo(t *testing.T) {
	for _, pattern := range []string{`(a+)+\1[bc]`, `(?=(a+)+[bc])`, `(?!(?<=(a|a)+[bc]))b?\z`} {
		work := 0
		re, _ := Compile(pattern, func(n int) error {
			if work += n; work > 1e6 {
				return errs.Limit
			}
			return nil
		})
		if _, err := re.Find(strings.Repeat("a", 100), 0); !errors.Is(err, errs.Limit) || work > 2e6 {
			t.Errorf("%s: got %v after %d steps", pattern, err, work)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add(`(?i)(?<x>[a-c[^x]&&\p{L}]+?)\k<x>(?<!a|bc)\Q.\E{2,}+\xc3\xa9`, "abab..é")
	f.Add(`(?mx) ^ (a*)* \b [[:^alpha:]\d-] $`, "a\xff\n")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		work := 0
		re, err := Compile(pattern, func(n int) error {
			if work += n; work > 1e6 {
				return errs.Limit
			}
			return nil
		})
		if err != nil {
			return
		}
		if match, _ := re.Find(text, 0); match != nil && (match[0] > match[1] || int(match[1]) > len(text)) {
			t.Errorf("got %v", match)
		}
	})
}
