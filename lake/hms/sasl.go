package hms

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/kerberos"
)

// The statuses of a message in Thrift's SASL negotiation.
const (
	saslStart = iota + 1
	saslOK
	saslBad
	saslError
	saslComplete
)

// The security layers of RFC 4752, which hadoop.rpc.protection calls authentication, integrity and privacy.
const (
	layerNone = 1 << iota
	layerSigned
	layerSealed
)

const maxNegotiation = 1 << 20

// A saslStream carries frames, each with its length in front.
type saslStream struct {
	conn     io.ReadWriter
	security *kerberos.Context
	layer    byte
	unread   []byte
}

// negotiate authenticates both ends with GSSAPI, and takes the strongest layer that the server offers.
func negotiate(ctx context.Context, conn io.ReadWriter, user *kerberos.User, service string) (*saslStream, error) {
	security, token, err := user.Initiate(ctx, service)
	if err != nil {
		return nil, err
	}
	s := &saslStream{conn: conn, security: security}
	if err := s.writeFrame([]byte{saslStart}, []byte("GSSAPI")); err != nil {
		return nil, err
	}
	if token, err = s.step(saslOK, token, saslOK); err != nil {
		return nil, err
	}
	if err := security.Establish(token); err != nil {
		return nil, err
	}
	if token, err = s.step(saslOK, nil, saslOK); err != nil {
		return nil, err
	}
	offer, err := security.Unwrap(token)
	if err != nil {
		return nil, err
	}
	for _, layer := range []byte{layerNone, layerSigned, layerSealed} {
		if len(offer) == 4 && offer[0]&layer != 0 {
			s.layer = layer
		}
	}
	choice := []byte{s.layer, 0xff, 0xff, 0xff} // then the largest frame that we take
	if s.layer == layerNone {
		clear(choice[1:])
	}
	if token, err = security.Wrap(choice, false); err != nil {
		return nil, err
	}
	_, err = s.step(saslComplete, token, saslComplete)
	return s, err
}

// step sends one message of the negotiation, and returns the payload of the answer.
func (s *saslStream) step(status byte, payload []byte, want byte) ([]byte, error) {
	if err := s.writeFrame([]byte{status}, payload); err != nil {
		return nil, err
	}
	var got [1]byte
	if _, err := io.ReadFull(s.conn, got[:]); err != nil {
		return nil, err
	}
	refused := got[0] == saslBad || got[0] == saslError
	if got[0] != want && !refused {
		return nil, errNotThrift
	}
	answer, err := s.readFrame(maxNegotiation)
	if refused && err == nil {
		return nil, errs.New(errs.Denied, "the server refused the Kerberos ticket: %.300s", answer)
	}
	return answer, err
}

func (s *saslStream) writeFrame(status, payload []byte) error {
	_, err := s.conn.Write(slices.Concat(binary.BigEndian.AppendUint32(status, uint32(len(payload))), payload))
	return err
}

func (s *saslStream) readFrame(limit uint32) ([]byte, error) {
	var size uint32
	if err := binary.Read(s.conn, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if size > limit {
		return nil, errors.Join(errNotThrift, errs.New(errs.Limit, "a frame is over %d MiB", limit>>20))
	}
	frame := make([]byte, size)
	_, err := io.ReadFull(s.conn, frame)
	return frame, err
}

// Write sends a whole call as one frame, as Java's client does.
func (s *saslStream) Write(message []byte) (_ int, err error) {
	frame := message
	if s.layer != layerNone {
		if frame, err = s.security.Wrap(message, s.layer == layerSealed); err != nil {
			return 0, err
		}
	}
	return len(message), s.writeFrame(nil, frame)
}

func (s *saslStream) Read(p []byte) (int, error) {
	for len(s.unread) == 0 {
		frame, err := s.readFrame(maxReply)
		if err == nil && s.layer != layerNone {
			frame, err = s.security.Unwrap(frame)
		}
		if err != nil {
			return 0, err
		}
		s.unread = frame
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}
