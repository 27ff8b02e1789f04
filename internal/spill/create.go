//go:build !windows

package spill

import (
	"errors"
	"os"
)

// createNameless removes the file's name before anything is written, so that only its descriptor keeps it.
func createNameless(folder string) (*os.File, error) {
	file, err := os.CreateTemp(folder, "lakesql-spill-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
