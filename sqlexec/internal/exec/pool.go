package exec

import (
	"slices"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
)

type sized interface{ Size() int64 }

// A pool passes buffers from one way of an operator to the next. Ways are alike, so the next finds
// them already grown, and in the processor's caches.
type pool[T sized] struct {
	keeper *keeper
	create func() T

	mu     sync.Mutex
	spare  []T
	memory *env.Account
}

func newPool[T sized](k *keeper, create func() T) *pool[T] {
	p := &pool[T]{keeper: k, create: create}
	k.emptiers = append(k.emptiers, func() { p.spare, p.memory = nil, nil })
	return p
}

func (p *pool[T]) take() T {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.spare) == 0 {
		return p.create()
	}
	item := p.spare[0]
	p.spare = slices.Delete(p.spare, 0, 1)
	p.memory.Overdraw(p.memory.Size() - item.Size())
	return item
}

// wouldKeep declines what would leave the next way too little room.
func (p *pool[T]) wouldKeep(item T) bool { return item.Size() <= p.keeper.share()/4 }

// give takes buffers that nobody reads any more.
func (p *pool[T]) give(item T) {
	if !p.wouldKeep(item) {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.memory == nil {
		p.memory = p.keeper.account()
	}
	p.spare = append(p.spare, item)
	p.memory.Overdraw(p.memory.Size() + item.Size())
}

// A tablePool has empty hash tables.
type tablePool struct{ *pool[*keys.Table] }

func newTablePool(k *keeper, types []*page.Type) tablePool {
	return tablePool{newPool(k, func() *keys.Table { return keys.New(types...) })}
}

func (p tablePool) give(t *keys.Table) {
	if !t.IsSparse() {
		t.Reset()
		p.pool.give(t)
	}
}
