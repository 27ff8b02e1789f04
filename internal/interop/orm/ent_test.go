package orm_test

import (
	"database/sql"
	"database/sql/driver"
	"testing"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"entgo.io/ent/dialect/sql/sqlgraph"
	"entgo.io/ent/schema/field"
	"github.com/georgysavva/scany/v2/sqlscan"

	"github.com/lakesql/lakesql"
)

// The code that ent generates fills in these specifications, and package sqlgraph writes the SQL.
func TestEntWritesAndReads(t *testing.T) {
	eachFormat(t, inMemory, func(t *testing.T, db *sql.DB, with string) {
		ctx, graph := t.Context(), entsql.OpenDB(dialect.SQLite, db)
		for _, table := range []string{
			"users (id bigserial PRIMARY KEY, name varchar UNIQUE, age bigint CHECK (age >= 0), tags array(varchar))",
			"pets (id bigserial PRIMARY KEY, owner_id bigint)", "friends (user_id bigint, friend_id bigint, PRIMARY KEY (user_id, friend_id))",
		} {
			_, err := db.ExecContext(ctx, "CREATE TABLE "+table+with)
			must(t, err)
		}
		id := func() *sqlgraph.FieldSpec { return sqlgraph.NewFieldSpec("id", field.TypeInt) }
		user := func(name string, age int) *sqlgraph.CreateSpec {
			spec := sqlgraph.NewCreateSpec("users", id())
			spec.SetField("name", field.TypeString, name)
			spec.SetField("age", field.TypeInt, age)
			return spec
		}
		to := func(ids ...driver.Value) *sqlgraph.EdgeTarget { return &sqlgraph.EdgeTarget{IDSpec: id(), Nodes: ids} }

		pet, batch, ada := sqlgraph.NewCreateSpec("pets", id()), []*sqlgraph.CreateSpec{user("bo", 1), user("cy", 2)}, user("ada", 36)
		must(t, sqlgraph.CreateNode(ctx, graph, pet))
		must(t, sqlgraph.BatchCreate(ctx, graph, &sqlgraph.BatchCreateSpec{Nodes: batch}))
		ada.SetField("tags", field.TypeJSON, []string{"x"})
		ada.Edges = []*sqlgraph.EdgeSpec{
			{Rel: sqlgraph.O2M, Table: "pets", Columns: []string{"owner_id"}, Target: to(pet.ID.Value)},
			{Rel: sqlgraph.M2M, Table: "friends", Columns: []string{"user_id", "friend_id"}, Bidi: true, Target: to(batch[0].ID.Value)},
		}
		must(t, sqlgraph.CreateNode(ctx, graph, ada))
		upsert := user("cy", 20)
		upsert.OnConflict = []entsql.ConflictOption{entsql.ConflictColumns("name"), entsql.ResolveWithNewValues()}
		must(t, sqlgraph.CreateNode(ctx, graph, upsert))
		expect(t, []any{pet.ID.Value, batch[1].ID.Value, ada.ID.Value, upsert.ID.Value}, "[1 2 3 2]")
		expect(t, []bool{
			sqlgraph.IsUniqueConstraintError(sqlgraph.CreateNode(ctx, graph, user("ada", 1))),
			sqlgraph.IsCheckConstraintError(sqlgraph.CreateNode(ctx, graph, user("di", -1))),
		}, "[true true]")

		withPets := func(s *entsql.Selector) {
			sqlgraph.HasNeighbors(s, sqlgraph.NewStep(sqlgraph.From("users", "id"), sqlgraph.Edge(sqlgraph.O2M, false, "pets", "owner_id")))
		}
		update := sqlgraph.NewUpdateSpec("users", []string{"id"}, id())
		update.AddField("age", field.TypeInt, 1)
		update.Predicate = withPets
		updated, err := sqlgraph.UpdateNodes(ctx, graph, update)
		must(t, err)
		remove := sqlgraph.NewDeleteSpec("users", id())
		remove.Predicate = entsql.FieldContains("name", "b")
		removed, err := sqlgraph.DeleteNodes(ctx, graph, remove)
		must(t, err)
		count := sqlgraph.NewQuerySpec("users", []string{"id"}, id())
		count.Predicate = entsql.OrPredicates(entsql.FieldEQ("age", 37), entsql.FieldEQ("age", 20))
		counted, err := sqlgraph.CountNodes(ctx, graph, count)
		must(t, err)
		expect(t, []int{updated, removed, counted}, "[1 1 2]")
	})
}

func TestScany(t *testing.T) {
	db := openShop(t)
	var customers []struct {
		ID      int64
		VIP     *bool `db:"vip"`
		Tags    lakesql.Nested[[]string]
		Address *Address
	}
	must(t, sqlscan.Select(t.Context(), db, &customers, "SELECT id, vip, tags, address FROM customers ORDER BY id"))
	var added struct{ Region string }
	must(t, sqlscan.Get(t.Context(), db, &added, "INSERT INTO boxes VALUES (9, upper($1), 1) RETURNING region", "eu"))
	expect(t, []any{len(customers), customers[0].Tags.V, *customers[0].Address, customers[2].VIP, added}, "[3 [early vip] {Leeds LS1} <nil> {EU}]")
}
