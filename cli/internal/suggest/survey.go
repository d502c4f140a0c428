package suggest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
)

// What a variable is for shows in the last word of its name. Trials then bear that out, or do not.
var (
	modeName     = regexp.MustCompile(`(?i)(state|mode|screen|scene)(id)?$`)
	levelName    = regexp.MustCompile(`(?i)(level|lvl|stage|world|floor|wave|map|zone|area|dungeon|room|round|mission|track|course|hole|depth)_?(index|idx|id|number|num|no|nr|i)?$`)
	partName     = regexp.MustCompile(`(?i)wave|room|round`) // of a level, in a game that has both
	resourceName = regexp.MustCompile(`(?i)(lives|life|health|\bhp|hp$|hit_?points|shield|energy|heart|fuel|ammo|time_?left|oxygen)[a-z_]*$|[._](men|ships)$|^(men|ships)$`)
	tallyName    = regexp.MustCompile(`(?i)(score|kills|coins|gold|money|points|keys|bombs)$`)
	recordWord   = regexp.MustCompile(`(?i)(^|[._:])(hi_|hiscore|high|best|top|max|last|total)`)
	wordStart    = regexp.MustCompile(`([a-z])([A-Z])`)
)

// isRecord reports whether a variable keeps a limit or a best result, and not the state of the game under way.
func (v *variable) isRecord() bool {
	return recordWord.MatchString(wordStart.ReplaceAllString(v.Name, "${1}_$2"))
}

// A variable is one of the game's integers, with what it has been seen to do.
type variable struct {
	core.StateVariable
	first, last, highest int64
	inPlay               int64 // as play began, if it is a resource
	hasChanged           bool
	hasRunOut            bool
	largestStep          int64
	hasLeftEnum          bool
}

// A survey follows the variables, and the fields of arrays of structs.
type survey struct {
	lab       *lab
	variables []*variable
	// firstMemory is as the first frame left it.
	firstMemory []byte
}

func (s *survey) watch(state core.State) {
	if s.firstMemory == nil {
		s.begin(state)
	}
	for _, v := range s.variables {
		now := v.Int(state.Memory)
		_, isNamed := v.Enumerators[now]
		v.hasLeftEnum = v.hasLeftEnum || !isNamed
		v.hasChanged = v.hasChanged || now != v.last
		v.hasRunOut = v.hasRunOut || v.last > 0 && now <= 0
		v.largestStep = max(v.largestStep, now-v.last, v.last-now)
		v.last, v.highest = now, max(v.highest, now)
	}
}

func (s *survey) begin(state core.State) {
	s.firstMemory = slices.Clone(state.Memory)
	for _, each := range state.Layout.Variables() {
		if each.Kind != core.Float && each.Bits <= 32 && strings.Count(each.Name, "[") <= 1 && !strings.HasSuffix(each.Name, "]") {
			value := each.Int(state.Memory)
			s.variables = append(s.variables, &variable{StateVariable: each, first: value, last: value, highest: value})
		}
	}
	// A variable of the whole game's is likelier to be a plain global than a part of something.
	slices.SortStableFunc(s.variables, func(a, b *variable) int { return a.nesting() - b.nesting() })
}

func (v *variable) nesting() int { return strings.Count(v.Name, ".") + strings.Count(v.Name, "::") }

func (v *variable) isInArray() bool { return strings.Contains(v.Name, "[") }

// wrapDistance is a change so large that the variable must have gone round its type's range.
// A tally may grow large and start again, but a resource stays small, and one blow may take much of it.
func (v *variable) wrapDistance() int64 {
	if half := int64(1) << v.Bits / 2; resourceName.MatchString(v.Name) && max(v.first, v.inPlay) < half {
		return half
	}
	return 1<<v.Bits - 1<<v.Bits/16
}

// single returns the variables outside arrays whose names match a pattern.
func (s *survey) single(pattern *regexp.Regexp) []*variable {
	return slices.DeleteFunc(s.named(pattern), (*variable).isInArray)
}

// named returns the variables whose names match any of some patterns.
func (s *survey) named(patterns ...*regexp.Regexp) (found []*variable) {
	for _, v := range s.variables {
		if slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(v.Name) }) && s.canName(v) {
			found = append(found, v)
		}
	}
	return found
}

// canName reports whether an expression can read a variable, which it cannot if two share the name.
func (s *survey) canName(v *variable) bool {
	_, err := s.lab.machine.Evaluate(v.Name)
	return err == nil
}

// literal writes a value by its name in the enum, if an expression can use that.
func (s *survey) literal(v *variable, value int64) string {
	if name, isNamed := v.Enumerators[value]; isNamed {
		if named, err := s.lab.machine.Evaluate(name); err == nil && named == int(value) {
			return name
		}
	}
	return v.Format(value)
}
