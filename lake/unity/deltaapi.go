package unity

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/delta"
	"github.com/lakesql/lakesql/lake/internal/webapi"
)

// offersDeltaAPI reports whether the server has /delta/v1, which replaces the preview of commits.
func (c *catalog) offersDeltaAPI(ctx context.Context) (bool, error) {
	if c.hasDeltaAPI.Load() {
		return true, nil
	}
	query := url.Values{"catalog": {c.catalog}, "protocol-versions": {"1.0"}}
	config, err := fetch[struct{ Endpoints []string }](ctx, c.client, webapi.Call{What: "get the configuration", URL: "/delta/v1/config?" + query.Encode()})
	if refusal, ok := errors.AsType[*webapi.Refusal](err); ok && slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusNotImplemented}, refusal.Status) {
		return false, nil
	}
	offered := slices.Contains(config.Endpoints, "POST /v1/catalogs/{catalog}/schemas/{schema}/tables/{table}")
	c.hasDeltaAPI.Store(offered)
	return offered, err
}

func (c *catalog) checkDeltaAPI(ctx context.Context, what string) error {
	if offered, err := c.offersDeltaAPI(ctx); offered || err != nil {
		return err
	}
	return errNoDeltaAPI(what)
}

func errNoDeltaAPI(what string) error {
	return errs.Unsupportedf("%s through a Unity Catalog that lacks the API /delta/v1", what)
}

func (c *client) deltaPath(schema string, rest ...string) (_ string, err error) {
	parts := append([]string{"catalogs", c.catalog, "schemas", schema}, rest...)
	for i := 0; i < len(parts) && err == nil; i++ {
		parts[i], err = webapi.Segment(parts[i])
	}
	return "/delta/v1/" + strings.Join(parts, "/"), err
}

func (c *catalog) ratifierOf(ctx context.Context, info tableInfo) (delta.Ratifier, error) {
	if offered, err := c.offersDeltaAPI(ctx); !offered {
		return previewRatifier{c.client, info}, err
	}
	resource, err := c.deltaPath(info.Schema, "tables", info.Name)
	return ratifier{c.client, info, resource}, err
}

// A ratifier follows the Managed Tables Specification 0.2.
type ratifier struct {
	*client
	info     tableInfo
	resource string
}

type commit struct {
	Version  int64  `json:"version"`
	Time     int64  `json:"timestamp"`
	Name     string `json:"file-name"`
	Size     int64  `json:"file-size"`
	Modified int64  `json:"file-modification-timestamp"`
}

func commitOf(staged delta.StagedCommit) commit {
	return commit{staged.Version, staged.Time.UnixMilli(), staged.Name, staged.Size, staged.Time.UnixMilli()}
}

func (c commit) staged() delta.StagedCommit {
	return delta.StagedCommit{Version: c.Version, Name: c.Name, Size: c.Size}
}

func errNoLatest(info tableInfo) error {
	return errs.Corruptf("Unity Catalog gave table %s no latest version", info.name())
}

// Ratified implements delta.Ratifier.
func (r ratifier) Ratified(ctx context.Context) (tail delta.Tail, _ error) {
	got, err := fetch[struct {
		Metadata struct {
			ID string `json:"table-uuid"`
		}
		Commits []commit
		Latest  *int64   `json:"latest-table-version"`
		Allowed []string `json:"allowed-maintenance-operations"`
	}](ctx, r.client, webapi.Call{What: "load the commits of " + r.info.name().String(), URL: r.resource, Missing: errs.TableNotFound})
	switch {
	case err != nil:
		return tail, err
	case !strings.EqualFold(got.Metadata.ID, r.info.ID):
		return tail, errs.New(errs.TableNotFound, "table %s was dropped, and another has its name", r.info.name())
	case got.Latest == nil:
		return tail, errNoLatest(r.info)
	}
	tail.Latest = *got.Latest
	tail.AllowsOptimize, tail.AllowsVacuum = slices.Contains(got.Allowed, "DATA_REORGANIZATION"), slices.Contains(got.Allowed, "DATA_CLEANUP")
	for _, c := range got.Commits {
		tail.Commits = append(tail.Commits, c.staged())
	}
	return tail, nil
}

// An update has the members of one action.
type update map[string]json.RawMessage

func updateOf[T any](action, member string, value T) update {
	return update{"action": encode(action), member: encode(value)}
}

// Ratify implements delta.Ratifier.
func (r ratifier) Ratify(ctx context.Context, staged delta.StagedCommit, revision delta.Revision) error {
	var updates []update
	if revision.After != nil {
		updates = updatesBetween(revision.Before, revision.After)
	}
	if revision.Domains != (delta.Domains{}) {
		updates = append(updates, updateOf("set-domain-metadata", "updates", revision.Domains))
	}
	return r.update(ctx, append(updates, updateOf("add-commit", "commit", commitOf(staged)))...)
}

// Published implements delta.Ratifier.
func (r ratifier) Published(ctx context.Context, version int64) error {
	return r.update(ctx, updateOf("set-latest-backfilled-version", "latest-published-version", version))
}

func (r ratifier) update(ctx context.Context, updates ...update) error {
	_, err := r.send(ctx, webapi.Call{
		What: "commit to " + r.info.name().String(), Method: http.MethodPost, URL: r.resource, Missing: errs.TableNotFound, Conflict: errs.Conflict,
		Body: encode(map[string][]update{"requirements": {{"type": encode("assert-table-uuid"), "uuid": encode(r.info.ID)}}, "updates": updates}),
	})
	return err
}

func updatesBetween(before, after *delta.Outline) (updates []update) {
	if !reflect.DeepEqual(before.Protocol, after.Protocol) {
		updates = append(updates, updateOf("set-protocol", "protocol", after.Protocol))
	}
	if before.Columns.String() != after.Columns.String() {
		updates = append(updates, updateOf("set-columns", "columns", typeOf(after.Columns)))
	}
	if !slices.Equal(before.Partitioning, after.Partitioning) {
		updates = append(updates, updateOf("set-partition-columns", "partition-columns", append([]string{}, after.Partitioning...)))
	}
	if before.Comment != after.Comment {
		updates = append(updates, updateOf("set-table-comment", "comment", after.Comment))
	}
	set, removed := maps.Clone(after.Properties), []string(nil)
	for key, was := range before.Properties {
		if value, stays := set[key]; !stays {
			removed = append(removed, key)
		} else if value == was {
			delete(set, key)
		}
	}
	if len(set) > 0 {
		updates = append(updates, updateOf("set-properties", "updates", set))
	}
	if len(removed) > 0 {
		updates = append(updates, updateOf("remove-properties", "removals", removed))
	}
	return updates
}
