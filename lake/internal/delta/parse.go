package delta

import (
	"bytes"
	"encoding/json"
	"errors"
	"unsafe"

	"github.com/go-faster/jx"

	"github.com/lakesql/lakesql/internal/errs"
)

// actions holds a run of consecutive actions from one file of the log.
type actions struct {
	header
	adds, removes, changes, sidecars []file

	key     string // names the run in the cache
	apps    []appVersion
	domains []domainMetadata
}

// footprint estimates the bytes that a holds.
func (a *actions) footprint() int64 {
	size := 512
	for _, files := range [][]file{a.adds, a.removes, a.changes, a.sidecars} {
		size += cap(files) * int(unsafe.Sizeof(file{}))
		for _, f := range files {
			if size += len(f.path) + len(f.partition) + len(f.stats) + len(f.tags); f.vector != nil {
				size += int(unsafe.Sizeof(vector{})) + len(f.vector.PathOrInlineDv)
			}
			if f.lineage != nil {
				size += 2 * int(unsafe.Sizeof(lineage{}))
			}
		}
	}
	for _, app := range a.apps {
		size += 64 + len(app.AppID)
	}
	for _, domain := range a.domains {
		size += 64 + len(domain.Domain) + len(domain.Configuration)
	}
	return int64(size) + a.header.footprint()
}

// A header is the actions that are not about files. Any of them may be missing.
type header struct {
	protocol *protocol
	metadata *metadata
	info     *commitInfo
}

// fill takes from older what h lacks.
func (h *header) fill(older header) {
	if h.protocol == nil {
		h.protocol = older.protocol
	}
	if h.metadata == nil {
		h.metadata = older.metadata
	}
	if h.info == nil {
		h.info = older.info
	}
}

func (h *header) footprint() int64 {
	size := 256
	if h.metadata != nil {
		size += len(h.metadata.SchemaString)
	}
	if h.info != nil {
		for key, value := range h.info.OperationParameters {
			size += 64 + len(key) + len(value)
		}
		size += 96 * (len(h.info.OperationMetrics) + len(h.info.Tags))
	}
	return int64(size)
}

func (h *header) definesTable() bool { return h.protocol != nil && h.metadata != nil }

// malformed says what could not be parsed, and keeps the kind of an error that has one.
func malformed(what string, err error) error {
	if known, ok := errors.AsType[*errs.Error](err); ok {
		return errs.New(known.Kind, "%s: %w", what, known)
	}
	return errs.Corruptf("%s is malformed: %.300v", what, err) // the JSON decoder names every level of nesting
}

// A parser decodes lines of the log. It reuses its buffers.
type parser struct {
	decoder   jx.Decoder
	text      []byte
	partition string // that of the previous file, which the next often shares
}

// parseLine adds to a the action on one line, and ignores one that it does not know.
func (p *parser) parseLine(a *actions, line []byte) error {
	d := &p.decoder
	d.ResetBytes(line)
	err := d.ObjBytes(func(d *jx.Decoder, key []byte) error {
		if d.Next() == jx.Null {
			return d.Null()
		}
		switch string(key) {
		case "add":
			return p.appendFile(&a.adds)
		case "remove":
			return p.appendFile(&a.removes)
		case "cdc":
			return p.appendFile(&a.changes)
		case "sidecar":
			return p.appendFile(&a.sidecars)
		case "metaData":
			return unmarshalFirst(d, &a.metadata)
		case "protocol":
			return unmarshalFirst(d, &a.protocol)
		case "txn":
			a.apps = append(a.apps, appVersion{})
			return unmarshal(d, &a.apps[len(a.apps)-1])
		case "domainMetadata":
			a.domains = append(a.domains, domainMetadata{})
			return unmarshal(d, &a.domains[len(a.domains)-1])
		case "commitInfo":
			a.info = new(commitInfo)
			err := unmarshal(d, a.info)
			if mistyped := new(json.UnmarshalTypeError); errors.As(err, &mistyped) {
				return nil
			}
			return err
		}
		return d.Skip()
	})
	if err == nil && d.Next() != jx.Invalid {
		return errors.New("text follows the action")
	}
	return err
}

func unmarshal[T any](d *jx.Decoder, into *T) error {
	raw, err := d.Raw()
	if err != nil {
		return err
	}
	return json.Unmarshal(raw, into)
}

// unmarshalFirst keeps the first of its kind, which in a compacted file is the newest.
func unmarshalFirst[T any](d *jx.Decoder, into **T) error {
	if *into != nil {
		return d.Skip()
	}
	return unmarshal(d, into)
}

func (p *parser) appendFile(files *[]file) error {
	var f file
	err := p.decoder.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		if d.Next() == jx.Null {
			return d.Null()
		}
		switch string(key) {
		case "path":
			f.path, err = p.parseText()
		case "size", "sizeInBytes":
			f.size, err = d.Int64()
		case "modificationTime", "deletionTimestamp":
			f.time, err = d.Int64()
		case "dataChange":
			f.dataChange, err = d.Bool()
		case "stats":
			f.stats, err = p.parseText()
		case parsedStatsField:
			if f.stats != "" {
				return d.Skip()
			}
			f.stats, err = p.parseText()
		case "partitionValues":
			if err = p.read(); string(p.text) != p.partition {
				p.partition = string(p.text)
			}
			f.partition = p.partition
		case "tags":
			f.tags, err = p.parseText()
		case "baseRowId":
			err = unmarshal(d, &f.traced().BaseRowID)
		case "defaultRowCommitVersion":
			err = unmarshal(d, &f.traced().RowVersion)
		case "clusteringProvider":
			f.traced().Clusterer, err = p.parseText()
		case "deletionVector":
			f.vector = new(vector)
			err = unmarshal(d, f.vector)
		default:
			err = d.Skip()
		}
		return err
	})
	if err == nil && f.path == "" {
		return errors.New("a file has no path")
	}
	*files = append(*files, f)
	return err
}

func (p *parser) parseText() (string, error) {
	err := p.read()
	return string(p.text), err
}

// read sets p.text to a string's contents, or to any other value as it is spelt.
func (p *parser) read() (err error) {
	if p.decoder.Next() == jx.String {
		p.text, err = p.decoder.StrAppend(p.text[:0])
		return err
	}
	raw, err := p.decoder.Raw()
	p.text = append(p.text[:0], bytes.TrimSpace(raw)...)
	return err
}
