package format

import (
	"strconv"

	"github.com/lakesql/lakesql/internal/page"
)

// RenameRepeats calls the second field named id "id_1", and so on. Joins leave such files, and a name
// must find one field.
func RenameRepeats(fields []page.Field) []page.Field {
	taken, repeats := make(map[string]bool, len(fields)), map[string]int{}
	for _, field := range fields {
		taken[field.Name] = true
	}
	for i := 0; len(taken) < len(fields); i++ {
		name := fields[i].Name
		if _, seen := repeats[name]; !seen {
			repeats[name] = 0
			continue
		}
		for taken[fields[i].Name] {
			repeats[name]++
			fields[i].Name = name + "_" + strconv.Itoa(repeats[name])
		}
		taken[fields[i].Name] = true
	}
	return fields
}
