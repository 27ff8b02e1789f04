package all

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

// mock returns a store whose three clouds are all served by handle, with static credentials.
func mock(t *testing.T, handle http.HandlerFunc) *storage.Store {
	t.Helper()
	web := httptest.NewServer(handle)
	t.Cleanup(web.Close)
	address := strings.TrimPrefix(web.URL, "http://")
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AZURE_STORAGE_ACCOUNT", "lakesql")
	t.Setenv("AZURE_STORAGE_KEY", "bGFrZXNxbA==")
	t.Setenv("STORAGE_EMULATOR_HOST", address)
	return server{options: map[string]string{
		"endpoint": web.URL, "access_key_id": "id", "secret_access_key": "hidden", "storage_timeout": "2s",
		"protocol": "http", "localemu": "true", "domain": address,
	}}.store(t)
}

var clouds = []string{"s3://b/f", "gs://b/f", "azblob://b/f"}

var content = bytes.Repeat([]byte("0123456789"), 1000)

func serveContent(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("ETag", `"1"`)
	w.Header().Set("X-Goog-Generation", "1")
	if wanted := r.Header.Get("X-Ms-Range"); wanted != "" {
		r.Header.Set("Range", wanted)
	}
	http.ServeContent(w, r, "", time.Unix(1e9, 0), bytes.NewReader(content))
}

// cutShort breaks the connection part of the way through a body.
type cutShort struct{ http.ResponseWriter }

func (w cutShort) Write(p []byte) (int, error) {
	_, _ = w.ResponseWriter.Write(p[:len(p)/2])
	_ = http.NewResponseController(w.ResponseWriter).Flush()
	panic(http.ErrAbortHandler)
}

func TestPassingFaultsAreRetried(t *testing.T) {
	for _, path := range clouds {
		var calls atomic.Int32
		store := mock(t, func(w http.ResponseWriter, r *http.Request) {
			switch calls.Add(1) {
			case 1, 2, 3:
				w.WriteHeader(http.StatusServiceUnavailable)
			case 4, 6:
				serveContent(cutShort{w}, r)
			default:
				serveContent(w, r)
			}
		})
		part := make([]byte, 5000)
		if err := store.ReadAt(t.Context(), storage.Info{Path: path}, part, 13); err != nil || !bytes.Equal(part, content[13:5013]) {
			t.Errorf("a range of %s: %v", path, err)
		}
		if data, _, err := store.ReadAll(t.Context(), path, 1<<20); err != nil || !bytes.Equal(data, content) || calls.Load() < 7 {
			t.Errorf("all of %s after %d calls: %v", path, calls.Load(), err)
		}
	}
}

func TestStalls(t *testing.T) {
	var calls atomic.Int32
	store := mock(t, func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) == 2 {
			serveContent(w, r)
			return
		}
		w.Header().Set("Content-Length", strconv.Itoa(len(content)))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	if data, _, err := store.ReadAll(t.Context(), "s3://b/f", 1<<20); err != nil || !bytes.Equal(data, content) {
		t.Errorf("after one stall: %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, _, err := store.ReadAll(ctx, "s3://b/f", 1<<20)
	wantError(t, err, context.DeadlineExceeded)
}

func TestRefusalIsNotAMissingFile(t *testing.T) {
	store := mock(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	for _, path := range clouds {
		_, err := store.Stat(t.Context(), path)
		wantError(t, err, errs.Denied)
		_, err = storage.Collect(store.List(t.Context(), path, storage.Listing{}))
		wantError(t, err, errs.Denied)
		wantError(t, store.PutIfAbsent(t.Context(), path, content), errs.Denied)
	}
}

func TestConditionalWriteWhoseReplyIsLost(t *testing.T) {
	const idHeader = "X-Amz-Meta-Lakesqlwrite"
	var mu sync.Mutex
	var owner string
	var blind atomic.Bool
	store := mock(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		_, _ = io.Copy(io.Discard, r.Body)
		switch {
		case strings.HasSuffix(r.URL.Path, ".tmp"): // the test of conditions
			w.WriteHeader(http.StatusPreconditionFailed)
		case r.Method == http.MethodHead && blind.Load():
			w.WriteHeader(http.StatusForbidden)
		case r.Method == http.MethodHead:
			w.Header().Set(idHeader, owner)
		case r.Header.Get("If-None-Match") == "*" && owner != "":
			w.WriteHeader(http.StatusPreconditionFailed)
		default:
			owner = r.Header.Get(idHeader)
			panic(http.ErrAbortHandler)
		}
	})
	check(t, store.PutIfAbsent(t.Context(), "s3://b/f", content))
	wantError(t, store.PutIfAbsent(t.Context(), "s3://b/f", content), fs.ErrExist)
	blind.Store(true)
	if err := store.PutIfAbsent(t.Context(), "s3://b/f", content); err == nil || errors.Is(err, fs.ErrExist) || errors.Is(err, errs.Denied) {
		t.Errorf("an outcome that cannot be known was reported as %v", err)
	}
}

func TestVendedCredentialsAreRenewedAndNeverShown(t *testing.T) {
	var token atomic.Value
	token.Store("secret-one")
	store := mock(t, func(w http.ResponseWriter, r *http.Request) {
		shown := r.Header.Get("X-Amz-Security-Token") + strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ") + r.URL.Query().Get("sig")
		switch now, _ := token.Load().(string); {
		case now == "secret-last":
			panic(http.ErrAbortHandler)
		case strings.HasPrefix(shown, now):
			serveContent(w, r)
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	})
	grant := storage.Grant{ID: "table", Settings: func(context.Context) (map[string]string, error) {
		now, _ := token.Load().(string)
		return map[string]string{
			"s3.access-key-id": "id", "s3.secret-access-key": now, "s3.session-token": now,
			"gcs.oauth2.token": now, "adls.sas-token.lakesql.dfs.core.windows.net": "sv=1&sig=" + now,
		}, nil
	}}
	store = store.WithGrants(func(string) storage.Grant { return grant })
	for _, now := range []string{"secret-one", "secret-two"} {
		token.Store(now)
		for _, path := range clouds {
			_, _, err := store.ReadAll(t.Context(), path, 1<<20)
			check(t, err)
		}
	}
	token.Store("secret-last")
	if _, err := store.Stat(t.Context(), "azblob://b/f"); err == nil || strings.Contains(err.Error(), "secret") || errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}

// gocloud's own spelling of these characters would hide other engines' folders.
func TestAzureNamesAreSentAsTheyAre(t *testing.T) {
	var asked atomic.Value
	store := mock(t, func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.URL.Path + r.URL.Query().Get("prefix"))
		w.WriteHeader(http.StatusForbidden)
	})
	const name = `k=a%2Fb#?"`
	if _, _ = store.Stat(t.Context(), "azblob://b/"+name); asked.Load() != "/lakesql/b/"+name {
		t.Errorf("asked for %v", asked.Load())
	}
	if _, _ = storage.Collect(store.List(t.Context(), "azblob://b/"+name, storage.Listing{})); asked.Load() != "/lakesql/b"+name+"/" {
		t.Errorf("listed %v", asked.Load())
	}
}
