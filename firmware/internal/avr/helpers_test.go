package avr

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/firmware/internal/avr/avrtest"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/avr/periph"
)

// A rig is a chip with its edges and SPI bytes logged.
type rig struct {
	*Chip
	edges []edge
	sent  []transfer
}

type edge struct {
	pin   mcu.Pin
	high  bool
	cycle uint64
}

type transfer struct {
	value byte
	cycle uint64
}

type option func(*Config)

func on(model *mcu.Model) option { return func(c *Config) { c.Model = model } }

func watching(pins ...mcu.Pin) option { return func(c *Config) { c.Watch = pins } }

func videoOn(pin mcu.Pin) option { return func(c *Config) { c.Video = pin } }

func reference(c *Config) { c.Off |= opt.Reference }

// load powers on an ATmega328P, unless an option names another chip.
func load(t testing.TB, flash []byte, options ...option) *rig {
	t.Helper()
	r := &rig{}
	config := Config{
		Model: mcu.ATmega328P(), Flash: flash, Wiring: periph.Wiring{
			Video:  mcu.NoPin,
			OnEdge: func(pin mcu.Pin, high bool, cycle uint64) { r.edges = append(r.edges, edge{pin, high, cycle}) },
			OnSPI: func(out byte, cycle uint64) byte {
				r.sent = append(r.sent, transfer{out, cycle})
				r.DeferSPI(int(out % 4))
				return ^out
			},
		},
	}
	for _, apply := range options {
		apply(&config)
	}
	config.Model.SPI.SelectPin = mcu.NoPin // the tests' programs leave SS floating
	var err error
	r.Chip, err = New(config)
	require.NoError(t, err)
	return r
}

// boot loads a program that ends by spinning.
func boot(t testing.TB, source string, options ...option) *rig {
	t.Helper()
	return load(t, avrtest.Assemble(source+"\n rjmp ."), options...)
}

// run boots a program and runs it for some cycles.
func run(t testing.TB, cycles uint64, source string, options ...option) *rig {
	t.Helper()
	r := boot(t, source, options...)
	r.Run(cycles)
	return r
}

// registers returns some registers from r20 on, where the tests' programs leave results.
func (r *rig) registers(count int) []byte { return r.RAM()[20 : 20+count] }

// gaps returns the cycles between the last edges.
func (r *rig) gaps(count int) []uint64 {
	var gaps []uint64
	for i := max(len(r.edges)-count, 1); i < len(r.edges); i++ {
		gaps = append(gaps, r.edges[i].cycle-r.edges[i-1].cycle)
	}
	return gaps
}

// pulse returns how long the watched pin was high, and low, in its last period.
func (r *rig) pulse() [2]uint64 {
	gaps := r.gaps(2)
	if len(gaps) < 2 {
		return [2]uint64{}
	}
	if r.edges[len(r.edges)-1].high {
		return [2]uint64{gaps[0], gaps[1]}
	}
	return [2]uint64{gaps[1], gaps[0]}
}

// writes returns the pixels listed, ungrouped.
func (r *rig) writes() []output.Pixels {
	var writes []output.Pixels
	for _, run := range r.Output().Pixels {
		for i := range run.Count {
			writes = append(writes, run.Write(i))
		}
	}
	return writes
}

// handling starts a program that has a handler for one vector.
func handling(vector int, handler string) string {
	return fmt.Sprintf("rjmp main; .org %d; %s; main:; ", 2*vector, handler)
}

// Vectors of the ATmega328P.
const (
	int0Vector           = 1
	pinChange0Vector     = 3
	watchdogVector       = 6
	timer1CompareAVector = 11
	timer1OverflowVector = 13
	timer0OverflowVector = 16
	adcVector            = 21
	eepromVector         = 22
)

func nops(count int) string { return strings.Repeat("nop; ", count) }
