package bucket

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
)

// badTokenCodes come from S3 with the status 400.
var badTokenCodes = []string{"ExpiredToken", "InvalidToken", "TokenRefreshRequired"}

// classify is a Classifier. It keeps only the text of an SDK's error, which may hold a secret or an EOF.
func (b *bucket) classify(err error) (transient bool, ours error) {
	reply := b.Reply(err)
	if reply.Status < http.StatusMultipleChoices {
		return true, errors.New(withoutSecrets(err.Error()))
	}
	words := strings.Fields(fmt.Sprintf("HTTP %d %s %s", reply.Status, reply.Code, withoutSecrets(reply.Message)))
	text := strings.Join(words, " ")
	switch status := reply.Status; {
	case reply.NoBucket:
		return false, errs.New(errs.Invalid, "the bucket does not exist (%s)", text)
	case status == http.StatusNotFound:
		return false, fs.ErrNotExist
	case status == http.StatusUnauthorized, status == http.StatusForbidden, slices.Contains(badTokenCodes, reply.Code):
		return false, errs.New(errs.Denied, "access denied (%s)", text)
	case status == http.StatusRequestedRangeNotSatisfiable:
		return false, io.ErrUnexpectedEOF
	case status == http.StatusPreconditionFailed, reply.Code == "BlobAlreadyExists":
		return false, fs.ErrExist
	case status == http.StatusNotImplemented:
		return false, errs.Unsupportedf("on this store, the request (%s)", text)
	case status == http.StatusServiceUnavailable, status == http.StatusTooManyRequests:
		return true, throttled{errors.New(text)}
	default:
		// S3 answers a race between conditional writes with 409, and a slow upload with 400.
		busy := status == http.StatusRequestTimeout || status == http.StatusConflict
		return busy || status >= http.StatusInternalServerError || reply.Code == "RequestTimeout", errors.New(text)
	}
}

// secrets finds where a URL carries them: before its host, and in its query.
var secrets = regexp.MustCompile(`(://)[^/@\s]*@|(\?)[^\s"]+`)

func withoutSecrets(text string) string { return secrets.ReplaceAllString(text, "$1$2…") }
