package unity

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/vended"
	"github.com/lakesql/lakesql/lake/internal/webapi"
)

// A credential is temporary, and for one of the three clouds.
type credential struct {
	keyID, secret, session, signature, token string
	expires                                  int64 // in milliseconds; 0 if the catalog did not say
}

// access spells c as the stores expect it, and confines it to a table's folder.
func (c credential) access(dir string) vended.Access {
	_, authority, _ := storage.Split(dir)
	_, host, _ := strings.Cut(authority, "@")
	account, _, _ := strings.Cut(strings.ToLower(host), ".")
	var settings map[string]string
	var expiry string
	switch {
	case c.keyID != "":
		settings, expiry = map[string]string{"s3.access-key-id": c.keyID, "s3.secret-access-key": c.secret, "s3.session-token": c.session}, "s3.session-token-expires-at-ms"
	case c.signature != "":
		settings, expiry = map[string]string{"adls.sas-token." + account: c.signature}, "adls.sas-token-expires-at-ms."+account
	case c.token != "":
		settings, expiry = map[string]string{"gcs.oauth2.token": c.token}, "gcs.oauth2.token-expires-at"
	default:
		return vended.Access{}
	}
	if c.expires > 0 {
		settings[expiry] = strconv.FormatInt(c.expires, 10)
	}
	return vended.Access{Credentials: []vended.Credential{{Prefix: dir + "/", Config: settings}}}
}

// vend makes one of the calls that answer with TemporaryCredentials.
func (c *client) vend(ctx context.Context, what, resource string, request map[string]string) (credential, error) {
	got, err := fetch[struct {
		Amazon struct {
			KeyID   string `json:"access_key_id"`
			Secret  string `json:"secret_access_key"`
			Session string `json:"session_token"`
		} `json:"aws_temp_credentials"`
		Azure struct {
			Signature string `json:"sas_token"`
		} `json:"azure_user_delegation_sas"`
		Google struct {
			Token string `json:"oauth_token"`
		} `json:"gcp_oauth_token"`
		Entra   *struct{} `json:"azure_aad"`
		Expires int64     `json:"expiration_time"`
	}](ctx, c, webapi.Call{What: "get credentials for " + what, Method: http.MethodPost, URL: resource, Body: encode(request), Missing: errs.TableNotFound, Harmless: true})
	if got.Entra != nil && got.Azure.Signature == "" {
		err = errs.Unsupportedf("%s: a Microsoft Entra token in place of a shared access signature", what)
	}
	return credential{got.Amazon.KeyID, got.Amazon.Secret, got.Amazon.Session, got.Azure.Signature, got.Google.Token, got.Expires}, err
}

// An access is the way to one table's folder.
type access struct {
	catalog *catalog
	dir     string
	// ask gives readOnly along with a credential that cannot write.
	ask   func(context.Context) (_ credential, readOnly, err error)
	lease *vended.Lease

	mu       sync.Mutex
	asked    time.Time
	readOnly error
}

func (c *catalog) newAccess(dir string, ask func(context.Context) (credential, error, error)) *access {
	a := &access{catalog: c, dir: dir, ask: ask}
	a.lease = vended.NewLease(uuid.NewString(), a.renew)
	return a
}

func (c *catalog) accessTo(info tableInfo) *access {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := info.ID + " " + info.Location
	if c.access[key] == nil {
		c.access[key] = c.newAccess(storage.Clean(info.Location), func(ctx context.Context) (credential, error, error) { return c.askFor(ctx, info) })
	}
	return c.access[key]
}

// askFor settles for reading where writing is refused, as the catalog's own connector for Spark does.
func (c *catalog) askFor(ctx context.Context, info tableInfo) (got credential, readOnly, err error) {
	ask := func(operation string) (credential, error) {
		return c.vend(ctx, "table "+info.name().String(), "/temporary-table-credentials", map[string]string{"table_id": info.ID, "operation": operation})
	}
	if !c.env.ReadOnly && (info.Type == external || info.isCatalogManaged()) {
		if got, err = ask("READ_WRITE"); !errors.Is(err, errs.Denied) && !errors.Is(err, errs.Invalid) {
			return got, nil, err
		}
		readOnly = errs.New(errs.Denied, "the table may be read but not written: %s", err.Error())
	}
	if got, err = ask("READ"); errors.Is(err, errs.Invalid) {
		err = fmt.Errorf("%w; to use your own, set %s=false", err, vended.Enabled.Name)
	}
	return got, readOnly, err
}

func (a *access) renew(ctx context.Context) error {
	got, readOnly, err := a.ask(ctx)
	if err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.lease.Set(got.access(a.dir))
	a.asked, a.readOnly = time.Now(), readOnly
	return nil
}

// store returns one that renews its credentials by itself.
func (a *access) store(ctx context.Context) (*storage.Store, error) {
	own := a.catalog.store
	if err := own.Check(a.dir); err != nil {
		return nil, fmt.Errorf("%s: %w", a.dir, err)
	}
	if !vended.Enabled.Of(a.catalog.env) || !storage.IsRemote(a.dir) {
		return own, nil
	}
	const refusalLasts = time.Minute // after which a privilege that was granted meanwhile is seen
	a.mu.Lock()
	due := a.asked.IsZero() || a.readOnly != nil && time.Since(a.asked) > refusalLasts
	a.mu.Unlock()
	if due {
		if err := a.renew(ctx); err != nil {
			return nil, err
		}
	}
	return own.WithGrants(a.lease.Grant), nil
}

func (a *access) whyReadOnly() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.readOnly
}
