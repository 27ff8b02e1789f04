package all

import (
	"database/sql"
	"os"
	"regexp"
	"testing"
)

// Opening does no I/O, and refuses a scheme or an option that does not exist.
func TestTheManualsDSNsOpen(t *testing.T) {
	manual, err := os.ReadFile("../../docs/catalogs.md")
	check(t, err)
	found := regexp.MustCompile("\\| `([a-z+]+://[^`]*)` \\|").FindAllSubmatch(manual, -1)
	if len(found) < 10 {
		t.Fatalf("found only %d", len(found))
	}
	for _, match := range found {
		if db, err := sql.Open("lake", string(match[1])); err != nil {
			t.Errorf("%s: %v", match[1], err)
		} else {
			check(t, db.Close())
		}
	}
}
