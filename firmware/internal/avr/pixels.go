package avr

import (
	"encoding/binary"
	"math"

	"github.com/vblank/vblank/firmware/internal/avr/ir"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// openVideo lets blocks write to the video port, if such a write shows on the pin.
func (p *port) openVideo(video *ir.Video) {
	if p.showsVideo() != 0 {
		video.Limit = int32(len(video.Writes))
		video.Observed = p.observed()
	}
}

// closeVideo lists what blocks wrote in a burst whose budget ended at a cycle.
func (p *port) closeVideo(video *ir.Video, budgetEnd uint64) {
	video.Limit = 0
	if video.Count != 0 {
		p.listWrites(video.Writes[:video.Count], budgetEnd)
		video.Count = 0
	}
}

// listWrites joins writes into runs where it can, since those are quicker to decode.
func (p *port) listWrites(writes []ir.VideoWrite, budgetEnd uint64) {
	output := &p.chip.output
	for len(writes) > 0 {
		first := writes[0]
		run := output.addPixels(budgetEnd+uint64(first.At), first.LastLoad, 0)
		if len(writes) > 1 {
			run.PitchCycles = uint16(writes[1].At - first.At)
		}
		for _, write := range writes[:min(len(writes), 8)] {
			if write.LastLoad != first.LastLoad || write.At != first.At+int32(run.Count)*int32(run.PitchCycles) {
				break
			}
			run.Bits |= p.pixelOf(write.Value) >> (run.Count & 7)
			run.Count++
		}
		writes = writes[run.Count:]
	}
}

// take draws a run, unless it would do more than show pixels. It serves where there
// is no block, and needs a cycle to spare, in which PIN catches up.
func (run *pixelRun) take(c *Chip, budgetCycles uint64) bool {
	if uint64(run.cycles) >= budgetCycles || !c.canDraw(run) {
		return false
	}
	run.draw(c)
	return true
}

func (run *pixelRun) draw(c *Chip) {
	source := c.data[run.source]
	listed := c.output.addPixels(c.cycle+uint64(run.leadCycles), c.lastLoad, uint16(run.pitchCycles))
	listed.Bits = PixelBits(source << run.firstBit &^ (0xFF >> run.count))
	listed.Count = run.count
	c.finishRun(run, source)
	c.cycle += uint64(run.cycles)
	c.pc += run.words
}

// A scan loads a byte through a pointer and draws all its bits. If it loops, it
// goes round until a counter runs out.
type scan struct {
	run        pixelRun
	lastLap    pixelRun // up to the branch that leaves a loop; empty if that falls within a pixel
	pointer    uint16
	loops      bool
	counter    uint8
	countsLast bool   // no shift changes the flags after the counter's DEC
	repeats    uint32 // how many more like it follow
}

// take draws as much of a line as it can. It needs a cycle to spare, in which PIN catches up.
func (s *scan) take(c *Chip, budgetCycles uint64) bool {
	lapCycles := uint32(s.run.cycles)
	laps := 1 + s.repeats
	if s.loops {
		laps = uint32(c.data[s.counter] - 1)
	}
	finishes := s.lastLap.count > 0 && uint64(laps*lapCycles+uint32(s.lastLap.cycles)) < budgetCycles
	if uint64(laps*lapCycles) >= budgetCycles {
		laps = uint32(budgetCycles-1) / lapCycles
	}
	loads := uint16(laps) + uint16(oneIf(finishes))
	first := c.word(s.pointer)
	last := first + loads - 1
	if loads == 0 || !c.inSRAM(first) || !c.inSRAM(last) || !c.canDraw(&s.run) {
		return false
	}
	if laps > 0 {
		s.list(c, first, uint16(laps))
		s.load(c, first+uint16(laps)-1)
		c.finishRun(&s.run, c.data[s.run.source])
		c.cycle += uint64(laps * lapCycles)
		c.pc += uint16(laps) * s.run.words
	}
	if finishes {
		s.load(c, last)
		s.lastLap.draw(c)
	}
	if s.loops {
		c.data[s.counter] -= byte(loads)
	}
	if s.loops && (s.countsLast || finishes) {
		c.result(c.data[s.counter], c.data[s.counter] == 0x7F)
	}
	return !s.loops || finishes
}

func (s *scan) load(c *Chip, address uint16) {
	c.lastLoad = address
	c.setWord(s.pointer, address+1)
	c.data[s.run.source] = c.data[address]
}

// list lists some whole bytes from an address.
func (s *scan) list(c *Chip, address, count uint16) {
	cycle := c.cycle + uint64(s.run.leadCycles)
	for count > 0 {
		size := min(count, 8)
		listed := c.output.addPixels(cycle, address, uint16(s.run.pitchCycles))
		listed.Bits = binary.BigEndian.Uint64(c.data[address:]) &^ (math.MaxUint64 >> (8 * size))
		listed.GapCycles = int8(s.run.cycles - 8*s.run.pitchCycles)
		listed.Count = uint8(8 * size)
		cycle += uint64(size) * uint64(s.run.cycles)
		address += size
		count -= size
	}
}

// canDraw reports whether a run shows on the video pin, and moves no pin that is observed.
func (c *Chip) canDraw(run *pixelRun) bool {
	p := c.video
	moved := byte(0xFF)
	if !run.shifts {
		moved = p.videoMask | (c.data[run.base] ^ c.data[p.data])
	}
	return moved&p.observed() == 0 && p.showsVideo() != 0
}

// finishRun leaves the port, the carrier and the flags as a run's last pixel does.
func (c *Chip) finishRun(run *pixelRun, source byte) {
	last := uint(source) << (run.lastBit & 7)
	port := byte(last)
	switch pin := c.video.videoMask; {
	case !run.shifts:
		port = c.data[run.base]&^pin | pin&byte(int8(last)>>7)
		c.sreg = c.sreg&^isa.FlagT | byte(last>>1)&isa.FlagT
	case run.lastBit > 0:
		c.add(byte(last>>1), byte(last>>1), 0) // for the flags of the last shift
	}
	c.data[c.video.data] = port
	c.data[run.carrier] = port
}
