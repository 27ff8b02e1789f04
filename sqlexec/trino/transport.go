package trino

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

const (
	maxResponseBytes = 128 << 20 // Trino aims at 16 MB
	cancelTimeout    = 5 * time.Second
)

// A transport leaves trino-go-client the protocol, the sessions and the retries, but not the values.
// The client would box each one, and lose the case of a ROW's fields and the timestamps that the
// session's zone skips. So it is shown one text column, whose name is the JSON of the real columns,
// and whose one row in each response is the JSON of the real rows.
type transport struct{ network http.RoundTripper }

// A trail follows the requests of one statement, through their context.
type trail struct {
	lastPoll atomic.Pointer[http.Request]
}

type trailKey struct{}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodDelete || !strings.Contains(request.URL.Path, "/v1/statement") {
		return t.network.RoundTrip(request)
	}
	request = request.Clone(request.Context())
	request.Header.Del("X-Trino-Query-Data-Encoding") // rows must come inline, not as links to a store
	request.Header.Set("X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME")
	// Trino starts no work until the first poll.
	if followed, ok := request.Context().Value(trailKey{}).(*trail); ok && request.Method == http.MethodGet {
		followed.lastPoll.Store(request)
	}
	response, err := t.network.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusOK {
		return response, err
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1))
	_ = response.Body.Close() // all that matters has been read
	if err == nil {
		body, err = wrapRows(body)
	}
	if err != nil {
		return nil, err
	}
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return response, nil
}

func wrapRows(body []byte) ([]byte, error) {
	if len(body) > maxResponseBytes {
		return nil, errs.New(errs.Limit, "a response is larger than %d bytes", maxResponseBytes)
	}
	var fields map[string]json.RawMessage
	// The client takes a response without an id for the end of the rows.
	if err := json.Unmarshal(body, &fields); err != nil || len(fields["id"]) <= len(`""`) || fields["id"][0] != '"' {
		return nil, errs.Corruptf("the response is not Trino's")
	}
	if columns := fields["columns"]; len(columns) > 0 && columns[0] == '[' {
		wrapped := page.AppendQuoted([]byte(`[{"type":"varchar","typeSignature":{"rawType":"varchar"},"name":`), string(columns))
		fields["columns"] = append(wrapped, "}]"...)
	}
	if data := fields["data"]; len(data) > 0 && string(data) != "null" {
		fields["data"] = append(page.AppendQuoted([]byte("[["), string(data)), "]]"...)
	}
	return json.Marshal(fields)
}

// cancel ends the statement on the cluster. The client does not, when its context ended between polls.
func (t *trail) cancel(ctx context.Context, network http.RoundTripper) {
	poll := t.lastPoll.Load()
	if poll == nil {
		return
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
	defer stop()
	request := poll.Clone(ctx)
	request.Method = http.MethodDelete
	// If this fails, the cluster drops the statement once nobody has polled it for some minutes.
	if response, err := network.RoundTrip(request); err == nil {
		_ = response.Body.Close()
	}
}
