package symbols

import (
	"fmt"
	"regexp"
	"strings"
)

// scope separates the parts of a full name.
const scope = "::"

// parameters matches those of the function that holds a static variable, and
// what stands for a namespace without a name.
var parameters = regexp.MustCompile(`\(anonymous namespace\)::|\(.*\)( const)?`)

// withoutSuffix drops what GCC appends to the name of a static or specialised
// copy, as in "count.1622" and "draw.constprop.3".
func withoutSuffix(name string) string {
	name, _, _ = strings.Cut(name, ".")
	return name
}

func plainName(name string) string { return name[strings.LastIndex(name, ":")+1:] }

// named returns the items that have a full name or, if none has, those whose full names end in it.
func named[T any](all []T, name string, fullName func(T) string) []T {
	var exact, inScope []T
	suffix := scope + name
	for _, item := range all {
		if full := fullName(item); full == name {
			exact = append(exact, item)
		} else if strings.HasSuffix(full, suffix) {
			inScope = append(inScope, item)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return inScope
}

// Suggest returns a clause that offers the name nearest to a misspelt one, or "" if none is near.
func Suggest(misspelt string, names []string) string {
	suggestion := ""
	fewestEdits := len(plainName(misspelt))/3 + 2
	for _, name := range names {
		if edits := editDistance(strings.ToLower(misspelt), strings.ToLower(name)); edits < fewestEdits {
			fewestEdits = edits
			suggestion = fmt.Sprintf("; did you mean %s?", name)
		}
	}
	return suggestion
}

// editDistance is Levenshtein's.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			substitution := diagonal
			if a[i] != b[j] {
				substitution++
			}
			diagonal = row[j+1]
			row[j+1] = min(substitution, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
