package s3

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"
)

func TestRegionIsFoundFromAnyReply(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusMovedPermanently, http.StatusForbidden} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
			w.WriteHeader(status)
		}))
		options := s3.Options{BaseEndpoint: &server.URL, UsePathStyle: true, Region: "us-east-1"}
		if got := regionOf(t.Context(), options, "bucket"); got != "eu-north-1" {
			t.Errorf("HTTP %d: got %q", status, got)
		}
		server.Close()
	}
}
