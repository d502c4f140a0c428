// Package suggest watches firmware play, and proposes a scenario and invariants for it.
//
// Names and types give the candidates, and trials decide among them: a proposal
// stays if it reaches new code or data, and causes no fault that plain play does not.
package suggest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/feedback"
)

// spellFrames is the length of a spell of random play.
const spellFrames = 1200

// A Proposal is what an author can keep or strike.
type Proposal struct {
	// Scenario is the text of a script.
	Scenario   string      `json:"scenario"`
	Level      string      `json:"level,omitempty"`
	Levels     int         `json:"levels"`
	Frozen     []string    `json:"frozen"`
	Invariants []Invariant `json:"invariants"`
}

// A game is what has been learned of the firmware so far.
type game struct {
	*survey
	powerOn []byte
	// menus leads from power-on into play.
	menus []line
	// mode says which screen is up, and is playMode in play. It is nil if there is no such variable.
	mode     *variable
	playMode int64
	// resources are what play may spend, such as lives or fuel.
	resources []*variable
	// latePlay is a snapshot of play in the last level, where resources are likeliest to run out.
	latePlay []byte
}

// Propose takes a machine at frame 0, which should be sanitized so that a level past the last one shows as a fault.
func Propose(ctx context.Context, m core.Machine) (*Proposal, error) {
	l := &lab{ctx: ctx, feedback: feedback.Start(m)}
	if l.feedback == nil {
		return nil, errors.New("suggest is for firmware; a Go game guides the fuzzer with its landmarks")
	}
	l.machine = m.(core.Evaluator)
	if m.Step(m.Spec().Idle()).State.Layout.Variables() == nil {
		return nil, errors.New("the image names no variables; give the ELF file, built with -gdwarf-2")
	}
	g := &game{survey: &survey{lab: l}, powerOn: m.Snapshot(nil)}
	g.findMenus()
	g.watchMenus()
	starts := g.watchPlay()

	p := &Proposal{Levels: 1, Frozen: []string{}, Invariants: g.invariants(starts)}
	lines := g.proposeLevels(p)
	if g.mode != nil {
		lines = append(lines, remark("expect %s == %s", g.mode.Name, g.literal(g.mode, g.playMode)))
	}
	lines = append(lines, g.proposeFreezes(p)...)
	p.Scenario = scriptOf(lines)
	return p, cmp.Or(l.err, ctx.Err())
}

// scriptOf adds the frame that came before the first snapshot.
func scriptOf(lines []line) string {
	text := []string{"# Suggested by vblank. Change whatever is wrong.", wait(1 + lines[0].frames).text}
	for _, each := range lines[1:] {
		text = append(text, each.text)
	}
	return strings.Join(text, "\n") + "\n"
}

// watchMenus finds the resources and the mode, by how the way into play leaves them.
func (g *game) watchMenus() {
	t := g.lab.from(g.powerOn)
	t.watch = g.watch
	t.play(g.menus...)
	g.latePlay = g.lab.machine.Snapshot(nil)
	for _, v := range g.single(resourceName) {
		if v.inPlay = v.last; v.last > 1 && !v.isRecord() {
			g.resources = append(g.resources, v)
		}
	}
	for _, v := range g.single(modeName) {
		isForGame := strings.Contains(strings.ToLower(v.Name), "game") || strings.Contains(strings.ToLower(v.Name), "main")
		if v.last != v.first && (g.mode == nil || isForGame && v.nesting() == g.mode.nesting()) {
			g.mode, g.playMode = v, v.last
		}
	}
}

// watchPlay surveys random play. It returns the changes that may begin a game: those of the
// mode on the way into play or, without a mode, the refilling of the first resource.
func (g *game) watchPlay() (starts []*newGame) {
	trigger := g.mode
	if trigger == nil && len(g.resources) > 0 {
		trigger = g.resources[0]
		starts = []*newGame{{trigger, 0, trigger.highest, [][]byte{g.firstMemory}}}
	}
	isInMenus := true
	t := g.lab.from(g.powerOn)
	t.watch = func(state core.State) {
		defer g.watch(state)
		if trigger == nil || trigger.Int(state.Memory) == trigger.last {
			return
		}
		change := &newGame{trigger, trigger.last, trigger.Int(state.Memory), [][]byte{slices.Clone(state.Memory)}}
		if i := slices.IndexFunc(starts, func(s *newGame) bool { return s.from == change.from && s.to == change.to }); i >= 0 {
			starts[i].memories = append(starts[i].memories, change.memories...)
		} else if isInMenus && trigger == g.mode {
			starts = append(starts, change)
		}
	}
	for _, v := range g.variables {
		v.last = v.first
	}
	t.play(g.menus...)
	isInMenus = false
	t.wander(spellFrames, isAny).wander(spellFrames, isOnward)
	g.lab.tolerated = t.faults
	// With little left to lose, it soon sees a game end and another begin.
	for range 3 {
		for _, v := range g.resources {
			v.last = min(max(v.last, 0), 1)
			t.play(set(v.Name, v.last))
		}
		t.wander(spellFrames, isOnward)
	}
	return starts
}

// proposeFreezes keeps a resource if holding it causes no fault, and either
// takes random play somewhere new or saves it from running out.
func (g *game) proposeFreezes(p *Proposal) (lines []line) {
	const maxTrials = 4
	for _, v := range g.resources[:min(len(g.resources), maxTrials)] {
		t := g.lab.from(g.latePlay)
		t.watch = func(state core.State) { v.hasRunOut = v.hasRunOut || v.Int(state.Memory) <= 0 }
		unfrozen := t.play(lines...).play(set(v.Name, 1)).wander(spellFrames, isOnward).coverage()
		g.lab.tolerated = append(g.lab.tolerated, t.faults...)
		candidate := freeze(v.Name, v.inPlay)
		if t := g.lab.from(g.latePlay).play(lines...).play(candidate).wander(spellFrames, isOnward); len(t.faults) > 0 {
			lines = append(lines, remark("# With %s, %s", candidate.text, t.faults[0]))
		} else if v.hasRunOut || t.coverage().beyond(unfrozen) > 0 {
			lines = append(lines, candidate)
			p.Frozen = append(p.Frozen, v.Name)
		}
	}
	return lines
}
