package files_test

import (
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
)

func TestAFileLoadsWhateverTypesItsValuesSuggest(t *testing.T) {
	db := tree{
		"digits.csv":      "id,zip,day\n1,10001,\n2,1.10,\n",
		"empty.csv":       "id,zip,day\n",
		"parts/k=1/a.csv": "ZIP,day,id\n10002,,2\ntrue,,3\n",
		"doubt.csv":       "id,zip,day\n4,x,01/02/2024\n",
		"places.json":     `{"id": 1, "at": {"lon": 20, "lat": 10}, "tags": [7]}`,
		"partial.json":    `{"id": 2, "at": {"lon": 30}, "tags": null}`,
		"further.json":    `{"id": 3, "at": {"lon": 30, "height": 1}, "tags": null}`,
	}.open(t)
	merge := func(into, from string) string {
		return "MERGE INTO " + into + " t USING " + from + " s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
	}
	testkit.Run(t, db, "CREATE TABLE people (id bigint, zip varchar, day date)",
		`INSERT INTO people SELECT * FROM "digits.csv"`, `INSERT INTO people SELECT * FROM "empty.csv"`, merge("people", `"empty.csv"`))
	testkit.Want(t, db, "SELECT id, zip FROM people WHERE day IS NULL", "1,10001; 2,1.10")
	testkit.Run(t, db, merge("people", "read_csv('parts')"))
	testkit.Fails(t, db, merge("people", `"doubt.csv"`), errs.Data, "01/02/2024")
	testkit.Want(t, db, "SELECT id, zip FROM people", "1,10001; 2,10002; 3,true")

	testkit.Run(t, db, "CREATE TABLE spots (id bigint, at row(lat integer, lon integer), tags array(varchar))",
		`INSERT INTO spots SELECT * FROM "places.json"`, merge("spots", `"partial.json"`))
	testkit.Fails(t, db, merge("spots", `"further.json"`), errs.Invalid, "height")
	testkit.Want(t, db, "SELECT id, coalesce(at.lat, -1), at.lon, coalesce(tags[1], 'none') FROM spots", "1,10,20,7; 2,-1,30,none")
}
