package term

import (
	"fmt"
	"strconv"
)

// FormatMoney writes dollars to the nearest cent. An amount above zero is never written as $0.00.
func FormatMoney(amount float64) string {
	if amount > 0 && amount < 0.005 {
		return "<$0.01"
	}
	cents := int(amount*100 + 0.5)
	return fmt.Sprintf("$%s.%02d", FormatThousands(cents/100), cents%100)
}

// FormatThousands writes 12345 as 12,345.
func FormatThousands(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", FormatThousands(n/1000), n%1000)
}

// FormatCompact writes 1234567 as 1.23M.
func FormatCompact(n int64) string {
	size := float64(n)
	for _, unit := range []string{"", "k", "M"} {
		if size < 999.5 {
			return fmt.Sprintf("%.3g%s", size, unit)
		}
		size /= 1000
	}
	return fmt.Sprintf("%.3gB", size)
}
