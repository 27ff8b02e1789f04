package bucket

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"strings"

	"gocloud.dev/blob"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

// pageSize is the most keys that S3 and GCS return at once.
const pageSize = 1000

// List fetches a page at a time, unless it has to sort them all. A store sorts the folder a/ after the file a.txt, so at the edge
// of a page a folder may come late; files are always in order.
func (b *bucket) List(ctx context.Context, dir string, how storage.Listing) iter.Seq2[storage.Info, error] {
	prefix := strings.TrimPrefix(dir+"/", "/")
	after := prefix + how.After
	options := &blob.ListOptions{Prefix: prefix, BeforeList: func(request As) error {
		if how.After == "" || b.Unordered {
			b.StartList(request, "")
		} else {
			b.StartList(request, after)
		}
		return nil
	}}
	if !how.Recursive {
		options.Delimiter = "/"
	}
	return func(yield func(storage.Info, error) bool) {
		var objects []*blob.ListObject
		for token := blob.FirstPageToken; len(token) > 0; {
			err := b.retrier.Do(ctx, func(ctx context.Context) error {
				page, next, err := b.blobs.ListPage(ctx, token, pageSize, options)
				if err == nil {
					objects, token = append(objects, page...), next
				}
				return err
			})
			if errors.Is(err, fs.ErrNotExist) { // a missing folder is no error to a store
				err = errs.New(errs.Invalid, "the bucket does not exist")
			}
			if err != nil {
				yield(storage.Info{}, err)
				return
			}
			if b.Unordered && len(token) > 0 {
				continue
			}
			for _, entry := range b.entries(objects, after) {
				if !yield(entry, nil) {
					return
				}
			}
			objects = objects[:0]
		}
	}
}

// entries leaves out the empty objects that some tools make to show a folder.
func (b *bucket) entries(objects []*blob.ListObject, after string) []storage.Info {
	entries := make([]storage.Info, 0, len(objects))
	for _, o := range objects {
		switch path, marker := strings.CutSuffix(o.Key, "/"); {
		case path <= after:
		case o.IsDir:
			entries = append(entries, storage.Info{Path: path, IsDir: true})
		case !marker && !b.IsFolder(o.As):
			entries = append(entries, storage.Info{Path: path, Size: o.Size, ModTime: o.ModTime, Version: b.version(o.As)})
		}
	}
	slices.SortFunc(entries, func(a, b storage.Info) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(entries, func(a, b storage.Info) bool { return a.Path == b.Path && a.IsDir == b.IsDir })
}
