// Package avro reads and writes Avro container files, straight into and out of Blocks.
package avro

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// Limits on what a file may ask for.
const (
	maxHeaderBytes = 16 << 20
	maxSchemaBytes = 4 << 20
	maxBlockBytes  = 64 << 20 // stored or decompressed
	maxTypes       = 100_000
	maxBranches    = 127
	maxCells       = 4 << 20 // Block entries filled by the arrays of one batch
	bytesPerCell   = 8
)

const (
	magic       = "Obj\x01"
	syncSize    = 16
	schemaKey   = "avro.schema"
	codecKey    = "avro.codec"
	usualHeader = 16 << 10
	unitBytes   = 4 << 20
)

type file struct {
	metadata   map[string]string
	sync       [syncSize]byte
	start      int64 // of the first block
	root       *node
	clock      clock
	decompress decompressor
	units      []format.Unit
}

// Open reads a file's header.
func Open(ctx context.Context, in *format.Input, options format.Options) (format.File, error) {
	f, err := readHeader(ctx, in)
	if err != nil {
		return nil, err
	}
	codecName := cmp.Or(f.metadata[codecKey], "null")
	if f.decompress = decompressors[codecName]; f.decompress == nil {
		return nil, errs.Unsupportedf("the Avro codec %q", codecName)
	}
	if f.clock, err = clockOf(f.metadata); err != nil {
		return nil, err
	}
	if f.root, err = rootOf(schemaID{f.metadata[schemaKey], f.clock.hiveZone != nil}); err != nil {
		return nil, err
	}
	// Nothing in a block says how many rows came before it.
	step := int64(unitBytes)
	if options.Positions {
		step = in.Size
	}
	for at := f.start; at < in.Size; at += step {
		f.units = append(f.units, format.Unit{Offset: at, Length: min(step, in.Size-at), Rows: -1})
	}
	return f, nil
}

func readHeader(ctx context.Context, in *format.Input) (*file, error) {
	for size := min(usualHeader, in.Size); ; size = min(8*size, in.Size, maxHeaderBytes) {
		data, err := in.ReadAt(ctx, 0, size)
		if err != nil {
			return nil, err
		}
		f, err := parseHeader(data)
		switch {
		case !errors.Is(err, errShort):
			return f, err
		case size == in.Size:
			return nil, errs.Corruptf("the Avro header is truncated")
		case size == maxHeaderBytes:
			return nil, errs.New(errs.Limit, "the Avro header is larger than %d bytes", maxHeaderBytes)
		}
	}
}

func parseHeader(data []byte) (*file, error) {
	in := input{data: data}
	if string(in.take(int64(len(magic)))) != magic {
		return nil, errs.Corruptf("not an Avro file: it does not start with %q", magic)
	}
	f := &file{metadata: map[string]string{}}
	for count, _ := in.items(); count > 0; count, _ = in.items() {
		for ; count > 0 && in.err == nil; count-- {
			key := string(in.bytes())
			f.metadata[key] = string(in.bytes())
		}
	}
	copy(f.sync[:], in.take(syncSize))
	f.start = int64(in.at)
	return f, in.err
}

type schemaID struct {
	text      string
	wallClock bool
}

// recentSchemas spares the files of one table, such as its thousand manifests, a parse each.
var recentSchemas = struct {
	sync.Mutex
	roots map[schemaID]*node
}{roots: map[schemaID]*node{}}

func rootOf(id schemaID) (*node, error) {
	const mostKept, largestKept, mostCellsKept = 32, 64 << 10, 2000
	if len(id.text) > maxSchemaBytes {
		return nil, errs.New(errs.Limit, "the Avro schema is larger than %d bytes", maxSchemaBytes)
	}
	recentSchemas.Lock()
	root := recentSchemas.roots[id]
	recentSchemas.Unlock()
	if root != nil {
		return root, nil
	}
	root, err := compileSchema([]byte(id.text), id.wallClock)
	if err != nil || len(id.text) > largestKept || root.cells > mostCellsKept {
		return root, err
	}
	recentSchemas.Lock()
	defer recentSchemas.Unlock()
	if len(recentSchemas.roots) == mostKept {
		clear(recentSchemas.roots)
	}
	recentSchemas.roots[id] = root
	return root, nil
}

func (f *file) Schema() []page.Field        { return f.root.typ.Fields }
func (f *file) Metadata() map[string]string { return f.metadata }
func (f *file) Units() []format.Unit        { return f.units }

// MayMatch is always true, as Avro has no statistics.
func (*file) MayMatch(int, []format.Predicate) bool { return true }

func (f *file) Footprint() int64 {
	const bytesPerNode, bytesPerUnit = 300, 24
	return f.start + int64(bytesPerNode*f.root.cells+bytesPerUnit*len(f.units))
}
