package delta

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
)

// clusterDomain returns the domain that names a table's clustering columns, or "" if it is not clustered.
func (p *protocol) clusterDomain() string {
	for _, feature := range []string{featureClustering, featureLiquid} {
		if p.lists(feature) {
			return "delta." + feature
		}
	}
	return ""
}

// A liquidColumn is a clustering column under featureLiquid.
type liquidColumn struct {
	Path []string `json:"physicalName"`
}

// withClustering returns the snapshot of st, with the columns of its liquid clustering.
func (l *log) withClustering(ctx context.Context, st *state) (*snapshot, error) {
	s, name := l.snapshot(st), st.protocol.clusterDomain()
	if name == "" {
		return s, nil
	}
	found, err := s.marks(ctx)
	if err != nil {
		return nil, err
	}
	var domain struct{ ClusteringColumns []json.RawMessage }
	if text := found.domain(name); text != "" {
		if err := json.Unmarshal([]byte(text), &domain); err != nil {
			return nil, malformed("the domain "+name, err)
		}
	}
	var keys [][]string
	for _, column := range domain.ClusteringColumns {
		var key liquidColumn
		if json.Unmarshal(column, &key) != nil && json.Unmarshal(column, &key.Path) != nil { // Spark writes a path, and the protocol's example a name
			key.Path = []string{sparkschema.Text(column)}
		}
		keys = append(keys, key.Path)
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

func (s *snapshot) clusteringLine() line {
	name, columns := s.protocol.clusterDomain(), make([]json.RawMessage, len(s.clustering))
	for i, path := range s.clustering {
		if columns[i] = encodeJSON(path); !s.protocol.lists(featureClustering) {
			columns[i] = encodeJSON(liquidColumn{path})
		}
	}
	return line{Domain: &domainMetadata{Domain: name, Configuration: `{"clusteringColumns":` + string(encodeJSON(columns)) + `,"domainName":"` + name + `"}`}}
}
