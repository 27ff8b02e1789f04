package azure

import (
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
)

func TestLocate(t *testing.T) {
	t.Setenv("AZURE_STORAGE_ACCOUNT", "")
	for _, c := range []struct{ authority, connection, want string }{
		{"c@acct.dfs.core.windows.net", "", "https://acct.blob.core.windows.net/c"},
		{"c@acct.blob.core.chinacloudapi.cn", "", "https://acct.blob.core.chinacloudapi.cn/c"},
		{"c", "AccountName=acct;AccountKey=a2V5", "https://acct.blob.core.windows.net/c"},
		{"c", "AccountName=acct;BlobEndpoint=http://localhost:1/acct/;", "http://localhost:1/acct/c"},
		{"c@other.dfs.core.windows.net", "AccountName=acct;BlobEndpoint=http://localhost:1/acct", "https://other.blob.core.windows.net/c"},
		{"c@acct.dfs.elsewhere.invalid", "", ""},
		{"c", "", ""},
	} {
		t.Setenv("AZURE_STORAGE_CONNECTION_STRING", c.connection)
		got, err := locate(storage.Target{Env: env.New(env.Settings{}), Authority: c.authority}, nil)
		if got.url != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %q, %v; want %q", c.authority, got.url, err, c.want)
		}
	}
}
