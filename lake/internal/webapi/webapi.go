// Package webapi calls the catalogs that speak HTTP. It authenticates, repeats what is safe
// to repeat, gives refusals their kind, and keeps secrets out of errors.
package webapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/lake/internal/tlsconfig"
)

const (
	maxReplyBytes = 128 << 20
	maxAttempts   = 4
	maxPause      = 10 * time.Second
	throttleFor   = time.Minute
	// statusAuthenticationTimeout is Iceberg's own status for a token that has expired.
	statusAuthenticationTimeout = 419
)

var timeout = env.DurationOption("rest_timeout", time.Minute)

// A Signer adds a signature to a request, and returns the secret that it put there, if any.
type Signer func(request *http.Request, body []byte) (secret string, err error)

// SigV4 returns the Signer for one of Amazon's services. It is nil unless lake/s3 is linked.
var SigV4 func(e *env.Env, service, region string) (Signer, error)

// A Config describes a service to New.
type Config struct {
	Name     string   // as in "the REST catalog"
	Home     *url.URL // only its origin gets the DSN's credentials
	TokenURL string   // the default of OAuth2's endpoint
	Scope    string   // and of its scopes
	Sign     Signer
}

// A Client is safe for concurrent use.
type Client struct {
	Config
	http *http.Client
	auth *authority
}

// Address turns a DSN's location, such as rest://host/path or rest+http://host/path, into a URL.
func Address(location, scheme string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(location, "/"))
	if err != nil || u.Host == "" || u.User != nil || u.Fragment != "" {
		return nil, errs.New(errs.Invalid, "the catalog's address must be %s://host[:port][/path], with credentials in the options", scheme)
	}
	if u.Scheme = strings.TrimPrefix(u.Scheme, scheme+"+"); u.Scheme == scheme {
		u.Scheme = "https"
	}
	return u, nil
}

// New does no I/O.
func New(e *env.Env, config Config) (_ *Client, err error) {
	security, err := tlsconfig.New(e)
	if err != nil {
		return nil, err
	}
	c := &Client{Config: config, http: &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, TLSClientConfig: security, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 16, IdleConnTimeout: time.Minute,
		},
		Timeout:       timeout.Of(e),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }, // secrets go only where the DSN says
	}}
	c.auth, err = newAuthority(e, c)
	return c, err
}

// Close ends the idle connections.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

// A Call is one request.
type Call struct {
	What              string // completes "could not …"
	Method            string // empty for GET
	URL               string
	Header            http.Header
	Body              []byte
	Token             string    // a bearer token that takes the place of the DSN's
	Missing, Conflict errs.Kind // what 404 and 409 mean
	Harmless          bool      // a POST that changes nothing
}

// A Reply is an answer with a status of 2xx.
type Reply struct {
	Header http.Header
	Body   []byte

	sent   bool
	status int
}

// Send repeats a request only if that cannot apply a change twice.
func (c *Client) Send(ctx context.Context, call Call) (Reply, error) {
	changes := call.Method != "" && !call.Harmless
	pauses := backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: maxPause}
	for attempt, start, renewed := 1, time.Now(), false; ; attempt++ {
		r, token, err := c.exchange(ctx, call)
		if err == nil {
			return r, nil
		}
		// A proxy may answer 408 while the catalog behind it carries on.
		unanswered := r.status == 0 || r.status/100 == 2 || r.status/100 == 5 || r.status == http.StatusRequestTimeout
		if changes && r.sent && unanswered { // quoted, so that nobody takes it for a failure that is safe to repeat
			return Reply{}, errs.New(errs.CommitUnknown, "the change may or may not have happened: %s", err.Error())
		}
		if (r.status == http.StatusUnauthorized || r.status == statusAuthenticationTimeout) && !renewed && c.auth.reject(token) {
			renewed = true
			continue
		}
		_, settled := errors.AsType[*errs.Error](err)
		if throttled := r.status == http.StatusTooManyRequests && time.Since(start) < throttleFor; !throttled && (settled || !unanswered || attempt >= maxAttempts) {
			return Reply{}, err
		}
		seconds, _ := strconv.Atoi(r.Header.Get("Retry-After")) // a date counts as none
		select {
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		case <-time.After(max(pauses.NextBackOff(), min(time.Duration(seconds)*time.Second, maxPause))):
		}
	}
}

// IsHome reports whether a URL has the origin that the DSN's credentials are for.
func (c *Client) IsHome(u *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return u.Scheme == c.Home.Scheme && strings.EqualFold(u.Hostname(), c.Home.Hostname()) && port(u) == port(c.Home)
}

// exchange makes one attempt, and returns the bearer token that it sent.
func (c *Client) exchange(ctx context.Context, call Call) (r Reply, token string, err error) {
	var connected atomic.Bool
	defer func() {
		if r.sent = connected.Load(); err != nil {
			err = fmt.Errorf("could not %s: %w", call.What, page.NotEOF(err))
		}
	}()
	out, err := http.NewRequestWithContext(ctx, call.Method, call.URL, bytes.NewReader(call.Body))
	if err != nil {
		return r, "", errs.New(errs.Invalid, "%w", err)
	}
	out.Header = http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {"lakesql"}}
	maps.Copy(out.Header, call.Header)
	if token, err = c.authorize(out, call); err != nil {
		return r, "", err
	}
	env.Add(ctx, env.CatalogCalls, 1)
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	response, err := c.http.Do(out.WithContext(httptrace.WithClientTrace(ctx, trace)))
	if err = tlsconfig.WithKind(err); errors.Is(err, errs.Denied) { // the server read nothing past the handshake
		connected.Store(false)
	}
	if err != nil {
		return r, token, err
	}
	defer response.Body.Close()
	r.status, r.Header = response.StatusCode, response.Header
	if response.ContentLength <= maxReplyBytes {
		r.Body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	}
	switch {
	case max(response.ContentLength, int64(len(r.Body))) > maxReplyBytes:
		err = errs.New(errs.Limit, "the answer of %s is larger than the limit of %d MiB", c.Name, maxReplyBytes>>20)
	case err == nil && r.status/100 != 2:
		err = c.refusal(call, r, token)
	}
	return r, token, err
}

// authorize returns the secret that it put in the request.
func (c *Client) authorize(out *http.Request, call Call) (token string, err error) {
	switch token = call.Token; {
	case !c.IsHome(out.URL):
	case c.Sign != nil:
		return c.Sign(out, call.Body)
	case token == "":
		token, err = c.auth.token(out.Context())
	}
	if token != "" {
		out.Header.Set("Authorization", "Bearer "+token)
	}
	return token, err
}

// Decode reads the JSON of an answer to the call that what describes.
func Decode[T any](what string, body []byte) (result T, err error) {
	if err := json.Unmarshal(body, &result); err != nil {
		return result, errs.Corruptf("could not %s: the answer is not a catalog's: %w", what, err)
	}
	return result, nil
}

// Segment spells a name as one part of a URL's path.
func Segment(name string) (string, error) {
	if name == "" || name == "." || name == ".." {
		return "", errs.New(errs.Invalid, "%q cannot be a name in this catalog", name)
	}
	return strings.ReplaceAll(url.QueryEscape(name), "+", "%20"), nil // Java's servers read a plus as a space
}
