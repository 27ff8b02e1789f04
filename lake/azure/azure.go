// Package azure lets the driver reach Azure Blob Storage and Data Lake Storage, at azblob://,
// abfs://, abfss://, wasb:// and wasbs:// locations. Import it for its side effect:
//
//	import _ "github.com/lakesql/lakesql/lake/azure"
package azure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	gocloud "gocloud.dev/blob"
	"gocloud.dev/blob/azureblob"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/bucket"
)

func init() { storage.Register(open, "azblob", "abfs", "abfss", "wasb", "wasbs") }

func open(ctx context.Context, target storage.Target) (storage.FS, error) {
	vended, err := bucket.Vended(ctx, target)
	if err != nil {
		return nil, err
	}
	at, err := locate(target, vended)
	if err != nil {
		return nil, err
	}
	web := bucket.NewClient(target.Env, nil)
	openBucket := func(patience bucket.Patience) (*gocloud.Bucket, error) {
		client, err := connect(target, at, vended, &container.ClientOptions{ClientOptions: azcore.ClientOptions{
			Transport:       web,
			Retry:           policy.RetryOptions{MaxRetries: int32(patience.Attempts) - 1, RetryDelay: patience.FirstDelay, MaxRetryDelay: patience.MaxDelay},
			PerCallPolicies: []policy.Policy{rewrite(restoreNames)},
		}})
		if err != nil {
			return nil, fmt.Errorf("the Azure credentials: %w", err)
		}
		return azureblob.OpenBucket(ctx, client, nil)
	}
	return bucket.New(target.Env, bucket.Config{Cloud: cloud{}, Open: openBucket, Client: web, Genuine: at.genuine})
}

// connect takes the first credentials there are. Those in the environment serve only the account
// that it names.
func connect(target storage.Target, at place, vended map[string]string, options *container.ClientOptions) (*container.Client, error) {
	ours := environment()
	if ours.account != "" && ours.account != at.account {
		ours = settings{}
	}
	sign := func(signature func(context.Context) (string, error)) {
		options.PerRetryPolicies = []policy.Policy{rewrite(func(r *http.Request) error {
			token, err := signature(r.Context())
			r.URL.RawQuery = strings.TrimPrefix(r.URL.RawQuery+"&"+strings.TrimPrefix(token, "?"), "&")
			return err
		})}
	}
	switch {
	case forAccount(vended, vendedToken, at.account) != "":
		sign(func(ctx context.Context) (string, error) {
			now, err := target.Settings(ctx)
			return forAccount(now, vendedToken, at.account), err
		})
	case bucket.Anonymous.Of(target.Env):
	case ours.key != "":
		key, err := container.NewSharedKeyCredential(at.account, ours.key)
		if err != nil {
			return nil, err
		}
		return container.NewClientWithSharedKeyCredential(at.url, key, options)
	case ours.signature != "":
		sign(func(context.Context) (string, error) { return ours.signature, nil })
	default:
		identity, err := azidentity.NewDefaultAzureCredential(nil)
		if err != nil {
			return nil, err
		}
		return container.NewClient(at.url, identity, options)
	}
	return container.NewClientWithNoCredential(at.url, options)
}

// rewrite is a policy that changes a request.
type rewrite func(*http.Request) error

func (change rewrite) Do(request *policy.Request) (*http.Response, error) {
	if err := change(request.Raw()); err != nil {
		return nil, err
	}
	return request.Next()
}

// gocloud stores a % in a name as __0x25__, and likewise some other characters, so that it would
// not find the partition folders that other engines escaped.
var mangled = regexp.MustCompile(`__0x([0-7][0-9a-f])__`)

func restoreNames(r *http.Request) (err error) {
	r.URL.RawPath = mangled.ReplaceAllString(r.URL.EscapedPath(), "%$1")
	r.URL.RawQuery = mangled.ReplaceAllString(r.URL.RawQuery, "%$1")
	r.URL.Path, err = url.PathUnescape(r.URL.RawPath)
	return err
}

type cloud struct{}

func (cloud) Reply(err error) bucket.Reply {
	if response, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return bucket.Reply{Status: response.StatusCode, Code: response.ErrorCode, NoBucket: response.ErrorCode == "ContainerNotFound"}
	}
	return bucket.Reply{}
}

func (cloud) Version(as bucket.As) string {
	listed := container.BlobItem{Properties: new(container.BlobProperties)}
	var read blob.DownloadStreamResponse
	var head blob.GetPropertiesResponse
	_ = as(&listed) || as(&read) || as(&head)
	return string(*cmp.Or(listed.Properties.ETag, read.ETag, head.ETag, new(azcore.ETag)))
}

// StartList asks for the metadata that marks folders. The Blob service cannot start at a name.
func (cloud) StartList(request bucket.As, _ string) {
	var options *container.ListBlobsHierarchyOptions
	if request(&options) {
		options.Include.Metadata = true
	}
}

func (cloud) IsFolder(as bucket.As) bool {
	var listed container.BlobItem
	as(&listed)
	for key, value := range listed.Metadata {
		if strings.EqualFold(key, bucket.FolderMetadata) && value != nil && strings.EqualFold(*value, "true") {
			return true
		}
	}
	return false
}
