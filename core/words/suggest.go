package words

import "strings"

// DidYouMean returns the end of an error message about a mistyped name, such as
// "; did you mean status?". It returns "" if no candidate is close.
func DidYouMean(typed string, candidates []string) string {
	nearest := Nearest(typed, candidates)
	if len(nearest) == 0 {
		return ""
	}
	return "; did you mean " + List(nearest, "or") + "?"
}

// Nearest returns up to three candidates that typed may have been meant as.
// They are those that the fewest typos explain or, if typos explain none, those that contain typed.
func Nearest(typed string, candidates []string) []string {
	const (
		maxSuggestions     = 3
		maxTypos           = 3
		lettersPerTypo     = 5
		minSubstringLength = 3
	)
	typed = strings.ToLower(typed)
	allowedTypos := min(1+len(typed)/lettersPerTypo, maxTypos)

	// A candidate's rank is its number of typos. One that only contains typed ranks last.
	substringRank := allowedTypos + 1
	byRank := make([][]string, substringRank+1)
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		typos := editDistance(typed, lower, allowedTypos)
		switch {
		case typos <= allowedTypos:
			byRank[typos] = append(byRank[typos], candidate)
		case len(typed) >= minSubstringLength && strings.Contains(lower, typed):
			byRank[substringRank] = append(byRank[substringRank], candidate)
		}
	}
	for _, nearest := range byRank {
		if len(nearest) > 0 {
			return nearest[:min(len(nearest), maxSuggestions)]
		}
	}
	return nil
}

// editDistance counts the insertions, deletions, replacements and swaps of
// neighbours that turn from into to. If the lengths alone differ by more than
// limit, it saves the work and returns limit+1.
func editDistance(from, to string, limit int) int {
	if len(from)-len(to) > limit || len(to)-len(from) > limit {
		return limit + 1
	}
	// row[j] is the distance between the part of from that has been read and
	// to[:j]. A swap looks two rows back, so three rows are kept and reused.
	row := make([]int, len(to)+1)
	previousRow := make([]int, len(to)+1)
	olderRow := make([]int, len(to)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(from) {
		spareRow := olderRow
		olderRow = previousRow
		previousRow = row
		row = spareRow
		row[0] = i + 1
		for j := range len(to) {
			byReplacing := previousRow[j]
			if from[i] != to[j] {
				byReplacing++
			}
			byDeleting := previousRow[j+1] + 1
			byInserting := row[j] + 1
			row[j+1] = min(byReplacing, byDeleting, byInserting)

			swapped := i > 0 && j > 0 && from[i] == to[j-1] && from[i-1] == to[j]
			if swapped {
				row[j+1] = min(row[j+1], olderRow[j-1]+1)
			}
		}
	}
	return row[len(to)]
}
