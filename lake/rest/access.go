package rest

import (
	"context"
	"maps"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/vended"
)

// delegation is the part of a load's answer that says how to reach the table.
type delegation struct {
	Config      map[string]string   `json:"config"`
	Credentials []vended.Credential `json:"storage-credentials"`
	Signing     *signingConfig      `json:"remote-signing-config"`
}

// A tableAccess is what the catalog last delegated for a table.
type tableAccess struct {
	lease *vended.Lease
	token atomic.Value // a string
}

func (c *catalog) accessTo(name table.Name) *tableAccess {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.access[name] == nil {
		c.access[name] = &tableAccess{lease: vended.NewLease(name.Schema+"\x00"+name.Table, func(ctx context.Context) error {
			_, err := (&remoteTable{catalog: c, name: name}).load(ctx, c.tableCall("renew the credentials of", name))
			return err
		})}
	}
	return c.access[name]
}

// ownToken returns the token that came with a table for its commits, if any.
func (c *catalog) ownToken(name table.Name) string {
	token, _ := c.accessTo(name).token.Load().(string)
	return token
}

// delegated takes in what came with a table, and returns the store of its files.
func (c *catalog) delegated(ctx context.Context, name table.Name, config *configuration, given delegation) (*storage.Store, error) {
	held := c.accessTo(name)
	held.token.Store(given.Config["token"])
	if !vended.Enabled.Of(c.env) {
		return c.store, nil
	}
	access := vended.Access{Settings: maps.Clone(config.settings), Credentials: given.Credentials}
	if given.Config["s3.access-key-id"] != "" { // another key's token must not stay behind
		delete(access.Settings, "s3.session-token")
	}
	maps.Copy(access.Settings, given.Config)
	if given.Signing != nil || access.Settings["s3.remote-signing-enabled"] == "true" {
		signer, err := c.newSigner(ctx, name, config, access.Settings, given)
		if err != nil {
			return nil, err
		}
		access.Sign = signer.sign
	}
	held.lease.Set(access)
	return c.store.WithGrants(held.lease.Grant), nil
}
