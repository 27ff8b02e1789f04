package rest

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
)

// A remoteTable is the iceberg.Service of one table.
type remoteTable struct {
	*catalog
	name   table.Name
	opened atomic.Pointer[iceberg.Loaded] // the answer that showed the table to exist, which serves the first Load
}

func (t *remoteTable) site() iceberg.Site {
	return iceberg.Site{Env: t.env, Store: t.store, Service: t}
}

type loadResult struct {
	MetadataLocation string            `json:"metadata-location"`
	Metadata         json.RawMessage   `json:"metadata"`
	Config           map[string]string `json:"config"`
	Credentials      []credential      `json:"storage-credentials"`
	Restrictions     struct {
		Filter      json.RawMessage   `json:"required-row-filter"`
		Projections []json.RawMessage `json:"required-column-projections"`
	} `json:"read-restrictions"`
}

type credential struct {
	Prefix string            `json:"prefix"`
	Config map[string]string `json:"config"`
}

// Load implements iceberg.Service.
func (t *remoteTable) Load(ctx context.Context) (iceberg.Loaded, error) {
	if opened := t.opened.Swap(nil); opened != nil {
		return *opened, nil
	}
	loaded, err := t.load(ctx, t.tableCall("load", t.name))
	if err == nil && loaded.MetadataLocation == "" {
		err = errs.Corruptf("the REST catalog gave table %s no metadata location", t.name)
	}
	return loaded, err
}

// Stage implements iceberg.Service.
func (t *remoteTable) Stage(ctx context.Context, request map[string]json.RawMessage) (iceberg.Loaded, error) {
	request["name"] = encode(t.name.Table)
	return t.load(ctx, call{
		what: "create table " + t.name.String(), method: http.MethodPost, namespace: t.levels(t.name.Schema), rest: []string{"tables"},
		body: encode(request), missing: errs.SchemaNotFound, conflict: errs.AlreadyExists, harmless: true,
	})
}

// Commit implements iceberg.Service.
func (t *remoteTable) Commit(ctx context.Context, body []byte) error {
	request := t.tableCall("commit to", t.name)
	request.method, request.body, request.conflict = http.MethodPost, body, errs.Conflict
	_, err := t.do(ctx, request)
	return err
}

func (t *remoteTable) load(ctx context.Context, request call) (iceberg.Loaded, error) {
	result, err := fetch[loadResult](ctx, t.client, request)
	if err != nil {
		return iceberg.Loaded{}, err
	}
	settings, err := t.settings(ctx)
	if err != nil {
		return iceberg.Loaded{}, err
	}
	if filter := string(result.Restrictions.Filter); filter != "" && filter != "null" && filter != "true" || len(result.Restrictions.Projections) > 0 {
		return iceberg.Loaded{}, errs.Unsupportedf("table %s: applying the catalog's read restrictions", t.name)
	}
	if cmp.Or(result.Config["scan-planning-mode"], settings["scan-planning-mode"]) == "server" {
		return iceberg.Loaded{}, errs.Unsupportedf("table %s: server-side scan planning", t.name)
	}
	loaded := iceberg.Loaded{MetadataLocation: result.MetadataLocation, Metadata: result.Metadata, Store: t.store}
	if vended := result.storageSettings(settings); len(vended) > 0 && useVended.Of(t.env) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.leases[t.name] = newLease(vended)
		loaded.Store = t.store.WithCredentials(t.name.String(), t.credentials)
	}
	return loaded, nil
}

// storageSettings lays the table's config over the catalog's, and its storage credentials over
// both, the one with the longest prefix of the table's location last.
func (r *loadResult) storageSettings(catalog map[string]string) map[string]string {
	location := r.MetadataLocation
	if location == "" {
		var staged struct{ Location string }
		_ = json.Unmarshal(r.Metadata, &staged) // whoever reads the metadata reports what is wrong with it
		location = staged.Location + "/"
	}
	fit := func(c credential) int {
		if strings.HasPrefix(location, c.Prefix) || strings.HasPrefix(storage.Clean(location), c.Prefix) {
			return len(c.Prefix)
		}
		return -1
	}
	slices.SortStableFunc(r.Credentials, func(a, b credential) int { return fit(a) - fit(b) })
	settings := map[string]string{}
	for _, layer := range append([]credential{{Config: catalog}, {Config: r.Config}}, r.Credentials...) {
		if layer.Config["s3.access-key-id"] != "" { // another key's token must not stay behind
			maps.DeleteFunc(settings, func(key, _ string) bool { return strings.HasPrefix(key, "s3.session-token") })
		}
		maps.Copy(settings, layer.Config)
	}
	maps.DeleteFunc(settings, func(key, _ string) bool {
		family, _, _ := strings.Cut(key, ".")
		return family != "s3" && family != "gcs" && family != "adls" && key != "client.region"
	})
	return settings
}

// A lease is the storage settings that the catalog last vended for a table.
type lease struct {
	settings         map[string]string
	renewAt, expires time.Time // expires is zero if the catalog did not say
}

func newLease(settings map[string]string) *lease {
	const unstatedLife = 10 * time.Minute // the shortest session that AWS grants is 15 minutes
	l := &lease{settings: settings, renewAt: time.Now().Add(unstatedLife)}
	for key, value := range settings {
		if millis, err := strconv.ParseInt(value, 10, 64); err == nil && strings.Contains(key, "expires-at") {
			if at := time.UnixMilli(millis); l.expires.IsZero() || at.Before(l.expires) {
				l.expires, l.renewAt = at, renewalTime(at)
			}
		}
	}
	return l
}

// renewalTime leaves a margin for requests in flight and for clocks that differ.
func renewalTime(expires time.Time) time.Time {
	return expires.Add(-min(5*time.Minute, time.Until(expires)/2))
}

// credentials renews the lease by loading the table again. One caller renews while the rest carry on.
func (t *remoteTable) credentials(ctx context.Context) (map[string]string, error) {
	const retryAfter = 5 * time.Second
	t.mu.Lock()
	held := t.leases[t.name]
	expired := !held.expires.IsZero() && time.Now().After(held.expires)
	due := expired || time.Now().After(held.renewAt)
	if due {
		held.renewAt = time.Now().Add(retryAfter)
	}
	t.mu.Unlock()
	if !due {
		return held.settings, nil
	}
	if _, err := t.load(ctx, t.tableCall("renew the credentials of", t.name)); err != nil && expired {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.leases[t.name].settings, nil
}
