package suggest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

const (
	maxLevels, maxLevelVariables, maxModes = 64, 4, 16
	// levelFrames is how long a level gets to come up, and glanceFrames how long it is then played.
	levelFrames, glanceFrames = 300, 150
	// minNewItems of code and data are more than another digit on the screen takes.
	minNewItems = 16
)

// A levelStart is a way to begin the level of some number. Its lines follow the first of the menus'.
type levelStart struct {
	variable *variable
	menus    int
	snapshot []byte // after those
	lines    func(level any) []line
	// needsSpell says that the levels look alike at a glance, as do those that scroll past.
	needsSpell bool
}

// A visit is what came of starting a level.
type visit struct {
	reached coverage
	// waitFrames passed before play began.
	waitFrames int
	// failure says why the level is none, or is empty.
	failure string
	// lateFault came in the spell. It is the game's own if a higher level has none, and else marks the end.
	lateFault string
}

// proposeLevels returns the way into play, with a range for the levels if it finds any.
func (g *game) proposeLevels(p *Proposal) []line {
	start, first := g.findLevelStart()
	if start == nil {
		return g.menus
	}
	firstVisit := g.visit(start, first)
	seen := []coverage{firstVisit.reached}
	highest, waitFrames := first, firstVisit.waitFrames
	g.latePlay = g.lab.machine.Snapshot(nil)
	var remarks []line
	// Levels may share their data, so one that shows nothing new is not yet the end.
	for level := first + 1; level < first+maxLevels && level <= highest+3; level++ {
		v := g.visit(start, level)
		if doubt := cmp.Or(v.failure, v.lateFault); doubt != "" && remarks == nil {
			remarks = []line{remark("# With %s at %d, %s", start.variable.Name, level, doubt)}
		}
		if v.failure != "" {
			break
		}
		if v.lateFault == "" && v.reached.beyond(seen...) >= minNewItems {
			highest, remarks = level, nil
			g.latePlay = g.lab.machine.Snapshot(nil)
		}
		seen, waitFrames = append(seen, v.reached), max(waitFrames, v.waitFrames)
	}
	p.Level, p.Levels = start.variable.Name, int(highest-first+1)
	all := slices.Concat(g.menus[:start.menus], remarks, start.lines(fmt.Sprintf("%d..%d", first, highest)))
	if g.mode != nil && waitFrames > 0 {
		all = append(all, remark("%d until %s == %s", levelFrames, g.mode.Name, g.literal(g.mode, g.playMode)))
	}
	return all
}

// findLevelStart returns a way to begin levels by the first variable that has any, and the number of the first level.
func (g *game) findLevelStart() (*levelStart, int64) {
	var levels, parts []*variable
	for _, v := range slices.DeleteFunc(g.single(levelName), (*variable).isRecord) {
		if partName.MatchString(v.Name) {
			parts = append(parts, v)
		} else {
			levels = append(levels, v)
		}
	}
	candidates := slices.Concat(levels, parts)
	for _, v := range candidates[:min(len(candidates), maxLevelVariables)] {
		plain, byMode := g.levelStarts(v)
		first := g.lab.valueOf(v.Name)
		best := g.bestStart(slices.Concat(plain, byMode), first, first+1)
		// A spell in each mode would take minutes.
		for level := first + 1; best == nil && level <= first+2; level++ {
			for _, start := range plain {
				start.needsSpell = true
			}
			best = g.bestStart(plain, first, level)
		}
		if best != nil {
			return best, first
		}
	}
	return nil, 0
}

// bestStart begins a later level in each way, and returns the one that shows most that is new, or nil.
func (g *game) bestStart(starts []*levelStart, first, later int64) (best *levelStart) {
	mostNew := minNewItems - 1
	for _, start := range starts {
		next := g.visit(start, later)
		if next.failure != "" {
			continue
		}
		// What the same lines show of the first level is owed to them, and not to the variable.
		same := g.visit(start, first)
		if count := next.reached.beyond(same.reached); same.failure == "" && count > mostNew {
			best, mostNew = start, count
		}
	}
	return best
}

// levelStarts lists the ways in which games take a level's number, and leaves the machine in play.
// Some read it as they leave the menus, some all the time, and some in a mode that loads the level.
func (g *game) levelStarts(v *variable) (plain, byMode []*levelStart) {
	const frozenLines = 6 // the last three taps
	before := max(len(g.menus)-frozenLines, 1)
	t := g.lab.from(g.powerOn).play(g.menus[:before]...)
	inMenus := &levelStart{variable: v, menus: before, snapshot: g.lab.machine.Snapshot(nil), lines: func(level any) []line {
		return slices.Concat([]line{freeze(v.Name, level)}, g.menus[before:], []line{thaw(v.Name)})
	}}
	t.play(g.menus[before:]...)
	snapshot := g.lab.machine.Snapshot(nil)
	inPlay := func(alsoSet ...line) *levelStart {
		return &levelStart{variable: v, menus: len(g.menus), snapshot: snapshot, lines: func(level any) []line {
			return slices.Concat([]line{set(v.Name, level)}, alsoSet, []line{wait(1)})
		}}
	}
	for _, mode := range g.otherModes() {
		byMode = append(byMode, inPlay(set(g.mode.Name, g.literal(g.mode, mode))))
	}
	return []*levelStart{inMenus, inPlay()}, byMode
}

// otherModes returns those that the enum names, or else the numbers up to a few past the highest seen.
func (g *game) otherModes() []int64 {
	if g.mode == nil {
		return nil
	}
	modes := slices.Sorted(maps.Keys(g.mode.Enumerators))
	for mode := int64(0); g.mode.Enumerators == nil && mode <= min(g.mode.highest+2, maxModes); mode++ {
		modes = append(modes, mode)
	}
	modes = slices.DeleteFunc(modes, func(mode int64) bool { return mode == g.playMode })
	return modes[:min(len(modes), 2*maxModes)]
}

func (g *game) visit(start *levelStart, level int64) (v visit) {
	t := g.lab.from(start.snapshot).play(start.lines(level)...)
	for ; g.mode != nil && g.lab.valueOf(g.mode.Name) != g.playMode && len(t.faults) == 0; v.waitFrames++ {
		if v.waitFrames == levelFrames {
			return visit{failure: "play does not begin."}
		}
		t.play(wait(1))
	}
	if len(t.faults) == 0 && g.lab.valueOf(start.variable.Name) != level {
		return visit{failure: "the game changes it."}
	}
	if t.wander(glanceFrames, isSideways); len(t.faults) > 0 {
		return visit{failure: t.firstFault()}
	}
	if start.needsSpell {
		for _, resource := range g.resources {
			t.play(freeze(resource.Name, resource.inPlay))
		}
		v.lateFault = t.wander(spellFrames, isSideways).firstFault()
	}
	v.reached = t.coverage()
	return v
}
