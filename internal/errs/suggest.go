package errs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	mostSuggestions = 5
	longestCompared = 256 // edit distance is quadratic
)

// Suggest returns `; did you mean "a" or "b"?` for the known names near to name, or "" if none is.
func Suggest(name string, known []string) string {
	type match struct {
		name     string
		distance int
	}
	var near []match
	typed := strings.ToLower(name)
	for _, candidate := range known {
		if len(typed) > longestCompared || len(candidate) > longestCompared {
			continue
		}
		folded := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(typed, folded)
		overlap := min(len(typed), len(folded)) >= 3 && (strings.Contains(folded, typed) || strings.Contains(typed, folded))
		if overlap || distance < len(typed) && distance <= max(2, len(typed)/3) {
			near = append(near, match{candidate, distance})
		}
	}
	if len(near) == 0 {
		return ""
	}
	slices.SortFunc(near, func(a, b match) int { return cmp.Or(a.distance-b.distance, cmp.Compare(a.name, b.name)) })
	near = slices.Compact(near)
	quoted := make([]string, min(len(near), mostSuggestions))
	for i := range quoted {
		quoted[i] = strconv.Quote(near[i].name)
	}
	return "; did you mean " + strings.Join(quoted, " or ") + "?"
}
