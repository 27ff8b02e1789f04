package orm_test

import (
	"database/sql"
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/shopspring/decimal"
)

func TestSqlxScans(t *testing.T) {
	db := sqlx.NewDb(openShop(t), "lake")
	var order struct {
		ID       int32
		Total    decimal.Decimal
		Weight   float32
		PlacedAt time.Time `db:"placed_at"`
		Customer struct {
			Name    string
			Address Address
		}
	}
	must(t, db.Get(&order, `SELECT o.id, total, weight, placed_at, c.name AS "customer.name", address AS "customer.address"
		FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.id = ?`, 10))
	expect(t, []any{order.ID, order.Total, order.Weight, order.PlacedAt.Equal(march), order.Customer}, "[10 12.5 1.1 true {Ada {Leeds LS1}}]")

	row := map[string]any{}
	must(t, db.QueryRowx(`SELECT tags, sum(id) AS n, CAST(1 AS decimal(5)) AS whole FROM customers WHERE id = 1 GROUP BY tags`).MapScan(row))
	text, err := json.Marshal(row)
	must(t, err)
	expect(t, string(text), `{"n":1,"tags":"[\"early\",\"vip\"]","whole":"1"}`)
}

func TestSqlxNamedQueries(t *testing.T) {
	db := sqlx.NewDb(openShop(t), "lake")
	statement, err := db.PrepareNamed(`SELECT id FROM orders WHERE (:status IS NULL OR status = :status) ORDER BY id`)
	must(t, err)
	defer statement.Close()
	var ids []int
	must(t, statement.Select(&ids, map[string]any{"status": nil}))
	expect(t, ids, "[10 11 12]")

	_, err = db.NamedExec(`INSERT INTO orders (status, id) VALUES (:status, :id)`, []map[string]any{{"id": 13, "status": "paid"}, {"id": 14, "status": "new"}})
	must(t, err)
	must(t, statement.Select(&ids, map[string]any{"status": "paid"}))
	expect(t, ids, "[11 12 13]")

	query, args, err := sqlx.In(`SELECT id FROM orders WHERE id IN (?) ORDER BY id`, []int{10, 14, 99})
	must(t, err)
	must(t, db.Select(&ids, db.Rebind(query), args...))
	expect(t, ids, "[10 14]")
}

func TestArgumentsTakeTheTypeOfWhatTheyMeet(t *testing.T) {
	db := sqlx.NewDb(openShop(t), "lake")
	for _, c := range []struct {
		where string
		args  []any
		want  string
	}{
		{"total > ?", []any{decimal.RequireFromString("12.495")}, "[10 11]"},
		{"total = ?", []any{99.99}, "[11]"},
		{"total * ? > 100", []any{decimal.RequireFromString("1.1")}, "[11]"},
		{"weight = ? AND weight = ?", []any{float32(1.1), 1.1}, "[10]"},
		{"id = ?", []any{"10"}, "[10]"},
		{"id < ?", []any{uint64(math.MaxUint64)}, "[10 11 12]"},
		{"day = ?", []any{"2024-03-01"}, "[10]"},
		{"day = ?", []any{time.Date(2024, 3, 2, 0, 0, 0, 0, tokyo)}, "[11]"},
		{"day > ?", []any{march}, "[11 12]"},
		{"day >= date_add('day', ?, ?)", []any{1, "2024-03-01"}, "[11 12]"},
		{"placed_at BETWEEN ? AND ?", []any{"2024-03-01", march.In(tokyo)}, "[10]"},
		{"placed_at > ?", []any{march.Add(-time.Nanosecond)}, "[10 11 12]"},
		{"token = ?", []any{[]byte{1, 255}}, "[10]"},
		{"id IN (?)", []any{[]int{10, 12}}, "[10 12]"},
		{"id IN (?)", []any{[]int{}}, "[]"},
		{"contains(?, day)", []any{[]string{"2024-04-01"}}, "[12]"},
		{"(day, id) > (?, ?)", []any{"2024-03-01", "10"}, "[11 12]"},
		{"(day, id) IN ((?, ?), (?, ?))", []any{"2024-03-01", 10, "2024-03-02", 12}, "[10]"},
		{"CASE status WHEN ? THEN ? ELSE 0 END > 0", []any{"new", 1}, "[10]"},
	} {
		t.Run(c.where, func(t *testing.T) {
			var ids []int
			must(t, db.Select(&ids, "SELECT id FROM orders WHERE "+c.where+" ORDER BY id", c.args...))
			expect(t, ids, c.want)
		})
	}
	if err := db.Get(new(int), `SELECT id FROM orders WHERE id = ?`, "ten"); err == nil || !strings.Contains(err.Error(), "ten") {
		t.Errorf("text that is no number gave %v", err)
	}
}

// These are the statements of ent, squirrel and GORM's MySQL dialect, as those libraries spell them.
func TestOtherLibrariesStatements(t *testing.T) {
	db := sqlx.NewDb(openShop(t), "lake")
	for _, c := range []struct {
		query string
		args  []any
		want  string
	}{
		{"SELECT `orders`.`id` FROM `orders` ORDER BY `orders`.`id` LIMIT 2147483647 OFFSET 2", nil, "[12]"},
		{`SELECT id FROM customers WHERE name ILIKE $1 AND name NOT ILIKE $2`, []any{"%a%", "x%"}, "[1]"},
		{`SELECT id FROM customers WHERE LOWER(name) LIKE ? ESCAPE ?`, []any{`%50\%`, `\`}, "[2]"},
		{`SELECT 1 WHERE VERSION() NOT LIKE '5.%' AND DATABASE() = 'shop'`, nil, "[1]"},
		{`SELECT id FROM customers WHERE (1=0) OR NOT (FALSE) AND vip`, nil, "[1]"},
		{`SELECT id FROM customers WHERE NOT id = ? ORDER BY vip DESC NULLS LAST`, []any{1}, "[2 3]"},
		{`SELECT id FROM customers WHERE EXISTS (SELECT orders.id FROM orders WHERE customers.id = orders.customer_id AND total < ?)`, []any{10}, "[2]"},
		{`SELECT c.id FROM customers c LEFT JOIN (SELECT customer_id, COUNT(*) AS n FROM orders GROUP BY customer_id) AS t1 ON c.id = t1.customer_id ORDER BY t1.n`, nil, "[2 1 3]"},
		{`SELECT DISTINCT orders.customer_id FROM orders ORDER BY orders.customer_id`, nil, "[1 2]"},
		{`SELECT customer_id FROM orders GROUP BY 1 HAVING sum(total) > ?`, []any{"100"}, "[1]"},
		{`SELECT id FROM orders WHERE id > (SELECT AVG(id) FROM orders)`, nil, "[12]"},
		{`SELECT id FROM customers WHERE JSON_EXTRACT(address, '$.city') = ?`, []any{"Leeds"}, "[1]"},
		{`SELECT id FROM customers WHERE JSON_EXTRACT('{"n": 5}', '$.n') = ? AND id = 1`, []any{5}, "[1]"},
	} {
		t.Run(c.query, func(t *testing.T) {
			var ids []int
			must(t, db.Select(&ids, c.query, c.args...))
			expect(t, ids, c.want)
		})
	}
	rows, err := db.Query(`SELECT status, COUNT(*) FROM orders GROUP BY status`)
	must(t, err)
	defer rows.Close()
	if names, _ := rows.Columns(); names[1] != "count" && names[1] != "COUNT(*)" {
		t.Errorf("ent cannot scan a count called %s", names[1])
	}
	must(t, rows.Err())
}

func TestATransactionReadsOneVersion(t *testing.T) {
	db := sqlx.NewDb(openShop(t), "lake")
	tx := db.MustBeginTx(t.Context(), &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	var before, within, after int
	must(t, tx.Get(&before, `SELECT count(*) FROM orders`))
	db.MustExec(`DELETE FROM orders WHERE id = ?`, 10)
	must(t, tx.Get(&within, `SELECT count(*) FROM orders`))
	must(t, tx.Commit())
	must(t, db.Get(&after, `SELECT count(*) FROM orders`))
	expect(t, []int{before, within, after}, "[3 3 2]")
}
