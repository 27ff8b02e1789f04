package kerberos

import (
	"bytes"
	"context"
	"crypto/hmac"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/crypto/etype"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/flags"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

// A User keeps a login for as long as it works. It is safe for concurrent use.
type User struct {
	env *env.Env

	mu     sync.Mutex
	holder *client.Client
}

// NewUser does no I/O.
func NewUser(e *env.Env) *User { return &User{env: e} }

// A Context is the client's end of a GSS-API security context, as in RFC 4121. The library has the
// messages, but neither checks the server's proof nor seals. It is for one goroutine.
type Context struct {
	sentAt types.Authenticator
	key    types.EncryptionKey
	cipher etype.EType
	subkey byte // acceptorSubkey if the server chose the key

	sending, receiving uint64 // sequence numbers
}

// Initiate returns a context with a service such as hive/host@REALM, and the first token to send it.
func (u *User) Initiate(ctx context.Context, service string) (*Context, []byte, error) {
	c, done := &Context{}, make(chan error, 1)
	var token []byte
	go func() { // it ends by the library's own limit of 5 seconds for each KDC
		done <- env.Guard(func() (err error) {
			token, err = u.initiate(c, service)
			return err
		})
	}()
	select {
	case err := <-done:
		return c, token, err
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
}

func (u *User) initiate(c *Context, service string) (token []byte, err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.holder != nil {
		if token, err = c.start(u.holder, service); err == nil {
			return token, nil
		}
	}
	if u.holder, err = Login(u.env); err != nil {
		return nil, err
	}
	if token, err = c.start(u.holder, service); err != nil {
		return nil, errs.New(errs.Denied, "got no Kerberos ticket for %s: %w", service, err)
	}
	return token, nil
}

func (c *Context) start(holder *client.Client, service string) ([]byte, error) {
	name, realm, _ := strings.Cut(service, "@")
	if realm != "" { // the library finds a service's realm by its host alone
		holder.Config.DomainRealm[name[strings.LastIndexByte(name, '/')+1:]] = realm
	}
	ticket, key, err := holder.GetServiceTicket(name)
	if err != nil {
		return nil, err
	}
	wanted := []int{gssapi.ContextFlagMutual, gssapi.ContextFlagReplay, gssapi.ContextFlagSequence, gssapi.ContextFlagInteg, gssapi.ContextFlagConf}
	token, err := spnego.NewKRB5TokenAPREQ(holder, ticket, key, wanted, []int{flags.APOptionMutualRequired})
	if err != nil {
		return nil, err
	}
	sent := token.APReq
	if err := sent.DecryptAuthenticator(key); err != nil {
		return nil, err
	}
	c.key, c.sentAt, c.sending = key, sent.Authenticator, uint64(sent.Authenticator.SeqNumber)
	return token.Marshal()
}

var errImpostor = errs.New(errs.Denied, "the server did not prove that it is the Kerberos service")

// Establish checks the server's answer to the first token.
func (c *Context) Establish(answer []byte) (err error) {
	defer errs.Recover(&err, errs.Denied)
	var token spnego.KRB5Token
	if token.Unmarshal(answer) != nil || !token.IsAPRep() {
		return errImpostor
	}
	var proof messages.EncAPRepPart
	plain, err := crypto.DecryptEncPart(token.APRep.EncPart, c.key, keyusage.AP_REP_ENCPART)
	if err != nil || proof.Unmarshal(plain) != nil || !proof.CTime.Equal(c.sentAt.CTime) || proof.Cusec != c.sentAt.Cusec {
		return errImpostor
	}
	if len(proof.Subkey.KeyValue) > 0 {
		c.key, c.subkey = proof.Subkey, acceptorSubkey
	}
	if kind := c.key.KeyType; kind == etypeID.RC4_HMAC || kind == etypeID.DES3_CBC_SHA1_KD { // their tokens have older forms
		return errs.Unsupportedf("a Kerberos session key of RC4 or DES, in place of AES,")
	}
	c.receiving = uint64(uint32(proof.SequenceNumber))
	c.cipher, err = crypto.GetEtype(c.key.KeyType)
	return err
}

// The flags of a wrap token.
const (
	sentByAcceptor = 1 << iota
	sealed
	acceptorSubkey
)

// header is a wrap token's first bytes. It rotates nothing.
func header(flags byte, extra int, sequence uint64) []byte {
	return binary.BigEndian.AppendUint64([]byte{0x05, 0x04, flags, 0xff, byte(extra >> 8), byte(extra), 0, 0}, sequence)
}

// Wrap signs a message, or with seal encrypts it.
func (c *Context) Wrap(message []byte, seal bool) ([]byte, error) {
	sequence := c.sending
	c.sending++
	if seal {
		head := header(c.subkey|sealed, 0, sequence)
		_, secret, err := c.cipher.EncryptMessage(c.key.KeyValue, slices.Concat(message, head), keyusage.GSSAPI_INITIATOR_SEAL)
		return append(head, secret...), err
	}
	sum, err := c.cipher.GetChecksumHash(c.key.KeyValue, slices.Concat(message, header(c.subkey, 0, sequence)), keyusage.GSSAPI_INITIATOR_SEAL)
	return slices.Concat(header(c.subkey, len(sum), sequence), message, sum), err
}

var errAltered = errors.New("a message of the server fails its Kerberos check")

// Unwrap returns the message in the server's next token.
func (c *Context) Unwrap(token []byte) (message []byte, err error) {
	defer errs.Recover(&err, errs.Corrupt) // the library slices a short text unchecked
	if len(token) <= gssapi.HdrLen || !bytes.HasPrefix(token, []byte{0x05, 0x04}) || token[2]&sentByAcceptor == 0 {
		return nil, errAltered
	}
	flags, extra, sequence, body := token[2], int(binary.BigEndian.Uint16(token[4:])), binary.BigEndian.Uint64(token[8:]), token[gssapi.HdrLen:]
	if uint32(sequence) != uint32(c.receiving) { // Java counts in 32 bits
		return nil, fmt.Errorf("%w: it is out of sequence", errAltered)
	}
	c.receiving++
	if rotation := int(binary.BigEndian.Uint16(token[6:])) % len(body); rotation > 0 {
		body = slices.Concat(body[rotation:], body[:rotation])
	}
	if flags&sealed != 0 {
		plain, err := c.cipher.DecryptMessage(c.key.KeyValue, body, keyusage.GSSAPI_ACCEPTOR_SEAL)
		if plain, intact := bytes.CutSuffix(plain, header(flags, extra, sequence)); err == nil && intact && extra <= len(plain) {
			return plain[:len(plain)-extra], nil
		}
		return nil, errAltered
	}
	if extra > len(body) {
		return nil, errAltered
	}
	message = body[:len(body)-extra]
	sum, err := c.cipher.GetChecksumHash(c.key.KeyValue, slices.Concat(message, header(flags, 0, sequence)), keyusage.GSSAPI_ACCEPTOR_SEAL)
	if err != nil || !hmac.Equal(sum, body[len(message):]) {
		return nil, errAltered
	}
	return message, nil
}
