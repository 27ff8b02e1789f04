package storage

import (
	"context"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

// A Target is a bucket, container or name service for a back end to open.
type Target struct {
	Env               *env.Env
	Scheme, Authority string
	Grant
}

// A Grant is the access that a catalog gives to some locations. The zero Grant leaves a back end
// to the program's own credentials.
type Grant struct {
	// ID is the same for grants that can share their connections, and the first one's functions.
	ID string
	// Settings returns what the catalog vends, under Iceberg's property names (s3.access-key-id and
	// so on). It is cheap, and its answer changes as credentials are renewed.
	Settings func(context.Context) (map[string]string, error)
	// Sign, if set, has the catalog sign each request to S3.
	Sign func(context.Context, Request) (Request, error)
}

// A Request is the part of an HTTP request that a signature covers.
type Request struct {
	Method, URL, Region string
	Header              map[string][]string
}

// An Opener connects to a target. The FS outlives ctx. If it is an io.Closer, it is closed with the sql.DB.
type Opener func(ctx context.Context, target Target) (FS, error)

var openers = map[string]Opener{}

// packages names the back end of each scheme that a program has to import.
var packages = map[string]string{
	"s3": "s3", "gs": "gcs", "hdfs": "hdfs",
	"azblob": "azure", "abfs": "azure", "abfss": "azure", "wasb": "azure", "wasbs": "azure",
}

// Register links a back end. Call it from init.
func Register(open Opener, schemes ...string) {
	for _, scheme := range schemes {
		openers[scheme] = open
	}
}

// NotLinked is the error for a scheme whose package, given below the module's root, is not imported.
func NotLinked(scheme, pkg string) error {
	return errs.New(errs.Unsupported, `%s:// is not linked into this program; add: import _ "github.com/lakesql/lakesql/%s"`, scheme, pkg)
}

func opener(scheme string) (Opener, error) {
	if open, ok := openers[scheme]; ok {
		return open, nil
	}
	if pkg, ok := packages[scheme]; ok {
		return nil, NotLinked(scheme, "lake/"+pkg)
	}
	return nil, errs.Unsupportedf("the storage scheme %s://", scheme)
}
