package s3

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/bucket"
)

// authorize puts what a catalog grants before the program's own credentials.
func authorize(o *s3.Options, target storage.Target, vended map[string]string) {
	switch {
	case vended["s3.access-key-id"] != "":
		o.Credentials = aws.CredentialsProviderFunc(func(ctx context.Context) (aws.Credentials, error) {
			now, err := target.Settings(ctx)
			return aws.Credentials{
				AccessKeyID: now["s3.access-key-id"], SecretAccessKey: now["s3.secret-access-key"], SessionToken: now["s3.session-token"],
			}, err
		})
	case target.Sign != nil:
		o.Credentials, o.HTTPClient = aws.AnonymousCredentials{}, remoteSigner{o.HTTPClient, o.Region, target.Sign}
		// A checksum would trail the body, in an encoding that needs the key.
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
	case bucket.Anonymous.Of(target.Env):
		o.Credentials = aws.AnonymousCredentials{}
	}
}

// A remoteSigner sends each request as the catalog has signed it.
type remoteSigner struct {
	next   s3.HTTPClient
	region string
	sign   func(context.Context, storage.Request) (storage.Request, error)
}

func (s remoteSigner) Do(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("X-Amz-Content-Sha256", "UNSIGNED-PAYLOAD")
	covered := map[string][]string{}
	for name, values := range request.Header {
		if strings.HasPrefix(name, "X-Amz-") || name == "Content-Type" || name == "Content-Md5" || name == "If-None-Match" {
			covered[name] = values
		}
	}
	signed, err := s.sign(request.Context(), storage.Request{Method: request.Method, URL: request.URL.String(), Region: s.region, Header: covered})
	if err != nil {
		return nil, err
	}
	if request.URL, err = url.Parse(signed.URL); err != nil || request.URL.Host == "" {
		return nil, errs.Corruptf("the catalog's signer gave no URL")
	}
	request.Host = request.URL.Host
	for name, values := range signed.Header {
		if name = http.CanonicalHeaderKey(name); name != "Cache-Control" && name != "Host" { // the first is meant for us
			request.Header[name] = values
		}
	}
	return s.next.Do(request)
}
