package spill

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// createNameless has Windows delete the file when its handle closes, as it does when the process ends.
func createNameless(folder string) (*os.File, error) {
	name := filepath.Join(folder, "lakesql-spill-"+rand.Text())
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
