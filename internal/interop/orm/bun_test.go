package orm_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
)

type bunCustomer struct {
	bun.BaseModel `bun:"table:customers,alias:c"`
	ID            int64 `bun:",pk"`
	Name          string
	Tags          []string
	Address       *Address
	Orders        []bunOrder `bun:"rel:has-many,join:id=customer_id"`
}

type bunOrder struct {
	bun.BaseModel `bun:"table:orders,alias:o"`
	ID            int64 `bun:",pk"`
	CustomerID    int64
	Customer      *bunCustomer `bun:"rel:belongs-to,join:customer_id=id"`
	Total         float64
	Day           time.Time
	PlacedAt      time.Time
	Token         []byte
}

func TestBunSelects(t *testing.T) {
	db := bun.NewDB(openShop(t), pgdialect.New())
	orders := func() *bun.SelectQuery { return db.NewSelect().Model((*bunOrder)(nil)).Column("o.id") }
	wanted := []struct{ ID int64 }{{11}, {99}}
	for name, c := range map[string]struct {
		query *bun.SelectQuery
		want  string
	}{
		"time":     {orders().Where("placed_at > ?", march.In(tokyo)), "[11 12]"},
		"date":     {orders().Where("day = ?", march.Truncate(24*time.Hour)), "[10]"},
		"decimal":  {orders().Where("total > ?", decimal.RequireFromString("12.5")), "[11]"},
		"NaN":      {orders().Where("weight <> ?", math.NaN()), "[10 11]"},
		"bytes":    {orders().Where("token = ?", []byte{1, 255}), "[10]"},
		"list":     {orders().Where("id IN (?)", bun.List([]int{10, 12})), "[10 12]"},
		"empty":    {orders().Where("id IN (?)", bun.List([]int{})), "[]"},
		"page":     {orders().Limit(1).Offset(1), "[11]"},
		"quoting":  {orders().Join("JOIN customers c ON c.id = customer_id").Where("name = ? OR name = ?", `Cy\`, "O'Neil 50%"), "[12]"},
		"values":   {orders().With("d", db.NewValues(&wanted)).Join("JOIN d ON d.id = o.id"), "[11]"},
		"instant":  {orders().ModelTableExpr("orders FOR TIMESTAMP AS OF ? AS o", time.Now().Add(time.Hour)), "[10 11 12]"},
		"previous": {orders().ModelTableExpr("? AS o", bun.Ident("orders@v1")), "[10 11]"},
	} {
		t.Run(name, func(t *testing.T) {
			var ids []int64
			must(t, c.query.Order("o.id").Scan(t.Context(), &ids))
			expect(t, ids, c.want)
		})
	}
	exists, err := orders().Where("id = ?", 12).Exists(t.Context())
	must(t, err)
	groups, err := db.NewSelect().Table("orders").Column("status").Group("status").Count(t.Context())
	must(t, err)
	var ends []int64
	must(t, orders().Order("id").Limit(1).UnionAll(orders().Order("id DESC").Limit(1)).Scan(t.Context(), &ends))
	expect(t, []any{exists, groups, len(ends), ends[0] + ends[1]}, "[true 2 2 22]")
}

func TestBunRelations(t *testing.T) {
	db := bun.NewDB(openShop(t), pgdialect.New())
	var order bunOrder
	must(t, db.NewSelect().Model(&order).Relation("Customer").Where("o.id = ?", 10).Scan(t.Context()))
	expect(t, []any{order.Total, order.PlacedAt.Equal(march), order.Token, order.Customer.Tags, *order.Customer.Address}, "[12.5 true [1 255] [early vip] {Leeds LS1}]")

	var customers []bunCustomer
	n, err := db.NewSelect().Model(&customers).Relation("Orders").Order("id").Limit(2).ScanAndCount(t.Context())
	must(t, err)
	expect(t, []any{n, each(customers, func(c bunCustomer) int { return len(c.Orders) })}, "[3 [2 1]]")
}

func TestBunWrites(t *testing.T) {
	type Reading struct {
		ID     int64 `bun:",pk"`
		Name   string
		Level  float64
		At     time.Time `bun:",nullzero"`
		Labels map[string]int
		Raw    []byte
	}
	db, ctx := bun.NewDB(openShop(t), pgdialect.New()), t.Context()
	check := func(_ any, err error) { t.Helper(); must(t, err) }
	for range 2 {
		check(db.NewCreateTable().Model((*Reading)(nil)).IfNotExists().Exec(ctx))
	}
	readings := []Reading{{1, "it's", 1.5, march, map[string]int{"a": 1}, []byte{0, 255}}, {ID: 2}, {ID: 3}}
	must(t, db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
		return tx.RunInTx(ctx, nil, func(ctx context.Context, nested bun.Tx) error {
			_, err := nested.NewInsert().Model(&readings).Exec(ctx)
			return err
		})
	}))
	readings[1].Name = "second"
	check(db.NewUpdate().Model(&readings[1]).WherePK().Exec(ctx))
	check(db.NewDelete().Model(&readings[2]).WherePK().Exec(ctx))
	var got []Reading
	must(t, db.NewSelect().Model(&got).Order("id").Scan(ctx))
	expect(t, got, "[{1 it's 1.5 2024-03-01 08:30:00.123456 +0000 UTC map[a:1] [0 255]} {2 second 0 0001-01-01 00:00:00 +0000 UTC map[] []}]")
	check(db.NewDropTable().Model((*Reading)(nil)).Exec(ctx))

	check(db.NewInsert().Model(&[]bunCustomer{{ID: 4, Tags: []string{"x"}, Address: &Address{"York", "YO1"}}, {ID: 5}}).Exec(ctx))
	var stored []string
	must(t, db.NewRaw(`SELECT coalesce(tags[1] || address.zip_code, 'none') FROM customers WHERE id > 3 ORDER BY id`).Scan(ctx, &stored))
	expect(t, stored, "[xYO1 none]")
}
