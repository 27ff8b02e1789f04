package orm_test

import (
	"errors"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/logger"

	"github.com/lakesql/lakesql/sqlexec/gormlake"
)

type Customer struct {
	ID      int64
	Name    string
	VIP     *bool    `gorm:"column:vip"`
	Tags    []string `gorm:"serializer:json"`
	Address *Address `gorm:"serializer:lake"`
	Orders  []Order
}

type Order struct {
	ID         int64
	CustomerID int64
	Customer   Customer
	Status     string
	Total      decimal.Decimal
	PlacedAt   time.Time
}

type Shipment struct {
	Region string `gorm:"primaryKey"`
	ShipNo int64  `gorm:"primaryKey"`
	Boxes  []Box  `gorm:"foreignKey:Region,ShipNo;references:Region,ShipNo"`
}

type Box struct {
	ID     int64
	Region string
	ShipNo int64
}

func openGORM(t *testing.T) *gorm.DB {
	t.Helper()
	db, err := gorm.Open(gormlake.New(openShop(t)), &gorm.Config{Logger: logger.Discard})
	must(t, err)
	return db
}

func orderIDs(orders []Order) []int64 { return each(orders, func(o Order) int64 { return o.ID }) }

func TestGORMFinds(t *testing.T) {
	db := openGORM(t)
	for name, c := range map[string]struct {
		query *gorm.DB
		want  string
	}{
		"page":         {db.Order("id").Limit(1).Offset(1), "[11]"},
		"lone offset":  {db.Order("id").Offset(2), "[12]"},
		"decimal":      {db.Where("total > ?", decimal.RequireFromString("12.5")), "[11]"},
		"named":        {db.Where("status = @s AND placed_at > @at", map[string]any{"s": "paid", "at": march.AddDate(0, 0, 5)}), "[12]"},
		"empty list":   {db.Where("id IN ?", []int{}), "[]"},
		"not in empty": {db.Where("id NOT IN ?", []int{}), "[]"},
		"empty tuples": {db.Where("(id, status) IN ?", [][]any{}), "[]"},
		"tuples":       {db.Where("(id, status) IN ?", [][]any{{10, "new"}, {11, "new"}}), "[10]"},
		"subquery":     {db.Where("customer_id IN (?)", db.Model(&Customer{}).Select("id").Where("NOT vip")), "[12]"},
		"version":      {db.Table("orders@v1").Where(&Order{Status: "paid"}), "[11]"},
		"instant":      {db.Table("orders FOR TIMESTAMP AS OF ?", time.Now().Add(time.Hour)).Where(&Order{ID: 12}), "[12]"},
		"aliased":      {db.Table("orders FOR VERSION AS OF ? AS orders", 1).Where(&Order{Status: "paid"}), "[11]"},
		"schema":       {db.Table("shop.orders").Where(&Order{ID: 10}), "[10]"},
		"prepared":     {db.Session(&gorm.Session{PrepareStmt: true}).Where("id = ?", 11), "[11]"},
		"shared lock":  {db.Clauses(clause.Locking{Strength: "SHARE"}).Where("id = ?", 11), "[11]"},
	} {
		t.Run(name, func(t *testing.T) {
			var orders []Order
			must(t, c.query.Find(&orders).Error)
			expect(t, orderIDs(orders), c.want)
		})
	}
	var first, last Order
	must(t, db.First(&first, "11").Error)
	must(t, db.Last(&last).Error)
	expect(t, []any{first.Total, last.ID}, "[99.99 12]")
	if err := db.Take(&Order{}, 99).Error; !errors.Is(err, gorm.ErrRecordNotFound) {
		t.Errorf("a missing row gave %v", err)
	}
	var batch []Order
	var batches [][]int64
	must(t, db.FindInBatches(&batch, 2, func(*gorm.DB, int) error { batches = append(batches, orderIDs(batch)); return nil }).Error)
	expect(t, batches, "[[10 11] [12]]")
}

func TestGORMAssociations(t *testing.T) {
	db := openGORM(t)
	var order Order
	must(t, db.Joins("Customer").First(&order).Error)
	expect(t, []any{order.Customer.Name, order.Customer.Tags, *order.Customer.Address}, "[Ada [early vip] {Leeds LS1}]")

	var customers []Customer
	must(t, db.Preload("Orders", func(db *gorm.DB) *gorm.DB { return db.Order("id") }).Order("id").Find(&customers).Error)
	expect(t, each(customers, func(c Customer) []int64 { return orderIDs(c.Orders) }), "[[10 11] [12] []]")

	newest := func(db gorm.PreloadBuilder) error { db.Order("id DESC").LimitPerRecord(1); return nil }
	customers, err := gorm.G[Customer](db).Preload("Orders", newest).Order("id").Find(t.Context())
	must(t, err)
	expect(t, each(customers, func(c Customer) []int64 { return orderIDs(c.Orders) }), "[[11] [12] []]")

	var shipments []Shipment
	must(t, db.Preload("Boxes").Order("region").Find(&shipments).Error)
	expect(t, each(shipments, func(s Shipment) int { return len(s.Boxes) }), "[1 2]")
}

func TestGORMReports(t *testing.T) {
	db := openGORM(t)
	var all, statuses, groups int64
	must(t, db.Model(&Order{}).Limit(5).Count(&all).Error)
	must(t, db.Model(&Order{}).Distinct("status").Count(&statuses).Error)
	must(t, db.Model(&Order{}).Group("status").Order("status").Count(&groups).Error)
	expect(t, []int64{all, statuses, groups}, "[3 2 2]")

	var months []struct {
		Month time.Time
		Total float64
	}
	must(t, db.Model(&Order{}).Select("date_trunc('month', date(placed_at)) as month, sum(total) as total").Group("month").Order("month").Scan(&months).Error)
	expect(t, months, "[{2024-03-01 00:00:00 +0000 UTC 112.49} {2024-04-01 00:00:00 +0000 UTC 5}]")

	var rows []map[string]any
	must(t, db.Table("customers").Select("id, tags, vip").Order("id").Limit(2).Find(&rows).Error)
	expect(t, rows, `[map[id:1 tags:["early","vip"] vip:true] map[id:2 tags:<nil> vip:false]]`)
}

type Event struct {
	gorm.Model
	Name    string   `gorm:"not null;index"`
	OK      bool     `gorm:"default:true"`
	Price   float64  `gorm:"precision:8;scale:2"`
	Tags    []string `gorm:"serializer:json;type:array(varchar)"`
	Address *Address `gorm:"serializer:lake;type:row(city varchar, zip_code varchar)"`
}

type laterEvent struct {
	Event
	Note string `gorm:"uniqueIndex"`
}

func (laterEvent) TableName() string { return "events" }

func event(id uint, name string) *Event { return &Event{Model: gorm.Model{ID: id}, Name: name} }

func eventNames(t *testing.T, db *gorm.DB) (names []string) {
	t.Helper()
	must(t, db.Model(&Event{}).Order("id").Pluck("name", &names).Error)
	return names
}

func TestGORMMigrates(t *testing.T) {
	db := openGORM(t)
	m := db.Migrator()
	must(t, db.AutoMigrate(&Event{}, &Event{}))
	must(t, db.AutoMigrate(&laterEvent{}, &Customer{}))
	must(t, db.AutoMigrate(&laterEvent{}))
	tables, err := m.GetTables()
	must(t, err)
	expect(t, []any{m.CurrentDatabase(), tables, m.HasTable("EVENTS"), m.HasColumn(&laterEvent{}, "Note"), m.HasColumn(&Event{}, "nope")},
		"[shop [boxes customers events orders shipments] true true false]")

	columns, err := m.ColumnTypes(&Event{})
	must(t, err)
	precision, scale, _ := columns[6].DecimalSize()
	expect(t, []any{columns[6].Name(), columns[6].DatabaseTypeName(), precision, scale}, "[price DECIMAL 8 2]")

	must(t, m.DropTable(&Event{}, "missing"))
	expect(t, m.HasTable(&Event{}), "false")
}

func TestGORMWrites(t *testing.T) {
	for _, format := range []string{"delta", "iceberg"} {
		t.Run(format, func(t *testing.T) {
			db := openGORM(t)
			must(t, db.Set("gorm:table_options", " WITH (table_type = '"+format+"')").AutoMigrate(&Event{}))
			full := Event{Model: gorm.Model{ID: 1}, Name: "it's", Price: 1.5, Tags: []string{"a"}, Address: &Address{"Leeds", "LS1"}}
			must(t, db.Create(&full).Error)
			must(t, db.CreateInBatches([]*Event{event(2, "b"), event(3, "c"), event(4, "d")}, 2).Error)

			var got Event
			must(t, db.First(&got).Error)
			expect(t, []any{got.Name, got.OK, got.Price, got.Tags, *got.Address, got.CreatedAt.Sub(full.CreatedAt).Abs() < time.Microsecond}, "[it's true 1.5 [a] {Leeds LS1} true]")

			got.Name = "a"
			must(t, db.Save(&got).Error)
			changed := db.Model(&Event{}).Where("id > ?", 2).Update("name", gorm.Expr("upper(name)"))
			must(t, changed.Error)
			must(t, db.Delete(&Event{}, 2).Error)
			must(t, db.Unscoped().Delete(&Event{}, 4).Error)
			expect(t, []any{changed.RowsAffected, eventNames(t, db), eventNames(t, db.Unscoped())}, "[2 [a C] [a b C]]")
		})
	}
}

func TestGORMTransactions(t *testing.T) {
	db := openGORM(t)
	must(t, db.AutoMigrate(&Event{}))
	must(t, db.Transaction(func(tx *gorm.DB) error { return tx.CreateInBatches([]*Event{event(1, "a"), event(2, "b")}, 1).Error }))
	giveUp := func(tx *gorm.DB) error { return errors.Join(tx.Create(event(9, "z")).Error, errors.New("give up")) }
	must(t, db.Transaction(func(tx *gorm.DB) error {
		_ = tx.Transaction(giveUp)
		return tx.Create(event(3, "c")).Error
	}))
	must(t, db.Transaction(func(tx *gorm.DB) error {
		must(t, tx.Create(event(4, "d")).Error)
		_ = tx.Transaction(giveUp)
		return nil
	}))
	expect(t, eventNames(t, db), "[a b c d]")
}
