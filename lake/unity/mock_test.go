package unity

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/lake/internal/catalogtest"
)

// object is any JSON object. The mock shares no type with the client, so that a wrong name shows.
type object = map[string]any

// A mock is the catalog "main", after api/all.yaml, api/delta.yaml and the Managed Tables Specification
// of unitycatalog/unitycatalog. Its tables lie on a mock of S3 that takes only the keys which it vended.
type mock struct {
	*httptest.Server
	store *catalogtest.S3

	mu      sync.Mutex
	schemas map[string]map[string]*record
	staged  map[string]string // locations by id
	settings

	keys sync.Map // of grant
}

type settings struct {
	preview  bool          // it has the preview of commits, and not the Delta API
	readOnly bool          // the caller lacks MODIFY
	life     time.Duration // of credentials
	allowed  []string
	// meddle, if it returns a status, has that answered. It may first call serve.
	meddle func(r *http.Request, body string, serve func()) int
}

type record struct {
	info    object
	commits []object // those not yet published, in the Delta API's spelling
	latest  float64
	updates []string // the actions besides those of commits
}

type grant struct {
	prefix  string
	writes  bool
	expires time.Time
}

type refusal struct {
	status int
	code   string
}

var (
	invalid  = &refusal{http.StatusBadRequest, "INVALID_ARGUMENT"}
	notFound = &refusal{http.StatusNotFound, "NOT_FOUND"}
	conflict = &refusal{http.StatusConflict, "CommitVersionConflictException"}
)

const (
	token          = "dapi-secret"
	maxUnpublished = 3
	deltaTables    = "/delta/v1/catalogs/main/schemas/{schema}/tables"
)

func newMock(t *testing.T) *mock {
	m := &mock{store: catalogtest.NewS3(t), schemas: map[string]map[string]*record{"default": {}}, staged: map[string]string{}}
	m.life = time.Hour
	m.store.Check(m.authorize)
	mux := http.NewServeMux()
	for pattern, serve := range map[string]func(*http.Request, object) (object, *refusal){
		"GET /schemas": m.listSchemas, "POST /schemas": m.createSchema, "DELETE /schemas/{full}": m.dropSchema,
		"GET /tables": m.listTables, "POST /tables": m.createExternal, "GET /tables/{full}": m.describe, "DELETE /tables/{full}": m.drop,
		"POST /temporary-table-credentials": m.vendForTable, "POST /temporary-path-credentials": m.vendForPath,
		"GET /delta/preview/commits": m.previewCommits, "POST /delta/preview/commits": m.previewCommit,
		"GET /delta/v1/config": m.config, "POST /delta/v1/catalogs/main/schemas/{schema}/staging-tables": m.stage,
		"GET /delta/v1/staging-tables/{id}/credentials": m.vendForStaged, "POST " + deltaTables: m.createManaged,
		"GET " + deltaTables + "/{table}": m.load, "POST " + deltaTables + "/{table}": m.update, "POST " + deltaTables + "/{table}/rename": m.rename,
	} {
		mux.HandleFunc(strings.Replace(pattern, " ", " /api/2.1/unity-catalog", 1), func(w http.ResponseWriter, r *http.Request) { m.serve(w, r, serve) })
	}
	mux.HandleFunc("POST /oidc/v1/token", func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Content-Type", "application/json"); r.FormValue("scope") == "all-apis" && r.FormValue("client_secret") == "hidden" {
			fmt.Fprintf(w, `{"access_token":%q,"token_type":"Bearer","expires_in":3600}`, token)
		}
	})
	m.Server = httptest.NewServer(mux)
	t.Cleanup(m.Close)
	return m
}

func (m *mock) address() string { return "unity+" + m.URL + "/main?endpoint=" + m.store.URL }
func (m *mock) dsn() string     { return m.address() + "&rest_token=" + token }

// with changes the mock between requests.
func (m *mock) with(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

func (m *mock) serve(w http.ResponseWriter, r *http.Request, handle func(*http.Request, object) (object, *refusal)) {
	text, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	defer m.mu.Unlock()
	var body, answer object
	var refused *refusal
	serve := sync.OnceFunc(func() { answer, refused = handle(r, body) })
	isDelta := strings.Contains(r.URL.Path, "/delta/v1/")
	switch given := r.Header.Get("Authorization"); {
	case given != "Bearer "+token:
		refused = &refusal{http.StatusUnauthorized, "UNAUTHENTICATED " + given}
	case len(text) > 0 && json.Unmarshal(text, &body) != nil:
		refused = invalid
	case isDelta && m.preview, !m.preview && strings.Contains(r.URL.Path, "/preview/"):
		refused = notFound
	default:
		if m.meddle != nil {
			if status := m.meddle(r, string(text), serve); status != 0 {
				w.WriteHeader(status)
				return
			}
		}
		serve()
	}
	if refused != nil {
		w.WriteHeader(refused.status)
		if answer = (object{"error_code": refused.code, "message": refused.code}); isDelta {
			answer = object{"error": object{"type": refused.code, "message": refused.code, "code": refused.status}}
		}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

// has reports whether a value is an object with the given members.
func has(value any, members ...string) bool {
	o, ok := value.(object)
	return ok && !slices.ContainsFunc(members, func(name string) bool { return o[name] == nil })
}

func text(value any) string { s, _ := value.(string); return s }

// paged gives one name a page, after an empty page.
func paged(r *http.Request, member string, names []string, describe func(string) object) (object, *refusal) {
	at, _ := strconv.Atoi(r.FormValue("page_token"))
	if r.FormValue("catalog_name") != "main" {
		return nil, notFound
	}
	page := object{"next_page_token": nil}
	if at > 0 {
		page[member] = []object{describe(names[at-1])}
	}
	if at < len(names) {
		page["next_page_token"] = strconv.Itoa(at + 1)
	}
	return page, nil
}

func (m *mock) listSchemas(r *http.Request, _ object) (object, *refusal) {
	return paged(r, "schemas", slices.Sorted(maps.Keys(m.schemas)), func(name string) object { return object{"name": name} })
}

func (m *mock) createSchema(_ *http.Request, body object) (object, *refusal) {
	if m.schemas[text(body["name"])] != nil {
		return nil, &refusal{http.StatusBadRequest, "SCHEMA_ALREADY_EXISTS"}
	}
	if body["catalog_name"] != "main" {
		return nil, notFound
	}
	m.schemas[text(body["name"])] = map[string]*record{}
	return body, nil
}

func (m *mock) dropSchema(r *http.Request, _ object) (object, *refusal) {
	name := strings.TrimPrefix(r.PathValue("full"), "main.")
	if m.schemas[name] == nil {
		return nil, notFound
	}
	delete(m.schemas, name)
	return object{}, nil
}

func (m *mock) listTables(r *http.Request, _ object) (object, *refusal) {
	tables := m.schemas[r.FormValue("schema_name")]
	if tables == nil {
		return nil, notFound
	}
	return paged(r, "tables", slices.Sorted(maps.Keys(tables)), func(name string) object { return tables[name].info })
}

func (m *mock) find(r *http.Request) (tables map[string]*record, name string) {
	if parts := strings.Split(r.PathValue("full"), "."); len(parts) == 3 && parts[0] == "main" {
		return m.schemas[parts[1]], parts[2]
	}
	return m.schemas[r.PathValue("schema")], r.PathValue("table")
}

func (m *mock) byID(id any) *record {
	for _, tables := range m.schemas {
		for _, t := range tables {
			if t.info["table_id"] == id {
				return t
			}
		}
	}
	return nil
}

func (m *mock) describe(r *http.Request, _ object) (object, *refusal) {
	if tables, name := m.find(r); tables[name] != nil {
		return tables[name].info, nil
	}
	return nil, notFound
}

func (m *mock) drop(r *http.Request, _ object) (object, *refusal) {
	_, refused := m.describe(r, nil)
	tables, name := m.find(r)
	delete(tables, name)
	return object{}, refused
}

func (m *mock) rename(r *http.Request, body object) (object, *refusal) {
	tables, name := m.find(r)
	if tables[name] == nil {
		return nil, notFound
	}
	info, refused := m.register(object{"name": body["new-name"], "schema_name": r.PathValue("schema")})
	if refused == nil {
		tables[text(info["name"])], tables[name].info["name"] = tables[name], info["name"]
		delete(tables, name)
	}
	return nil, refused
}

func (m *mock) register(info object) (object, *refusal) {
	tables, name := m.schemas[text(info["schema_name"])], text(info["name"])
	if tables == nil {
		return nil, notFound
	}
	if tables[name] != nil {
		return nil, &refusal{http.StatusConflict, "TABLE_ALREADY_EXISTS"}
	}
	info["table_id"], tables[name] = cmp.Or(text(info["table_id"]), uuid.NewString()), &record{info: info}
	return info, nil
}

func (m *mock) createExternal(_ *http.Request, body object) (object, *refusal) {
	if !has(body, "name", "catalog_name", "schema_name", "table_type", "data_source_format", "columns", "storage_location") || body["table_type"] != "EXTERNAL" {
		return nil, invalid
	}
	return m.register(body)
}

func (m *mock) vend(location string, writes bool) (object, *refusal) {
	if writes && m.readOnly {
		return nil, &refusal{http.StatusForbidden, "PERMISSION_DENIED"}
	}
	key, expires := "vended"+uuid.NewString(), time.Now().Add(m.life)
	m.keys.Store(key, grant{strings.TrimPrefix(location, "s3:/") + "/", writes, expires})
	answer := object{"expiration_time": expires.UnixMilli(), "aws_temp_credentials": nil, "azure_user_delegation_sas": nil, "gcp_oauth_token": nil}
	switch scheme, _, _ := strings.Cut(location, ":"); scheme {
	case "s3":
		answer["aws_temp_credentials"] = object{"access_key_id": key, "secret_access_key": "s", "session_token": key}
	case "abfss":
		answer["azure_user_delegation_sas"] = object{"sas_token": "sig=" + key}
	case "gs":
		answer["gcp_oauth_token"] = object{"oauth_token": key}
	}
	return answer, nil
}

func (m *mock) authorize(r *http.Request) int {
	found, _ := m.keys.Load(r.Header.Get("X-Amz-Security-Token"))
	g, ok := found.(grant)
	path := r.URL.Path
	if r.URL.Query().Has("list-type") {
		path = strings.TrimSuffix(path, "/") + "/" + r.URL.Query().Get("prefix")
	}
	if !ok || !strings.HasPrefix(path, g.prefix) || time.Now().After(g.expires) || !g.writes && r.Method != http.MethodGet && r.Method != http.MethodHead {
		return http.StatusForbidden
	}
	return 0
}

// put writes an object as another engine would.
func (m *mock) put(location string, data []byte) {
	m.keys.Store("other", grant{"/", true, time.Now().Add(time.Hour)})
	r := httptest.NewRequest(http.MethodPut, strings.TrimPrefix(location, "s3:/"), bytes.NewReader(data)) //nolint:noctx // it is not sent
	r.Header.Set("X-Amz-Security-Token", "other")
	m.store.ServeHTTP(httptest.NewRecorder(), r)
}

func (m *mock) vendForTable(_ *http.Request, body object) (object, *refusal) {
	t := m.byID(body["table_id"])
	if t == nil {
		return nil, notFound
	}
	if body["operation"] != "READ" && body["operation"] != "READ_WRITE" {
		return nil, invalid
	}
	return m.vend(text(t.info["storage_location"]), body["operation"] == "READ_WRITE")
}

func (m *mock) vendForPath(_ *http.Request, body object) (object, *refusal) {
	if body["operation"] != "PATH_CREATE_TABLE" {
		return nil, invalid
	}
	return m.vend(text(body["url"]), true)
}

func (m *mock) vendForStaged(r *http.Request, _ object) (object, *refusal) {
	location := m.staged[r.PathValue("id")]
	vended, refused := m.vend(location, true)
	if refused != nil {
		return nil, refused
	}
	key := vended["aws_temp_credentials"].(object)["access_key_id"]
	return object{"storage-credentials": []object{{
		"prefix": location + "/", "operation": "READ_WRITE", "expiration-time-ms": vended["expiration_time"],
		"config": object{"s3.access-key-id": key, "s3.secret-access-key": "s", "s3.session-token": key, "azure.sas-token": nil},
	}}}, nil
}

func (*mock) config(r *http.Request, _ object) (object, *refusal) {
	if r.FormValue("catalog") != "main" || r.FormValue("protocol-versions") == "" {
		return nil, invalid
	}
	return object{"protocol-version": "1.0", "endpoints": []string{"POST /v1/catalogs/{catalog}/schemas/{schema}/tables/{table}"}}, nil
}

var requiredFeatures = []any{"catalogManaged", "deletionVectors", "v2Checkpoint", "vacuumProtocolCheck", "inCommitTimestamp"}

func requiredProperties(id string) object {
	return object{
		"delta.checkpointPolicy": "v2", "delta.enableDeletionVectors": "true", "delta.enableInCommitTimestamps": "true",
		"delta.checkpoint.writeStatsAsStruct": "true", "delta.checkpoint.writeStatsAsJson": "true", "io.unitycatalog.tableId": id,
	}
}

func (m *mock) stage(r *http.Request, body object) (object, *refusal) {
	if tables, _ := m.find(r); tables == nil || !has(body, "name") {
		return nil, &refusal{http.StatusNotFound, "NoSuchSchemaException"}
	}
	id := uuid.NewString()
	m.staged[id] = "s3://lake/__unitystorage/tables/" + id
	return object{
		"table-id": id, "table-type": "MANAGED", "location": m.staged[id], "required-properties": requiredProperties(id),
		"required-protocol": object{"min-reader-version": 3, "min-writer-version": 7, "reader-features": requiredFeatures[:4], "writer-features": requiredFeatures},
	}, nil
}

func isType(value any) bool {
	t, nested := value.(object)
	switch {
	case !nested:
		return text(value) != ""
	case t["type"] == "array":
		return has(t, "contains-null") && isType(t["element-type"])
	case t["type"] == "map":
		return has(t, "value-contains-null") && isType(t["key-type"]) && isType(t["value-type"])
	}
	fields, ok := t["fields"].([]any)
	return ok && !slices.ContainsFunc(fields, func(f any) bool { return !has(f, "name", "nullable", "metadata") || !isType(f.(object)["type"]) })
}

func hasRequiredFeatures(protocol any) bool {
	if !has(protocol, "min-reader-version", "min-writer-version", "reader-features", "writer-features") {
		return false
	}
	lacks := func(member string) func(any) bool {
		return func(feature any) bool { return !slices.Contains(protocol.(object)[member].([]any), feature) }
	}
	return !slices.ContainsFunc(requiredFeatures[:4], lacks("reader-features")) && !slices.ContainsFunc(requiredFeatures, lacks("writer-features"))
}

func hasRequiredProperties(properties object, id string) bool {
	for key, value := range requiredProperties(id) {
		if properties[key] != value {
			return false
		}
	}
	return true
}

func (m *mock) createManaged(r *http.Request, body object) (object, *refusal) {
	if !has(body, "name", "properties", "last-commit-timestamp-ms") || body["table-type"] != "MANAGED" || !isType(body["columns"]) || !hasRequiredFeatures(body["protocol"]) {
		return nil, invalid
	}
	properties := body["properties"].(object)
	id := text(properties["io.unitycatalog.tableId"])
	if !hasRequiredProperties(properties, id) || body["location"] != m.staged[id] {
		return nil, invalid
	}
	properties["delta.feature.catalogManaged"] = "supported"
	return m.register(object{
		"name": body["name"], "schema_name": r.PathValue("schema"), "table_id": id, "table_type": "MANAGED", "data_source_format": "DELTA",
		"storage_location": body["location"], "properties": properties,
	})
}

func (m *mock) load(r *http.Request, _ object) (object, *refusal) {
	tables, name := m.find(r)
	t := tables[name]
	if t == nil {
		return nil, notFound
	}
	commits := slices.Clone(t.commits)
	slices.Reverse(commits)
	return object{
		"metadata": object{"table-uuid": t.info["table_id"], "location": t.info["storage_location"]},
		"commits":  commits, "latest-table-version": t.latest, "allowed-maintenance-operations": m.allowed,
	}, nil
}

func (t *record) add(commit any) *refusal {
	switch {
	case !has(commit, "version", "timestamp", "file-name", "file-size", "file-modification-timestamp"):
		return invalid
	case commit.(object)["version"] != t.latest+1:
		return conflict
	case len(t.commits) == maxUnpublished:
		return &refusal{http.StatusTooManyRequests, "ResourceExhaustedException"}
	}
	t.commits, t.latest = append(t.commits, commit.(object)), t.latest+1
	return nil
}

func (t *record) forget(published any) *refusal {
	version, ok := published.(float64)
	if !ok || version > t.latest {
		return invalid
	}
	t.commits = slices.DeleteFunc(t.commits, func(c object) bool { return c["version"].(float64) <= version })
	return nil
}

var updateMembers = map[any]string{
	"set-properties": "updates", "remove-properties": "removals", "set-columns": "columns", "set-table-comment": "comment", "set-protocol": "protocol",
	"set-domain-metadata": "updates", "set-partition-columns": "partition-columns", "add-commit": "commit", "set-latest-backfilled-version": "latest-published-version",
}

func (m *mock) update(r *http.Request, body object) (object, *refusal) {
	tables, name := m.find(r)
	if tables[name] == nil {
		return nil, notFound
	}
	t := *tables[name]
	id, properties := text(t.info["table_id"]), maps.Clone(t.info["properties"].(object))
	if first := body["requirements"].([]any)[0].(object); first["type"] != "assert-table-uuid" || first["uuid"] != id {
		return nil, &refusal{http.StatusConflict, "UpdateRequirementConflictException"}
	}
	for _, update := range body["updates"].([]any) {
		action := update.(object)["action"]
		var refused *refusal
		switch value := update.(object)[updateMembers[action]]; {
		case value == nil, action == "set-columns" && !isType(value), action == "set-protocol" && !hasRequiredFeatures(value):
			refused = invalid
		case action == "add-commit":
			refused = t.add(value)
		case action == "set-latest-backfilled-version":
			refused = t.forget(value)
		case action == "set-properties":
			maps.Copy(properties, value.(object))
		case action == "remove-properties":
			maps.DeleteFunc(properties, func(key string, _ any) bool { return slices.Contains(value.([]any), any(key)) })
		default:
			t.updates = append(t.updates, fmt.Sprint(action, " ", value))
		}
		if refused != nil || !hasRequiredProperties(properties, id) {
			return nil, cmp.Or(refused, invalid)
		}
	}
	*tables[name], t.info["properties"] = t, properties
	return m.load(r, nil)
}

func respelt(o object, from, to string) object {
	spelt := object{}
	for key, value := range o {
		spelt[strings.ReplaceAll(key, from, to)] = value
	}
	return spelt
}

// previewCommits gives one commit at a time.
func (m *mock) previewCommits(_ *http.Request, body object) (object, *refusal) {
	t := m.byID(body["table_id"])
	if t == nil {
		return nil, notFound
	}
	if !has(body, "start_version") || body["table_uri"] != t.info["storage_location"] {
		return nil, invalid
	}
	commits := []object{}
	if i := slices.IndexFunc(t.commits, func(c object) bool { return c["version"].(float64) >= body["start_version"].(float64) }); i >= 0 {
		commits = append(commits, respelt(t.commits[i], "-", "_"))
	}
	return object{"commits": commits, "latest_table_version": cmp.Or(t.latest, -1)}, nil
}

func (m *mock) previewCommit(_ *http.Request, body object) (object, *refusal) {
	switch t := m.byID(body["table_id"]); {
	case t == nil:
		return nil, notFound
	case body["table_uri"] != t.info["storage_location"]:
		return nil, invalid
	case has(body, "commit_info"):
		return object{}, t.add(respelt(body["commit_info"].(object), "_", "-"))
	default:
		return object{}, t.forget(body["latest_backfilled_version"])
	}
}
