// Package testgame is a tiny game for testing the tools, whose every frame a
// test can work out by hand. A dot walks along row 0, and row 1 shows the sensor.
package testgame

import (
	"fmt"

	"github.com/vblank/vblank/core"
)

// The picture's size.
const (
	Width  = 20
	Height = 3
)

// The buttons.
const (
	Left core.Buttons = 1 << iota
	Right
	Fire
)

// What happens to a dot that walks right from frame 0.
const (
	StumbleFrame = 10        // under [OpenRebuilt] it skips a column
	WallFrame    = Width - 1 // in the variant "unclamped", the invariant "on-screen" fails
)

// State is the whole game.
type State struct {
	X, Speed  int8
	BeepHz    uint16
	Unclamped bool
	Star      uint8 // where row 2 is lit, drawn from the seed
	EEPROM    [4]byte
	Screen    [3 * Height]byte
}

func picture(s *State) core.Picture {
	return core.Picture{Width: Width, Height: Height, Bits: s.Screen[:]}
}

func step(s State, in core.Input) (State, core.Output) {
	var out core.Output
	if in.PowerCycle {
		s.Star = uint8(in.Rand % Width)
	}
	if in.Buttons.Has(Left) {
		s.X = max(s.X-s.Speed, 0)
	}
	if in.Buttons.Has(Right) && (s.X+s.Speed < Width || s.Unclamped && s.X < Width) {
		s.X += s.Speed
	}
	if in.Buttons.Has(Fire) {
		s.EEPROM[0]++
		out.Sound.Hz = s.BeepHz
		out.Charge(core.WriteEEPROM, 1)
	}
	canvas := core.NewCanvas(picture(&s), &out)
	canvas.Clear()
	canvas.Plot(min(int(s.X), Width-1), 0, core.White)
	canvas.Fill(0, 1, int(in.ADC[0])/64, 1, core.White)
	canvas.Plot(int(s.Star), 2, core.White)
	return s, out
}

// Game returns the game, for a test to use or to alter.
func Game() *core.Game[State] {
	return &core.Game[State]{
		Name: "dot", About: "a dot walks", Revision: 1,
		Board:   core.Board{Name: "bench", FrameCycles: core.ClockHz / 50, BudgetCycles: 1000},
		Buttons: []string{"left", "right", "fire"},
		Sensors: []core.Sensor{{Name: "dial", Channel: 0, Rest: 512}},
		Step:    step,
		Picture: picture,
		EEPROM:  func(s *State) []byte { return s.EEPROM[:] },
		Options: []core.Option[State]{
			{Name: "speed", Min: 1, Max: 3, Default: 1, Set: func(s *State, n int) { s.Speed = int8(n) }},
			{Name: "pitch", Min: 1, Max: 9999, Default: 441, Set: func(s *State, n int) { s.BeepHz = uint16(n) }},
		},
		Variants: []core.Variant[State]{{Name: "unclamped", Set: func(s *State) { s.Unclamped = true }}},
		Invariants: []core.Invariant[State]{core.NewInvariant("on-screen", "", func(t *core.Transition[State]) error {
			if t.After.X >= Width {
				return fmt.Errorf("x is %d", t.After.X)
			}
			return nil
		})},
		Goals: []core.Goal[State]{core.NewGoal("far-wall", "", func(t *core.Transition[State]) bool { return t.After.X == Width-1 })},
	}
}

// Open opens the game.
func Open(setup core.Setup) (core.Machine, error) { return Game().Open(setup) }

// OpenRebuilt opens a build of the game that stumbles without saying so, as a
// regression does.
func OpenRebuilt(setup core.Setup) (core.Machine, error) {
	game := Game()
	game.Step = func(s State, in core.Input) (State, core.Output) {
		if s.X == StumbleFrame && in.Buttons.Has(Right) {
			s.X++
		}
		return step(s, in)
	}
	return game.Open(setup)
}

// OpenAs returns an opener that plays every recording on a target, such as "dot:speed=2".
func OpenAs(target string) core.Opener {
	return func(recorded core.Setup) (core.Machine, error) {
		recorded.Options = core.ParseSetup(target).Options
		return Open(recorded)
	}
}
