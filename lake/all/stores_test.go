package all

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/testkit"
)

// A server is a store to test, and a fresh folder on it.
type server struct {
	root    string
	options map[string]string
}

// reach sets static credentials, so that no SDK goes looking for others.
func reach(t *testing.T, name string) server {
	t.Helper()
	address, folder := testkit.Address(t, name), "/test-"+strings.ToLower(rand.Text())
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	switch name {
	case "S3":
		return server{"s3://lake" + folder, map[string]string{
			"endpoint": "http://" + address, "access_key_id": "lakesql", "secret_access_key": "lakesql-secret",
		}}
	case "AZURE":
		t.Setenv("AZURE_STORAGE_ACCOUNT", "lakesql")
		t.Setenv("AZURE_STORAGE_KEY", "bGFrZXNxbA==")
		return server{"azblob://lake" + folder, map[string]string{"protocol": "http", "localemu": "true", "domain": address}}
	case "GCS":
		t.Setenv("STORAGE_EMULATOR_HOST", address)
		return server{"gs://lake" + folder, map[string]string{}}
	}
	return server{"hdfs://" + address + folder, map[string]string{}}
}

func (s server) store(t *testing.T) *storage.Store {
	t.Helper()
	store := storage.New(env.New(env.Settings{Options: s.options}))
	t.Cleanup(func() { check(t, store.Close()) })
	return store
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

var everyStore = []string{"S3", "AZURE", "GCS", "HDFS"}

func onStores(t *testing.T, names []string, test func(t *testing.T, store *storage.Store, root string)) {
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			s := reach(t, name)
			test(t, s.store(t), s.root)
		})
	}
}

func TestReads(t *testing.T) {
	onStores(t, everyStore, func(t *testing.T, store *storage.Store, root string) {
		ctx, path := t.Context(), root+"/k=a%2Fb +#?é/file"
		check(t, storage.Put(ctx, store, path, []byte("0123456789")))
		info, err := store.Stat(ctx, path)
		check(t, err)
		listed, err := storage.Collect(store.List(ctx, root, storage.Listing{Recursive: true}))
		check(t, err)
		data, read, err := store.ReadAll(ctx, path, 10)
		check(t, err)
		if string(data) != "0123456789" || info.Version == "" || len(listed) != 1 || listed[0].Key() != info.Key() || read.Key() != info.Key() {
			t.Fatalf("read %q as %+v; stat %+v; listed %+v", data, read, info, listed)
		}
		part := make([]byte, 3)
		if err := store.ReadAt(ctx, info, part, 7); err != nil || string(part) != "789" {
			t.Errorf("got %q, %v", part, err)
		}
		wantError(t, store.ReadAt(ctx, info, part, 8), io.ErrUnexpectedEOF)
		wantError(t, store.ReadAt(ctx, info, part, 10), io.ErrUnexpectedEOF)
		_, _, err = store.ReadAll(ctx, path, 9)
		wantError(t, err, errs.Limit)

		check(t, storage.Put(ctx, store, path, []byte("something else")))
		wantError(t, store.ReadAt(ctx, info, part, 0), storage.ErrChanged)
		check(t, storage.Put(ctx, store, path, nil))
		if data, _, err := store.ReadAll(ctx, path, 10); err != nil || len(data) > 0 {
			t.Errorf("an empty file: %q, %v", data, err)
		}
		check(t, store.Remove(ctx, path))
		check(t, store.Remove(ctx, path))
		_, err = store.Stat(ctx, path)
		wantError(t, err, fs.ErrNotExist)
		wantError(t, store.ReadAt(ctx, info, part, 0), fs.ErrNotExist)
	})
}

func names(t *testing.T, store *storage.Store, dir string, how storage.Listing) (found []string) {
	t.Helper()
	for entry, err := range store.List(t.Context(), dir, how) {
		check(t, err)
		name := strings.TrimPrefix(entry.Path, dir+"/")
		if entry.IsDir {
			name += "/"
		}
		found = append(found, name)
	}
	return found
}

func TestListings(t *testing.T) {
	onStores(t, everyStore, func(t *testing.T, store *storage.Store, root string) {
		for _, name := range []string{"t/a/1", "t/a.txt", "t/b", "t/c%20/d/2", "tt"} {
			check(t, storage.Put(t.Context(), store, root+"/"+name, []byte("x")))
		}
		for _, c := range []struct {
			dir  string
			how  storage.Listing
			want string
		}{
			{"t", storage.Listing{}, "a/ a.txt b c%20/"},
			{"t", storage.Listing{After: "a.txt"}, "b c%20/"},
			{"t", storage.Listing{After: "b", Recursive: true}, "c%20/d/2"},
			{"t/c%20", storage.Listing{}, "d/"},
			{"tt", storage.Listing{}, ""},
			{"none", storage.Listing{}, ""},
		} {
			if got := strings.Join(names(t, store, root+"/"+c.dir, c.how), " "); got != c.want {
				t.Errorf("%s %+v: got %q, want %q", c.dir, c.how, got, c.want)
			}
		}
	})
}

// The three clouds share their paging, and HDFS has its own.
func TestLongListings(t *testing.T) {
	onStores(t, []string{"S3", "HDFS"}, func(t *testing.T, store *storage.Store, root string) {
		var writers errgroup.Group
		writers.SetLimit(8)
		want := make([]string, 1010)
		for i := range want {
			want[i] = fmt.Sprintf("%04d", i)
			writers.Go(func() error { return storage.Put(t.Context(), store, root+"/"+want[i], nil) })
		}
		check(t, writers.Wait())
		if got := names(t, store, root, storage.Listing{}); !slices.Equal(got, want) {
			t.Errorf("listed %d of %d names", len(got), len(want))
		}
	})
}

func TestLargeFilesAppearWholeOrNotAtAll(t *testing.T) {
	onStores(t, everyStore, func(t *testing.T, store *storage.Store, root string) {
		piece := bytes.Repeat([]byte("0123456789abcdef"), 1<<16)
		for _, name := range []string{"aborted", "closed"} {
			w, err := store.Create(t.Context(), root+"/"+name)
			check(t, err)
			for range 9 {
				_, err := w.Write(piece)
				check(t, err)
			}
			if name == "closed" {
				check(t, w.Close())
			}
			w.Abort()
		}
		data, _, err := store.ReadAll(t.Context(), root+"/closed", 1<<30)
		check(t, err)
		if got := names(t, store, root, storage.Listing{}); !slices.Equal(got, []string{"closed"}) || !bytes.Equal(data, bytes.Repeat(piece, 9)) {
			t.Errorf("found %v, and read %d bytes", got, len(data))
		}
	})
}

func TestOneConditionalWriteWins(t *testing.T) {
	onStores(t, everyStore, func(t *testing.T, store *storage.Store, root string) {
		var writers errgroup.Group
		var wins atomic.Int32
		for range 6 {
			writers.Go(func() error {
				err := store.PutIfAbsent(t.Context(), root+"/commit", []byte("the same bytes"))
				if err == nil {
					wins.Add(1)
				} else if !errors.Is(err, fs.ErrExist) {
					return err
				}
				return nil
			})
		}
		if err := writers.Wait(); err != nil || wins.Load() != 1 {
			t.Errorf("%d writers won; %v", wins.Load(), err)
		}
		if got := names(t, store, root, storage.Listing{}); !slices.Equal(got, []string{"commit"}) {
			t.Errorf("the losers left %v", got)
		}
	})
}

func TestMissingBucketIsNotAnEmptyFolder(t *testing.T) {
	for _, name := range []string{"S3", "AZURE", "GCS"} {
		t.Run(name, func(t *testing.T) {
			s := reach(t, name)
			_, err := storage.Collect(s.store(t).List(t.Context(), strings.Replace(s.root, "//lake", "//no-lake", 1), storage.Listing{}))
			wantError(t, err, errs.Invalid)
		})
	}
}

func TestOtherSpellingsOfALocation(t *testing.T) {
	for name, spellings := range map[string][]string{
		"S3":    {"s3a://lake", "s3n://lake"},
		"AZURE": {"abfss://lake@lakesql.dfs.core.windows.net", "wasbs://lake@lakesql.blob.core.windows.net"},
	} {
		t.Run(name, func(t *testing.T) {
			s := reach(t, name)
			store := s.store(t)
			check(t, storage.Put(t.Context(), store, s.root, []byte("x")))
			_, _, path := storage.Split(s.root)
			for _, spelling := range spellings {
				_, err := store.Stat(t.Context(), spelling+"/"+path)
				check(t, err)
			}
		})
	}
}

func TestASparingUploadInPartsReplacesNothing(t *testing.T) {
	test := func(t *testing.T, store *storage.Store, root string) {
		w, err := store.Create(t.Context(), root+"/file")
		check(t, err)
		storage.Spare(w)
		_, err = w.Write(make([]byte, 17<<20))
		check(t, err)
		check(t, storage.Put(t.Context(), store, root+"/file", []byte("rival")))
		wantError(t, w.Close(), fs.ErrExist)
		if data, _, err := store.ReadAll(t.Context(), root+"/file", 10); err != nil || string(data) != "rival" {
			t.Errorf("the file holds %q (%v)", data, err)
		}
	}
	test(t, server{}.store(t), "mem://lake")
	test(t, server{}.store(t), storage.Clean(t.TempDir()))
	onStores(t, everyStore, test)
}

func TestCopiesAndRenames(t *testing.T) {
	test := func(t *testing.T, store *storage.Store, root string) {
		ctx, from := t.Context(), root+"/t/k=a%2Fb +#?é/file"
		check(t, storage.Put(ctx, store, from, []byte("0123456789")))
		info, err := store.Stat(ctx, from)
		check(t, err)
		for _, name := range []string{"/t/k=a%2Fb+#?é", "/t/copy +%20"} {
			check(t, store.Copy(ctx, info, root+name))
			info, err = store.Stat(ctx, root+name)
			check(t, err)
		}
		check(t, store.Remove(ctx, root+"/t/k=a%2Fb+#?é"))
		if data, _, err := store.ReadAll(ctx, root+"/t/copy +%20", 10); err != nil || string(data) != "0123456789" {
			t.Errorf("the copy holds %q (%v)", data, err)
		}
		check(t, storage.Put(ctx, store, root+"/taken/x", nil))
		if err := store.Rename(ctx, root+"/t", root+"/taken"); storage.HasFolders(root) || !storage.IsRemote(root) {
			wantError(t, err, fs.ErrExist)
		} else {
			wantError(t, err, errs.Unsupported)
			return
		}
		check(t, store.Rename(ctx, root+"/t", root+"/s/u"))
		check(t, store.Rename(ctx, root+"/taken/x", root+"/s/x"))
		wantError(t, store.Rename(ctx, root+"/t", root+"/v"), fs.ErrNotExist)
		if got := names(t, store, root, storage.Listing{Recursive: true}); !slices.Equal(got, []string{"s/u/copy +%20", "s/u/k=a%2Fb +#?é/file", "s/x"}) {
			t.Errorf("found %v", got)
		}
	}
	test(t, server{}.store(t), "mem://lake")
	test(t, server{}.store(t), storage.Clean(t.TempDir()))
	onStores(t, everyStore, test)
}
