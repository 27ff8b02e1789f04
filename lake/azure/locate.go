package azure

import (
	"cmp"
	"net/url"
	"os"
	"regexp"
	"strings"

	"gocloud.dev/blob/azureblob"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

var (
	storageAccount = env.TextOption("storage_account", "")
	domain         = env.TextOption("domain", "")
	protocol       = env.ChoiceOption("protocol", "https", "http")
	emulator       = env.BoolOption("localemu", false)
)

const (
	oneLake     = "blob.fabric.microsoft.com"
	vendedToken = "adls.sas-token."
)

var accountName = regexp.MustCompile(`^[a-z0-9-]+$`)

// settings are what the environment says, in the variables of Azure's own tools.
type settings struct{ account, key, signature, endpoint, suffix string }

func environment() settings {
	parts := map[string]string{}
	for part := range strings.SplitSeq(os.Getenv("AZURE_STORAGE_CONNECTION_STRING"), ";") {
		name, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		parts[name] = value
	}
	return settings{
		account:   cmp.Or(os.Getenv("AZURE_STORAGE_ACCOUNT"), parts["AccountName"]),
		key:       cmp.Or(os.Getenv("AZURE_STORAGE_KEY"), parts["AccountKey"]),
		signature: cmp.Or(os.Getenv("AZURE_STORAGE_SAS_TOKEN"), parts["SharedAccessSignature"]),
		endpoint:  parts["BlobEndpoint"],
		suffix:    cmp.Or(parts["EndpointSuffix"], "core.windows.net"),
	}
}

// A place is a container.
type place struct {
	account, url string
	genuine      bool // on a host of Azure's own
}

// locate reads an authority, which is CONTAINER or CONTAINER@ACCOUNT.SERVICE.SUFFIX. Data Lake
// Storage is reached through its Blob endpoint.
func locate(target storage.Target, vended map[string]string) (place, error) {
	e, ours := target.Env, environment()
	name, host, _ := strings.Cut(target.Authority, "@")
	account, service, _ := strings.Cut(strings.ToLower(host), ".")
	account = cmp.Or(account, storageAccount.Of(e), ours.account)
	if !accountName.MatchString(account) {
		return place{}, errs.New(errs.Invalid, "name the Azure storage account, in the option %s or in AZURE_STORAGE_ACCOUNT", storageAccount.Name)
	}
	if _, suffix, found := strings.Cut(service, "."); found {
		ours.suffix = suffix
	}
	if ours.account != "" && ours.account != account {
		ours.endpoint = ""
	}
	root, genuine := ours.endpoint, false
	if forAccount(vended, vendedToken, account) != "" { // a catalog chooses the host for its own token, never for ours
		root = cmp.Or(forAccount(vended, "adls.connection-string.", account), root)
	}
	switch usual := "blob." + ours.suffix; {
	case domain.IsSet(e) && emulator.Of(e):
		root = protocol.Of(e) + "://" + domain.Of(e) + "/" + account
	case domain.IsSet(e):
		root = protocol.Of(e) + "://" + account + "." + domain.Of(e)
	case root != "":
	case service != "" && usual != oneLake && !azureblob.AllowedStorageDomains[usual]:
		// A table's metadata must not choose who gets our token.
		return place{}, errs.New(errs.Denied, "%s is not an Azure storage host; set the option %s to use it", host, domain.Name)
	default:
		root, genuine = "https://"+account+"."+usual, true
	}
	return place{account, strings.TrimSuffix(root, "/") + "/" + url.PathEscape(name), genuine}, nil
}

// forAccount returns the property whose name ends in the account, or in its host.
func forAccount(vended map[string]string, prefix, account string) string {
	for name, value := range vended {
		if strings.HasPrefix(name, prefix+account+".") {
			return value
		}
	}
	return vended[prefix+account]
}
