package rest

import (
	"net/http"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
)

func TestAmazonsHostsImplyTheirSignatures(t *testing.T) {
	e := env.New(env.Settings{Options: map[string]string{"access_key_id": "id", "secret_access_key": "secret", "region": "us-west-2"}})
	for host, want := range map[string]string{
		"s3tables.eu-west-1.amazonaws.com":               "/eu-west-1/s3tables/",
		"glue.cn-north-1.amazonaws.com.cn":               "/cn-north-1/glue/",
		"glue-fips.us-east-2.amazonaws.com":              "/us-east-2/glue/",
		"s3tables.us-east-1.api.aws":                     "/us-east-1/s3tables/",
		"vpce-1a-2b.glue.eu-north-1.vpce.amazonaws.com":  "/eu-north-1/glue/",
		"glue.eu-west-1.amazonaws.com.elsewhere.invalid": "",
		"catalog.invalid":                                "",
	} {
		sign, _, err := amazonSigner(e, host)
		request, _ := http.NewRequest(http.MethodGet, "https://"+host+"/iceberg/v1/config", nil) // only signed, never sent
		if sign != nil {
			_, err = sign(request, nil)
		}
		if got := request.Header.Get("Authorization"); err != nil || !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q (%v), want %q", host, got, err, want)
		}
	}
}
