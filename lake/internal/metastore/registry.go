package metastore

import (
	"strings"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// A Service is either a Client or a Native.
type Service struct {
	Client Client
	Native Native
	Name   string // what a Native calls itself, if anything
}

// An Opener prepares the service at request.Location, without any I/O.
type Opener func(request table.OpenRequest) (Service, error)

var openers = map[string]Opener{}

// packages names the package of each scheme that a program has to import.
var packages = map[string]string{
	"thrift": "hms", "thrift+http": "hms", "thrift+https": "hms", "glue": "glue", "unity": "unity", "unity+http": "unity", "unity+https": "unity",
	"rest": "rest", "rest+http": "rest", "rest+https": "rest", "http": "rest", "https": "rest",
}

// Register links a kind of service. Call it from init.
func Register(open Opener, schemes ...string) {
	for _, scheme := range schemes {
		openers[scheme] = open
	}
}

// OpenerOf returns nil and no error for a location that is a folder's.
func OpenerOf(location string) (Opener, error) {
	scheme, _, isURL := strings.Cut(location, "://")
	scheme = strings.ToLower(scheme)
	switch {
	case !isURL:
		return nil, nil
	case openers[scheme] == nil && packages[scheme] != "":
		return nil, storage.NotLinked(scheme, "lake/"+packages[scheme])
	}
	return openers[scheme], nil
}
