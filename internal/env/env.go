// Package env holds what the connections of one sql.DB share: settings, a memory budget, a cache
// and a bound on threads. Counters belong to one query, and travel in its context.
package env

import (
	"log/slog"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/lakesql/lakesql/internal/page"
)

const defaultCacheSize = 256 << 20

// Settings are fixed for the life of a sql.DB. A zero field takes its default.
type Settings struct {
	Catalog, Schema string
	Zone            page.Zone
	Threads         int
	MemoryLimit     int64
	CacheSize       int64
	ReadOnly        bool
	Options         map[string]string // the other DSN options; read them through an Option
	Logger          *slog.Logger
	Clock           func() time.Time // dates commits

	// For tests: the most rows of a scan's batch, and whether a scan overwrites a page once its loan ends.
	BatchRows int
	Poison    bool
	// For tests: if set, what Room returns, and then no spillable rows stay in memory.
	FixedRoom int64
}

// Env is safe for concurrent use.
type Env struct {
	Settings
	memory  budget
	cache   cache
	threads chan struct{}
	waiting atomic.Int64 // for one of threads
	turns   atomic.Int64 // that have ended
}

// New fills in the defaults of s.
func New(s Settings) *Env {
	if s.Threads == 0 {
		s.Threads = runtime.GOMAXPROCS(0)
	}
	if s.MemoryLimit == 0 {
		s.MemoryLimit = defaultMemoryLimit()
	}
	if s.CacheSize == 0 {
		s.CacheSize = defaultCacheSize
	}
	if s.Logger == nil {
		s.Logger = slog.New(slog.DiscardHandler)
	}
	if s.Clock == nil {
		s.Clock = time.Now
	}
	if s.BatchRows == 0 {
		s.BatchRows = page.BatchRows
	}
	return &Env{Settings: s, threads: make(chan struct{}, s.Threads)}
}
