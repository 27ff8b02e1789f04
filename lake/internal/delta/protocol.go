package delta

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
)

// A protocol says what a client must implement to read or write a table.
type protocol struct {
	MinReaderVersion int      `json:"minReaderVersion"`
	MinWriterVersion int      `json:"minWriterVersion"`
	ReaderFeatures   []string `json:"readerFeatures,omitzero"`
	WriterFeatures   []string `json:"writerFeatures,omitzero"`
}

// From these versions on, a protocol lists its features by name.
const (
	readerWithFeatures = 3
	writerWithFeatures = 7
)

const (
	featureCatalogManaged = "catalogManaged"
	featureCatalogOwned   = "catalogOwned" // its name in preview
	featureColumnMapping  = "columnMapping"
	featureCommitTimes    = "inCommitTimestamp"
	featureNoZone         = "timestampNtz"
	featureV2Checkpoint   = "v2Checkpoint"
	featureVectors        = "deletionVectors"
	featureWidening       = "typeWidening"
)

var readableFeatures = []string{
	featureCatalogManaged, featureCatalogOwned, featureColumnMapping, featureNoZone, featureV2Checkpoint, featureVectors, featureWidening,
	"vacuumProtocolCheck", "variantShredding", "variantType",
}

// harmlessWriterFeatures are honoured, or bind a writer only where the table's metadata uses them,
// which checkWritable looks for. A writer also needs every readable feature, and has them.
var harmlessWriterFeatures = []string{
	featureCommitTimes,
	"allowColumnDefaults", "appendOnly", "changeDataFeed", "checkConstraints", "domainMetadata",
	"generatedColumns", "identityColumns", "invariants",
}

// legacyWriterFeatures holds what each writer version before 7 added.
var legacyWriterFeatures = [writerWithFeatures][]string{
	2: {"appendOnly", "invariants"},
	3: {"checkConstraints"},
	4: {"changeDataFeed", "generatedColumns"},
	5: {featureColumnMapping},
	6: {"identityColumns"},
}

func finalName(feature string) string { return strings.TrimSuffix(feature, "-preview") }

func (p *protocol) checkReadable() error {
	if p.MinReaderVersion < 1 {
		return errs.Corruptf("the protocol has no reader version")
	}
	if p.MinReaderVersion > readerWithFeatures {
		return errs.Unsupportedf("Delta protocol reader version %d", p.MinReaderVersion)
	}
	for _, feature := range p.ReaderFeatures {
		if !slices.Contains(readableFeatures, finalName(feature)) {
			return errs.Unsupportedf("Delta reader feature %q", feature)
		}
	}
	return nil
}

func (p *protocol) checkWritable() error {
	if p.MinWriterVersion > writerWithFeatures {
		return errs.Unsupportedf("Delta protocol writer version %d", p.MinWriterVersion)
	}
	for _, feature := range p.WriterFeatures {
		if name := finalName(feature); !slices.Contains(harmlessWriterFeatures, name) && !slices.Contains(readableFeatures, name) {
			return errs.Unsupportedf("writing with Delta writer feature %q", feature)
		}
	}
	return nil
}

// lists reports whether p names the feature.
func (p *protocol) lists(feature string) bool {
	return slices.ContainsFunc(slices.Concat(p.ReaderFeatures, p.WriterFeatures), func(f string) bool { return finalName(f) == feature })
}

func (p *protocol) isCatalogManaged() bool {
	return p.lists(featureCatalogManaged) || p.lists(featureCatalogOwned)
}

// with returns a protocol that has all that p has, and also a feature for readers and writers.
func (p *protocol) with(feature string) *protocol {
	if p.lists(feature) {
		return p
	}
	readers, writers := p.ReaderFeatures, p.WriterFeatures
	if p.MinWriterVersion < writerWithFeatures {
		writers = slices.Concat(legacyWriterFeatures[:max(p.MinWriterVersion, 0)+1]...)
	}
	if p.MinReaderVersion < readerWithFeatures && slices.Contains(writers, featureColumnMapping) {
		readers = []string{featureColumnMapping}
	}
	added := []string{feature}
	return &protocol{readerWithFeatures, writerWithFeatures, slices.Concat(readers, added), slices.Concat(writers, added)}
}
