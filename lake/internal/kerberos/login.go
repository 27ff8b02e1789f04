// Package kerberos gets tickets for HDFS and the Hive Metastore, and protects messages with them.
package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

var (
	keytabFile = env.TextOption("kerberos_keytab", "")
	principal  = env.TextOption("kerberos_principal", "")
	cacheFile  = env.TextOption("kerberos_cache", "")
	configFile = env.TextOption("kerberos_config", "")
)

// Login reads the keytab or the ticket cache as it is now. Its client renews nothing and needs no
// closing: when it stops working, log in again. It cannot be cancelled.
func Login(e *env.Env) (_ *client.Client, err error) {
	defer errs.Recover(&err, errs.Denied) // the library trusts the lengths in its files
	conf, err := config.Load(cmp.Or(configFile.Of(e), os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf"))
	if _, partly := errors.AsType[config.UnsupportedDirective](err); err != nil && !partly {
		return nil, errs.New(errs.Denied, "the Kerberos configuration: %w", err)
	}
	var tickets *credentials.CCache
	if keytabFile.IsSet(e) {
		tickets, err = fromKeytab(keytabFile.Of(e), principal.Of(e), conf)
	} else if tickets, err = fromCache(cacheFile.Of(e), principal.Of(e)); err != nil {
		err = fmt.Errorf("%w; run kinit, or set %s", err, keytabFile.Name)
	}
	if err != nil {
		return nil, errs.New(errs.Denied, "there is no Kerberos ticket: %w", err)
	}
	holder, err := client.NewFromCCache(tickets, conf)
	if err == nil {
		err = holder.Login() // only checks the ticket's time
	}
	if err != nil {
		return nil, errs.New(errs.Denied, "the Kerberos ticket is unusable or has expired; run kinit: %w", err)
	}
	return holder, nil
}

// fromCache looks where MIT Kerberos does.
func fromCache(name, wanted string) (*credentials.CCache, error) {
	name = cmp.Or(name, os.Getenv("KRB5CCNAME"), "/tmp/krb5cc_"+strconv.Itoa(os.Getuid()))
	if kind, _, found := strings.Cut(name, ":"); found && len(kind) > 1 && kind != "FILE" {
		return nil, fmt.Errorf("a ticket cache of type %s cannot be read, only a FILE", kind)
	}
	tickets, err := credentials.LoadCCache(strings.TrimPrefix(name, "FILE:"))
	if err != nil {
		return nil, err
	}
	if owner := tickets.GetClientPrincipalName().PrincipalNameString(); wanted != "" && wanted != owner && wanted != owner+"@"+tickets.GetClientRealm() {
		return nil, fmt.Errorf("the cache holds the tickets of %s, not of %s", owner, wanted)
	}
	return tickets, nil
}

// fromKeytab does what kinit would. The library's own login leaves a goroutine running.
func fromKeytab(file, wanted string, conf *config.Config) (*credentials.CCache, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	keys := keytab.New()
	if keys.Unmarshal(text) != nil || len(keys.Entries) == 0 { // its error would show the keys
		return nil, fmt.Errorf("%s is not a keytab", file)
	}
	name, realm, _ := strings.Cut(cmp.Or(wanted, keys.Entries[0].Principal.String()), "@")
	realm = cmp.Or(realm, conf.LibDefaults.DefaultRealm)
	holder := client.NewWithKeytab(name, realm, keys, conf, client.DisablePAFXFAST(true)) // Active Directory lacks FAST
	request, err := messages.NewASReqForTGT(realm, conf, holder.Credentials.CName())
	if err != nil {
		return nil, err
	}
	reply, err := holder.ASExchange(realm, request, 0)
	if err != nil {
		return nil, err
	}
	granted := reply.DecryptedEncPart
	ticket := &credentials.Credential{Key: granted.Key, AuthTime: granted.AuthTime, StartTime: granted.StartTime, EndTime: granted.EndTime}
	ticket.Server.Realm, ticket.Server.PrincipalName = realm, reply.Ticket.SName
	tickets := &credentials.CCache{Credentials: []*credentials.Credential{ticket}}
	tickets.DefaultPrincipal.Realm, tickets.DefaultPrincipal.PrincipalName = realm, reply.CName
	ticket.Ticket, err = reply.Ticket.Marshal()
	return tickets, err
}
