package delta

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
)

const clusterDomain = "delta.clustering"

// withClustering returns the snapshot of st, with the columns of its liquid clustering.
func (l *log) withClustering(ctx context.Context, st *state) (*snapshot, error) {
	s := l.snapshot(st)
	if !st.protocol.lists(featureClustering) {
		return s, nil
	}
	found, err := s.marks(ctx)
	if err != nil {
		return nil, err
	}
	var domain struct{ ClusteringColumns []json.RawMessage }
	if text := found.domain(clusterDomain); text != "" {
		if err := json.Unmarshal([]byte(text), &domain); err != nil {
			return nil, malformed("the domain "+clusterDomain, err)
		}
	}
	var keys [][]string
	for _, column := range domain.ClusteringColumns {
		var path []string
		if json.Unmarshal(column, &path) != nil { // Spark writes a path, and the protocol's example a name
			path = []string{sparkschema.Text(column)}
		}
		keys = append(keys, path)
	}
	s.clusterBy(keys)
	return s, nil
}

// clusterBy takes paths of physical names. OPTIMIZE orders by those that are whole columns.
func (s *snapshot) clusterBy(keys [][]string) {
	s.clustering = keys
	for _, key := range keys {
		if i := slices.IndexFunc(s.schema.fields, func(f page.Field) bool { return slices.Equal(key, []string{physicalName(f)}) }); i >= 0 {
			s.definition.ClusteredBy = append(s.definition.ClusteredBy, s.schema.fields[i].Name)
		}
	}
}

// isClustered reports whether some engine has laid out a file, which the protocol then leaves to that engine.
// We sign none, so that it may take ours.
func isClustered(split table.Split) bool { return split.Record.(*record).ancestry().Clusterer != "" }

func clusteringLine(keys [][]string) line {
	columns := string(encodeJSON(append([][]string{}, keys...)))
	return line{Domain: &domainMetadata{Domain: clusterDomain, Configuration: `{"clusteringColumns":` + columns + `,"domainName":"` + clusterDomain + `"}`}}
}
