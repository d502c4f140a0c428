package suggest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An Invariant is a rule that the game probably means to keep.
type Invariant struct {
	Name      string `json:"name"`
	Condition string `json:"condition"`
	// IsBroken says that random play has broken it already, so that it is a bug or else no rule.
	IsBroken bool `json:"broken"`
}

// A newGame is a change of a variable that may begin a game, with the memory after each time that it came.
type newGame struct {
	trigger  *variable
	from, to int64
	memories [][]byte
}

var (
	punctuation = regexp.MustCompile(`[^A-Za-z0-9]+`)
	index       = regexp.MustCompile(`\[\d+\]`)
)

func (g *game) invariants(starts []*newGame) []Invariant {
	all := []Invariant{}
	add := func(same []*variable, suffix, condition string, isBroken func(*variable) bool) {
		name := strings.Trim(punctuation.ReplaceAllString(index.ReplaceAllString(same[0].Name, ""), "-"), "-") + "-" + suffix
		if same[0].isInArray() {
			condition = fmt.Sprintf("all(0..%d, %s)", len(same)-1, index.ReplaceAllString(condition, "[#]"))
		}
		all = append(all, Invariant{name, condition, slices.ContainsFunc(same, isBroken)})
	}
	hasChanged := func(v *variable) bool { return v.hasChanged }
	hasLeftEnum := func(v *variable) bool { return v.hasLeftEnum }
	for _, same := range byField(g.variables) {
		if v := same[0]; len(v.Enumerators) > 1 && !slices.ContainsFunc(same, hasLeftEnum) && slices.ContainsFunc(same, hasChanged) && g.canName(v) {
			add(same, "is-named", isNamed(v), hasLeftEnum)
		}
	}
	for _, same := range byField(g.named(resourceName, tallyName)) {
		if v := same[0]; v.Bits >= 8 && len(v.Enumerators) == 0 {
			condition := fmt.Sprintf("abs(%s - prev.%[1]s) < %d", v.Name, v.wrapDistance())
			add(same, "does-not-wrap", condition, func(each *variable) bool { return each.largestStep >= v.wrapDistance() })
		}
	}
	progress := slices.DeleteFunc(g.named(resourceName, tallyName), (*variable).isRecord)
	start := likeliest(starts, progress)
	for _, same := range byField(progress) {
		if start == nil || same[0] == start.trigger {
			continue
		}
		v, trigger := same[0], start.trigger
		value := v.Int(start.memories[0])
		isFilledLater := value == 0 && v.inPlay != 0
		if !isFilledLater && !slices.ContainsFunc(same, func(each *variable) bool { return each.Int(start.memories[0]) != value }) {
			condition := fmt.Sprintf("prev.%s != %s || %[1]s != %[3]s || %s == %d",
				trigger.Name, g.literal(trigger, start.from), g.literal(trigger, start.to), v.Name, value)
			add(same, "starts-afresh", condition, func(each *variable) bool { return !start.isAlike(each) })
		}
	}
	return all
}

// byField gathers the same field of all of an array's elements. Any other variable stays alone.
func byField(variables []*variable) (groups [][]*variable) {
	places := map[string]int{}
	for _, v := range variables {
		field := index.ReplaceAllString(v.Name, "[]")
		if _, isKnown := places[field]; !isKnown {
			places[field] = len(groups)
			groups = append(groups, nil)
		}
		if place := places[field]; v.isInArray() || groups[place] == nil {
			groups[place] = append(groups[place], v)
		}
	}
	return groups
}

func isNamed(v *variable) string {
	values := slices.Sorted(maps.Keys(v.Enumerators))
	lowest, highest := values[0], values[len(values)-1]
	if highest-lowest+1 == int64(len(values)) {
		return fmt.Sprintf("%s >= %d && %[1]s <= %[3]d", v.Name, lowest, highest)
	}
	return v.Name + " in " + strings.ReplaceAll(fmt.Sprint(values), " ", ", ")
}

// likeliest returns the start after which most of the variables of progress are alike, or
// nil. Of several it is the first, since the later ones also begin a level or a life.
func likeliest(starts []*newGame, progress []*variable) (best *newGame) {
	mostAlike := -1
	for _, start := range starts {
		alike := 0
		for _, v := range progress {
			if start.isAlike(v) && !v.isInArray() {
				alike++
			}
		}
		if len(start.memories) > 1 && alike > mostAlike {
			best, mostAlike = start, alike
		}
	}
	return best
}

func (n *newGame) isAlike(v *variable) bool {
	return !slices.ContainsFunc(n.memories, func(memory []byte) bool { return v.Int(memory) != v.Int(n.memories[0]) })
}
