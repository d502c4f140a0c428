// Package distinct tells violations apart by their invariant and by where in the
// program they happen, so that one fault does not hide another of the same kind.
package distinct

import (
	"slices"

	"github.com/vblank/vblank/core"
)

// Same reports whether two violations are one failure, whatever their frames.
func Same(a, b core.Violation) bool { return a.Name == b.Name && a.Place == b.Place }

// Contains reports whether a list has the same failure.
func Contains(list []core.Violation, v core.Violation) bool {
	return slices.ContainsFunc(list, func(other core.Violation) bool { return Same(v, other) })
}

// Append adds the failures that a list does not have yet.
func Append(list, violations []core.Violation) []core.Violation {
	for _, v := range violations {
		if !Contains(list, v) {
			list = append(list, v)
		}
	}
	return list
}
