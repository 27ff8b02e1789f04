package webapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/lake/internal/vended"
)

var (
	bearerToken  = env.TextOption("rest_token", "")
	clientID     = env.TextOption("oauth2_client_id", "")
	clientSecret = env.TextOption("oauth2_client_secret", "")
	scope        = env.TextOption("oauth2_scope", "")
	tokenURL     = env.TextOption("oauth2_server_uri", "")
)

// An authority supplies bearer tokens: a fixed one, none, or those of OAuth2's client credentials flow.
type authority struct {
	fixed    string
	flow     *clientcredentials.Config
	http     *http.Client
	fetching chan struct{} // a lock that a context can give up on
	current  atomic.Pointer[grant]
}

type grant struct {
	token   string
	renewAt time.Time // zero if the server gave no lifetime
}

func newAuthority(e *env.Env, c *Client) (*authority, error) {
	a := &authority{fixed: strings.TrimSpace(bearerToken.Of(e)), http: c.http, fetching: make(chan struct{}, 1)}
	switch {
	case !clientSecret.IsSet(e) && clientID.IsSet(e):
		return nil, errs.New(errs.Invalid, "option %s needs %s", clientID.Name, clientSecret.Name)
	case clientSecret.IsSet(e) && a.fixed != "":
		return nil, errs.New(errs.Invalid, "give either %s or %s, not both", bearerToken.Name, clientSecret.Name)
	case c.Sign != nil && (clientSecret.IsSet(e) || a.fixed != ""):
		return nil, errs.New(errs.Invalid, "a catalog that takes Amazon's signatures takes neither %s nor %s", bearerToken.Name, clientSecret.Name)
	case clientSecret.IsSet(e) && c.TokenURL == "" && !tokenURL.IsSet(e):
		return nil, errs.New(errs.Invalid, "for %s, option %s needs %s", c.Name, clientSecret.Name, tokenURL.Name)
	case clientSecret.IsSet(e):
		if scope.IsSet(e) {
			c.Scope = scope.Of(e)
		}
		a.flow = &clientcredentials.Config{
			ClientID: clientID.Of(e), ClientSecret: clientSecret.Of(e), Scopes: strings.Fields(c.Scope),
			TokenURL: cmp.Or(tokenURL.Of(e), c.TokenURL), AuthStyle: oauth2.AuthStyleInParams,
		}
	}
	return a, nil
}

func (a *authority) token(ctx context.Context) (string, error) {
	if a.flow == nil {
		return a.fixed, nil
	}
	select {
	case a.fetching <- struct{}{}:
		defer func() { <-a.fetching }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if g := a.current.Load(); g != nil && (g.renewAt.IsZero() || time.Now().Before(g.renewAt)) {
		return g.token, nil
	}
	granted, err := a.flow.Token(context.WithValue(ctx, oauth2.HTTPClient, a.http))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // its text has the body, which may echo the secret
		err = fmt.Errorf("the OAuth2 server gave no token: %s %s", refusal.Response.Status, refusal.ErrorCode)
		if status := refusal.Response.StatusCode; status/100 == 5 || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests {
			return "", err
		}
		return "", errs.New(errs.Denied, "%w", err)
	} else if err != nil {
		return "", fmt.Errorf("could not get an OAuth2 token: %w", page.NotEOF(cmp.Or(ctx.Err(), err)))
	}
	g := &grant{token: granted.AccessToken}
	if !granted.Expiry.IsZero() {
		g.renewAt = vended.RenewalTime(granted.Expiry)
	}
	a.current.Store(g)
	return g.token, nil
}

// reject forgets a token that the catalog refused, and reports whether another can be had.
func (a *authority) reject(token string) bool {
	if g := a.current.Load(); g != nil && g.token == token {
		a.current.CompareAndSwap(g, nil)
	}
	return a.flow != nil
}
