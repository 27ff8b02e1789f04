package readers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
	"github.com/lakesql/lakesql/readers/internal/loose"
)

// openFile reads a file's footer, or finds it in the cache.
func openFile(ctx context.Context, e *env.Env, file table.File, options format.Options) (format.File, *format.Blob, error) {
	// On disk it costs next to nothing to learn whether a cached footer is still the file's.
	if file.Size == 0 || file.Version == "" && !storage.IsRemote(file.Path) {
		info, err := file.Store.Stat(ctx, file.Path)
		if err != nil {
			return nil, nil, err
		}
		file.Info = info
	}
	opened, blob, err := openSized(ctx, e, file, options)
	if file.Version == "" && (errors.Is(err, errs.Corrupt) || errors.Is(err, io.ErrUnexpectedEOF)) {
		// Some writers record a wrong size in the table's metadata.
		if info, statErr := file.Store.Stat(ctx, file.Path); statErr == nil && info.Size != file.Size {
			file.Info = info
			return openSized(ctx, e, file, options)
		}
	}
	return opened, blob, err
}

func openSized(ctx context.Context, e *env.Env, file table.File, options format.Options) (format.File, *format.Blob, error) {
	open, known := openers[file.Format]
	if !known {
		return nil, nil, errs.Unsupportedf("the file format %q", file.Format)
	}
	blob := format.NewBlob(file.Store, file.Info)
	if file.Loose != nil {
		survey, err := surveyOf(ctx, e, file, blob)
		if err != nil {
			return nil, nil, err
		}
		opened, err := survey.As(options.Columns, len(file.Loose.Columns) > 0)
		return opened, blob, err
	}
	load := func(ctx context.Context) (opened format.File, size int64, err error) {
		defer errs.Recover(&err, errs.Corrupt)
		in := format.NewInput(blob)
		defer in.CloseStreams()
		if opened, err = open(ctx, in, options); err != nil {
			return nil, 0, err
		}
		return opened, opened.Footprint(), nil
	}
	if !hasFooter(file.Format) {
		opened, _, err := load(ctx)
		return opened, blob, err
	}
	key := fmt.Sprintf("footer %s %d %s", file.Format, file.ModTime.UnixNano(), file.Key())
	opened, err := env.Cached(ctx, e, key, load)
	return opened, blob, err
}

// surveyOf reads through a CSV or JSON file, unless the cache says what that would show.
func surveyOf(ctx context.Context, e *env.Env, file table.File, blob *format.Blob) (*loose.Survey, error) {
	how := *file.Loose
	how.Columns = nil
	key := fmt.Sprintf("survey %s %#v %d %s", file.Format, how, file.ModTime.UnixNano(), file.Key())
	return env.Cached(ctx, e, key, func(ctx context.Context) (survey *loose.Survey, size int64, err error) {
		defer errs.Recover(&err, errs.Corrupt)
		if survey, err = loose.Take(ctx, e, blob, file.Format, &how); err != nil {
			return nil, 0, err
		}
		return survey, survey.Footprint(), nil
	})
}

// blame makes *err name the file, and say what a missing or short one means.
func blame(err *error, path string) {
	*err = page.NotEOF(*err)
	request, storeFailed := errors.AsType[*fs.PathError](*err)
	switch {
	case *err == nil || path == "" || errors.Is(*err, errs.FileRemoved):
	case errors.Is(*err, fs.ErrNotExist):
		*err = errs.New(errs.FileRemoved, "%w: the file was removed, perhaps by VACUUM or by the expiry of its snapshot", named(*err, path))
	case storeFailed: // it may pass, so no caller must take the file for a corrupt one
		*err = named(request, path)
	case errors.Is(*err, io.ErrUnexpectedEOF) && !errors.Is(*err, errs.Corrupt):
		*err = errs.Corruptf("%w: the file is truncated", named(*err, path))
	default:
		*err = named(*err, path)
	}
}

func named(err error, path string) error {
	if strings.Contains(err.Error(), path) {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}
