package orc

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/scritchley/orc/proto"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/formattest"
)

// parts are the messages of an uncompressed file of one stripe.
type parts struct {
	stripe proto.StripeFooter
	footer proto.Footer
	script proto.PostScript
}

// edited returns a file of one column, with its metadata changed as another writer would have it.
func edited(t *testing.T, column *page.Block, edit func(*parts)) []byte {
	t.Helper()
	data := write(t, []page.Field{{Name: "c", Type: column.Type}}, &page.Page{Len: column.Len, Blocks: []*page.Block{column}}, "none", 1000, 1<<30)
	var p parts
	cut := func(size uint64, message protoMessage) {
		if err := unmarshal("message", data[len(data)-int(size):], message); err != nil {
			t.Fatal(err)
		}
		data = data[:len(data)-int(size)]
	}
	add := func(message protoMessage) *uint64 {
		encoded, err := marshal(message)
		if err != nil {
			t.Fatal(err)
		}
		data = append(data, encoded...)
		return new(uint64(len(encoded)))
	}
	scriptSize := uint64(data[len(data)-1])
	data = data[:len(data)-1]
	cut(scriptSize, &p.script)
	cut(p.script.GetFooterLength(), &p.footer)
	cut(p.script.GetMetadataLength(), new(proto.Metadata))
	cut(p.footer.Stripes[0].GetFooterLength(), &p.stripe)
	edit(&p)
	p.footer.Stripes[0].FooterLength = add(&p.stripe)
	p.script.FooterLength, p.script.MetadataLength = add(&p.footer), nil
	size := add(&p.script)
	return append(data, byte(*size))
}

func asOldJava(p *parts) { p.footer.Writer, p.footer.XXX_unrecognized = nil, nil }

func stamps(t *testing.T, texts ...string) *page.Block {
	t.Helper()
	b := page.NewBlock(page.Sized(page.Timestamp, 9))
	for _, text := range texts {
		parsed, err := time.Parse(time.DateTime, text)
		if err != nil {
			t.Fatal(err)
		}
		b.AppendStamp(page.StampOf(parsed))
	}
	return b
}

func TestWriterZoneKeepsTheWallClock(t *testing.T) {
	// Seconds count from midnight in Los Angeles, whose clocks are an hour ahead of them in summer.
	// Before 1900 Java knows no local mean time.
	column := stamps(t, "2020-01-01 12:00:00", "2020-07-01 12:00:00", "1850-01-01 12:00:00")
	for _, zone := range []string{"America/Los_Angeles", "PST"} {
		data := edited(t, column, func(p *parts) { asOldJava(p); p.stripe.WriterTimezone = &zone })
		formattest.Equal(t, formattest.Scan{Open: Open}.Must(t, data).Rows,
			[]string{`["2020-01-01T12:00:00Z"]`, `["2020-07-01T13:00:00Z"]`, `["1850-01-01T12:00:00Z"]`})
	}
}

func TestCalendarFollowsTheWriter(t *testing.T) {
	// The day before the Gregorian reform is 4 October in Java's old calendar, and the 14th in SQL's.
	const hybrid, proleptic = `["1582-10-04T00:00:00Z"]`, `["1582-10-14T00:00:00Z"]`
	column := page.BlockOf(page.Of(page.Date), page.IntValue(-141428))
	for name, c := range map[string]struct {
		edit func(*parts)
		want string
	}{
		"Java":                              {asOldJava, hybrid},
		"Trino":                             {func(p *parts) { asOldJava(p); p.footer.Writer = new(uint32(trinoWriter)) }, proleptic},
		"Java, saying that it is proleptic": {func(p *parts) { p.footer.Writer = nil }, proleptic},
		"Iceberg, through Java": {func(p *parts) {
			p.footer.Writer, p.footer.XXX_unrecognized = nil, protowire.AppendVarint(protowire.AppendTag(nil, calendarField, protowire.VarintType), hybridCalendar)
			p.footer.Types[1].XXX_unrecognized = appendField(nil, attributesField, appendField(appendField(nil, keyField, []byte("iceberg.id")), valueField, []byte("1")))
		}, proleptic},
	} {
		t.Run(name, func(t *testing.T) {
			day := page.IntValue(map[string]int64{hybrid: -141438, proleptic: -141428}[c.want])
			formattest.Equal(t, formattest.Scan{Open: Open, Predicates: equalTo(0, day)}.Must(t, edited(t, column, c.edit)).Rows, []string{c.want})
		})
	}
}

func TestUnsoundBoundsDoNotPrune(t *testing.T) {
	for name, c := range map[string]struct {
		column *page.Block
		absent page.Value
		edit   func(*parts)
	}{
		"text of the first writer": {page.BlockOf(page.Of(page.Varchar), page.TextValue("a")), page.TextValue("b"), func(p *parts) { asOldJava(p); p.script.WriterVersion = nil }},
		"decimals of ORC-517":      {page.BlockOf(page.DecimalOf(9, 2), page.IntValue(1)), page.IntValue(2), asOldJava},
		"timestamps before ORC-135": {
			stamps(t, "2020-01-01 12:00:00"), page.StampValue(page.Stamp{}), func(p *parts) { asOldJava(p); p.script.WriterVersion = new(uint32(5)) },
		},
	} {
		scan := formattest.Scan{Open: Open, Predicates: equalTo(0, c.absent)}
		sound, unsound := scan.Must(t, edited(t, c.column, func(*parts) {})), scan.Must(t, edited(t, c.column, c.edit))
		if len(sound.Rows) != 0 || len(unsound.Rows) != 1 {
			t.Errorf("%s: read %d rows under sound bounds and %d under unsound ones; want 0 and 1", name, len(sound.Rows), len(unsound.Rows))
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	column := stamps(t, "2020-01-01 12:00:00")
	for _, c := range []struct {
		kind errs.Kind
		word string
		edit func(*parts)
	}{
		{errs.Unsupported, "encryption", func(p *parts) { p.footer.XXX_unrecognized = appendField(nil, encryptionField, []byte{8, 1}) }},
		{errs.Unsupported, "version", func(p *parts) { p.script.Version = []uint32{1, 9999} }},
		{errs.Unsupported, "codec number 9", func(p *parts) { p.script.Compression = proto.CompressionKind(9).Enum() }},
		{errs.Unsupported, "type number 40", func(p *parts) { p.footer.Types[1].Kind = proto.Type_Kind(40).Enum() }},
		{errs.Unsupported, "Mars/Olympus", func(p *parts) { p.stripe.WriterTimezone = new("Mars/Olympus") }},
		{errs.Corrupt, "out of order", func(p *parts) { p.footer.Types[0].Subtypes[0] = 0 }},
		{errs.Corrupt, "counts 9 rows", func(p *parts) { p.footer.NumberOfRows = new(uint64(9)) }},
		{errs.Corrupt, "outside the file", func(p *parts) { p.footer.Stripes[0].DataLength = new(uint64(1 << 63)) }},
		{errs.Corrupt, "ends early", func(p *parts) { p.footer.NumberOfRows, p.footer.Stripes[0].NumberOfRows = nil, new(uint64(5)) }},
		{errs.Limit, "entries", func(p *parts) { p.footer.Statistics = slices.Repeat([]*proto.ColumnStatistics{{}}, maxEntries) }},
		{errs.Limit, "footer is larger", func(p *parts) { p.footer.Types[0].FieldNames[0] = strings.Repeat("x", maxFooterBytes) }},
		{errs.Limit, "nested", func(p *parts) {
			p.footer.Types = nil
			for id := range uint32(page.MaxDepth + 2) {
				p.footer.Types = append(p.footer.Types, &proto.Type{Kind: proto.Type_LIST.Enum(), Subtypes: []uint32{id + 1}})
			}
		}},
	} {
		_, err := formattest.Scan{Open: Open}.Read(t.Context(), edited(t, column, c.edit))
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.word) {
			t.Errorf("got %v; want %q, with %q", err, c.kind, c.word)
		}
	}
}

func TestFalseLengthsAllocateNothing(t *testing.T) {
	for _, typ := range []*page.Type{page.ArrayOf(page.Of(page.BigInt)), page.Of(page.Varchar)} {
		// A timestamp's fraction has the encoding of a length, and this one is 8 billion.
		data := edited(t, stamps(t, "2020-01-01 12:00:00.999999999"), func(p *parts) {
			p.stripe.Streams[len(p.stripe.Streams)-1].Kind = proto.Stream_LENGTH.Enum()
			p.stripe.Columns = append(p.stripe.Columns, p.stripe.Columns[1])
			var schema schemaWriter
			if _, err := schema.write(page.Field{Type: page.RowOf(page.Field{Name: "c", Type: typ})}); err != nil {
				t.Fatal(err)
			}
			p.footer.Types = schema.types
		})
		if _, err := (formattest.Scan{Open: Open}).Read(t.Context(), data); !errors.Is(err, errs.Limit) {
			t.Errorf("%s: got %v, want a limit", typ, err)
		}
	}
}

func TestTruncatedFilesAreCorrupt(t *testing.T) {
	data := fixture(t, "trino_bloom.orc")
	for size := range len(data) {
		if _, err := (formattest.Scan{Open: Open}).Read(t.Context(), data[:size]); !errors.Is(err, errs.Corrupt) {
			t.Fatalf("%d of %d bytes: got %v", size, len(data), err)
		}
	}
}

func FuzzFile(f *testing.F) {
	for _, name := range []string{"pyarrow_union.orc", "trino_bloom.orc", "pyarrow_0.11_zlib.orc"} {
		f.Add(fixture(f, name), uint8(0))
	}
	for i := range everyType {
		fields := []page.Field{{Name: "id", Type: page.Of(page.BigInt)}, everyType[i]}
		f.Add(write(f, fields, formattest.RandomPage(uint64(i), fields, 24), "none", 8, maxStripeBytes), uint8(i))
	}
	f.Fuzz(func(t *testing.T, data []byte, pick uint8) {
		scan := formattest.Scan{Open: Open, MostRows: 100, BatchRows: 16}
		got, err := scan.Read(t.Context(), data)
		if _, classified := errors.AsType[*errs.Error](err); err != nil && !classified {
			t.Fatalf("an error of no kind: %v", err)
		}
		if err != nil || len(got.File.Schema()) == 0 || !got.File.Schema()[0].Type.IsInteger() || got.File.Units() == nil {
			return
		}
		scan.Predicates, scan.Keep = equalTo(0, page.IntValue(int64(pick))), func(row int64) bool { return row%11 == int64(pick%11) }
		_, _ = scan.Read(t.Context(), data) // the index may be what is damaged: only a panic fails
	})
}

func TestBloomFiltersOfOtherHashesAreNotTrusted(t *testing.T) {
	for _, c := range []struct {
		writer origin
		want   bool
	}{
		{origin{id: javaWriter, version: 1}, false},
		{origin{id: javaWriter, version: 4}, true},
		{origin{id: cppWriter, version: 6}, false},
		{origin{id: cppWriter, version: 6, software: "1.6.11"}, false},
		{origin{id: cppWriter, version: 6, software: "1.6.12"}, true},
		{origin{id: cppWriter, version: 6, software: "1.7.0"}, false},
	} {
		if c.writer.soundBloomFilters() != c.want {
			t.Errorf("%+v: want %t", c.writer, c.want)
		}
	}
	data := fixture(t, "trino_bloom.orc")
	got := formattest.Scan{Open: Open}.Must(t, data).File.(*file)
	s := stripeReader{file: got, rows: 100, stride: 100, indexes: map[int][]*proto.RowIndexEntry{1: {{Statistics: got.fileStats[1]}}}}
	if s.agrees(bloomFilter{hashes: 1, bitset: make([]byte, 8)}, got.columns[0], 0) {
		t.Error("a filter that lacks the least value was trusted")
	}
}
