package lakesql

import (
	"context"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
)

// A txState says whether a connection is in a transaction.
type txState uint8

const (
	noTx txState = iota
	inTx
	justBegun // the last statement was BEGIN
)

var errStrayBegin = errs.New(errs.Invalid, "nothing was written: BEGIN was sent through the sql.DB, whose pool gives each call any "+
	"connection, so this write could not be rolled back; send ROLLBACK, and use BeginTx or a sql.Conn")

// IsValid is called as the connection goes back to the pool. If that is straight after BEGIN, the
// caller takes the statements that follow for a transaction, though they may reach any connection.
func (c *conn) IsValid() bool {
	if c.tx == justBegun {
		c.tx = inTx
		c.connector.strays.Add(1)
	}
	return true
}

// ResetSession keeps a transaction that was begun in SQL from catching the pool's next user.
func (c *conn) ResetSession(ctx context.Context) error { return c.rollback(ctx) }

// runTracked runs a statement, unless it is a write that would commit at once behind a stray BEGIN.
func (c *conn) runTracked(ctx context.Context, s table.Statement, args []table.Argument) (*table.Result, error) {
	effect, strays := s.Effect(), &c.connector.strays
	if effect == table.Writes && c.tx == noTx && strays.Load() > 0 {
		return nil, errStrayBegin
	}
	result, err := s.Run(ctx, args)
	switch {
	case effect == table.Begins && err == nil:
		c.tx = justBegun
	case effect == table.Ends && c.tx != noTx:
		c.tx = noTx
	case effect == table.Ends:
		for n := strays.Load(); n > 0 && !strays.CompareAndSwap(n, n-1); {
			n = strays.Load()
		}
	}
	return result, err
}
