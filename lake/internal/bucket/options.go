package bucket

import (
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/env"
)

var (
	// Anonymous sends requests without credentials, for public data.
	Anonymous = env.BoolOption("anonymous", false)
	// Timeout is how long a request may go without progress.
	Timeout = env.DurationOption("storage_timeout", 30*time.Second)
)

// EndpointOption declares an option that is a server's URL.
func EndpointOption(name string) env.Option[string] {
	return env.NewOption(name, "", func(text string) (string, error) {
		u, err := url.Parse(text)
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil {
			return "", errors.New("a URL such as http://localhost:9000")
		}
		return strings.TrimSuffix(text, "/"), nil
	})
}
