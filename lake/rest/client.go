package rest

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/vended"
	"github.com/lakesql/lakesql/lake/internal/webapi"
)

type client struct {
	*webapi.Client
	env    *env.Env
	base   string // up to and including /v1
	region string // that of a catalog on one of Amazon's hosts
	config atomic.Pointer[configuration]
}

func newClient(e *env.Env, location string) (*client, error) {
	u, err := webapi.Address(location, "rest")
	if err != nil {
		return nil, err
	}
	c := &client{env: e, base: strings.TrimSuffix(u.String(), "/v1") + "/v1"}
	config := webapi.Config{Name: "the REST catalog", Home: u, TokenURL: c.base + "/oauth/tokens", Scope: "catalog"}
	if config.Sign, c.region, err = amazonSigner(e, u.Hostname()); err != nil {
		return nil, err
	}
	c.Client, err = webapi.New(e, config)
	return c, err
}

// A call is one request about namespaces or what is in them.
type call struct {
	what              string // completes "could not …"
	method            string // empty for GET
	namespace, parent []string
	rest              []string // of the path, after the namespace
	path              []string // the whole path after the prefix, for a call that is about no namespace
	query             url.Values
	body              []byte
	token             string    // a table's own, which takes the place of the catalog's
	missing, conflict errs.Kind // what 404 and 409 mean
	harmless          bool      // a POST that changes nothing
}

type configuration struct {
	settings  map[string]string
	endpoints []string // nil from a server that is older than the list
}

// configuration is fetched once.
func (c *client) configuration(ctx context.Context) (*configuration, error) {
	if known := c.config.Load(); known != nil {
		return known, nil
	}
	request := webapi.Call{What: "read the configuration", URL: c.base + "/config", Missing: errs.Invalid}
	if name := warehouse.Of(c.env); name != "" {
		request.URL += "?warehouse=" + url.QueryEscape(name)
	}
	reply, err := c.Send(ctx, request)
	if err != nil {
		return nil, err
	}
	answer, err := webapi.Decode[struct {
		Defaults, Overrides map[string]string
		Endpoints           []string
	}](request.What, reply.Body)
	if err != nil {
		return nil, err
	}
	config := &configuration{settings: map[string]string{}, endpoints: answer.Endpoints}
	if c.region != "" { // Amazon's catalogs do not say where their buckets are
		config.settings["client.region"] = c.region
	}
	maps.Copy(config.settings, answer.Defaults)
	maps.Copy(config.settings, answer.Overrides)
	c.config.Store(config)
	return config, nil
}

// offers reports whether the catalog lists an endpoint, such as "POST /v1/{prefix}/tables/rename".
func (c *configuration) offers(endpoint string) bool { return slices.Contains(c.endpoints, endpoint) }

func (c *client) address(ctx context.Context, request call) (string, error) {
	config, err := c.configuration(ctx)
	if err != nil {
		return "", err
	}
	separator, err := url.PathUnescape(cmp.Or(config.settings["namespace-separator"], "%1F"))
	if err != nil {
		return "", errs.Corruptf("the REST catalog's namespace-separator is invalid: %w", err)
	}
	address := c.base
	if prefix := strings.Trim(config.settings["prefix"], "/"); prefix != "" {
		address += "/" + prefix
	}
	parts, query := []string{"namespaces"}, url.Values{}
	if request.namespace != nil {
		parts = append(parts, strings.Join(request.namespace, separator))
	}
	if parts = append(parts, request.rest...); request.path != nil {
		parts = request.path
	}
	for _, part := range parts {
		segment, err := webapi.Segment(part)
		if err != nil {
			return "", err
		}
		address += "/" + segment
	}
	if maps.Copy(query, request.query); request.parent != nil {
		query.Set("parent", strings.Join(request.parent, separator))
	}
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	return address, nil
}

func (c *client) do(ctx context.Context, request call) ([]byte, error) {
	address, err := c.address(ctx, request)
	if err != nil {
		return nil, err
	}
	header := http.Header{}
	if vended.Enabled.Of(c.env) {
		header.Set("X-Iceberg-Access-Delegation", "vended-credentials,remote-signing")
	}
	reply, err := c.Send(ctx, webapi.Call{
		What: request.what, Method: request.method, URL: address, Header: header, Body: request.body, Token: request.token,
		Missing: request.missing, Conflict: request.conflict, Harmless: request.harmless,
	})
	return reply.Body, err
}

func fetch[T any](ctx context.Context, c *client, request call) (result T, err error) {
	body, err := c.do(ctx, request)
	if err != nil {
		return result, err
	}
	return webapi.Decode[T](request.what, body)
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
