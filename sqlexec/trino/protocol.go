package trino

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

const maxResponseBytes = 128 << 20 // Trino aims at 16 MB

// A coordinator is the server end of Trino's client protocol: a POST queues a statement, and each
// reply names the address to poll for the next.
type coordinator struct {
	home                  *url.URL // only its origin gets the password or token
	user, password, token string
	http                  *http.Client
	retryFor              time.Duration
}

// A reply is the protocol's QueryResults. Its rows stay JSON until they are decoded into pages.
type reply struct {
	ID, NextURI string
	Columns     []column
	Data        json.RawMessage
	UpdateCount int64
	Error       *failure

	header http.Header
}

// A failure is the cluster's word that a statement failed.
type failure struct {
	Message, ErrorName, ErrorType string
	ErrorLocation                 struct{ LineNumber, ColumnNumber int }
}

func (f *failure) Error() string { return f.Message }

// passingStatuses come from what stands in front of a coordinator.
var passingStatuses = []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

// ask may repeat any request: Trino starts no work until the first poll, and a repeated poll gets the same reply.
func (c *coordinator) ask(ctx context.Context, method, address string, header http.Header, body string) (*reply, error) {
	pauses := &backoff.ExponentialBackOff{InitialInterval: 50 * time.Millisecond, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: 2 * time.Second}
	var firstFailure time.Time
	for {
		answer, passing, err := c.askOnce(ctx, method, address, header, body)
		if firstFailure.IsZero() {
			firstFailure = time.Now()
		}
		if !passing || time.Since(firstFailure) >= c.retryFor {
			return answer, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pauses.NextBackOff()):
		}
	}
}

func (c *coordinator) askOnce(ctx context.Context, method, address string, header http.Header, body string) (_ *reply, passing bool, _ error) {
	response, err := c.send(ctx, method, address, header, body)
	if err != nil {
		_, distrusted := errors.AsType[*tls.CertificateVerificationError](err)
		_, settled := errors.AsType[*errs.Error](err)
		return nil, !distrusted && !settled, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	answer := &reply{header: response.Header}
	switch status := response.StatusCode; {
	case err != nil:
		return nil, true, page.NotEOF(err)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return nil, false, errs.New(errs.Denied, "%s refused the credentials: %s", response.Request.URL.Host, response.Status)
	case status == http.StatusBadRequest: // a header that it does not accept, such as an unknown zone
		return nil, false, errs.New(errs.Invalid, "%s: %.300s", response.Status, c.withoutSecrets(string(text)))
	case status != http.StatusOK:
		return nil, slices.Contains(passingStatuses, status), errors.New(response.Status)
	case len(text) > maxResponseBytes:
		return nil, false, errs.New(errs.Limit, "a response is larger than %d bytes", maxResponseBytes)
	case json.Unmarshal(text, answer) != nil || answer.ID == "": // any other JSON would pass for the end of the rows
		return nil, false, errs.Corruptf("the response is not Trino's")
	}
	return answer, false, nil
}

func (c *coordinator) send(ctx context.Context, method, address string, header http.Header, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return nil, errs.Corruptf("the address of the next rows is not a URL")
	}
	maps.Copy(request.Header, header)
	request.Header.Set("User-Agent", "lakesql")
	if request.Header.Get(userHeader) == "" {
		request.Header.Set(userHeader, c.user)
	}
	switch {
	case origin(request.URL) != origin(c.home):
	case c.token != "":
		request.Header.Set("Authorization", "Bearer "+c.token)
	case c.password != "":
		request.SetBasicAuth(c.user, c.password)
	}
	response, err := c.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok { // the address of a poll lets anyone read the rows
		err = fmt.Errorf("%s: %w", method, page.NotEOF(failed.Err))
	}
	return response, err
}

func origin(u *url.URL) string {
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), ":443")
}

func (c *coordinator) withoutSecrets(text string) string {
	for _, secret := range []string{c.password, c.token} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "…")
		}
	}
	return text
}
