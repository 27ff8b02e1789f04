package hdfs

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"reflect"
	"strings"
	"sync/atomic"

	"github.com/colinmarc/hdfs/v2"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/bucket"
)

// PutIfAbsent writes a hidden file and renames it without overwriting, as Spark commits.
func (c *cluster) PutIfAbsent(ctx context.Context, name string, data []byte) error {
	w, err := c.create(ctx, name)
	if err != nil {
		return storage.Unwritten(err)
	}
	defer w.Abort()
	if _, err = w.Write(data); err == nil {
		err = w.do(ctx, w.complete)
	}
	if err != nil {
		return storage.Unwritten(err)
	}
	err = c.rename(ctx, w.hidden, w.name)
	w.ended = err == nil
	return err
}

// Rename implements storage.Renamer.
func (c *cluster) Rename(ctx context.Context, from, to string) error {
	_, err := request(ctx, c, func(client *hdfs.Client) (struct{}, error) {
		if _, err := client.Stat("/" + from); err != nil {
			return struct{}{}, err
		}
		return struct{}{}, client.MkdirAll(path.Dir("/"+to), 0o755)
	})
	if err != nil {
		return err
	}
	return c.rename(ctx, "/"+from, "/"+to)
}

func (c *cluster) rename(ctx context.Context, from, to string) error {
	var tries atomic.Int32
	_, err := request(ctx, c, func(client *hdfs.Client) (struct{}, error) {
		repeated := tries.Add(1) > 1
		err := renameIfAbsent(client, from, to)
		var remote hdfs.Error
		switch {
		case !errors.As(err, &remote):
		case strings.HasSuffix(remote.Exception(), ".FileAlreadyExistsException"):
			err = bucket.Final(fs.ErrExist)
		case strings.HasSuffix(remote.Exception(), ".FileNotFoundException") && repeated:
			_, err = client.Stat(to) // if it is there, a rename whose reply was lost moved it
		case strings.HasSuffix(remote.Exception(), ".FileNotFoundException"):
			err = fs.ErrNotExist
		}
		return struct{}{}, err
	})
	return err
}

type nameNode interface {
	Execute(method string, request, reply proto.Message) error
}

// renameIfAbsent makes the NameNode's call itself, over the client's private connection: the
// library's Rename always asks to overwrite, and it offers no other atomic step. With a version of
// the library that is laid out differently, commits are refused.
func renameIfAbsent(client *hdfs.Client, from, to string) error {
	var node nameNode
	if field := reflect.ValueOf(client).Elem().FieldByName("namenode"); field.Kind() == reflect.Pointer {
		node, _ = reflect.TypeAssert[nameNode](reflect.NewAt(field.Type().Elem(), field.UnsafePointer()))
	}
	requests, noRequest := protoregistry.GlobalTypes.FindMessageByName("hadoop.hdfs.Rename2RequestProto")
	replies, noReply := protoregistry.GlobalTypes.FindMessageByName("hadoop.hdfs.Rename2ResponseProto")
	if node == nil || noRequest != nil || noReply != nil {
		return errs.Unsupportedf("an atomic commit with this version of github.com/colinmarc/hdfs")
	}
	rename := requests.New()
	fields := rename.Descriptor().Fields()
	rename.Set(fields.ByName("src"), protoreflect.ValueOfString(from))
	rename.Set(fields.ByName("dst"), protoreflect.ValueOfString(to))
	rename.Set(fields.ByName("overwriteDest"), protoreflect.ValueOfBool(false))
	return node.Execute("rename2", rename.Interface(), replies.New().Interface())
}
