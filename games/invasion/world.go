package invasion

import "github.com/vblank/vblank/core"

type cell uint8

const (
	gap cell = iota
	glass
	stone
	weakMonster
	strongMonster
	cellKinds
)

func (c cell) String() string { return [...]string{"gap", "glass", "stone", "weak", "strong"}[c] }

type row [laneCount]cell

const (
	slowestPaceFrames = 40
	fastestPaceFrames = 20

	// Both divide 256, so the count of descents may wrap.
	descentsPerRandomRow = 4
	descentsPerSpeedUp   = 8
)

// cellOdds has a place for each value of four random bits.
var cellOdds = [16]cell{
	gap, gap, gap, gap,
	glass, glass, glass,
	stone, stone, stone, stone,
	weakMonster, weakMonster, weakMonster,
	strongMonster, strongMonster,
}

// advanceRows reports whether the rows descended in this frame.
func (s *State) advanceRows(meter *core.Meter) bool {
	meter.Charge(core.Add8, 1)
	meter.Charge(core.Compare8, 1)
	s.waitedFrames++
	if s.waitedFrames < s.paceFrames {
		return false
	}
	s.waitedFrames = 0
	s.descend(meter)
	return true
}

func (s *State) descend(meter *core.Meter) {
	meter.Charge(core.Add8, (rowCount+1)*laneCount+2)
	meter.Charge(core.Compare8, 3)
	copy(s.rows[1:], s.rows[:])
	s.rows[0] = s.incoming
	s.incoming = row{}
	s.descents++
	if s.descents%descentsPerRandomRow == descentsPerRandomRow-1 {
		s.incoming = s.randomRow(meter)
	}
	if s.descents%descentsPerSpeedUp == 0 && s.paceFrames > fastestPaceFrames {
		s.paceFrames--
	}
}

// randomRow returns a row with at least one gap.
func (s *State) randomRow(meter *core.Meter) row {
	meter.Charge(core.Add16, 1)
	meter.Charge(core.Lookup, laneCount)
	s.random.Mix(uint16(s.shipX))
	var cells row
	for lane := range cells {
		cells[lane] = cellOdds[s.random.Next(meter)>>12]
	}
	cells[s.random.Below(laneCount, meter)] = gap
	return cells
}
