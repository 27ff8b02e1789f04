// Package awsconfig finds the AWS settings and credentials that S3, Glue and signed REST calls share.
package awsconfig

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/smithy-go/logging"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

// Region is the option that overrides the configured region.
var Region = env.TextOption("region", "")

var (
	profile      = env.TextOption("profile", "")
	accessKeyID  = env.TextOption("access_key_id", "")
	secretKey    = env.TextOption("secret_access_key", "")
	sessionToken = env.TextOption("session_token", "")
)

// Load reads the DSN, the environment and the shared files, and no more: the first request fetches
// the credentials. Its HTTPClient is an *awshttp.BuildableClient, which carries AWS_CA_BUNDLE.
func Load(ctx context.Context, e *env.Env) (aws.Config, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithLogger(logging.Nop{}),
		config.WithSharedConfigProfile(profile.Of(e)), config.WithRegion(Region.Of(e)), config.WithHTTPClient(awshttp.NewBuildableClient()))
	if err != nil {
		return settings, errs.New(errs.Invalid, "the AWS configuration: %w", err)
	}
	chain := settings.Credentials
	if accessKeyID.IsSet(e) || secretKey.IsSet(e) {
		chain = credentials.NewStaticCredentialsProvider(accessKeyID.Of(e), secretKey.Of(e), sessionToken.Of(e))
	}
	settings.Credentials = aws.CredentialsProviderFunc(func(ctx context.Context) (aws.Credentials, error) {
		found, err := chain.Retrieve(ctx)
		if err != nil && ctx.Err() == nil { // as text, so that a provider's 404 cannot pass for the service's
			err = errs.New(errs.Denied, "found no AWS credentials (a public bucket needs anonymous=true): %s", err.Error())
		}
		return found, err
	})
	return settings, nil
}
