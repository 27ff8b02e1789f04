package orm_test

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/logger"

	"github.com/lakesql/lakesql/sqlexec/gormlake"
)

type User struct {
	gorm.Model
	Email     string    `gorm:"uniqueIndex;not null"`
	Nick      *string   `gorm:"unique;comment:it's?"`
	Age       int       `gorm:"check:age >= 0;default:18"`
	Role      string    `gorm:"default:who's?"`
	Joined    time.Time `gorm:"default:current_timestamp"`
	CompanyID *uint
	Company   *Company
	Card      *Card
	Pets      []Pet
	Languages []Language `gorm:"many2many:user_languages"`
}

type (
	Company struct {
		ID   uint
		Name string
	}
	Card struct {
		ID, UserID uint
		Number     string
	}
	Pet struct {
		ID     uint
		UserID *uint
		Name   string
	}
	Language struct {
		Code string `gorm:"primaryKey"`
	}
)

func eachGORM(t *testing.T, dsn func() string, config gorm.Config, test func(*testing.T, *gorm.DB)) {
	eachFormat(t, dsn, func(t *testing.T, pool *sql.DB, with string) {
		db, err := gorm.Open(gormlake.New(pool), &gorm.Config{
			Logger: logger.Discard, TranslateError: true, SkipDefaultTransaction: config.SkipDefaultTransaction, PrepareStmt: config.PrepareStmt,
		})
		must(t, err)
		test(t, db.Set("gorm:table_options", with).Session(&gorm.Session{}))
	})
}

func migrateUsers(t *testing.T, db *gorm.DB) { must(t, db.AutoMigrate(&User{}, &Card{}, &Pet{})) }

func TestGORMGeneratesKeysAndReadsDefaults(t *testing.T) {
	eachGORM(t, t.TempDir, gorm.Config{}, func(t *testing.T, db *gorm.DB) {
		migrateUsers(t, db)
		ada, others := User{Email: "ada"}, []User{{Email: "bo"}, {Model: gorm.Model{ID: 10}, Email: "cy"}}
		must(t, db.Create(&ada).Error)
		must(t, db.Create(&others).Error)
		joined := ada.Joined
		ada.Age++
		must(t, db.Save(&ada).Error)
		must(t, db.Save(&User{Model: gorm.Model{ID: 20}, Email: "di"}).Error)
		var found, made, stored User
		must(t, db.Where(User{Email: "ada"}).Assign(User{Role: "admin"}).FirstOrCreate(&found).Error)
		must(t, db.Where(User{Email: "ed"}).Attrs(User{Age: 40}).FirstOrCreate(&made).Error)
		must(t, db.First(&stored, ada.ID).Error)
		expect(t, []any{ada.ID, others[0].ID > 1, others[0].Role, others[1].ID, found.ID, made.ID, stored.Age, stored.Role, !joined.IsZero(), stored.Joined.Equal(joined)},
			"[1 true who's? 10 1 21 19 admin true true]")

		upserted := []User{{Email: "ada", Age: 50}, {Email: "flo", Age: 51}}
		must(t, db.Clauses(clause.OnConflict{Columns: []clause.Column{{Name: "email"}}, DoUpdates: clause.AssignmentColumns([]string{"age"})}).Create(&upserted).Error)
		skipped := db.Clauses(clause.OnConflict{DoNothing: true}).Create(&User{Email: "ada"})
		must(t, skipped.Error)
		var older, gone []User
		must(t, db.Model(&older).Clauses(clause.Returning{}).Where("age >= ?", 50).Update("age", gorm.Expr("age + ?", 1)).Error)
		must(t, db.Unscoped().Clauses(clause.Returning{Columns: []clause.Column{{Name: "email"}}}).Where("age = 52").Delete(&gone).Error)
		must(t, db.Model(&User{}).Create(map[string]any{"Email": "gus"}).Error)
		expect(t, []any{upserted[0].ID, skipped.RowsAffected, len(older), gone[0].Email}, "[1 0 2 flo]")

		expect(t, []bool{
			errors.Is(db.Create(&User{Email: "ada"}).Error, gorm.ErrDuplicatedKey),
			errors.Is(db.Create(&User{Email: "new", Age: -1}).Error, gorm.ErrCheckConstraintViolated),
		}, "[true true]")
		fails(t, db.Create(&User{Email: "hal", Pets: []Pet{{}}}).Error, "SkipDefaultTransaction")
	})
}

func TestGORMCreatesFromManyGoroutines(t *testing.T) {
	eachGORM(t, t.TempDir, gorm.Config{PrepareStmt: true}, func(t *testing.T, db *gorm.DB) {
		must(t, db.AutoMigrate(&Company{}))
		var wg sync.WaitGroup
		for range 12 {
			wg.Go(func() {
				if err := db.Create(&Company{}).Error; err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		var ids int64
		must(t, db.Model(&Company{}).Distinct("id").Count(&ids).Error)
		expect(t, ids, "12")
	})
}

func TestGORMSavesAssociations(t *testing.T) {
	test := func(t *testing.T, db *gorm.DB) {
		migrateUsers(t, db)
		ada := User{Email: "ada", Company: &Company{Name: "Acme"}, Card: &Card{Number: "1"}, Pets: []Pet{{Name: "Rex"}, {Name: "Tom"}}, Languages: []Language{{"en"}, {"no"}}}
		must(t, db.Create(&ada).Error)
		must(t, db.Create(&User{Email: "bo", Company: ada.Company, Languages: []Language{{"en"}}}).Error)
		ada.Pets[0].Name = "Max"
		must(t, db.Session(&gorm.Session{FullSaveAssociations: true}).Save(&ada).Error)
		must(t, db.Model(&ada).Association("Pets").Append(&Pet{Name: "Kit"}))
		must(t, db.Model(&ada).Association("Pets").Delete(&Pet{ID: ada.Pets[1].ID}))
		must(t, db.Model(&ada).Association("Languages").Replace([]Language{{"no"}, {"de"}}))
		var got User
		must(t, db.Preload("Pets", func(db *gorm.DB) *gorm.DB { return db.Order("id") }).Preload(clause.Associations).First(&got).Error)
		expect(t, []any{got.Company.Name, got.Card.Number, each(got.Pets, func(p Pet) string { return p.Name }), len(got.Languages)}, "[Acme 1 [Max Kit] 2]")
		must(t, db.Select(clause.Associations).Delete(&got).Error)
		var counts struct{ Companies, Cards, Links int }
		must(t, db.Raw(`SELECT (SELECT count(*) FROM companies) companies, (SELECT count(*) FROM cards) cards, count(*) links FROM user_languages`).Scan(&counts).Error)
		expect(t, counts, "{1 0 1}")
	}
	eachGORM(t, inMemory, gorm.Config{}, test)
	eachGORM(t, t.TempDir, gorm.Config{SkipDefaultTransaction: true}, test)
}

func TestGORMFollowsAChangedModel(t *testing.T) {
	type before struct {
		ID    uint
		Price float64 `gorm:"precision:4;scale:2"`
		Count int32
		Code  string `gorm:"unique;not null"`
	}
	type after struct {
		ID    uint
		Price float64 `gorm:"precision:9;scale:2"`
		Count int64
		Code  *string
		State string `gorm:"default:new;not null"`
		Slug  string `gorm:"uniqueIndex;default:null"`
	}
	eachGORM(t, inMemory, gorm.Config{}, func(t *testing.T, db *gorm.DB) {
		items := db.Table("items").Session(&gorm.Session{})
		must(t, items.AutoMigrate(&before{}))
		must(t, items.Create(&before{Price: 12.49, Code: "a"}).Error)
		if err := items.AutoMigrate(&after{}); err != nil {
			fails(t, err, "type_widening_enabled")
			must(t, db.Exec("ALTER TABLE items SET PROPERTIES type_widening_enabled = true").Error)
			must(t, items.AutoMigrate(&after{}))
		}
		must(t, items.Create([]*after{{Price: 12345.67, Count: 1 << 40, Code: new("a")}, {}}).Error)
		var got []after
		must(t, items.Order("id").Find(&got).Error)
		expect(t, each(got, func(a after) []any { return []any{a.Price, a.Count, a.State} }), "[[12.49 0 new] [12345.67 1099511627776 new] [0 0 new]]")
		fails(t, items.AutoMigrate(&struct{ Count float64 }{}), "items.count")
		expect(t, []bool{items.Migrator().HasIndex(&after{}, "Slug"), items.Migrator().HasConstraint(&after{}, "uni_items_code")}, "[true false]")
		must(t, items.Migrator().DropIndex(&after{}, "Slug"))
		expect(t, items.Migrator().HasIndex(&after{}, "Slug"), "false")
	})
}

type statements struct {
	logger.Interface
	changes *[]string
}

func (s statements) Trace(_ context.Context, _ time.Time, describe func() (string, int64), _ error) {
	if text, _ := describe(); !strings.HasPrefix(text, "SELECT") {
		*s.changes = append(*s.changes, text)
	}
}

func TestASecondAutoMigrateChangesNothing(t *testing.T) {
	eachGORM(t, inMemory, gorm.Config{}, func(t *testing.T, db *gorm.DB) {
		models := []any{&User{}, &Card{}, &Pet{}, &Event{}}
		must(t, db.AutoMigrate(models...))
		var changes []string
		must(t, db.Session(&gorm.Session{Logger: statements{logger.Discard, &changes}}).AutoMigrate(models...))
		expect(t, changes, "[]")
	})
}

func TestGORMGivesAKeyToATableWithoutOne(t *testing.T) {
	db := openGORM(t)
	fails(t, db.Create(&Box{Region: "eu"}).Error, "does not generate the key id")
	must(t, db.AutoMigrate(&Box{}))
	box := Box{Region: "eu"}
	must(t, db.Create(&box).Error)
	fails(t, db.Create(&Box{ID: 2}).Error, "duplicate key")
	var all int64
	must(t, db.Model(&Box{}).Count(&all).Error)
	expect(t, []int64{box.ID, all}, "[5 5]")

	hive := db.Set("gorm:table_options", " WITH (table_type = 'hive')").Session(&gorm.Session{})
	must(t, hive.AutoMigrate(&Company{}, &Company{}))
	must(t, hive.Create(&Company{ID: 1}).Error)
	fails(t, hive.Create(&Company{}).Error, "id")
	type Toy struct {
		ID, CompanyID uint
		Company       Company `gorm:"constraint:OnDelete:CASCADE"`
	}
	fails(t, db.AutoMigrate(&Toy{}), "CASCADE")
}
