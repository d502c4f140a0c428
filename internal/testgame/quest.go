package testgame

import (
	"errors"

	"github.com/vblank/vblank/core"
)

// Quest is a game with a logo, a title and levels, for tests of derailed recordings.
// Each level has a wall across it, with a gate, and there are two ways to cheat: a chord skips the
// level, and A at the bottom leads to the title, where up chooses a level. The fields stand for later commits.
type Quest struct {
	MoreLogoFrames int32
	HasNoTitle     bool
	// GateY is the top of the gate in each level.
	GateY [3]int8
	// WindPeriod, unless it is 0, is how often since power-on the player is blown a step down.
	WindPeriod                                   int32
	LastLevel, CrashesInLevel, LosesALifeInLevel uint8
	// LogoLevel is what the level's variable holds during the logo.
	LogoLevel uint8
}

// QuestState is the state of a [Quest].
type QuestState struct {
	Frame                int32
	Screen, Level, Lives uint8
	X, Y                 int8
	Pixels               [questSide * questSide / 8]byte
}

const (
	logoScreen = iota
	titleScreen
	playScreen

	questSide  = 32
	logoFrames = 10
	wallX      = 16
	gateHeight = 4
)

const (
	questLeft core.Buttons = 1 << iota
	questRight
	questUp
	questDown
	questStart
)

// Open is a [core.Opener].
func (q Quest) Open(setup core.Setup) (core.Machine, error) {
	game := &core.Game[QuestState]{
		Name: "quest", Board: core.Board{Name: "none", FrameCycles: 1000, BudgetCycles: 1000},
		Buttons: []string{"left", "right", "up", "down", "a"},
		Picture: func(s *QuestState) core.Picture {
			return core.Picture{Width: questSide, Height: questSide, Bits: s.Pixels[:]}
		},
		Step: q.step,
		Invariants: []core.Invariant[QuestState]{core.NewInvariant("no-crash", "", func(t *core.Transition[QuestState]) error {
			if t.After.Level > 0 && t.After.Level == q.CrashesInLevel {
				return errors.New("it crashed")
			}
			return nil
		})},
	}
	return game.Open(setup)
}

func (q Quest) step(s QuestState, in core.Input) (QuestState, core.Output) {
	s.Frame++
	shownLevel := s.Level // a frame late
	switch {
	case s.Screen == logoScreen && s.Frame > logoFrames+q.MoreLogoFrames:
		s.Screen, s.Level = titleScreen, 0
	case s.Screen == logoScreen:
		s.Level = q.LogoLevel
	case s.Screen == titleScreen && (q.HasNoTitle || in.Buttons.Has(questStart)):
		s.Screen, s.Lives = playScreen, 3
		q.startLevel(&s)
	case s.Screen == titleScreen && in.Buttons == questUp:
		s.Level++
	case s.Screen == playScreen && in.Buttons == questStart && s.Y == questSide-2:
		s.Screen = titleScreen
	case s.Screen == playScreen:
		q.walk(&s, in.Buttons)
	}
	clear(s.Pixels[:])
	s.Pixels[int(s.Y)*questSide/8+int(s.X)/8] = 0x80 >> (s.X % 8)
	s.Pixels[len(s.Pixels)-1] |= s.Screen<<4 | shownLevel
	return s, core.Output{}
}

func (q Quest) startLevel(s *QuestState) {
	if s.Level != q.LastLevel || s.Level == 0 {
		s.Level++
	}
	s.X, s.Y = 1, 12
	if s.Level == q.LosesALifeInLevel {
		s.Lives--
	}
}

func (q Quest) walk(s *QuestState, buttons core.Buttons) {
	along := func(back, forth core.Buttons) (step int8) {
		if buttons.Has(back) {
			step--
		}
		if buttons.Has(forth) {
			step++
		}
		return step
	}
	x, y := s.X+along(questLeft, questRight), s.Y+along(questUp, questDown)
	if q.WindPeriod > 0 && s.Frame%q.WindPeriod == 0 {
		y++
	}
	gate := q.GateY[(s.Level-1)%3]
	s.Y = min(max(y, 0), questSide-2)
	if x != wallX || s.Y >= gate && s.Y < gate+gateHeight {
		s.X = max(x, 0)
	}
	const skipKey = questStart | questLeft | questDown
	if s.X == questSide-1 || buttons == skipKey {
		q.startLevel(s)
	}
}
