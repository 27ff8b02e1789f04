package s3

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"slices"
	"strings"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/lakesql/lakesql/internal/errs"
)

const encryptionHeader = "X-Amz-Server-Side-Encryption"

// encrypt asks S3 for the server-side encryption that a catalog prescribes.
func encrypt(o *s3.Options, vended map[string]string) error {
	operations, key := []string{"PutObject", "CreateMultipartUpload"}, vended["s3.sse.key"]
	headers := map[string]string{} // by what follows encryptionHeader
	switch kind := strings.ToLower(vended["s3.sse.type"]); kind {
	case "", "none":
		return nil
	case "s3":
		headers[""] = "AES256"
	case "kms":
		headers[""], headers["-Aws-Kms-Key-Id"] = "aws:kms", key
	case "dsse-kms":
		headers[""], headers["-Aws-Kms-Key-Id"] = "aws:kms:dsse", key
	case "custom":
		raw, err := base64.StdEncoding.DecodeString(key)
		if err != nil || key == "" {
			return errs.New(errs.Invalid, "the catalog's s3.sse.key is not a key in base64")
		}
		digest := md5.Sum(raw)
		headers["-Customer-Algorithm"], headers["-Customer-Key"] = "AES256", key
		headers["-Customer-Key-Md5"] = cmp.Or(vended["s3.sse.md5"], base64.StdEncoding.EncodeToString(digest[:]))
		operations = append(operations, "UploadPart", "CompleteMultipartUpload", "GetObject", "HeadObject")
	default:
		return errs.Unsupportedf("the catalog's s3.sse.type %q", kind)
	}
	addHeaders := middleware.BuildMiddlewareFunc("Encrypt",
		func(ctx context.Context, in middleware.BuildInput, next middleware.BuildHandler) (middleware.BuildOutput, middleware.Metadata, error) {
			if request, ok := in.Request.(*smithyhttp.Request); ok && slices.Contains(operations, awsmiddleware.GetOperationName(ctx)) {
				for suffix, value := range headers {
					if value != "" {
						request.Header.Set(encryptionHeader+suffix, value)
					}
				}
			}
			return next.HandleBuild(ctx, in)
		})
	o.APIOptions = append(o.APIOptions, func(stack *middleware.Stack) error { return stack.Build.Add(addHeaders, middleware.After) })
	return nil
}
