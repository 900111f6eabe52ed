package api

// countWhere returns how many items of list match.
func countWhere[T any](list []T, matches func(T) bool) int {
	count := 0
	for _, item := range list {
		if matches(item) {
			count++
		}
	}
	return count
}

// atMost returns the first limit items of list, or all of them if there are fewer.
func atMost[T any](list []T, limit int) []T { return list[:min(len(list), limit)] }
