package exec

import (
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/spill"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// A keeper holds the memory and the temporary file of one operator, until the query's end at the latest.
type keeper struct {
	*query
	what     string
	store    *spill.Store
	working  env.Gauge // all that is not in store
	emptiers []func()  // of its pools

	mu       sync.Mutex
	accounts []*env.Account
}

// newKeeper takes the operator's name for errors, as in "a sort".
func (c *compiler) newKeeper(n plan.Node, what string) *keeper {
	k := &keeper{query: c.query, what: what}
	if c.figures != nil {
		f := c.figuresOf(n)
		k.working.Parent, f.keepers = &f.memory, append(f.keepers, k)
	}
	k.store = spill.NewStore(c.env, what, k.working.Parent)
	c.keepers = append(c.keepers, k)
	return k
}

func (k *keeper) account() *env.Account {
	a := k.env.Account(k.what)
	a.Gauge = &k.working
	k.mu.Lock()
	defer k.mu.Unlock()
	k.accounts = append(k.accounts, a)
	return a
}

// room returns how much the operator may hold in a form that cannot move to disk.
func (k *keeper) room() int64 { return k.env.Room(k.working.Now()) }

// share returns one worker's part of room, within what a block can hold.
func (k *keeper) share() int64 { return min(k.room()/int64(k.workers), page.MaxBlockBytes/2) }

func (k *keeper) close() {
	for _, a := range k.accounts {
		a.Close()
	}
	k.accounts = nil
	for _, empty := range k.emptiers {
		empty()
	}
	k.store.Close()
}
