package profile

import (
	"fmt"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Grouped writes a number with commas between its thousands.
func Grouped(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// Share writes a part of a whole as a percentage.
func Share(part, whole int) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1)))
}

// Change writes how a figure differs from its baseline.
func Change(n, baseline int) string {
	if n >= baseline {
		return "+" + Grouped(n-baseline)
	}
	return Grouped(n - baseline)
}
