// Package vended holds the access to a table's files that a catalog grants, and renews it.
package vended

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
)

// Enabled is the option that lets a catalog grant access.
var Enabled = env.BoolOption("rest_vended_credentials", true)

// Access is what a catalog said of one table. Settings have Iceberg's property names.
type Access struct {
	Settings    map[string]string // for every location
	Credentials []Credential      // the one with the longest prefix of a location comes on top
	Sign        func(context.Context, storage.Request) (storage.Request, error)
}

// A Credential holds settings for the locations that start with Prefix.
type Credential struct {
	Prefix string            `json:"prefix"`
	Config map[string]string `json:"config"`
}

// A Lease is the newest Access to one table. It is safe for concurrent use.
type Lease struct {
	name  string
	renew func(context.Context) error

	mu               sync.Mutex
	scopes           []scope // the longest prefix first, and the empty one last
	sign             func(context.Context, storage.Request) (storage.Request, error)
	renewAt, expires time.Time // expires is zero if the catalog did not say
}

type scope struct {
	prefix, id string
	settings   map[string]string
}

// NewLease returns a Lease whose name no other of the sql.DB has. renew asks the catalog again, and calls Set.
func NewLease(name string, renew func(context.Context) error) *Lease {
	return &Lease{name: name, renew: renew}
}

// Set takes what the catalog has just granted.
func (l *Lease) Set(access Access) {
	const unstatedLife = 10 * time.Minute // the shortest session that AWS grants is 15 minutes
	l.mu.Lock()
	defer l.mu.Unlock()
	l.scopes, l.sign, l.renewAt, l.expires = nil, access.Sign, time.Now().Add(unstatedLife), time.Time{}
	for _, c := range append(slices.Clone(access.Credentials), Credential{}) {
		s := scope{prefix: usualScheme(c.Prefix), settings: layered(access.Settings, c.Config)}
		if len(s.settings) > 0 || l.sign != nil {
			s.id = fmt.Sprintf("%q %q %t %q", l.name, s.prefix, l.sign != nil, withoutRotating(s.settings))
		}
		l.scopes = append(l.scopes, s)
		for key, value := range s.settings {
			if millis, err := strconv.ParseInt(value, 10, 64); err == nil && strings.Contains(key, "expires-at") {
				if at := time.UnixMilli(millis); l.expires.IsZero() || at.Before(l.expires) {
					l.expires, l.renewAt = at, RenewalTime(at)
				}
			}
		}
	}
	slices.SortStableFunc(l.scopes, func(a, b scope) int { return len(b.prefix) - len(a.prefix) })
}

// usualScheme spells s3a://b/ as s3://b/. A prefix need not be a whole location.
func usualScheme(prefix string) string {
	scheme, rest, found := strings.Cut(prefix, "://")
	if scheme, _, _ = storage.Split(scheme + "://"); found {
		return scheme + "://" + rest
	}
	return prefix
}

// layered lays one credential over the table's settings, and keeps only what is about stores.
func layered(base, credential map[string]string) map[string]string {
	settings := map[string]string{}
	maps.Copy(settings, base)
	if credential["s3.access-key-id"] != "" { // another key's token must not stay behind
		maps.DeleteFunc(settings, func(key, _ string) bool { return strings.HasPrefix(key, "s3.session-token") })
	}
	maps.Copy(settings, credential)
	maps.DeleteFunc(settings, func(key, _ string) bool {
		family, _, _ := strings.Cut(key, ".")
		return family != "s3" && family != "gcs" && family != "adls" && key != "client.region"
	})
	return settings
}

// withoutRotating blanks the values that a renewal changes. Any other change needs new connections.
func withoutRotating(settings map[string]string) map[string]string {
	lasting := maps.Clone(settings)
	for key := range lasting {
		if strings.Contains(key, "token") || strings.Contains(key, "access-key") || strings.Contains(key, "expir") {
			lasting[key] = ""
		}
	}
	return lasting
}

// RenewalTime leaves a margin for requests in flight and for clocks that differ.
func RenewalTime(expires time.Time) time.Time {
	return expires.Add(-min(5*time.Minute, time.Until(expires)/2))
}

// Grant is for storage.Store.WithGrants. Set must have been called.
func (l *Lease) Grant(location string) storage.Grant {
	location = usualScheme(location) + "/"
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.scopeOf(location)
	if s.id == "" {
		return storage.Grant{}
	}
	grant := storage.Grant{ID: s.id, Settings: func(ctx context.Context) (map[string]string, error) { return l.settings(ctx, s.prefix) }}
	if l.sign != nil {
		grant.Sign = l.signWithNewest
	}
	return grant
}

func (l *Lease) scopeOf(location string) scope {
	return l.scopes[slices.IndexFunc(l.scopes, func(s scope) bool { return strings.HasPrefix(location, s.prefix) })]
}

func (l *Lease) settings(ctx context.Context, prefix string) (map[string]string, error) {
	if err := l.keepFresh(ctx); err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.scopeOf(prefix).settings, nil
}

func (l *Lease) signWithNewest(ctx context.Context, request storage.Request) (storage.Request, error) {
	if err := l.keepFresh(ctx); err != nil {
		return request, err
	}
	l.mu.Lock()
	sign := l.sign
	l.mu.Unlock()
	if sign == nil { // the catalog has stopped signing, so the store will refuse
		return request, nil
	}
	return sign(ctx, request)
}

// keepFresh lets one caller renew while the rest carry on, for as long as the old credentials last.
func (l *Lease) keepFresh(ctx context.Context) error {
	const retryAfter = 5 * time.Second
	l.mu.Lock()
	expired := !l.expires.IsZero() && time.Now().After(l.expires)
	due := expired || time.Now().After(l.renewAt)
	if due {
		l.renewAt = time.Now().Add(retryAfter)
	}
	l.mu.Unlock()
	if due {
		if err := l.renew(ctx); expired {
			return err
		}
	}
	return nil
}
