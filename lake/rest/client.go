package rest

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
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

const (
	maxReplyBytes = 128 << 20
	maxAttempts   = 4
	maxPause      = 10 * time.Second
	// statusAuthenticationTimeout is the protocol's own status for a token that has expired.
	statusAuthenticationTimeout = 419
)

type client struct {
	env    *env.Env
	base   string // up to and including /v1
	http   *http.Client
	auth   *authority
	config atomic.Pointer[map[string]string]
}

func newClient(e *env.Env, location string) (*client, error) {
	u, err := url.Parse(location)
	if err != nil || u.Host == "" || u.User != nil {
		return nil, errs.New(errs.Invalid, "a REST catalog's address is rest://host[:port][/path], with credentials in the options")
	}
	if u.Scheme = strings.TrimPrefix(u.Scheme, "rest+"); u.Scheme == "rest" {
		u.Scheme = "https"
	}
	c := &client{env: e, base: strings.TrimSuffix(strings.TrimRight(u.String(), "/"), "/v1") + "/v1"}
	c.http = &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 16, IdleConnTimeout: time.Minute},
		Timeout:       timeout.Of(e),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }, // secrets go only where the DSN says
	}
	c.auth, err = newAuthority(c)
	return c, err
}

// Close implements metastore.Directory.
func (c *client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

// A call is one request about namespaces or what is in them.
type call struct {
	what              string // completes "could not …"
	method            string // empty for GET
	namespace, parent []string
	rest              []string // of the path, after the namespace
	query             url.Values
	body              []byte
	missing, conflict errs.Kind // what 404 and 409 mean
	harmless          bool      // a POST that changes nothing
}

// settings returns the catalog's configuration, which is fetched once.
func (c *client) settings(ctx context.Context) (map[string]string, error) {
	if known := c.config.Load(); known != nil {
		return *known, nil
	}
	address, request := c.base+"/config", call{what: "read the configuration"}
	if name := warehouse.Of(c.env); name != "" {
		address += "?warehouse=" + url.QueryEscape(name)
	}
	reply, err := c.send(ctx, address, request)
	if err != nil {
		return nil, err
	}
	config, err := decode[struct{ Defaults, Overrides map[string]string }](request, reply)
	if err != nil {
		return nil, err
	}
	merged := map[string]string{}
	maps.Copy(merged, config.Defaults)
	maps.Copy(merged, config.Overrides)
	c.config.Store(&merged)
	return merged, nil
}

func (c *client) do(ctx context.Context, request call) ([]byte, error) {
	settings, err := c.settings(ctx)
	if err != nil {
		return nil, err
	}
	separator, err := url.PathUnescape(cmp.Or(settings["namespace-separator"], "%1F"))
	if err != nil {
		return nil, errs.Corruptf("the REST catalog's namespace-separator is invalid: %w", err)
	}
	address := c.base
	if prefix := strings.Trim(settings["prefix"], "/"); prefix != "" {
		address += "/" + prefix
	}
	parts, query := []string{"namespaces"}, url.Values{}
	if request.namespace != nil {
		parts = append(parts, strings.Join(request.namespace, separator))
	}
	for _, part := range append(parts, request.rest...) {
		if part == "" || part == "." || part == ".." {
			return nil, errs.New(errs.Invalid, "%q cannot be a name in a REST catalog", part)
		}
		address += "/" + strings.ReplaceAll(url.QueryEscape(part), "+", "%20") // Java's servers read a plus as a space
	}
	if maps.Copy(query, request.query); request.parent != nil {
		query.Set("parent", strings.Join(request.parent, separator))
	}
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	return c.send(ctx, address, request)
}

// send repeats a request only if that cannot apply a change twice.
func (c *client) send(ctx context.Context, address string, request call) ([]byte, error) {
	changes := request.method != "" && !request.harmless
	pauses := backoff.ExponentialBackOff{InitialInterval: 100 * time.Millisecond, RandomizationFactor: 0.5, Multiplier: 2, MaxInterval: maxPause}
	for attempt := 1; ; attempt++ {
		token, err := c.auth.token(ctx)
		if err != nil {
			return nil, err
		}
		r, err := c.exchange(ctx, address, request, token)
		if err == nil && r.status/100 == 2 {
			return r.body, nil
		}
		if err == nil {
			err = c.refusal(request, r, token)
		}
		unanswered := r.status == 0 || r.status/100 == 2 || r.status/100 == 5
		if changes && r.sent && unanswered { // quoted, so that nobody takes it for a failure that is safe to repeat
			return nil, errs.New(errs.CommitUnknown, "the change may or may not have happened: %s", err.Error())
		}
		if (r.status == http.StatusUnauthorized || r.status == statusAuthenticationTimeout) && attempt == 1 && c.auth.reject(token) {
			continue
		}
		if attempt == maxAttempts || errors.Is(err, errs.Limit) || !unanswered && r.status != http.StatusTooManyRequests {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(max(pauses.NextBackOff(), min(r.retryAfter, maxPause))):
		}
	}
}

type reply struct {
	sent       bool
	status     int
	retryAfter time.Duration
	body       []byte
}

func (c *client) exchange(ctx context.Context, address string, request call, token string) (r reply, err error) {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	defer func() {
		if r.sent = connected.Load(); err != nil {
			err = fmt.Errorf("could not %s: %w", request.what, page.NotEOF(err))
		}
	}()
	out, err := http.NewRequestWithContext(ctx, request.method, address, bytes.NewReader(request.body))
	if err != nil {
		return r, err
	}
	out.Header.Set("Accept", "application/json")
	out.Header.Set("Content-Type", "application/json")
	out.Header.Set("User-Agent", "lakesql")
	if useVended.Of(c.env) {
		out.Header.Set("X-Iceberg-Access-Delegation", "vended-credentials")
	}
	if token != "" {
		out.Header.Set("Authorization", "Bearer "+token)
	}
	env.Add(ctx, env.CatalogCalls, 1)
	response, err := c.http.Do(out)
	if err != nil {
		return r, err
	}
	defer response.Body.Close()
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // a date counts as none
	r.status, r.retryAfter = response.StatusCode, time.Duration(seconds)*time.Second
	if response.ContentLength <= maxReplyBytes {
		r.body, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	}
	if max(response.ContentLength, int64(len(r.body))) > maxReplyBytes {
		err = errs.New(errs.Limit, "the REST catalog's answer is larger than the limit of %d MiB", maxReplyBytes>>20)
	}
	return r, err
}

func (c *client) refusal(request call, r reply, token string) error {
	var answer struct {
		Error struct{ Message string }
	}
	_ = json.Unmarshal(r.body, &answer) // a proxy's answer need not be JSON
	message := cmp.Or(answer.Error.Message, http.StatusText(r.status))
	if token != "" {
		message = strings.ReplaceAll(message, token, "(the token)")
	}
	err := fmt.Errorf("could not %s: the REST catalog answered %d: %.500s", request.what, r.status, message)
	kinds := map[int]errs.Kind{
		http.StatusBadRequest: errs.Invalid, http.StatusNotFound: request.missing, http.StatusConflict: request.conflict,
		http.StatusUnauthorized: errs.Denied, http.StatusForbidden: errs.Denied, statusAuthenticationTimeout: errs.Denied,
		http.StatusNotAcceptable: errs.Unsupported, http.StatusMethodNotAllowed: errs.Unsupported,
	}
	if kind := kinds[r.status]; kind != "" {
		return errs.New(kind, "%w", err)
	}
	return err
}

func fetch[T any](ctx context.Context, c *client, request call) (result T, err error) {
	body, err := c.do(ctx, request)
	if err != nil {
		return result, err
	}
	return decode[T](request, body)
}

func decode[T any](request call, body []byte) (result T, err error) {
	if err := json.Unmarshal(body, &result); err != nil {
		return result, errs.Corruptf("could not %s: the answer is not that of a REST catalog: %w", request.what, err)
	}
	return result, nil
}

// encode is for strings, and structs and maps of them, which always have a JSON form.
func encode[T any](value T) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}

type listing struct {
	Namespaces  [][]string
	Identifiers []struct{ Name string }
	Next        string `json:"next-page-token"`
}

// list fetches every page. An empty token asks the server to start paging.
func (c *client) list(ctx context.Context, request call) (pages []listing, err error) {
	for token := ""; ; {
		request.query = url.Values{"pageToken": {token}}
		p, err := fetch[listing](ctx, c, request)
		if err != nil {
			return nil, err
		}
		if token = p.Next; token == "" {
			return append(pages, p), nil
		}
		if slices.ContainsFunc(pages, func(earlier listing) bool { return earlier.Next == token }) {
			return nil, errs.Corruptf("could not %s: the REST catalog's pages go round in a circle", request.what)
		}
		pages = append(pages, p)
	}
}
