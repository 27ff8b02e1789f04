package orm_test

import (
	"context"
	"database/sql"
	"testing"
	"testing/fstest"
	"time"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
	"github.com/uptrace/bun/migrate"
)

type Book struct {
	ID      int64  `bun:",pk,autoincrement"`
	ISBN    string `bun:",unique,notnull"`
	Price   float64
	Tags    []string
	Cover   []byte
	Created time.Time `bun:",nullzero,notnull,default:current_timestamp"`
	Deleted time.Time `bun:",soft_delete,nullzero"`
}

func TestBunBulkReturningAndUpserts(t *testing.T) {
	eachFormat(t, t.TempDir, func(t *testing.T, pool *sql.DB, with string) {
		db, ctx := bun.NewDB(pool, pgdialect.New()), t.Context()
		check := func(_ any, err error) { t.Helper(); must(t, err) }
		check(db.ExecContext(ctx, db.NewCreateTable().Model((*Book)(nil)).String()+with))
		check(db.NewCreateIndex().Model((*Book)(nil)).Index("by_price").Column("price").IfNotExists().Exec(ctx))
		books := []Book{{ISBN: "a", Price: 1}, {ISBN: "b", Price: 2}, {ISBN: "c"}}
		check(db.NewInsert().Model(&books).Exec(ctx))
		expect(t, []any{books[2].ID, books[2].Created.IsZero()}, "[3 false]")

		books[0].Price, books[1].Tags, books[1].Cover = 1.5, []string{"x"}, []byte{0, 255}
		check(db.NewUpdate().Model(&books).Bulk().Exec(ctx))
		again := Book{ISBN: "c", Price: 3}
		check(db.NewInsert().Model(&again).On("CONFLICT (isbn) DO UPDATE").Set("price = EXCLUDED.price").Returning("*").Exec(ctx))
		check(db.NewInsert().Model(&Book{ISBN: "a"}).Ignore().Exec(ctx))
		check(db.NewMerge().Model((*Book)(nil)).With("_data", db.NewValues(&[]Book{{ISBN: "b", Price: 20}})).Using("_data").On("?TableAlias.isbn = _data.isbn").
			WhenUpdate("MATCHED", func(q *bun.UpdateQuery) *bun.UpdateQuery { return q.Set("price = _data.price") }).Exec(ctx))
		var got []Book
		must(t, db.NewSelect().Model(&got).Order("id").Scan(ctx))
		expect(t, []any{again.ID, each(got, func(b Book) []any { return []any{b.Price, b.Tags, b.Cover} })}, "[3 [[1.5 [] []] [20 [x] [0 255]] [3 [] []]]]")

		var deleted []string
		check(db.NewDelete().Model(&books[0]).WherePK().Exec(ctx))
		must(t, db.NewDelete().Model((*Book)(nil)).WhereDeleted().Where("price > 0").ForceDelete().Returning("isbn").Scan(ctx, &deleted))
		expect(t, deleted, "[a]")
		must(t, db.ResetModel(ctx, (*Book)(nil)))
		check(db.NewTruncateTable().Model((*Book)(nil)).ContinueIdentity().Exec(ctx))
	})
}

func TestBunMigrations(t *testing.T) {
	db, ctx, migrations := bun.NewDB(openShop(t), pgdialect.New()), t.Context(), migrate.NewMigrations()
	must(t, migrations.Discover(fstest.MapFS{
		"20240101000000_notes.tx.up.sql": {Data: []byte("CREATE TABLE notes (id BIGSERIAL PRIMARY KEY)\n--bun:split\nINSERT INTO notes DEFAULT VALUES")},
		"20240101000000_notes.down.sql":  {Data: []byte("DROP TABLE notes")},
	}))
	migrations.Add(migrate.Migration{Name: "20240102000000", Up: func(ctx context.Context, m *migrate.Migrator, _ *migrate.Migration) error {
		_, err := m.DB().NewAddColumn().Table("notes").ColumnExpr("body TEXT NOT NULL DEFAULT 'none'").Exec(ctx)
		return err
	}})
	migrator := migrate.NewMigrator(db, migrations)
	must(t, migrator.Init(ctx))
	must(t, migrator.Init(ctx))
	must(t, migrator.Lock(ctx))
	fails(t, migrator.Lock(ctx), "already locked")
	applied, err := migrator.Migrate(ctx)
	must(t, err)
	must(t, migrator.Unlock(ctx))
	again, err := migrator.Migrate(ctx)
	must(t, err)
	var body string
	must(t, db.NewRaw("SELECT body FROM notes WHERE id = 1").Scan(ctx, &body))
	undone, err := migrator.Rollback(ctx)
	must(t, err)
	expect(t, []any{len(applied.Migrations), again.IsZero(), body, len(undone.Migrations)}, "[2 true none 2]")
	fails(t, db.NewRaw("SELECT body FROM notes").Scan(ctx, &body), "does not exist")
}
