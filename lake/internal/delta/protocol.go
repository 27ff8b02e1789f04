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
	featureAppendOnly     = "appendOnly"
	featureCatalogManaged = "catalogManaged"
	featureCatalogOwned   = "catalogOwned" // its name in preview
	featureChangeFeed     = "changeDataFeed"
	featureChecks         = "checkConstraints"
	featureClustering     = "clustering"
	featureColumnMapping  = "columnMapping"
	featureCommitTimes    = "inCommitTimestamp"
	featureDomains        = "domainMetadata"
	featureGenerated      = "generatedColumns"
	featureIdentity       = "identityColumns"
	featureInvariants     = "invariants"
	featureLiquid         = "liquid" // the name of clustering on Databricks 13
	featureNoZone         = "timestampNtz"
	featureRowTracking    = "rowTracking"
	featureV2Checkpoint   = "v2Checkpoint"
	featureVectors        = "deletionVectors"
	featureWidening       = "typeWidening"
)

var readableFeatures = []string{
	featureCatalogManaged, featureCatalogOwned, featureColumnMapping, featureNoZone, featureV2Checkpoint, featureVectors, featureWidening,
	"vacuumProtocolCheck", "variantShredding", "variantType",
}

// writerFeatures are those that ask nothing of readers. A writer also needs every readable one, and has them.
var writerFeatures = []string{
	featureAppendOnly, featureChangeFeed, featureChecks, featureClustering, featureCommitTimes, featureDomains,
	featureGenerated, featureIdentity, featureInvariants, featureLiquid, featureRowTracking, "allowColumnDefaults",
}

// legacyWriterFeatures holds what each writer version before 7 added.
var legacyWriterFeatures = [writerWithFeatures][]string{
	2: {featureAppendOnly, featureInvariants},
	3: {featureChecks},
	4: {featureChangeFeed, featureGenerated},
	5: {featureColumnMapping},
	6: {featureIdentity},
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
		if !isReadable(feature) {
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
		if name := finalName(feature); !slices.Contains(writerFeatures, name) && !isReadable(name) {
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

// legacyVersion returns the writer version that brought a feature, or -1 if it can only be named.
func legacyVersion(feature string) int {
	return slices.IndexFunc(legacyWriterFeatures[:], func(added []string) bool { return slices.Contains(added, feature) })
}

// features returns those that p names or that its versions imply.
func (p *protocol) features() []string {
	if p.MinWriterVersion >= writerWithFeatures {
		return p.WriterFeatures
	}
	implied := slices.Concat(legacyWriterFeatures[:max(p.MinWriterVersion, 0)+1]...)
	return slices.DeleteFunc(implied, func(f string) bool { return f == featureColumnMapping && p.MinReaderVersion < 2 })
}

// with returns p if it has the given features, and otherwise the least protocol that has them and p's.
func (p *protocol) with(features ...string) *protocol {
	has := p.features()
	added := slices.DeleteFunc(slices.Clone(features), func(wanted string) bool {
		return slices.ContainsFunc(has, func(f string) bool { return finalName(f) == finalName(wanted) })
	})
	if len(added) == 0 {
		return p
	}
	next, all := *p, slices.Concat(has, added)
	for _, feature := range added {
		if version := legacyVersion(feature); version >= 0 {
			next.MinWriterVersion = max(next.MinWriterVersion, version)
		} else {
			next.MinWriterVersion = writerWithFeatures
		}
		if feature == featureColumnMapping {
			next.MinReaderVersion = max(next.MinReaderVersion, 2)
		} else if isReadable(feature) {
			next.MinReaderVersion = readerWithFeatures
		}
	}
	if next.MinWriterVersion == writerWithFeatures {
		next.WriterFeatures = all
	}
	if next.MinReaderVersion == readerWithFeatures {
		next.ReaderFeatures = slices.DeleteFunc(slices.Clone(all), func(f string) bool { return !isReadable(f) && !slices.Contains(p.ReaderFeatures, f) })
	}
	return &next
}

func isReadable(feature string) bool { return slices.Contains(readableFeatures, finalName(feature)) }
