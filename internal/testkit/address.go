// Package testkit holds what the project's own tests share.
package testkit

import (
	"os"
	"testing"
)

// Address returns the environment variable LAKESQL_TEST_<name>, which gives a server's address or a
// program's path, and skips the test if it is not set.
func Address(t testing.TB, name string) string {
	t.Helper()
	variable := "LAKESQL_TEST_" + name
	address := os.Getenv(variable)
	if address == "" {
		t.Skipf("%s is not set; .ci/run provides it", variable)
	}
	return address
}
