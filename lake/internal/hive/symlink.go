package hive

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

const maxManifestSize = 256 << 20

// isSymlinked reports whether a folder holds manifests in place of data: text files that name one file a line.
func isSymlinked(s metastore.Storage) bool {
	return className(s.InputFormat) == "SymlinkTextInputFormat"
}

func (l *loader) followManifests(ctx context.Context, manifests []storage.Info) (files []storage.Info, _ error) {
	for _, manifest := range manifests {
		text, _, err := l.site.Store.ReadAll(ctx, manifest.Path, maxManifestSize)
		if err != nil {
			return nil, err
		}
		lines := strings.FieldsFunc(strings.TrimPrefix(string(text), "\ufeff"), func(r rune) bool { return r == '\n' || r == '\r' })
		follow := func(ctx context.Context, line string) (storage.Info, error) {
			return l.follow(ctx, manifest, strings.TrimSpace(line))
		}
		for file, err := range env.Ahead(ctx, l.site.width(), slices.Values(lines), follow) {
			if err != nil {
				return nil, err
			}
			if file.Size > 0 {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

// follow takes a line as it is, as Hive does, and else as a URI, which Delta writes.
func (l *loader) follow(ctx context.Context, manifest storage.Info, line string) (storage.Info, error) {
	if line == "" {
		return storage.Info{}, nil
	}
	if !storage.IsAbsolute(line) {
		return storage.Info{}, errs.Corruptf("symlink manifest %s has the line %.100q, which is no absolute location", manifest.Path, line)
	}
	file, err := l.site.Store.Stat(ctx, l.locate(line))
	if decoded, _ := url.PathUnescape(line); errors.Is(err, fs.ErrNotExist) && decoded != "" && decoded != line {
		file, err = l.site.Store.Stat(ctx, l.locate(decoded))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = errs.New(errs.FileRemoved, "symlink manifest %s names %s, which is gone", manifest.Path, line)
	case err == nil && file.IsDir:
		err = errs.Corruptf("symlink manifest %s names %s, which is a folder", manifest.Path, line)
	}
	return file, err
}
