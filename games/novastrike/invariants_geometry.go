package novastrike

// The oracles' geometry, in pixels. It states the layout again and shares nothing
// with the game, so that a slip there moves the game but not its judge.
const (
	ruleFieldTop     = 8
	ruleFieldBottom  = 92
	ruleShipWidth    = 3
	ruleShipHeight   = 5
	ruleBulletLength = 3
	ruleFleetTop     = 13
	rulePitch        = 8
	ruleLeftX        = 2
	ruleMiddleX      = 62
	ruleRightX       = 123
)

// rulePlayerY is each player's row.
var rulePlayerY = [2]int{85, 10}

// cornerOf returns where a slot of the 5×5 formation is.
func cornerOf(b *battle, slot int) (x, y int) {
	return b.fleet.x.Int() + slot%5*rulePitch, ruleFleetTop + slot/5*rulePitch
}

func shipsInPlay(s *State) []ship {
	if s.versus {
		return s.battle.ships[:]
	}
	return s.battle.ships[:1]
}
