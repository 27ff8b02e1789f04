package avro

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The advisories GO-2026-5046, 5047 and 5048 are about hamba's decoders of values and containers. No
// file can reach those while the module takes only schemas and the writer from the library.
func TestHambaNeverDecodesValues(t *testing.T) {
	harmless := regexp.MustCompile(`^hamba\.(\w*Schema|SchemaCache|ParseBytesWithCache|NewWriter|Writer|Type|Null|Boolean|Int|Long|Float|Double|Bytes|String)$`)
	imports, uses, seen := regexp.MustCompile(`\S*\s"github.com/hamba/.*"`), regexp.MustCompile(`\bhamba\.[A-Z]\w*`), 0
	err := filepath.WalkDir("../../..", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := os.ReadFile(name)
		for _, line := range imports.FindAllString(string(source), -1) {
			if line != `hamba "github.com/hamba/avro/v2"` {
				t.Errorf("%s imports %s", name, line)
			}
		}
		for _, use := range uses.FindAllString(string(source), -1) {
			if seen++; !harmless.MatchString(use) {
				t.Errorf("%s uses %s", name, use)
			}
		}
		return err
	})
	if err != nil || seen == 0 {
		t.Errorf("saw %d uses (error: %v)", seen, err)
	}
}
