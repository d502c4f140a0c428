package ir

import (
	"slices"

	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// findShiftLoop recognises how compiled code shifts by more than a bit or two:
//
//	lsl low
//	rol high
//	dec counter
//	brne or brpl, to the start
//
// It returns the loop's operation and the address of the branch, or nil.
func findShiftLoop(code Code, head uint16) (_ *SkipShifts, closer uint16) {
	first := code.Instruction(head).Op
	if first != isa.ADD && first != isa.LSR && first != isa.ASR {
		return nil, 0
	}
	loop := &SkipShifts{Left: first == isa.ADD}
	further := isa.ROR
	if loop.Left {
		further = isa.ADC
	}
	pc := head
	for ; pc == head || len(loop.Number) < MaxNumberBytes && code.Instruction(pc).Op == further; pc++ {
		in := code.Instruction(pc)
		if loop.Left && in.R != in.D || slices.Contains(loop.Number, Byte(in.D)) {
			return nil, 0
		}
		loop.Number = append(loop.Number, Byte(in.D))
	}
	count := code.Instruction(pc)
	branch := code.Instruction(pc + 1)
	loops := branch.Op == isa.BRBC && branch.K == head && (branch.R == isa.FlagZ || branch.R == isa.FlagN)
	if count.Op != isa.DEC || slices.Contains(loop.Number, Byte(count.D)) || !loops {
		return nil, 0
	}
	if !loop.Left {
		slices.Reverse(loop.Number)
	}
	if first == isa.ASR {
		loop.Fill = FillSign
	}
	if branch.R == isa.FlagZ {
		loop.LastCount = 1
	}
	loop.Counter = Byte(count.D)
	loop.LapCycles = len(loop.Number) + 3
	return loop, pc + 1
}

// closesShiftLoop reports whether the instruction at an address is a shift loop's branch.
func closesShiftLoop(code Code, pc uint16) bool {
	in := code.Instruction(pc)
	if in.Op != isa.BRBC || pc-in.K > MaxNumberBytes+1 {
		return false
	}
	loop, closer := findShiftLoop(code, in.K)
	return loop != nil && closer == pc
}

// shiftLoop adds a whole shift loop, if one starts here. Its last lap is
// translated as usual, and so leaves the flags as they should be.
func (b *builder) shiftLoop() bool {
	loop, closer := findShiftLoop(b, b.at.PC)
	if loop == nil {
		return false
	}
	for pc := b.at.PC; pc <= closer; pc++ {
		if !b.Allows(pc) || b.ClosesSpin(pc) {
			return false
		}
	}
	b.add(loop)
	for b.at.PC != closer {
		b.instruction(b.Instruction(b.at.PC))
	}
	b.at = b.after(b.Instruction(closer))
	return true
}

// countdown adds a whole delay loop, if one starts here. Its last lap is translated
// as usual. The branch is never taken, but a fuzzer is told of it.
func (b *builder) countdown() bool {
	loop := b.Countdown(b.at.PC)
	if loop == nil {
		return false
	}
	b.add(loop)
	for !b.Instruction(b.at.PC).Op.Branches() {
		b.instruction(b.Instruction(b.at.PC))
	}
	branch := b.Instruction(b.at.PC)
	b.add(&Branch{Condition: FlagSet{branch.R}, Exit: Exit{Point: b.at, Stops: true}, Taken: true})
	b.at = b.after(branch)
	return true
}

// isPoll reports whether a loop that waits for a bit of an I/O register to rise
// starts at an address:
//
//	in   r, REGISTER
//	sbrs r, bit
//	rjmp to the start
func isPoll(code Code, head uint16) bool {
	read := code.Instruction(head)
	test := code.Instruction(head + 1)
	jump := code.Instruction(head + 2)
	return read.Op == isa.IN && test.Op == isa.SBRS && test.D == read.D && jump.Op == isa.RJMP && jump.K == head
}

// awaitSPI adds a whole poll for the end of a byte, if one starts here. To know
// how long it spins, the spin must start and end with the poll.
func (b *builder) awaitSPI() bool {
	head := b.at.PC
	if b.Instruction(head).K != b.Layout.SPIStatus || !isPoll(b, head) || b.Instruction(head+1).R != SPIDone {
		return false
	}
	if b.Spinning || !b.Allows(head+1) || !b.Allows(head+2) || !b.ClosesSpin(head+2) || b.Idles(head+3) {
		return false
	}
	b.add(&AwaitSPI{})
	b.instruction(b.Instruction(head))
	b.at = Point{head + 3, b.at.Cycles + PollExitCycles - 1}
	return true
}
