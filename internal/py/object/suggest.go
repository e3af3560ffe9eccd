package object

// The weights and cut-offs with which CPython picks its "Did you mean".
const (
	editCost          = 2
	caseCost          = 1
	maxCandidates     = 750
	maxSuggestionSize = 40
)

// Suggest returns the candidate nearest to a misspelt name, or "" if none is near.
func Suggest(name string, candidates []string) string {
	if len(candidates) > maxCandidates || len(name) > maxSuggestionSize {
		return ""
	}
	best, bestDistance := "", len(name)*editCost+maxSuggestionSize
	for _, candidate := range candidates {
		if candidate == name || len(candidate) > 2*maxSuggestionSize {
			continue
		}
		// At most a third of the characters involved may change.
		allowed := min((len(name)+len(candidate)+3)*editCost/6, bestDistance-1)
		if d := editDistance(name, candidate); d <= allowed {
			best, bestDistance = candidate, d
		}
	}
	return best
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j * editCost
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] += editCost
		for j := range len(b) {
			replaced := diagonal + replaceCost(a[i], b[j])
			diagonal = row[j+1]
			row[j+1] = min(replaced, row[j]+editCost, diagonal+editCost)
		}
	}
	return row[len(b)]
}

func replaceCost(a, b byte) int {
	const lower = 'a' - 'A'
	switch {
	case a == b:
		return 0
	case a|lower == b|lower && a|lower >= 'a' && a|lower <= 'z':
		return caseCost
	}
	return editCost
}
