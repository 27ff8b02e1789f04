package bind

import (
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// TimeZone returns the zone that SET TIME ZONE names, by a string or an offset.
func (p *Pass) TimeZone(s *syntax.SetTimeZone, local page.Zone) (page.Zone, error) {
	if s.Zone == nil {
		return local, nil
	}
	instant := expr.Const(page.Of(page.TimestampTZ), page.StampValue(page.Stamp{}))
	there, err := p.Call("at_timezone", instant, p.constant(s.Zone, "SET TIME ZONE")).Eval()
	if p.Fail(err); there.IsNull() {
		p.invalid("the time zone cannot be NULL")
	}
	return there.Stamp().Zone, p.Err
}
