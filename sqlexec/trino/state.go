package trino

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	userHeader         = "X-Trino-User"
	originalUserHeader = "X-Trino-Original-User"
	catalogHeader      = "X-Trino-Catalog"
	schemaHeader       = "X-Trino-Schema"
	propertyHeader     = "X-Trino-Session"
	preparedHeader     = "X-Trino-Prepared-Statement"
	transactionHeader  = "X-Trino-Transaction-Id"

	// noTransaction tells the cluster that the client can carry a transaction's id.
	noTransaction = "NONE"
)

// A state is a session as Trino knows it: the cluster keeps none, so each statement carries it in headers.
type state struct{ header http.Header }

func newState(user, catalog, schema, zone string, properties map[string]string) state {
	s := state{http.Header{
		userHeader: {user}, originalUserHeader: {user}, catalogHeader: {catalog}, schemaHeader: {schema}, transactionHeader: {noTransaction},
		"X-Trino-Source": {"lakesql"}, "X-Trino-Time-Zone": {zone},
		"X-Trino-Client-Capabilities": {"PARAMETRIC_DATETIME,PATH,SESSION_AUTHORIZATION"},
	}}
	for name, value := range properties {
		s.header.Add(propertyHeader, name+"="+url.QueryEscape(value))
	}
	return s
}

func (s state) inTransaction() bool { return s.header.Get(transactionHeader) != noTransaction }

func (s state) leaveTransaction() { s.header.Set(transactionHeader, noTransaction) }

// The headers of a reply that replace a value of the state, or that put or remove a name=value pair of one of its lists.
var (
	replacing = map[string]string{
		"X-Trino-Set-Catalog": catalogHeader, "X-Trino-Set-Schema": schemaHeader, "X-Trino-Set-Path": "X-Trino-Path",
		"X-Trino-Set-Authorization-User": userHeader, "X-Trino-Started-Transaction-Id": transactionHeader,
	}
	putting  = map[string]string{"X-Trino-Set-Session": propertyHeader, "X-Trino-Set-Role": "X-Trino-Role", "X-Trino-Added-Prepare": preparedHeader}
	removing = map[string]string{"X-Trino-Clear-Session": propertyHeader, "X-Trino-Deallocated-Prepare": preparedHeader}
)

// follow applies what a reply asks for. Values go back encoded as they came.
func (s state) follow(reply http.Header) {
	for name, values := range reply {
		for _, value := range values {
			switch list := cmp.Or(putting[name], removing[name]); {
			case replacing[name] != "":
				s.header.Set(replacing[name], value)
			case list != "":
				key, _, _ := strings.Cut(value, "=")
				s.header[list] = slices.DeleteFunc(s.header[list], func(pair string) bool { return strings.HasPrefix(pair, key+"=") })
				if putting[name] != "" {
					s.header.Add(list, value)
				}
			case name == "X-Trino-Clear-Transaction-Id":
				s.leaveTransaction()
			case name == "X-Trino-Reset-Authorization-User":
				s.header.Set(userHeader, s.header.Get(originalUserHeader))
			}
		}
	}
}
