package firmware

import (
	"fmt"

	"github.com/vblank/vblank/firmware/internal/image"
	"github.com/vblank/vblank/firmware/internal/symbols"
)

// A pinnedSeed is a variable that holds the random word of power-on, whatever
// the program tries to store in it. A game that seeds from a timer then plays
// alike in every build.
type pinnedSeed struct {
	symbols.Variable
	mainAddress uint32
	awaitsMain  bool
}

// pinSeed patches flash so that the program cannot change the named variable.
func (m *Machine) pinSeed(name string, flash []byte) (*pinnedSeed, error) {
	if name == "" {
		return nil, nil
	}
	v, err := m.symbols.Variable(name)
	if err != nil {
		return nil, err
	}
	if err := m.checkInRAM(v); err != nil {
		return nil, err
	}
	stores := 0
	for _, f := range m.symbols.Functions() {
		if f.Start < f.End && uint64(f.End) <= uint64(len(flash)) {
			stores += image.TurnStoresIntoLoads(flash[f.Start:f.End], v.Address, v.Type.SizeBytes)
		}
	}
	mains := m.symbols.Entries("main")
	if stores == 0 || len(mains) == 0 {
		return nil, fmt.Errorf("found no code that assigns to %s by name", name)
	}
	return &pinnedSeed{Variable: v, mainAddress: mains[0]}, nil
}

// plantSeed sets the variable as a frame begins. After power-on it waits for
// main, since the start-up code would clear it.
func (m *Machine) plantSeed() {
	m.seed.awaitsMain = m.chip.Cycle() == 0
	if !m.seed.awaitsMain {
		m.writeSeed()
	}
}

// trapMain must come before the chip first runs.
func (m *Machine) trapMain() {
	if m.seed == nil {
		return
	}
	m.chip.Trap(m.seed.mainAddress, func() {
		if m.seed.awaitsMain {
			m.seed.awaitsMain = false
			m.writeSeed()
		}
	})
}

func (m *Machine) writeSeed() {
	memory := m.seed.In(m.chip.RAM())
	for i := range memory {
		memory[i] = byte(m.powered.rand >> (i % 4 * 8))
	}
}
