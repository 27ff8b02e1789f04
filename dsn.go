package lakesql

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
)

// Config is what a DSN says, and a few things that only code can. A zero field takes its default.
type Config struct {
	// Location is a folder, a URL such as s3://bucket/warehouse or mem://, or a catalog's URL such as
	// thrift://host:9083. It has no options and is not percent-encoded. With FS it is a folder there.
	Location string
	// FS, if set, holds the tables, as an embed.FS can. It is never written.
	FS fs.FS

	// Catalog is the first part of a three-part name; by default, the folder's name.
	Catalog string
	// Schema is the schema of a table whose name gives none.
	Schema string
	// TimeZone is the session's zone, as an IANA name or an offset; by default, UTC.
	TimeZone string
	// Threads bounds the workers of all queries together; by default, GOMAXPROCS.
	Threads int
	// MemoryLimit bounds the bytes that all queries and the cache hold; by default, 2 GB.
	MemoryLimit int64
	// CacheSize bounds the bytes of cached footers, logs and manifests; by default, 256 MB.
	CacheSize int64
	// ReadOnly refuses every write.
	ReadOnly bool
	// Engine, such as trino://user@host:8080/catalog, sends statements to a cluster in place of Location.
	Engine string
	// Options are the DSN's other options, by name: those of stores, catalogs and Hive tables.
	Options map[string]string

	// Logger, if set, gets a record of each statement. It never gets arguments or credentials.
	Logger *slog.Logger
	// OnReport, if set, is called when a statement ends, with its context. Calls may be concurrent.
	OnReport func(context.Context, Report)
	// Clock dates commits; by default, time.Now.
	Clock func() time.Time
}

var (
	catalogOption  = env.TextOption("catalog", "")
	schemaOption   = env.TextOption("schema", "")
	zoneOption     = env.TextOption("timezone", "")
	threadsOption  = env.CountOption("threads", 0)
	memoryOption   = env.SizeOption("memory_limit", 0)
	cacheOption    = env.SizeOption("cache_size", 0)
	readOnlyOption = env.BoolOption("readonly", false)
	engineOption   = env.TextOption("engine", "")

	// fieldOptions have fields of their own in Config.
	fieldOptions = []string{
		catalogOption.Name, schemaOption.Name, zoneOption.Name, threadsOption.Name,
		memoryOption.Name, cacheOption.Name, readOnlyOption.Name, engineOption.Name,
	}
)

// mostThreads keeps a typo from starting millions of workers.
const mostThreads = 4096

// ParseDSN reads "location?option=value&…", so that a program can add to it before NewConnector.
// The values, and the path of a file: URL, are percent-decoded; a plus sign stays one.
func ParseDSN(dsn string) (Config, error) {
	location, query, _ := strings.Cut(strings.TrimSpace(dsn), "?")
	options, err := parseOptions(query)
	if err = cmp.Or(checkSeparated("the DSN's location", location), err); err != nil {
		return Config{}, err
	}
	if len(location) > 5 && strings.EqualFold(location[:5], "file:") {
		if location, err = fileURLPath(location[5:]); err != nil {
			return Config{}, err
		}
	}
	own := map[string]string{}
	for _, name := range fieldOptions {
		if value, given := options[name]; given {
			own[name] = value
			delete(options, name)
		}
	}
	if err := env.CheckOptions(own); err != nil {
		return Config{}, err
	}
	return Config{
		Location: location, Options: options,
		Catalog: catalogOption.In(own), Schema: schemaOption.In(own), TimeZone: zoneOption.In(own),
		Threads: threadsOption.In(own), MemoryLimit: memoryOption.In(own), CacheSize: cacheOption.In(own),
		ReadOnly: readOnlyOption.In(own), Engine: engineOption.In(own),
	}, nil
}

// parseOptions quotes no value in its errors, nor a stray word, which may be part of a secret.
func parseOptions(query string) (map[string]string, error) {
	options := map[string]string{}
	for i, pair := range strings.Split(query, "&") {
		if pair == "" {
			continue
		}
		name, value, found := strings.Cut(pair, "=")
		name = strings.ToLower(strings.TrimSpace(name))
		if found && !optionName.MatchString(name) {
			return nil, errs.New(errs.Invalid, "option %d of the DSN has no name before its \"=\"; options start with one ? and have & between them", i+1)
		}
		if err := checkSeparated("option "+name, value); err != nil {
			return nil, err
		}
		if !found && slices.Contains(env.OptionNames(), name) {
			return nil, errs.New(errs.Invalid, "option %s has no value: write %[1]s=…", name)
		} else if !found {
			return nil, errs.New(errs.Invalid, "option %d of the DSN has no \"=\"; write & within a value as %%26", i+1)
		}
		decoded, err := url.PathUnescape(strings.TrimSpace(value))
		if err != nil {
			return nil, errs.New(errs.Invalid, "option %q has a %% that starts no escape; write it as %%25", name)
		}
		options[name] = decoded
	}
	return options, nil
}

var (
	optionName = regexp.MustCompile(`^[a-z][\w.-]{0,63}$`)
	// joinedOption finds name= after what other drivers and shells put between options.
	joinedOption = regexp.MustCompile(`([?;,&#\s])\s*([A-Za-z][\w.-]*)\s*=`)
)

// checkSeparated refuses text that runs on into another option, which would be lost, and shown where the text is.
func checkSeparated(what, text string) error {
	for _, match := range joinedOption.FindAllStringSubmatch(text, -1) {
		if name := strings.ToLower(match[2]); slices.Contains(env.OptionNames(), name) || isSecretName(name) {
			return errs.New(errs.Invalid, "%s runs on into another option after %q: options start with one ? and have & between them; "+
				"within a value or a file: URL, write %[2]q as %%%02[3]X", what, match[1], match[1][0])
		}
	}
	return nil
}

// isSecretName also knows the options of back ends that are not linked, and of other drivers.
func isSecretName(name string) bool {
	return slices.ContainsFunc([]string{"secret", "password", "token", "_key", "accountkey"}, func(word string) bool { return strings.Contains(name, word) })
}

// fileURLPath takes what follows "file:". It also accepts file://./dir and file://dir for a relative folder.
func fileURLPath(rest string) (string, error) {
	decoded, err := url.PathUnescape(rest)
	if err != nil {
		return "", errs.New(errs.Invalid, "the file: URL has a %% that starts no escape; write it as %%25")
	}
	if local, ok := strings.CutPrefix(decoded, "//localhost/"); ok {
		return "/" + local, nil
	}
	decoded = strings.TrimPrefix(decoded, "//")
	if drive := strings.TrimPrefix(decoded, "/"); filepath.VolumeName(drive) != "" {
		return drive, nil
	}
	return decoded, nil
}

func (c Config) settings() (env.Settings, error) {
	if c.Threads < 0 || c.Threads > mostThreads {
		return env.Settings{}, errs.New(errs.Invalid, "option threads must be from 1 to %d", mostThreads)
	}
	if c.MemoryLimit < 0 || c.CacheSize < 0 {
		return env.Settings{}, errs.New(errs.Invalid, "options memory_limit and cache_size must be positive")
	}
	for _, name := range fieldOptions {
		if _, given := c.Options[name]; given {
			return env.Settings{}, errs.New(errs.Invalid, "option %s has a field of its own in Config; set that, not Options", name)
		}
	}
	zone, err := page.ParseZone(cmp.Or(c.TimeZone, "UTC"))
	if err != nil {
		return env.Settings{}, errs.New(errs.Invalid, "option timezone: %w", err)
	}
	return env.Settings{
		Catalog: c.Catalog, Schema: c.Schema, Zone: zone, Threads: c.Threads, MemoryLimit: c.MemoryLimit,
		CacheSize: c.CacheSize, ReadOnly: c.ReadOnly, Options: maps.Clone(c.Options), Logger: c.Logger, Clock: c.Clock,
	}, nil
}

// location makes a folder absolute now, so that a later change of working directory does not move it.
func (c Config) location() (string, error) {
	if c.FS != nil {
		dir := path.Clean(c.Location)
		if !fs.ValidPath(dir) {
			return "", errs.New(errs.Invalid, "%q is not a folder's name in an fs.FS", c.Location)
		}
		return storage.Clean(storage.Join(storage.FSRoot, strings.TrimPrefix(path.Clean("/"+dir), "/"))), nil
	}
	scheme, authority, rest := storage.Split(c.Location)
	user, _, hasUser := strings.Cut(authority+"/"+rest, "@")
	switch {
	case c.Location == "":
		return "", errs.New(errs.Invalid, "the DSN names no folder or catalog; the current folder is \".\"")
	case scheme != "" && hasUser && strings.Contains(user, ":") && strings.Contains(authority, ":") && !endsInPort(authority):
		return "", errs.New(errs.Invalid, "the DSN's URL may not hold a password or key; docs/dsn.md says where credentials go")
	case scheme == "mem":
		return storage.Join("mem://"+cmp.Or(authority, "lake"), rest), nil
	case scheme != "":
		return c.Location, nil
	}
	absolute, err := filepath.Abs(rest)
	if err != nil {
		return "", errors.Join(errs.New(errs.Invalid, "the folder %q has no absolute path", rest), err)
	}
	return storage.Clean(absolute), nil
}

// endsInPort tells host:port from user:secret, which may be cut short by a slash in the secret.
func endsInPort(authority string) bool {
	host, port, _ := strings.Cut(authority[strings.LastIndexByte(authority, ',')+1:], ":")
	return !strings.Contains(host, "@") && port != "" && strings.Trim(port, "0123456789") == ""
}
