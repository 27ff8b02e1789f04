package catalogtest

import (
	"bytes"
	"crypto/md5"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// An S3 imitates, after Amazon's API reference, as much of S3 as small tables need. Its buckets are
// in the path. One whose name ends in --x-s3 is a directory bucket.
type S3 struct {
	*httptest.Server

	mu      sync.Mutex
	objects map[string]object // by bucket/key
	check   func(*http.Request) int
}

type object struct {
	data   []byte
	header http.Header
}

// NewS3 returns an empty store, and keeps the AWS SDK from looking for credentials.
func NewS3(t testing.TB) *S3 {
	s := &S3{objects: map[string]object{}}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ACCESS_KEY_ID", "own")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "own-secret")
	t.Setenv("AWS_REGION", "us-east-1")
	return s
}

// Check has check see each request first. It may change the request, and refuses it by returning a status.
func (s *S3) Check(check func(*http.Request) int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.check = check
}

// Keys returns the objects' names, each after its bucket's.
func (s *S3) Keys() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.objects))
}

func (s *S3) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.check != nil {
		if status := s.check(r); status != 0 {
			w.WriteHeader(status)
			return
		}
	}
	name, query := strings.Trim(r.URL.Path, "/"), r.URL.Query()
	found, exists := s.objects[name]
	switch {
	case query.Has("session"):
		fmt.Fprint(w, `<CreateSessionResult><Credentials><SessionToken>t</SessionToken><SecretAccessKey>s</SecretAccessKey>`+
			`<AccessKeyId>session</AccessKeyId><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></CreateSessionResult>`)
	case query.Has("list-type"):
		s.list(w, r, name)
	case r.Header.Get("X-Amz-Copy-Source") != "" || query.Has("uploads"):
		w.WriteHeader(http.StatusNotImplemented)
	case r.Method == http.MethodPut && exists && r.Header.Get("If-None-Match") == "*":
		w.WriteHeader(http.StatusPreconditionFailed)
	case r.Method == http.MethodPut:
		header := http.Header{"Etag": {fmt.Sprintf(`"%x"`, md5.Sum(body))}}
		for key, values := range r.Header {
			if strings.HasPrefix(key, "X-Amz-Meta-") {
				header[key] = values
			}
		}
		s.objects[name] = object{body, header}
	case r.Method == http.MethodDelete:
		delete(s.objects, name)
		w.WriteHeader(http.StatusNoContent)
	case !exists:
		w.WriteHeader(http.StatusNotFound)
	default:
		maps.Copy(w.Header(), found.header)
		http.ServeContent(w, r, "", time.Now(), bytes.NewReader(found.data))
	}
}

func (s *S3) list(w http.ResponseWriter, r *http.Request, bucket string) {
	prefix, unordered := r.FormValue("prefix"), strings.HasSuffix(bucket, "--x-s3")
	if unordered && (r.FormValue("start-after") != "" || prefix != "" && !strings.HasSuffix(prefix, "/")) {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	var keys []string
	for name := range s.objects {
		if rest, ok := strings.CutPrefix(name, bucket+"/"+prefix); ok && prefix+rest > r.FormValue("start-after") {
			if folder, _, nested := strings.Cut(rest, "/"); nested && r.FormValue("delimiter") != "" {
				rest = folder + "/"
			}
			keys = append(keys, prefix+rest)
		}
	}
	slices.Sort(keys)
	if keys = slices.Compact(keys); unordered {
		slices.SortFunc(keys, func(a, b string) int {
			x, y := md5.Sum([]byte(a)), md5.Sum([]byte(b))
			return bytes.Compare(x[:], y[:])
		})
	}
	type entry struct {
		Key, Prefix, ETag, LastModified string `xml:",omitempty"`
		Size                            int
	}
	var page struct {
		XMLName                  xml.Name `xml:"ListBucketResult"`
		Contents, CommonPrefixes []entry
		NextContinuationToken    string `xml:",omitempty"`
	}
	from, _ := strconv.Atoi(r.FormValue("continuation-token"))
	most, _ := strconv.Atoi(r.FormValue("max-keys"))
	if keys = keys[min(from, len(keys)):]; len(keys) > most {
		keys, page.NextContinuationToken = keys[:most], strconv.Itoa(from+most)
	}
	for _, key := range keys {
		if o, ok := s.objects[bucket+"/"+key]; ok {
			page.Contents = append(page.Contents, entry{Key: key, ETag: o.header.Get("Etag"), Size: len(o.data), LastModified: time.Now().UTC().Format(time.RFC3339)})
		} else {
			page.CommonPrefixes = append(page.CommonPrefixes, entry{Prefix: key})
		}
	}
	_ = xml.NewEncoder(w).Encode(page)
}
