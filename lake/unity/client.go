package unity

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"path"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/webapi"
)

// A client speaks to one catalog of a server.
type client struct {
	*webapi.Client
	root    string // of both APIs
	catalog string
}

func newClient(e *env.Env, location string) (*client, error) {
	home, err := webapi.Address(location, "unity")
	if err != nil {
		return nil, err
	}
	prefix, catalog := path.Split(home.Path)
	if catalog == "" || strings.Contains(home.Path, apiPath) {
		return nil, errs.New(errs.Invalid, "the address must be the server's, followed by the name of a catalog, as in unity://%s/main", home.Host)
	}
	base := (&url.URL{Scheme: home.Scheme, Host: home.Host, Path: strings.TrimSuffix(prefix, "/")}).String()
	web, err := webapi.New(e, webapi.Config{Name: "Unity Catalog", Home: home, TokenURL: base + "/oidc/v1/token", Scope: "all-apis"})
	return &client{web, base + apiPath, catalog}, err
}

const apiPath = "/api/2.1/unity-catalog"

// fullName spells the catalog's name and the given ones as one part of a path.
func (c *client) fullName(names ...string) (string, error) {
	names = append([]string{c.catalog}, names...)
	for _, name := range names {
		if strings.ContainsAny(name, "./ ") {
			return "", errs.New(errs.Invalid, "%q cannot be a name in Unity Catalog, which allows no period, slash or space", name)
		}
	}
	return webapi.Segment(strings.Join(names, "."))
}

// send takes a call whose URL is relative to the root.
func (c *client) send(ctx context.Context, call webapi.Call) ([]byte, error) {
	call.URL = c.root + call.URL
	reply, err := c.Send(ctx, call)
	if refusal, ok := errors.AsType[*webapi.Refusal](err); ok && call.Conflict == errs.AlreadyExists && strings.HasSuffix(refusal.Code, "ALREADY_EXISTS") {
		err = errs.New(errs.AlreadyExists, "could not %s: %w", call.What, refusal) // its status may be 400
	}
	return reply.Body, err
}

func fetch[T any](ctx context.Context, c *client, call webapi.Call) (result T, err error) {
	body, err := c.send(ctx, call)
	if err != nil {
		return result, err
	}
	return webapi.Decode[T](call.What, body)
}

// encode is for requests, whose types cannot fail.
func encode[T any](request T) json.RawMessage {
	text, _ := json.Marshal(request)
	return text
}

type listing struct {
	Schemas, Tables []tableInfo
	Next            string `json:"next_page_token"`
}

// list reads every page. One may be empty and still have another after it.
func (c *client) list(ctx context.Context, call webapi.Call, query url.Values) (found []tableInfo, _ error) {
	query.Set("catalog_name", c.catalog)
	query.Set("max_results", "0") // the server's own size; with none, Databricks does not page
	for resource, seen := call.URL, map[string]bool{}; ; {
		call.URL = resource + "?" + query.Encode()
		page, err := fetch[listing](ctx, c, call)
		if found = append(append(found, page.Schemas...), page.Tables...); err != nil || page.Next == "" {
			return found, err
		}
		if seen[page.Next] {
			return nil, errs.Corruptf("could not %s: Unity Catalog gave a page twice", call.What)
		}
		seen[page.Next] = true
		query.Set("page_token", page.Next)
	}
}
