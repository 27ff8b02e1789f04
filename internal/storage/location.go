package storage

import (
	"path"
	"path/filepath"
	"strings"
)

// aliases are Hadoop's other names for a scheme.
var aliases = map[string]string{"s3a": "s3", "s3n": "s3", "gcs": "gs"}

// Split takes a location apart. A local one, file: included, has no scheme and keeps its whole
// path. The path of any other has no slash at either end.
func Split(location string) (scheme, authority, rest string) {
	scheme, rest, found := strings.Cut(location, ":/")
	if !found || len(scheme) < 2 || strings.ContainsAny(scheme, `/\`) { // one letter is a Windows drive
		return "", "", localPath(location)
	}
	if after, ok := strings.CutPrefix(rest, "/"); ok {
		authority, rest, _ = strings.Cut(after, "/")
	}
	scheme = strings.ToLower(scheme)
	if scheme == "file" {
		if filepath.VolumeName(rest) == "" {
			rest = "/" + rest
		}
		return "", "", localPath(rest)
	}
	if usual, ok := aliases[scheme]; ok {
		scheme = usual
	}
	return scheme, authority, strings.Trim(rest, "/")
}

func localPath(name string) string { return filepath.ToSlash(filepath.Clean(name)) }

// Clean returns the one spelling of a location: file:/a/ is /a, and s3a://b/k is s3://b/k.
func Clean(location string) string {
	scheme, authority, rest := Split(location)
	if scheme == "" {
		return rest
	}
	return strings.TrimSuffix(scheme+"://"+authority+"/"+rest, "/")
}

// IsAbsolute tells a location from a path relative to one.
func IsAbsolute(location string) bool {
	scheme, _, rest := Split(location)
	return scheme != "" || path.IsAbs(rest) || filepath.IsAbs(rest)
}

// IsLocal reports whether a location is on this machine's disk.
func IsLocal(location string) bool {
	scheme, _, _ := Split(location)
	return scheme == ""
}

// Join appends names to a location.
func Join(location string, names ...string) string {
	for _, name := range names {
		if name != "" {
			location = strings.TrimSuffix(location, "/") + "/" + name
		}
	}
	return location
}

// Dir returns the folder that holds a location. A root is its own folder.
func Dir(location string) string {
	scheme, authority, rest := Split(location)
	if scheme == "" {
		return localPath(filepath.Dir(rest))
	}
	return Join(scheme+"://"+authority, rest[:max(0, strings.LastIndexByte(rest, '/'))])
}

// Relative returns the path of location within root, which is empty for root itself, and false if
// it lies elsewhere.
func Relative(root, location string) (string, bool) {
	root, location = strings.TrimSuffix(Clean(root), "/"), Clean(location)
	rest, ok := strings.CutPrefix(location+"/", root+"/")
	if !ok || strings.Contains("/"+rest, "/../") {
		return "", false
	}
	return strings.TrimSuffix(rest, "/"), true
}
