package fn

import (
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

var sessionFunctions = []overload{
	{sig: "now() -> timestamptz(3)", doc: "When the statement began.", traits: total,
		row: func(k *Kernel) error {
			return k.putInstant(page.Stamp{Micros: k.session.Now.UnixMilli() * 1000}, k.session.Zone)
		}},
	{sig: "current_date() -> date", doc: "That day, in the session's time zone.", traits: total,
		row: func(k *Kernel) error { return k.putInt(page.DateOf(k.session.Now.In(k.session.Zone.Location()))) }},
	{sig: "current_timezone() -> varchar", doc: "The `timezone` option.", traits: total,
		row: func(k *Kernel) error { return k.putText(k.session.Zone.String()) }},
	{sig: "current_catalog() -> varchar", doc: "The catalog's name.", traits: total,
		row: func(k *Kernel) error { return k.putText(k.session.Catalog) }},
	{sig: "current_schema|database() -> varchar", doc: "The default schema, or NULL.", traits: total,
		row: func(k *Kernel) error { return k.putTextIf(k.session.Schema, k.session.Schema != "") }},
	{sig: "current_user() -> varchar", doc: "The user's name.", traits: total,
		row: func(k *Kernel) error { return k.putText(k.session.User) }},
	{sig: "version() -> varchar", doc: "The engine's name, for libraries that ask on connecting.", traits: total,
		row: func(k *Kernel) error { return k.putText("lakesql") }},
	{sig: "fail(varchar) -> unknown", doc: "Ends the statement with a message, if a row reaches it.",
		row: func(k *Kernel) error { return errs.New(errs.Invalid, "%s", k.text(0)) }},
	{sig: "uuid() -> uuid", doc: "A random UUID.", traits: volatile | total,
		row: func(k *Kernel) error { id := uuid.New(); return k.putBytes(id[:]) }},
}
