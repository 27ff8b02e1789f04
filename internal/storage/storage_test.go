package storage

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

var sample = []string{"a.txt", "a/1", "a/b/2", "c"}

// eachStore gives use a root that holds sample, where each file's content is its name.
func eachStore(t *testing.T, writable bool, use func(t *testing.T, s *Store, root string)) {
	roots := map[string]string{"disk": Clean(t.TempDir()), "memory": "mem://lake/x", "fs.FS": FSRoot}
	for name, root := range roots {
		if writable && root == FSRoot {
			continue
		}
		t.Run(name, func(t *testing.T) {
			s, files := New(env.New(env.Settings{})), fstest.MapFS{}
			s.Mount("fs", FromFS(files))
			for _, path := range sample {
				if files[path] = (&fstest.MapFile{Data: []byte(path)}); root != FSRoot {
					if err := Put(t.Context(), s, Join(root, path), []byte(path)); err != nil {
						t.Fatal(err)
					}
				}
			}
			use(t, s, root)
		})
	}
}

func TestListings(t *testing.T) {
	eachStore(t, false, func(t *testing.T, s *Store, root string) {
		for _, c := range []struct {
			dir  string
			how  Listing
			want string
		}{
			{"", Listing{}, "a/ a.txt c"},
			{"", Listing{After: "a.txt"}, "c"},
			{"a", Listing{Recursive: true}, "a/1 a/b/2"},
			{"a", Listing{Recursive: true, After: "1"}, "a/b/2"},
			{"absent", Listing{}, ""},
			{"c", Listing{}, ""},
		} {
			entries, err := Collect(s.List(t.Context(), Join(root, c.dir), c.how))
			var names []string
			for _, entry := range entries {
				name, _ := Relative(root, entry.Path)
				names = append(names, name+map[bool]string{true: "/"}[entry.IsDir])
			}
			if got := strings.Join(names, " "); got != c.want || err != nil {
				t.Errorf("%q %+v: got %q, %v; want %q", c.dir, c.how, got, err, c.want)
			}
		}
	})
}

func TestReads(t *testing.T) {
	eachStore(t, false, func(t *testing.T, s *Store, root string) {
		ctx, file, part := t.Context(), Info{Path: Join(root, "a/b/2")}, make([]byte, 3)
		if err := s.ReadAt(ctx, file, part, 2); string(part) != "b/2" || err != nil {
			t.Errorf("got %q, %v", part, err)
		}
		if err := s.ReadAt(ctx, file, part, 3); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("past the end: %v", err)
		}
		if file.Version = "older"; !errors.Is(s.ReadAt(ctx, file, part, 0), ErrChanged) {
			t.Error("a replaced file was read")
		}
		if _, _, err := s.ReadAll(ctx, file.Path, 4); !errors.Is(err, errs.Limit) {
			t.Errorf("past the limit: %v", err)
		}
		for _, name := range []string{"absent", "a", "c/below"} {
			if _, _, err := s.ReadAll(ctx, Join(root, name), 9); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), Join(root, name)) {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

func TestOneOfManyWritersWins(t *testing.T) {
	eachStore(t, true, func(t *testing.T, s *Store, root string) {
		var wins atomic.Int32
		var writers sync.WaitGroup
		for range 8 {
			writers.Go(func() {
				if err := s.PutIfAbsent(t.Context(), Join(root, "log/0"), []byte("x")); err == nil {
					wins.Add(1)
				} else if !errors.Is(err, fs.ErrExist) {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		if left, err := Collect(s.List(t.Context(), Join(root, "log"), Listing{})); wins.Load() != 1 || len(left) != 1 || err != nil {
			t.Errorf("%d winners left %v, %v", wins.Load(), left, err)
		}
	})
}

func TestBrokenLinkIsAnError(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink(filepath.Join(dir, "gone"), filepath.Join(dir, "part.parquet")); err != nil {
		t.Skipf("no symbolic links: %v", err)
	}
	if entries, err := Collect(Local().List(t.Context(), dir, Listing{})); err == nil {
		t.Errorf("got %v", entries)
	}
}

func TestBounds(t *testing.T) {
	s := New(env.New(env.Settings{}))
	for location, allowed := range map[string]bool{
		"/lake": true, "/lake/t/f": true, "file:/lake/t": true, "file:///lake/a/../b": true,
		"/lakeside/f": false, "/lake/../f": false, "file:/lake/t/../../f": false, "mem://lake/f": false, "lake/f": false,
	} {
		if err := s.Confined("/lake").Check(location); (err == nil) != allowed || err != nil && !errors.Is(err, errs.Denied) {
			t.Errorf("%s: %v", location, err)
		}
	}
	if s.Confined("mem://b/t").Check("mem://b/t/../u") == nil || s.RemoteOnly().Check("file:/f") == nil {
		t.Error("a remote table reached outside itself")
	}
	open := New(env.New(env.Settings{Options: map[string]string{AllowOutside.Name: "true"}}))
	if err := open.Confined("/lake").RemoteOnly().Check("/f"); err != nil {
		t.Error(err)
	}
	if err := s.Check("s3a://b/k"); err == nil || !strings.Contains(err.Error(), `import _ "github.com/lakesql/lakesql/lake/s3"`) {
		t.Errorf("a back end that is not linked: %v", err)
	}
}

func TestLocations(t *testing.T) {
	got := []string{Clean("S3A://b/k/"), Clean("file://host/a//b/"), Dir("s3://b/k"), Dir("s3://b"), Dir("/a/b"), Join("/", "a", "b"), Clean("/a/t=09:/f")}
	if want := []string{"s3://b/k", "/a/b", "s3://b", "s3://b", "/a", "/a/b", "/a/t=09:/f"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
