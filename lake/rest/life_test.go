package rest_test

import (
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
)

// A catalog applies a commit's updates itself, so only a real one shows that they are spelt right.
func TestTableLivesInARealServer(t *testing.T) {
	for _, life := range testkit.IcebergLives[:2] { // SeaweedFS refuses the Puffin files of version 3
		t.Run(life.Name, func(t *testing.T) {
			db, _, _, _ := realServer(t)
			life.Live(t, "../../testdata/iceberg", db, nil)
		})
	}
}
