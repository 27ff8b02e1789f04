package parquet

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	wire "github.com/parquet-go/parquet-go/encoding/thrift"
	pq "github.com/parquet-go/parquet-go/format"
)

// These helpers assemble files of one column by hand, in shapes that no current writer produces.

func marshal[T any](v *T) []byte { return must(wire.Marshal(new(wire.CompactProtocol), v)) }

func group(name string, repetition pq.FieldRepetitionType, children int32) pq.SchemaElement {
	return pq.SchemaElement{Name: name, RepetitionType: wire.New(repetition), NumChildren: wire.New(children)}
}

func primitive(name string, repetition pq.FieldRepetitionType, t pq.Type) pq.SchemaElement {
	return pq.SchemaElement{Name: name, RepetitionType: wire.New(repetition), Type: wire.New(t)}
}

func annotated(e pq.SchemaElement, as deprecated.ConvertedType) pq.SchemaElement {
	e.ConvertedType = wire.New(as)
	return e
}

func dataPage(values int32, encoding pq.Encoding, body ...[]byte) (pq.PageHeader, []byte) {
	data := slices.Concat(body...)
	return pq.PageHeader{
		UncompressedPageSize: int32(len(data)), CompressedPageSize: int32(len(data)),
		DataPageHeader: wire.New(pq.DataPageHeader{
			NumValues: values, Encoding: encoding, DefinitionLevelEncoding: pq.RLE, RepetitionLevelEncoding: pq.RLE,
		}),
	}, data
}

// runs encodes the levels of a version 1 page, each as a run of its own.
func runs(levels ...byte) []byte {
	out := binary.LittleEndian.AppendUint32(nil, uint32(2*len(levels)))
	for _, level := range levels {
		out = append(out, 1<<1, level)
	}
	return out
}

func int32s(values ...int32) []byte { return must(binary.Append(nil, binary.LittleEndian, values)) }

type handmade struct {
	schema []pq.SchemaElement
	pages  []byte
	values int64
}

func schemaOf(elements ...pq.SchemaElement) *handmade {
	return &handmade{schema: append([]pq.SchemaElement{group("root", pq.Required, 1)}, elements...)}
}

func (h *handmade) add(header pq.PageHeader, body []byte) *handmade {
	h.pages = slices.Concat(h.pages, marshal(&header), body)
	h.values += int64(header.DataPageHeader.V.NumValues)
	return h
}

// file ends the file. With no rows it has no row group.
func (h *handmade) file(rows int64, edits ...func(*pq.FileMetaData, *pq.ColumnMetaData)) []byte {
	meta := pq.FileMetaData{Schema: h.schema, NumRows: rows}
	if rows > 0 {
		meta.RowGroups = []pq.RowGroup{{NumRows: rows, Columns: []pq.ColumnChunk{{MetaData: pq.ColumnMetaData{
			Type: h.schema[len(h.schema)-1].Type.V, NumValues: h.values,
			DataPageOffset: int64(len(magic)), TotalCompressedSize: int64(len(h.pages)),
		}}}}}
	}
	for _, edit := range edits {
		edit(&meta, &meta.RowGroups[0].Columns[0].MetaData)
	}
	return withFooter(h.pages, marshal(&meta))
}

func withFooter(pages, footer []byte) []byte {
	return slices.Concat([]byte(magic), pages, footer, int32s(int32(len(footer))), []byte(magic))
}
