// Package s3 lets the driver reach s3:// locations, on Amazon S3 or a store that speaks its API.
// Import it for its side effect:
//
//	import _ "github.com/lakesql/lakesql/lake/s3"
package s3

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
	"gocloud.dev/blob"
	"gocloud.dev/blob/s3blob"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/awsconfig"
	"github.com/lakesql/lakesql/lake/internal/bucket"
)

var (
	endpoint  = bucket.EndpointOption("endpoint")
	pathStyle = env.BoolOption("use_path_style", false)
)

func init() { storage.Register(open, "s3") }

func open(ctx context.Context, target storage.Target) (storage.FS, error) {
	vended, err := bucket.Vended(ctx, target)
	if err != nil {
		return nil, err
	}
	base, err := awsconfig.Load(ctx, target.Env)
	if err != nil {
		return nil, err
	}
	var secure *tls.Config
	if configured, ok := base.HTTPClient.(*awshttp.BuildableClient); ok { // it carries AWS_CA_BUNDLE
		secure = &tls.Config{RootCAs: configured.GetTransport().TLSClientConfig.RootCAs, MinVersion: tls.VersionTLS12}
	}
	web := bucket.NewClient(target.Env, secure)
	options := s3.NewFromConfig(base).Options()
	options.HTTPClient, options.RetryMaxAttempts = web, 0
	options.ExpressCredentials = nil // each client needs its own, since it calls back into the client
	if err := locate(ctx, &options, target, vended); err != nil {
		return nil, err
	}
	authorize(&options, target, vended)
	if err := encrypt(&options, vended); err != nil {
		return nil, err
	}
	connect := func(patience bucket.Patience) (*blob.Bucket, error) {
		options.Retryer = retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts, o.MaxBackoff, o.RateLimiter = patience.Attempts, patience.MaxDelay, ratelimit.None
		})
		return s3blob.OpenBucket(ctx, s3.New(options), target.Authority, &s3blob.Options{RequestChecksumCalculation: options.RequestChecksumCalculation})
	}
	return bucket.New(target.Env, bucket.Config{
		Cloud: cloud{}, Open: connect, Client: web, Genuine: options.BaseEndpoint == nil, Unordered: isDirectoryBucket(target.Authority),
		Copies: target.Sign == nil && vended["s3.sse.type"] == "",
	})
}

// isDirectoryBucket knows the endings that Amazon reserves for such buckets and their access points.
func isDirectoryBucket(name string) bool {
	return strings.HasSuffix(name, "--x-s3") || strings.HasSuffix(name, "--xa-s3")
}

// locate sets the endpoint and the region. The DSN overrides a catalog, which may know the store
// by a name that only its own network resolves.
func locate(ctx context.Context, o *s3.Options, target storage.Target, vended map[string]string) error {
	e := target.Env
	if custom := cmp.Or(endpoint.Of(e), vended["s3.endpoint"]); custom != "" {
		o.BaseEndpoint = &custom
	}
	if o.BaseEndpoint != nil { // other stores seldom have a host for each bucket, or Amazon's newer checksums
		o.UsePathStyle = true
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	}
	if style, err := strconv.ParseBool(vended["s3.path-style-access"]); err == nil {
		o.UsePathStyle = style
	}
	if pathStyle.IsSet(e) {
		o.UsePathStyle = pathStyle.Of(e)
	}
	given := cmp.Or(vended["s3.region"], vended["client.region"], awsconfig.Region.Of(e))
	if o.Region = cmp.Or(given, o.Region, "us-east-1"); given == "" && o.BaseEndpoint == nil && !isDirectoryBucket(target.Authority) {
		o.Region = cmp.Or(regionOf(ctx, *o, target.Authority), o.Region)
	}
	return ctx.Err()
}

// regionOf asks where a bucket is, which Amazon tells even in a refusal. It returns "" on failure.
func regionOf(ctx context.Context, o s3.Options, name string) string {
	o.Credentials, o.Retryer = aws.AnonymousCredentials{}, aws.NopRetryer{}
	found, err := s3.New(o).HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &name})
	if err == nil {
		return aws.ToString(found.BucketRegion)
	}
	if reply, ok := errors.AsType[*awshttp.ResponseError](err); ok && reply.Response != nil {
		return reply.Response.Header.Get("X-Amz-Bucket-Region")
	}
	return ""
}

type cloud struct{}

func (cloud) Reply(err error) (reply bucket.Reply) {
	if response, ok := errors.AsType[*awshttp.ResponseError](err); ok && response.Response != nil {
		reply.Status = response.HTTPStatusCode()
	}
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		reply.Code, reply.Message, reply.NoBucket = api.ErrorCode(), api.ErrorMessage(), api.ErrorCode() == "NoSuchBucket"
	}
	return reply
}

func (cloud) Version(as bucket.As) string {
	var listed types.Object
	var read s3.GetObjectOutput
	var head s3.HeadObjectOutput
	_ = as(&listed) || as(&read) || as(&head)
	return aws.ToString(cmp.Or(listed.ETag, read.ETag, head.ETag))
}

func (cloud) StartList(request bucket.As, after string) {
	var input *s3.ListObjectsV2Input
	if after != "" && request(&input) {
		input.StartAfter = &after
	}
}

func (cloud) IsFolder(bucket.As) bool { return false }
