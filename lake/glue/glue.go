// Package glue lets the driver use the AWS Glue Data Catalog. Import it for its side effect:
//
//	import _ "github.com/lakesql/lakesql/lake/glue"
//
//	db, err := sql.Open("lake", "glue://?region=eu-west-1&schema=sales")
//
// The tables' files need their store's package too, usually lake/s3.
package glue

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	awsglue "github.com/aws/aws-sdk-go-v2/service/glue"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/awsconfig"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

const (
	maxAttempts = 5
	maxBackoff  = 2 * time.Second
	callTimeout = time.Minute
)

var endpoint = env.NewOption("glue_endpoint", "", func(text string) (string, error) {
	if u, err := url.Parse(text); err != nil || u.Host == "" || u.User != nil {
		return "", errors.New("a URL such as http://localhost:5000")
	}
	return text, nil
})

func init() { metastore.Register(open, "glue") }

// open takes glue:// for the account's own catalog, or glue://CATALOG_ID for another.
func open(request table.OpenRequest) (metastore.Service, error) {
	_, id, _ := strings.Cut(request.Location, "://")
	c := &client{catalog: optional(strings.Trim(id, "/"))}
	return metastore.Service{Client: c}, c.configure(request.Env)
}

func (c *client) configure(e *env.Env) error {
	settings, err := awsconfig.Load(context.Background(), e)
	if err != nil {
		return err
	}
	if settings.Region == "" {
		return errs.New(errs.Invalid, "the Glue catalog needs a region: set region= in the DSN, or AWS_REGION")
	}
	// The SDK's own client cannot close its connections; its transport carries AWS_CA_BUNDLE.
	c.web = &http.Client{Transport: settings.HTTPClient.(*awshttp.BuildableClient).GetTransport(), Timeout: callTimeout}
	c.api = awsglue.NewFromConfig(settings, func(o *awsglue.Options) {
		o.HTTPClient, o.RetryMaxAttempts, o.Retryer = c.web, 0, retryer(retry.DefaultRetryables...)
		o.APIOptions = append(o.APIOptions, markDenials)
		if endpoint.IsSet(e) {
			o.BaseEndpoint = aws.String(endpoint.Of(e))
		}
	})
	return nil
}

func retryer(when ...retry.IsErrorRetryable) aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts, o.MaxBackoff, o.Retryables = maxAttempts, maxBackoff, when
	})
}
