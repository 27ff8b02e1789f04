package env

import (
	"runtime"
	"runtime/metrics"
)

const leastGarbage = 16 << 20

// collectGarbage keeps the heap near what queries hold. Left alone, Go lets it double, and its own
// limit belongs to the host. Columns hold no pointers, so a collection is cheap unless the host has
// many, and then none is forced.
func (e *Env) collectGarbage() {
	if e.Reserved() < min(e.MemoryLimit/4, 2*leastGarbage) || !e.memory.collecting.TryLock() {
		return
	}
	defer e.memory.collecting.Unlock()
	samples := [...]metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/total:bytes"}}
	metrics.Read(samples[:])
	heap, live, scanned := int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64()), int64(samples[2].Value.Uint64())
	if heap-live > max(min(e.MemoryLimit/4, live/3), leastGarbage, 4*scanned) {
		runtime.GC()
	}
}
