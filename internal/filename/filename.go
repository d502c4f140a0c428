// Package filename makes names from users' code safe for files.
package filename

import (
	"fmt"
	"regexp"
)

var unsafe = regexp.MustCompile(`[^\w-]+`)

// Stem returns text as part of a file's name on any system.
func Stem(text string) string { return fmt.Sprintf("%.128s", unsafe.ReplaceAllString(text, "_")) }
