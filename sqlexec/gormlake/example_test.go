package gormlake_test

import (
	"fmt"
	"log"
	"os"

	"gorm.io/gorm"

	"github.com/lakesql/lakesql/sqlexec/gormlake"
)

func ExampleOpen() {
	dir, err := os.MkdirTemp("", "lake")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	type Book struct {
		ID    int64
		Title string
		Tags  []string `gorm:"serializer:lake;type:array(varchar)"`
	}
	db, err := gorm.Open(gormlake.Open(dir))
	if err == nil {
		err = db.AutoMigrate(&Book{})
	}
	if err != nil {
		log.Fatal(err)
	}
	db.Create(&Book{1, "Draft", []string{"go", "sql"}})
	db.Model(&Book{ID: 1}).Update("title", "Lakes")

	var now, before Book
	db.First(&now)
	db.Table("books@v1").First(&before)
	fmt.Println(now, before)
	// Output: {1 Lakes [go sql]} {1 Draft [go sql]}
}
