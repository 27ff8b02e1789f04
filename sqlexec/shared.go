package sqlexec

import (
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/enforce"
)

// shared is what the writers of one sql.DB have in common for a table. It spares them conflicts with
// each other, and no result depends on it.
type shared struct {
	turn   chan struct{} // held by the statement that is being run again
	id     string        // of the table that issued is for
	issued *enforce.Issued
}

func (e *engine) sharedFor(name table.Name) *shared {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.tables[name] == nil {
		e.tables[name] = &shared{turn: make(chan struct{}, 1)}
	}
	return e.tables[name]
}

// issuedFor returns the identities that have been drawn for a table. One that is new or replaced starts afresh.
func (e *engine) issuedFor(w *write, d *table.Definition) *enforce.Issued {
	if len(d.Identities) == 0 || w.created || w.replaced {
		return new(enforce.Issued)
	}
	s := e.sharedFor(w.name)
	e.mu.Lock()
	defer e.mu.Unlock()
	if s.issued == nil || s.id != d.ID {
		s.id, s.issued = d.ID, new(enforce.Issued)
	}
	return s.issued
}

func (e *engine) forget(name table.Name) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.tables, name)
}
