package s3

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"time"

	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/awsconfig"
	"github.com/lakesql/lakesql/lake/internal/webapi"
)

// A catalog that wants Amazon's signatures keeps its tables on S3, so its users link the SDK anyway.
func init() { webapi.SigV4 = newSigV4 }

func newSigV4(e *env.Env, service, region string) (webapi.Signer, error) {
	settings, err := awsconfig.Load(context.Background(), e)
	if err != nil {
		return nil, err
	}
	if region = cmp.Or(region, settings.Region); region == "" {
		return nil, errs.New(errs.Invalid, "signing for %s needs a region: set region= in the DSN, or AWS_REGION", service)
	}
	signer := v4.NewSigner()
	return func(request *http.Request, body []byte) (secret string, err error) {
		keys, err := settings.Credentials.Retrieve(request.Context())
		if err != nil {
			return "", err
		}
		digest := sha256.Sum256(body)
		hash := hex.EncodeToString(digest[:])
		request.Header.Set("X-Amz-Content-Sha256", hash)
		return keys.SessionToken, signer.SignHTTP(request.Context(), keys, request, hash, service, region, time.Now())
	}, nil
}
