package like

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestMatchAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(alphabet []rune) string {
		word := make([]rune, random.IntN(7))
		for i := range word {
			word[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(word)
	}
	for range 2000 {
		pattern := draw([]rune("aé日%%_"))
		want := regexp.MustCompile(`(?s)\A` + strings.NewReplacer("%", ".*", "_", ".").Replace(pattern) + `\z`)
		compiled := Compile([]byte(pattern))
		prefix, exact := compiled.Prefix()
		for range 30 {
			text := draw([]rune("aaé日\n"))
			got, _ := compiled.Match([]byte(text), func(int) error { return nil })
			if got != want.MatchString(text) {
				t.Fatalf("%q LIKE %q = %v", text, pattern, got)
			}
			if got && (!strings.HasPrefix(text, string(prefix)) || exact && text != string(prefix)) {
				t.Fatalf("%q matches %q, whose prefix is %q (exact %v)", text, pattern, prefix, exact)
			}
		}
	}
}
