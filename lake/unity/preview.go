package unity

import (
	"context"
	"net/http"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/delta"
	"github.com/lakesql/lakesql/lake/internal/webapi"
)

// A previewRatifier serves a catalog that has managed tables, but not yet the Delta API.
type previewRatifier struct {
	*client
	info tableInfo
}

type previewCommit struct {
	Version  int64  `json:"version"`
	Time     int64  `json:"timestamp"`
	Name     string `json:"file_name"`
	Size     int64  `json:"file_size"`
	Modified int64  `json:"file_modification_timestamp"`
}

type previewRequest struct {
	ID        string         `json:"table_id"`
	Location  string         `json:"table_uri"`
	From      *int64         `json:"start_version,omitempty"`
	Commit    *previewCommit `json:"commit_info,omitempty"`
	Published *int64         `json:"latest_backfilled_version,omitempty"`
}

func (r previewRatifier) call(what, method string, request previewRequest) webapi.Call {
	request.ID, request.Location = r.info.ID, r.info.Location
	return webapi.Call{
		What: what + " " + r.info.name().String(), Method: method, URL: "/delta/preview/commits", Body: encode(request),
		Missing: errs.TableNotFound, Conflict: errs.Conflict,
	}
}

// Ratified implements delta.Ratifier. Its GET has a body, and an answer may stop short of the latest version.
func (r previewRatifier) Ratified(ctx context.Context) (tail delta.Tail, _ error) {
	for from := int64(0); ; {
		got, err := fetch[struct {
			Commits []previewCommit
			Latest  *int64 `json:"latest_table_version"`
		}](ctx, r.client, r.call("load the commits of", "", previewRequest{From: &from}))
		if err != nil {
			return tail, err
		}
		if got.Latest == nil {
			return tail, errNoLatest(r.info)
		}
		asked := from
		for _, c := range got.Commits {
			if c.Version >= asked {
				tail.Commits, from = append(tail.Commits, commit(c).staged()), max(from, c.Version+1)
			}
		}
		if tail.Latest = max(*got.Latest, 0); from == asked || from > tail.Latest { // -1 stands for a table with only its first version
			return tail, nil
		}
	}
}

// Ratify implements delta.Ratifier.
func (r previewRatifier) Ratify(ctx context.Context, staged delta.StagedCommit, revision delta.Revision) error {
	if revision.After != nil {
		return errNoDeltaAPI("changing a managed table's columns, properties or identities")
	}
	_, err := r.send(ctx, r.call("commit to", http.MethodPost, previewRequest{Commit: new(previewCommit(commitOf(staged)))}))
	return err
}

// Published implements delta.Ratifier.
func (r previewRatifier) Published(ctx context.Context, version int64) error {
	_, err := r.send(ctx, r.call("commit to", http.MethodPost, previewRequest{Published: &version}))
	return err
}
