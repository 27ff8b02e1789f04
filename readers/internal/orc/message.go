package orc

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/protoadapt"

	"github.com/lakesql/lakesql/internal/errs"
)

// maxEntries bounds the fields of one message: two bytes of it can ask for a struct of two hundred.
const maxEntries = 500_000

type protoMessage = protoadapt.MessageV1

func marshal(message protoMessage) ([]byte, error) {
	return protobuf.Marshal(protoadapt.MessageV2Of(message))
}

// appendField adds a field of bytes, text or a message.
func appendField(message []byte, field protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), content)
}

// unmarshal decodes the message that errors will call what.
func unmarshal(what string, data []byte, message protoMessage) error {
	entries := 0
	for range wireFields(data) {
		if entries++; entries > maxEntries {
			return errs.New(errs.Limit, "the ORC %s has more than %d entries", what, maxEntries)
		}
	}
	if err := protobuf.Unmarshal(data, protoadapt.MessageV2Of(message)); err != nil {
		return errs.Corruptf("bad ORC %s: %w", what, err)
	}
	return nil
}

// wireFields yields the fields of a message, still encoded, up to the first that is damaged. It
// serves to read the fields that the proto package predates, and to decode only part of a list.
func wireFields(message []byte) iter.Seq2[protowire.Number, []byte] {
	return func(yield func(protowire.Number, []byte) bool) {
		for rest := message; len(rest) > 0; {
			number, _, size := protowire.ConsumeField(rest)
			if size < 0 || !yield(number, rest[protowire.SizeTag(number):size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// fieldsOf yields the contents of a repeated field of messages or bytes.
func fieldsOf(message []byte, field protowire.Number) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for number, encoded := range wireFields(message) {
			if number != field {
				continue
			}
			if content, size := protowire.ConsumeBytes(encoded); size < 0 || !yield(content) {
				return
			}
		}
	}
}

// bytesField returns nil if the field is absent.
func bytesField(message []byte, field protowire.Number) []byte {
	for content := range fieldsOf(message, field) {
		return content
	}
	return nil
}

// numberField returns 0 if the field is absent.
func numberField(message []byte, field protowire.Number) uint64 {
	for number, encoded := range wireFields(message) {
		if number == field {
			v, _ := protowire.ConsumeVarint(encoded)
			return v
		}
	}
	return 0
}
