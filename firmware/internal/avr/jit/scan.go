package jit

import (
	"encoding/binary"
	"math"

	"github.com/vblank/vblank/firmware/internal/avr/cpu"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/jit/ir"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/avr/periph"
)

// A scan loads a byte through a pointer and draws all its bits. If it loops, it
// goes round until a counter runs out.
type scan struct {
	port          *periph.Port
	layout        *ir.Layout
	run           pixelRun
	lastIteration pixelRun // up to the branch that leaves a loop; empty if that falls within a pixel
	pointer       uint16
	loops         bool
	counter       uint8
	countsLast    bool   // no shift changes the flags after the counter's DEC
	repeats       uint32 // how many more like it follow
}

// take draws as much of a line as it can. It needs a cycle to spare, in which PIN catches up.
func (s *scan) take(c *cpu.CPU, budgetCycles uint64) bool {
	iterationCycles := uint32(s.run.cycles)
	iterations := 1 + s.repeats
	if s.loops {
		iterations = uint32(c.Data[s.counter] - 1)
	}
	finishes := s.lastIteration.count > 0 && uint64(iterations*iterationCycles+uint32(s.lastIteration.cycles)) < budgetCycles
	if uint64(iterations*iterationCycles) >= budgetCycles {
		iterations = uint32(budgetCycles-1) / iterationCycles
	}
	loads := uint16(iterations)
	if finishes {
		loads++
	}
	first := c.Data.Word(s.pointer)
	last := first + loads - 1
	if loads == 0 || !c.InSRAM(first) || !c.InSRAM(last) || !s.canDraw(c) {
		return false
	}
	if iterations > 0 {
		s.list(c, first, uint16(iterations))
		s.load(c, first+uint16(iterations)-1)
		s.finish(c, &s.run)
		c.Now += uint64(iterations * iterationCycles)
		c.PC += uint16(iterations) * s.run.words
	}
	if finishes {
		s.load(c, last)
		s.draw(c, &s.lastIteration)
	}
	if s.loops {
		c.Data[s.counter] -= byte(loads)
	}
	if s.loops && (s.countsLast || finishes) {
		c.Data[s.counter]++
		c.Compute(&isa.Instruction{Op: isa.DEC, D: s.counter}) // for its flags
	}
	return !s.loops || finishes
}

func (s *scan) load(c *cpu.CPU, address uint16) {
	c.LastLoad = address
	c.Data.SetWord(s.pointer, address+1)
	c.Data[s.run.source] = c.Data[address]
}

// list lists some whole bytes from an address.
func (s *scan) list(c *cpu.CPU, address, count uint16) {
	cycle := c.Now + uint64(s.run.leadCycles)
	for count > 0 {
		size := min(count, 8)
		listed := c.Output.AddPixels(cycle, address, uint16(s.run.pitchCycles))
		listed.Bits = binary.BigEndian.Uint64(c.Data[address:]) &^ (math.MaxUint64 >> (8 * size))
		listed.GapCycles = int8(s.run.cycles - 8*s.run.pitchCycles)
		listed.Count = uint8(8 * size)
		cycle += uint64(size) * uint64(s.run.cycles)
		address += size
		count -= size
	}
}

// draw draws the byte that was just loaded.
func (s *scan) draw(c *cpu.CPU, run *pixelRun) {
	listed := c.Output.AddPixels(c.Now+uint64(run.leadCycles), c.LastLoad, uint16(run.pitchCycles))
	listed.Bits = output.PixelBits(c.Data[run.source] << run.firstBit &^ (0xFF >> run.count))
	listed.Count = run.count
	s.finish(c, run)
	c.Now += uint64(run.cycles)
	c.PC += run.words
}

func (s *scan) canDraw(c *cpu.CPU) bool {
	moved := byte(0xFF)
	if !s.run.shifts {
		moved = s.layout.VideoMask | (c.Data[s.run.base] ^ c.Data[s.layout.VideoPort])
	}
	return s.port.OnlyDraws(moved)
}

// finish leaves the port, the carrier and the flags as a run's last pixel does.
func (s *scan) finish(c *cpu.CPU, run *pixelRun) {
	last := uint(c.Data[run.source]) << (run.lastBit & 7)
	port := byte(last)
	switch pin := s.layout.VideoMask; {
	case !run.shifts:
		port = c.Data[run.base]&^pin | pin&byte(int8(last)>>7)
		c.SREG = c.SREG&^isa.FlagT | byte(last>>1)&isa.FlagT
	case run.lastBit > 0:
		c.Data[run.source] = byte(last >> 1)
		c.Compute(&isa.Instruction{Op: isa.ADD, D: run.source, R: run.source}) // for the flags of the last shift
	}
	c.Data[s.layout.VideoPort] = port
	c.Data[run.carrier] = port
}
