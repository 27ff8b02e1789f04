package unity

import (
	"testing"

	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
)

func TestLifecycle(t *testing.T) {
	ct.Lifecycle(t, ct.Subject{DSN: newMock(t).dsn(), Formats: []string{"delta"}, NoViews: true})
}
