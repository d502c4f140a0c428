package suggest

import (
	"fmt"
	"maps"
	"slices"
)

const (
	maxLevels, maxLevelVariables, maxModes = 64, 4, 16
	// levelFrames is how long a level gets to come up, and then how long it is played.
	levelFrames = 300
	// minNewItems of code and data are more than another digit on the screen takes.
	minNewItems = 16
)

// A levelStart is a way to begin the level of some number. Its lines follow the first of the menus'.
type levelStart struct {
	variable *variable
	menus    int
	snapshot []byte // after those
	lines    func(level any) []line
}

// A visit is what came of starting a level.
type visit struct {
	reached coverage
	// waitFrames passed before play began.
	waitFrames int
	// failure says why the level is none, or is empty.
	failure string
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
	var remarks []line
	// Levels may share their data, so one that shows nothing new is not yet the end.
	for level := first + 1; level < first+maxLevels && level <= highest+3; level++ {
		v := g.visit(start, level)
		if v.failure != "" {
			remarks = []line{remark("# With %s at %d, %s", start.variable.Name, level, v.failure)}
			break
		}
		if v.reached.beyond(seen...) >= minNewItems {
			highest = level
		}
		seen, waitFrames = append(seen, v.reached), max(waitFrames, v.waitFrames)
	}
	g.visit(start, highest)
	g.latePlay = g.lab.machine.Snapshot(nil)
	p.Level, p.Levels = start.variable.Name, int(highest-first+1)
	all := slices.Concat(g.menus[:start.menus], remarks, start.lines(fmt.Sprintf("%d..%d", first, highest)))
	if g.mode != nil && waitFrames > 0 {
		all = append(all, remark("%d until %s == %s", levelFrames, g.mode.Name, g.literal(g.mode, g.playMode)))
	}
	return all
}

// findLevelStart tries each way to begin the level after the first, and returns the one that shows most that is new.
func (g *game) findLevelStart() (best *levelStart, first int64) {
	mostNew := minNewItems - 1
	candidates := slices.DeleteFunc(g.single(levelName), func(v *variable) bool { return recordName.MatchString(v.Name) })
	for _, v := range candidates[:min(len(candidates), maxLevelVariables)] {
		starts := g.levelStarts(v)
		level := g.lab.valueOf(v.Name)
		for _, start := range starts {
			next := g.visit(start, level+1)
			if next.failure != "" {
				continue
			}
			// What the same lines show of the first level is owed to them, and not to the variable.
			same := g.visit(start, level)
			if count := next.reached.beyond(same.reached); same.failure == "" && count > mostNew {
				best, first, mostNew = start, level, count
			}
		}
		if best != nil {
			break
		}
	}
	return best, first
}

// levelStarts lists the ways in which games take a level's number, and leaves the machine in play.
// Some read it as they leave the menus, some in a mode that loads the level, and some all the time.
func (g *game) levelStarts(v *variable) []*levelStart {
	const frozenLines = 6 // the last three taps
	before := max(len(g.menus)-frozenLines, 1)
	t := g.lab.from(g.powerOn).play(g.menus[:before]...)
	starts := []*levelStart{{v, before, g.lab.machine.Snapshot(nil), func(level any) []line {
		return slices.Concat([]line{freeze(v.Name, level)}, g.menus[before:], []line{thaw(v.Name)})
	}}}
	t.play(g.menus[before:]...)
	inPlay := g.lab.machine.Snapshot(nil)
	starts = append(starts, &levelStart{v, len(g.menus), inPlay, func(level any) []line { return []line{set(v.Name, level), wait(1)} }})
	for _, mode := range g.otherModes() {
		starts = append(starts, &levelStart{v, len(g.menus), inPlay, func(level any) []line {
			return []line{set(v.Name, level), set(g.mode.Name, g.literal(g.mode, mode)), wait(1)}
		}})
	}
	return starts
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
	if t.wander(levelFrames/2, isSideways); len(t.faults) > 0 {
		return visit{failure: t.faults[0].Name + " fails: " + t.faults[0].Message}
	}
	v.reached = t.coverage()
	return v
}
