// Package gcs lets the driver reach gs:// locations, on Google Cloud Storage. Import it for its
// side effect:
//
//	import _ "github.com/lakesql/lakesql/lake/gcs"
package gcs

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"strconv"
	"strings"

	gcs "cloud.google.com/go/storage"
	"github.com/googleapis/gax-go/v2"
	"gocloud.dev/blob"
	"gocloud.dev/blob/gcsblob"
	"gocloud.dev/gcp"
	"golang.org/x/oauth2"
	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/bucket"
)

var endpoint = bucket.EndpointOption("gcs_endpoint")

const (
	vendedToken = "gcs.oauth2.token"
	vendedHost  = "gcs.service.host"
)

func init() { storage.Register(open, "gs") }

func open(ctx context.Context, target storage.Target) (storage.FS, error) {
	vended, err := bucket.Vended(ctx, target)
	if err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx) // the client and its tokens outlive it
	web := bucket.NewClient(target.Env, nil)
	authorized := *web
	emulated, custom := os.Getenv("STORAGE_EMULATOR_HOST") != "", cmp.Or(endpoint.Of(target.Env), vended[vendedHost])
	switch {
	case vended[vendedToken] != "":
		authorized.Transport = vendedTransport{web.Transport, target.Settings}
	case bucket.Anonymous.Of(target.Env) || emulated:
	case custom != endpoint.Of(target.Env):
		return nil, errs.New(errs.Denied, "the catalog names a host for GCS and vends no token; set the option %s to send your own there", endpoint.Name)
	default:
		found, err := gcp.DefaultCredentials(ctx)
		if err != nil {
			return nil, errs.New(errs.Denied, "found no Google credentials (a public bucket needs anonymous=true): %w", err)
		}
		authorized.Transport = &oauth2.Transport{Base: web.Transport, Source: found.TokenSource}
	}
	options := []option.ClientOption{option.WithHTTPClient(&authorized), option.WithoutAuthentication(), gcs.WithJSONReads()}
	if custom != "" {
		options = append(options, option.WithEndpoint(strings.TrimSuffix(custom, "/")+"/storage/v1/"))
	}
	connect := func(patience bucket.Patience) (*blob.Bucket, error) {
		client, err := gcs.NewClient(ctx, options...)
		if err != nil {
			return nil, err
		}
		client.SetRetry(gcs.WithPolicy(gcs.RetryAlways), gcs.WithMaxAttempts(patience.Attempts),
			gcs.WithBackoff(gax.Backoff{Initial: patience.FirstDelay, Max: patience.MaxDelay}))
		return gcsblob.OpenBucket(ctx, nil, target.Authority, &gcsblob.Options{Client: client})
	}
	return bucket.New(target.Env, bucket.Config{Cloud: cloud{}, Open: connect, Client: web, Genuine: custom == "" && !emulated, Copies: true})
}

// vendedTransport signs each request with the catalog's newest token.
type vendedTransport struct {
	base        http.RoundTripper
	credentials func(context.Context) (map[string]string, error)
}

func (t vendedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	now, err := t.credentials(request.Context())
	if err != nil {
		return nil, err
	}
	token := oauth2.StaticTokenSource(&oauth2.Token{AccessToken: now[vendedToken]})
	return (&oauth2.Transport{Base: t.base, Source: token}).RoundTrip(request)
}

type cloud struct{}

func (cloud) Reply(err error) bucket.Reply {
	if errors.Is(err, gcs.ErrObjectNotExist) || errors.Is(err, gcs.ErrBucketNotExist) {
		return bucket.Reply{Status: http.StatusNotFound, NoBucket: errors.Is(err, gcs.ErrBucketNotExist)}
	}
	if api, ok := errors.AsType[*googleapi.Error](err); ok {
		return bucket.Reply{Status: api.Code, Message: api.Message}
	}
	return bucket.Reply{}
}

func (cloud) Version(as bucket.As) string {
	var described gcs.ObjectAttrs
	var read *gcs.Reader
	if !as(&described) && as(&read) {
		described.Generation = read.Attrs.Generation
	}
	if described.Generation == 0 {
		return ""
	}
	return strconv.FormatInt(described.Generation, 10)
}

func (cloud) StartList(request bucket.As, after string) {
	var query *gcs.Query
	if request(&query) {
		query.StartOffset, query.Projection = after, gcs.ProjectionNoACL
	}
}

func (cloud) IsFolder(bucket.As) bool { return false }
