package invasion

// The oracles' geometry, in pixels. It states the layout again and shares nothing
// with state.go, so that a slip there moves the game but not its judge.
const (
	ruleFieldTop     = 18
	ruleRowPitch     = 17
	ruleLanePitch    = 20
	ruleObjectWidth  = 16
	ruleObjectHeight = 11
	ruleShipTop      = 188
	ruleShipRow      = 10
	ruleShipWidth    = 13
	ruleShotWidth    = 5
	ruleShotHeight   = 6
	ruleStatusBottom = 14
)

func ruleRowTop(r int) int { return ruleFieldTop + r*ruleRowPitch }

func ruleObjectLeft(lane int) int { return 2 + lane*ruleLanePitch }
