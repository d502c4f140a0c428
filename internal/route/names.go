package route

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
)

// Values cannot tell a level from the number of rooms that was drawn for it, and
// pictures cannot tell a new screen from scrolling. Names and enums can.

// A role is what a variable says about progress.
type role int

const (
	noRole role = iota
	screenRole
	placeRole // a level, a room or the like
)

const (
	namePrefix = `^(cur|curr|current|active|game|main|app|the|g|m)*`
	nameSuffix = `(index|idx|id|number|num|no|nr)?$`
)

var (
	placeName  = regexp.MustCompile(namePrefix + `(level|lvl|stage|floor|world|wave|room|map|dungeon|depth|round|hole|area|zone|mission|chapter|course|puzzle)+` + nameSuffix)
	roomName   = regexp.MustCompile(`room[xy]$`)
	screenName = regexp.MustCompile(namePrefix + `(screen|scene)` + nameSuffix)
	// Anything may have a state, so this must match its owner too.
	stateName      = regexp.MustCompile(namePrefix + `(screen|scene|state|mode|phase)+$`)
	gameStateName  = regexp.MustCompile(`(game|main|app)(state|mode|phase|status)$`)
	screenConstant = regexp.MustCompile(`(?i)title|splash|game_?over`)
	otherMeaning   = regexp.MustCompile(`next|prev|last|old|max|best|player|hero|sound|audio|battery|weapon|shield`)

	scoreName  = regexp.MustCompile(`^(cur|curr|current|game|player|my|the|g|m)*(score|points)$`)
	healthName = regexp.MustCompile(`(lives|life|health|hp|hitpoints|hearts|^men)(left|remaining)?$`)
	enemyName  = regexp.MustCompile(`boss|enemy|monster`)
	limitName  = regexp.MustCompile(`max|total|start|init|prev|last|old`)

	notInWord = regexp.MustCompile(`[^a-z0-9]+`)
)

func squash(name string) string { return notInWord.ReplaceAllString(strings.ToLower(name), "") }

// ownName is a variable's name without its owners, and ownedName has the nearest of those.
func ownName(name string) string { return squash(name[strings.LastIndexAny(name, ".:")+1:]) }

func ownedName(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' })
	return squash(strings.Join(parts[max(len(parts)-2, 0):], ""))
}

func roleOf(v core.StateVariable) role {
	own, owned := ownName(v.Name), ownedName(v.Name)
	switch {
	case otherMeaning.MatchString(owned):
		return noRole
	case placeName.MatchString(own), placeName.MatchString(owned), roomName.MatchString(owned):
		return placeRole
	case screenName.MatchString(own), stateName.MatchString(owned), gameStateName.MatchString(owned):
		return screenRole
	}
	for _, constant := range v.Enumerators {
		if screenConstant.MatchString(constant) {
			return screenRole
		}
	}
	return noRole
}

// TellsProgress reports whether a variable is named as a screen or a place is.
func TellsProgress(v core.StateVariable) bool {
	return !strings.Contains(v.Name, "[") && roleOf(v) != noRole
}

func isSingleNumber(v core.StateVariable) bool {
	return v.Kind != core.Float && v.Kind != core.Boolean && !strings.Contains(v.Name, "[")
}

func isScore(v core.StateVariable) bool {
	return isSingleNumber(v) && scoreName.MatchString(ownName(v.Name))
}

func isHealth(v core.StateVariable) bool {
	return isSingleNumber(v) && healthName.MatchString(ownName(v.Name)) && !limitName.MatchString(ownName(v.Name))
}

func isVital(v core.StateVariable) bool { return isHealth(v) && !enemyName.MatchString(squash(v.Name)) }

func isGauge(v core.StateVariable) bool { return isScore(v) || isHealth(v) && !isVital(v) }

// An Index finds a recording's variables in another build, even after they have moved to another class or struct.
type Index map[string][]core.StateVariable

// spellingsOf keeps the indexes in the loosest, so that a table of high scores is no rival to the score.
func spellingsOf(name string) []string {
	return []string{name, "~" + squash(name), "." + ownName(name) + strings.Join(arrayIndex.FindAllString(name, -1), "")}
}

// IndexOf returns the index of a build's variables.
func IndexOf(layout *core.StateLayout) Index {
	index := Index{}
	for _, v := range layout.Variables() {
		for _, spelling := range spellingsOf(v.Name) {
			index[spelling] = append(index[spelling], v)
		}
	}
	return index
}

// Find returns the only variable that is spelt most like a recorded one.
func (index Index) Find(name string) (v core.StateVariable, found bool) {
	spellings := spellingsOf(name)
	if i := slices.IndexFunc(spellings, func(spelling string) bool { return len(index[spelling]) == 1 }); i >= 0 {
		return index[spellings[i]][0], true
	}
	return v, false
}

// translate returns the number that a recorded value has in a variable. An enum's values go by their names.
func translate(recorded core.StateVariable, value int64, v core.StateVariable) (number int64, exists bool) {
	name, isNamed := recorded.Enumerators[value]
	if !isNamed || len(v.Enumerators) == 0 || v.Enumerators[value] == name {
		return value, true
	}
	for number, constant := range v.Enumerators {
		if constant == name {
			return number, true
		}
	}
	return value, false
}
