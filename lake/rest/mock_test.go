package rest_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

type (
	object  = map[string]any
	handler = func(*http.Request, object) (int, object)
)

// A mock follows rest-catalog-open-api.yaml. It pages by one item, and serves under the prefix "p/q".
type mock struct {
	*httptest.Server
	root string

	mu         sync.Mutex
	namespaces []string // levels joined by the unit separator
	tables     map[string]object
	views      map[string]object
	endpoints  []string // listed in the configuration, if set
	noStaging  bool     // as in Glue, which also wants a location
	token      string   // the only one accepted, if set
	tokenLife  int
	grants     int
	commits    int
	extras     func() object // added to each LoadTableResult
	// intercept, if set, may answer in place of the catalog, or before or after it.
	intercept func(w http.ResponseWriter, r *http.Request, catalog http.Handler)
}

func newMock(t *testing.T, root string) *mock {
	m := &mock{root: root, tables: map[string]object{}, views: map[string]object{}, tokenLife: 3600}
	mux := http.NewServeMux()
	for pattern, handle := range map[string]handler{
		"GET /config":                                   m.config,
		"GET /p/q/namespaces":                           m.listNamespaces,
		"POST /p/q/namespaces":                          m.createNamespace,
		"GET /p/q/namespaces/{space}/tables":            m.list(m.tables),
		"POST /p/q/namespaces/{space}/tables":           m.stage,
		"GET /p/q/namespaces/{space}/tables/{table}":    m.load,
		"POST /p/q/namespaces/{space}/tables/{table}":   m.commit,
		"DELETE /p/q/namespaces/{space}/tables/{table}": dropFrom(m.tables),
		"GET /p/q/namespaces/{space}":                   m.loadNamespace,
		"DELETE /p/q/namespaces/{space}":                m.dropNamespace,
		"POST /p/q/transactions/commit":                 m.commitAll,
		"POST /p/q/tables/rename":                       m.renameIn(m.tables),
		"POST /p/q/views/rename":                        m.renameIn(m.views),
		"GET /p/q/namespaces/{space}/views":             m.list(m.views),
		"POST /p/q/namespaces/{space}/views":            m.createView,
		"GET /p/q/namespaces/{space}/views/{table}":     m.loadView,
		"POST /p/q/namespaces/{space}/views/{table}":    m.replaceView,
		"DELETE /p/q/namespaces/{space}/views/{table}":  dropFrom(m.views),
	} {
		mux.HandleFunc(strings.Replace(pattern, " ", " /api/v1", 1), func(w http.ResponseWriter, r *http.Request) {
			m.mu.Lock()
			defer m.mu.Unlock()
			var body object
			decoder := json.NewDecoder(r.Body)
			decoder.UseNumber()
			_ = decoder.Decode(&body)
			status, answer := failure(http.StatusUnauthorized, "refused "+r.Header.Get("Authorization"))
			if m.token == "" || r.Header.Get("Authorization") == "Bearer "+m.token {
				status, answer = handle(r, body)
			}
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(answer)
		})
	}
	mux.HandleFunc("POST /api/v1/oauth/tokens", m.grant)
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		intercept := m.intercept
		m.mu.Unlock()
		if intercept == nil {
			mux.ServeHTTP(w, r)
		} else {
			intercept(w, r, mux)
		}
	}))
	t.Cleanup(m.Close)
	return m
}

func (m *mock) with(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

func failure(status int, message string) (int, object) {
	kind := "Exception"
	if what, ok := strings.CutPrefix(message, "no such "); ok {
		kind = "NoSuch" + strings.ToUpper(what[:1]) + what[1:] + kind
	}
	return status, object{"error": object{"message": message, "type": kind, "code": status}}
}

func (m *mock) grant(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	if r.FormValue("grant_type") != "client_credentials" || r.FormValue("scope") != "catalog" || r.FormValue("client_id") != "me" || r.FormValue("client_secret") != "open sesame" {
		w.WriteHeader(http.StatusUnauthorized)
		_ = json.NewEncoder(w).Encode(object{"error": "invalid_client", "error_description": r.FormValue("client_secret")})
		return
	}
	m.grants++
	m.token = fmt.Sprint("granted-", m.grants)
	_ = json.NewEncoder(w).Encode(object{"access_token": m.token, "token_type": "bearer", "expires_in": m.tokenLife})
}

func (m *mock) config(r *http.Request, _ object) (int, object) {
	if r.FormValue("warehouse") != "main house" {
		return failure(http.StatusBadRequest, "no such warehouse")
	}
	return http.StatusOK, object{"defaults": object{"prefix": "unused"}, "overrides": object{"prefix": "p/q"}, "endpoints": m.endpoints}
}

func paged(r *http.Request, name string, items []any) (int, object) {
	at, _ := strconv.Atoi(r.FormValue("pageToken"))
	answer := object{name: items[min(at, len(items)):min(at+1, len(items))], "next-page-token": nil}
	if at+1 < len(items) {
		answer["next-page-token"] = strconv.Itoa(at + 1)
	}
	return http.StatusOK, answer
}

func (m *mock) listNamespaces(r *http.Request, _ object) (int, object) {
	var items []any
	for _, space := range m.namespaces {
		if levels := strings.Split(space, "\x1f"); strings.Join(levels[:len(levels)-1], "\x1f") == r.FormValue("parent") {
			items = append(items, levels)
		}
	}
	return paged(r, "namespaces", items)
}

func (m *mock) createNamespace(_ *http.Request, body object) (int, object) {
	var levels []string
	for _, level := range body["namespace"].([]any) {
		levels = append(levels, level.(string))
	}
	if slices.Contains(m.namespaces, strings.Join(levels, "\x1f")) {
		return failure(http.StatusConflict, "namespace exists")
	}
	m.namespaces = append(m.namespaces, strings.Join(levels, "\x1f"))
	return http.StatusOK, body
}

func (m *mock) loadNamespace(r *http.Request, _ object) (int, object) {
	if !slices.Contains(m.namespaces, r.PathValue("space")) {
		return failure(http.StatusNotFound, "no such namespace")
	}
	return http.StatusOK, object{"properties": object{"location": m.root}}
}

func (m *mock) dropNamespace(r *http.Request, _ object) (int, object) {
	m.namespaces = slices.DeleteFunc(m.namespaces, func(space string) bool { return space == r.PathValue("space") })
	return http.StatusNoContent, nil
}

func (m *mock) list(entries map[string]object) handler {
	return func(r *http.Request, _ object) (int, object) {
		if !slices.Contains(m.namespaces, r.PathValue("space")) {
			return failure(http.StatusNotFound, "no such namespace")
		}
		var items []any
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if name, ok := strings.CutPrefix(key, r.PathValue("space")+"\x00"); ok {
				items = append(items, object{"namespace": strings.Split(r.PathValue("space"), "\x1f"), "name": name})
			}
		}
		return paged(r, "identifiers", items)
	}
}

func (m *mock) result(r *http.Request, location any, metadata object) (int, object) {
	answer := object{"metadata-location": location, "metadata": metadata}
	if m.extras != nil && strings.Contains(r.Header.Get("X-Iceberg-Access-Delegation"), "vended-credentials") {
		maps.Copy(answer, m.extras())
	}
	return http.StatusOK, answer
}

func (m *mock) stage(r *http.Request, body object) (int, object) {
	if staged := body["stage-create"] == true; staged == m.noStaging || !staged && body["location"] == nil {
		return failure(http.StatusBadRequest, "invalid request")
	}
	metadata := object{
		"format-version": 2, "table-uuid": fmt.Sprint("uuid-", m.commits, body["name"]), "location": fmt.Sprint(m.root, "/", m.commits), "last-column-id": json.Number("100"),
		"schemas": []any{body["schema"]}, "partition-specs": []any{body["partition-spec"]}, "properties": body["properties"],
	}
	if !m.noStaging {
		return m.result(r, nil, metadata)
	}
	metadata["location"], metadata["current-schema-id"], metadata["default-spec-id"] = body["location"], json.Number("0"), json.Number("0")
	r.SetPathValue("table", body["name"].(string))
	m.tables[tableKey(r)] = metadata
	return m.load(r, nil)
}

func tableKey(r *http.Request) string { return r.PathValue("space") + "\x00" + r.PathValue("table") }

func (m *mock) load(r *http.Request, _ object) (int, object) {
	metadata := m.tables[tableKey(r)]
	if metadata == nil {
		return failure(http.StatusNotFound, "no such table")
	}
	return m.result(r, fmt.Sprint(metadata["location"], "/metadata/", m.commits), metadata)
}

func keyOf(identifier any) string {
	var levels []string
	for _, level := range identifier.(object)["namespace"].([]any) {
		levels = append(levels, level.(string))
	}
	return strings.Join(levels, "\x1f") + "\x00" + identifier.(object)["name"].(string)
}

func (m *mock) commit(r *http.Request, body object) (int, object) {
	if status, answer := m.commitAll(r, object{"table-changes": []any{body}}); status != http.StatusNoContent {
		return status, answer
	}
	return m.load(r, nil)
}

func (m *mock) commitAll(_ *http.Request, body object) (int, object) {
	changes := body["table-changes"].([]any)
	for _, change := range changes {
		metadata := m.tables[keyOf(change.(object)["identifier"])]
		for _, item := range change.(object)["requirements"].([]any) {
			need := item.(object)
			if metadata == nil && need["type"] != "assert-create" {
				return failure(http.StatusNotFound, "no such table")
			}
			if !map[any]bool{
				"assert-create":                 metadata == nil,
				"assert-table-uuid":             need["uuid"] == metadata["table-uuid"],
				"assert-current-schema-id":      need["current-schema-id"] == metadata["current-schema-id"],
				"assert-default-spec-id":        need["default-spec-id"] == metadata["default-spec-id"],
				"assert-last-assigned-field-id": need["last-assigned-field-id"] == metadata["last-column-id"],
				"assert-ref-snapshot-id":        need["ref"] == "main" && need["snapshot-id"] == metadata["current-snapshot-id"],
			}[need["type"]] {
				return failure(http.StatusConflict, fmt.Sprint(need["type"], " failed"))
			}
		}
	}
	for _, change := range changes {
		key := keyOf(change.(object)["identifier"])
		if m.tables[key] == nil {
			m.tables[key] = object{"properties": object{}}
		}
		for _, item := range change.(object)["updates"].([]any) {
			apply(m.tables[key], item.(object))
		}
	}
	m.commits++
	return http.StatusNoContent, nil
}

func dropFrom(entries map[string]object) handler {
	return func(r *http.Request, _ object) (int, object) {
		if entries[tableKey(r)] == nil {
			return failure(http.StatusNotFound, "no such table")
		}
		delete(entries, tableKey(r))
		return http.StatusNoContent, nil
	}
}

func (m *mock) renameIn(entries map[string]object) handler {
	return func(_ *http.Request, body object) (int, object) {
		from, to := keyOf(body["source"]), keyOf(body["destination"])
		switch space, _, _ := strings.Cut(to, "\x00"); {
		case entries[from] == nil:
			return failure(http.StatusNotFound, "no such table")
		case !slices.Contains(m.namespaces, space):
			return failure(http.StatusNotFound, "no such namespace")
		case m.tables[to] != nil || m.views[to] != nil:
			return failure(http.StatusConflict, "the name is taken")
		}
		entries[to] = entries[from]
		delete(entries, from)
		return http.StatusNoContent, nil
	}
}

func (m *mock) createView(r *http.Request, body object) (int, object) {
	if r.SetPathValue("table", body["name"].(string)); m.tables[tableKey(r)] != nil || m.views[tableKey(r)] != nil {
		return failure(http.StatusConflict, "the name is taken")
	}
	m.views[tableKey(r)] = object{
		"view-uuid": tableKey(r), "format-version": 1, "current-version-id": body["view-version"].(object)["version-id"],
		"versions": []any{body["view-version"]}, "schemas": []any{body["schema"]}, "properties": body["properties"],
	}
	return m.loadView(r, nil)
}

func (m *mock) loadView(r *http.Request, _ object) (int, object) {
	if m.views[tableKey(r)] == nil {
		return failure(http.StatusNotFound, "no such view")
	}
	return http.StatusOK, object{"metadata-location": m.root + "/view", "metadata": m.views[tableKey(r)]}
}

func (m *mock) replaceView(r *http.Request, body object) (int, object) {
	for _, item := range body["updates"].([]any) {
		apply(m.views[tableKey(r)], item.(object))
	}
	return m.loadView(r, nil)
}

func apply(metadata, update object) {
	add := func(list string, item any) {
		items, _ := metadata[list].([]any)
		metadata[list] = append(items, item)
	}
	last := func(list string) object {
		items := metadata[list].([]any)
		return items[len(items)-1].(object)
	}
	switch update["action"] {
	case "assign-uuid":
		metadata["table-uuid"] = update["uuid"]
	case "upgrade-format-version":
		metadata["format-version"] = update["format-version"]
	case "set-location":
		metadata["location"] = update["location"]
	case "add-schema":
		add("schemas", update["schema"])
		metadata["last-column-id"] = update["last-column-id"]
	case "set-current-schema":
		metadata["current-schema-id"] = last("schemas")["schema-id"]
	case "set-default-spec":
		metadata["default-spec-id"] = last("partition-specs")["spec-id"]
	case "set-properties":
		maps.Copy(metadata["properties"].(object), update["updates"].(object))
	case "add-view-version":
		add("versions", update["view-version"])
		last("versions")["schema-id"] = last("schemas")["schema-id"]
	case "set-current-view-version":
		metadata["current-version-id"] = last("versions")["version-id"]
	case "add-spec":
		add("partition-specs", update["spec"])
	case "add-snapshot":
		add("snapshots", update["snapshot"])
		metadata["last-sequence-number"] = update["snapshot"].(object)["sequence-number"]
	case "set-snapshot-ref":
		metadata["current-snapshot-id"] = update["snapshot-id"]
	}
}
