package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/webapi"
)

// A signature that the catalog lets us keep serves the ranged reads of one file for as long as in Java's client.
const (
	signatureLife  = 30 * time.Second
	mostSignatures = 1000
)

type signingConfig struct {
	Properties map[string]string
	Headers    map[string][]string
}

// A signer has the catalog sign the requests for one table's files.
type signer struct {
	client     *webapi.Client
	call       webapi.Call
	properties map[string]string

	mu   sync.Mutex
	kept map[string]signature
}

type signature struct {
	signed storage.Request
	made   time.Time
}

func (c *catalog) newSigner(ctx context.Context, name table.Name, config *configuration, settings map[string]string, given delegation) (*signer, error) {
	own := c.tableCall("sign a request for", name)
	own.rest = append(own.rest, "sign")
	address, err := c.address(ctx, own)
	if err != nil {
		return nil, err
	}
	s := &signer{client: c.Client, kept: map[string]signature{}, call: webapi.Call{
		What: own.what, Method: http.MethodPost, URL: address, Header: http.Header{}, Token: given.Config["token"], Missing: errs.Denied, Harmless: true,
	}}
	// Before the protocol had a place for signing, properties named the signer.
	base, endpoint := cmp.Or(settings["signer.uri"], settings["s3.signer.uri"]), cmp.Or(settings["signer.endpoint"], settings["s3.signer.endpoint"])
	switch {
	case given.Signing != nil:
		s.properties = given.Signing.Properties
		for name, values := range given.Signing.Headers {
			s.call.Header.Set(name, strings.Join(values, ", "))
		}
	case strings.Contains(endpoint, "://"):
		s.call.URL = endpoint
	case base != "" || endpoint != "" || !config.offers("POST /v1/{prefix}/namespaces/{namespace}/tables/{table}/sign"):
		base = cmp.Or(base, strings.TrimSuffix(c.base, "/v1"))
		s.call.URL = strings.TrimRight(base, "/") + "/" + strings.TrimLeft(cmp.Or(endpoint, "v1/aws/s3/sign"), "/")
	}
	return s, nil
}

func (s *signer) sign(ctx context.Context, request storage.Request) (storage.Request, error) {
	key := fmt.Sprint(request)
	s.mu.Lock()
	known := s.kept[key]
	s.mu.Unlock()
	if time.Since(known.made) < signatureLife {
		return known.signed, nil
	}
	call := s.call
	call.Body = encode(struct {
		Method     string              `json:"method"`
		Region     string              `json:"region"`
		URI        string              `json:"uri"`
		Headers    map[string][]string `json:"headers"`
		Properties map[string]string   `json:"properties,omitempty"`
	}{request.Method, request.Region, request.URL, request.Header, s.properties})
	reply, err := s.client.Send(ctx, call)
	if u, _ := url.Parse(call.URL); errors.Is(err, errs.Denied) && u != nil && !s.client.IsHome(u) {
		err = errs.New(errs.Denied, "%w (the signer is at %s, and the DSN's credentials go only to the catalog's host)", err, u.Host)
	}
	if err != nil {
		return request, err
	}
	answer, err := webapi.Decode[struct {
		URI     string
		Headers map[string][]string
	}](call.What, reply.Body)
	request.URL, request.Header = answer.URI, answer.Headers
	if err == nil && reply.Header.Get("Cache-Control") == "private" {
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.kept) == mostSignatures {
			clear(s.kept)
		}
		s.kept[key] = signature{request, time.Now()}
	}
	return request, err
}
