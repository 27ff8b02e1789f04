package rest

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/webapi"
)

var signingService = env.NewOption("rest_sigv4", "", func(text string) (string, error) {
	if text = strings.ToLower(text); text != "s3tables" && text != "glue" && text != "execute-api" {
		return "", errors.New("s3tables, glue or execute-api")
	}
	return text, nil
})

// amazonHost matches the public, FIPS, dual-stack and VPC hosts of S3 Tables and Glue.
var amazonHost = regexp.MustCompile(`(?:^|\.)(s3tables|glue)(?:-fips)?\.([a-z0-9-]+)\.(?:(?:vpce\.)?amazonaws\.com(?:\.cn)?|api\.aws)$`)

// amazonSigner returns nil for a catalog that takes no SigV4. The region is empty unless the host names it.
func amazonSigner(e *env.Env, host string) (_ webapi.Signer, region string, err error) {
	service := signingService.Of(e)
	if match := amazonHost.FindStringSubmatch(strings.ToLower(host)); match != nil {
		service, region = cmp.Or(service, match[1]), match[2]
	}
	if service == "" {
		return nil, "", nil
	}
	if webapi.SigV4 == nil {
		return nil, "", errs.New(errs.Unsupported, `SigV4 is not linked into this program; add: import _ "github.com/lakesql/lakesql/lake/s3"`)
	}
	signer, err := webapi.SigV4(e, service, region)
	return signer, region, err
}
