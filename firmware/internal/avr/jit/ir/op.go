package ir

import (
	"github.com/vblank/vblank/firmware/internal/avr/bus"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
)

// An Op is one of the pointer types in this file.
type Op interface {
	// Flags returns the flags that the operation reads and those that it writes.
	// One that can leave the block reads them all.
	Flags() (reads, writes byte)
}

// The flags that each kind of operation writes.
const (
	ResultFlags = isa.FlagS | isa.FlagV | isa.FlagN | isa.FlagZ
	ShiftFlags  = ResultFlags | isa.FlagC
	SumFlags    = ShiftFlags | isa.FlagH
	AllFlags    = 0xFF
)

// flagless is embedded in the operations that have nothing to do with flags.
type flagless struct{}

func (flagless) Flags() (reads, writes byte) { return 0, 0 }

// leaving is embedded in the operations that can leave the block.
type leaving struct{}

func (leaving) Flags() (reads, writes byte) { return AllFlags, 0 }

// Nop stands for a NOP or a jump that the block follows. Fusion drops it.
type Nop struct{ flagless }

// Border comes before an instruction that may begin or end a wait function. It has only effects,
// which leave nothing for the interpreter to do twice, so a block may stop between the two.
type Border struct{ flagless }

// Copy sets To to From.
type Copy struct {
	flagless
	To, From Number
}

// Sum sets To to A + B or to A - B. A comparison has no To.
type Sum struct {
	To, A, B  Number
	Subtracts bool
	Carries   bool // it takes in the C flag; a subtraction then leaves a clear Z clear
	TopZero   bool // Z tells of the highest byte alone, as after a chain of ADC
	Writes    byte
}

// Flags implements Op.
func (s *Sum) Flags() (reads, writes byte) {
	switch {
	case s.KeepsZero():
		reads = isa.FlagC | isa.FlagZ
	case s.Carries:
		reads = isa.FlagC
	}
	return reads, s.Writes
}

// KeepsZero reports whether Z is set only if it was set before.
func (s *Sum) KeepsZero() bool { return s.Subtracts && s.Carries }

// An Operator combines two values. A Logic has one of the first three.
type Operator uint8

// The operators.
const (
	And Operator = iota
	Or
	Xor
	Add
	Subtract
	ShiftUp
	ShiftDown
)

// Logic sets To to the combination of A and B. A test has no To.
type Logic struct {
	Operator Operator
	To       Number
	A, B     Byte
}

// Flags implements Op.
func (*Logic) Flags() (reads, writes byte) { return 0, ResultFlags }

// A Fill is what a shift to the right brings in at the top.
type Fill uint8

// The fills.
const (
	FillZero Fill = iota
	FillSign
	FillCarry
)

// ShiftRight shifts a number by one bit. The flags tell of its lowest byte.
type ShiftRight struct {
	Number Number
	Fill   Fill
}

// Flags implements Op.
func (s *ShiftRight) Flags() (reads, writes byte) {
	if s.Fill == FillCarry {
		reads = isa.FlagC
	}
	return reads, ShiftFlags
}

// Multiply sets r1:r0 to A * B.
type Multiply struct {
	A, B             Byte
	SignedA, SignedB bool
}

// Flags implements Op.
func (*Multiply) Flags() (reads, writes byte) { return 0, isa.FlagZ | isa.FlagC }

// Swap exchanges the halves of a register.
type Swap struct {
	flagless
	Register Byte
}

// StoreBit copies a bit of a register to the T flag.
type StoreBit struct {
	Register Byte
	Bit      int
}

// Flags implements Op.
func (*StoreBit) Flags() (reads, writes byte) { return 0, isa.FlagT }

// LoadBit copies the T flag to a bit of a register.
type LoadBit struct {
	Register Byte
	Bit      int
}

// Flags implements Op.
func (*LoadBit) Flags() (reads, writes byte) { return isa.FlagT, 0 }

// SetFlag sets or clears C, H or T, or clears I.
type SetFlag struct {
	Flag byte
	Set  bool
}

// Flags implements Op.
func (s *SetFlag) Flags() (reads, writes byte) { return 0, s.Flag }

// EnableInterrupts sets the I flag, unless that is forbidden.
type EnableInterrupts struct{ leaving }

// ReadStatus copies the flags to a register.
type ReadStatus struct{ To Byte }

// Flags implements Op.
func (*ReadStatus) Flags() (reads, writes byte) { return AllFlags, 0 }

// WriteStatus copies a register to the flags, unless one of them is forbidden.
type WriteStatus struct {
	leaving
	From Byte
}

// An Access names the byte at a pointer plus an offset, and then steps the pointer.
type Access struct {
	Pointer      Byte // the lower register
	Offset, Step int
}

// An Accessor is a Load, a Store or a LoadFlash.
type Accessor interface{ Reach() Access }

// Reach implements Accessor.
func (a Access) Reach() Access { return a }

// Load reads a byte of SRAM through a pointer.
type Load struct {
	leaving
	Access
	To Byte
}

// Store writes a byte of SRAM through a pointer.
type Store struct {
	leaving
	Access
	From Byte
}

// LoadFlash reads a byte of flash through a pointer.
type LoadFlash struct {
	leaving
	Access
	To      Byte
	IsNoted bool // the address goes into the feedback
}

// Push pushes registers in order, if the stack stays at or above its floor.
type Push struct {
	leaving
	Registers []Byte
	Addresses []uint16 // of the instruction that pushes each
}

// Pop pops registers in order, if the stack stays in SRAM.
type Pop struct {
	leaving
	Registers []Byte
}

// PushAddress pushes a return address, if the stack stays at or above its floor.
type PushAddress struct {
	leaving
	Address uint16
}

// ReadStackPointer copies the byte of the stack pointer that starts at a bit.
type ReadStackPointer struct {
	flagless
	To  Byte
	Bit int
}

// WriteStackPointer sets the byte of the stack pointer that starts at a bit. The
// pointer must stay in SRAM, and after its low byte at or above the floor.
type WriteStackPointer struct {
	leaving
	From Byte
	Bit  int
}

// A Condition is a FlagSet, a BitSet or an Equal.
type Condition interface{ condition() }

// FlagSet holds if a flag is set.
type FlagSet struct{ Flag byte }

// BitSet holds if the bit of a byte that a mask names is set.
type BitSet struct {
	Byte Byte
	Mask byte
}

// Equal holds if two bytes are equal.
type Equal struct{ A, B Byte }

func (FlagSet) condition() {}
func (BitSet) condition()  {}
func (Equal) condition()   {}

// Branch takes its exit if the truth of a condition is When.
type Branch struct {
	leaving
	Condition Condition
	When      bool
	Exit      Exit
	Taken     bool // the exit is the way on which the instruction branches or skips
}

// Jump takes its exit.
type Jump struct {
	leaving
	Exit Exit
}

// Return pops an address and goes there, if it is in the program, is not zero,
// and the stack stays at or below its ceiling.
type Return struct {
	leaving
	EndsHandler bool // as [State.Resume] allows
	EndCycles   int
}

// JumpIndirect goes to the address in Z, if it is in the program and is not zero.
type JumpIndirect struct {
	leaving
	Calls     bool // it first pushes the address of the next instruction
	EndCycles int
	Hits      uint8 // to count for the fuzzer
}

// SkipShifts does all but the last iteration of a loop that shifts a number and counts
// down, if they are fewer than MaxSkippedShifts and fit the budget.
type SkipShifts struct {
	leaving
	Number          Number
	Left            bool
	Fill            Fill // of a shift to the right
	Counter         Byte
	LastCount       byte // on which the last iteration starts
	IterationCycles int
}

// MaxSkippedShifts bounds the iterations of a SkipShifts.
const MaxSkippedShifts = 32

// SkipCount does all but the last iteration of a loop that only counts down, if they fit the budget.
type SkipCount struct {
	leaving
	Counter         Number // of one byte, unless Step is 1
	Step            int    // what an iteration takes from the counter
	LastCount       int    // the lowest on which an iteration starts
	IterationCycles int
}

// ReadForecast reads an I/O register, if its forecast still holds.
type ReadForecast struct {
	leaving
	Address  uint8
	Forecast *bus.Forecast
	At       Expr // the cycle of the read
	To       Byte
}

// Destination returns the bytes that the read sets.
func (r *ReadForecast) Destination() Number {
	if r.Forecast.Latch == 0 {
		return Single(r.To)
	}
	return Number{r.To, Byte(r.Forecast.Latch)}
}

// WriteVideo sets some bits of the video port to those of a byte, if that moves no
// pin that is observed. If the video pin is among them it lists the write, if there is room.
type WriteVideo struct {
	leaving
	From      Byte
	Mask      byte
	EndCycles int
}

// SendSPI adds a byte to the stream, if there is room and the bus is free.
type SendSPI struct {
	leaving
	From      Byte
	EndCycles int
}

// ReadSPIStatus reads SPSR, if the stream is open.
type ReadSPIStatus struct {
	leaving
	To         Byte
	ReadCycles int
}

// ReadSPIData reads SPDR, if the stream is open and the last byte is out.
type ReadSPIData struct {
	leaving
	To         Byte
	ReadCycles int
}

// SendPixels gives the USART a byte, if its buffer has room and it is still busy.
type SendPixels struct {
	leaving
	From      Byte
	EndCycles int
}

// ReadUSARTStatus reads UCSRA, if the USART is open and still busy.
type ReadUSARTStatus struct {
	leaving
	To         Byte
	ReadCycles int
}

// Await does the iterations of a poll that find the SPI stream busy, or the USART's
// buffer full, if that is open and they fit the budget. A byte outlasts an iteration,
// so after any iterations the read that follows is not refused.
type Await struct {
	leaving
	USART           bool
	ReadCycles      int // at which the first iteration reads
	IterationCycles int // the way out takes one fewer
}

// MaxAwaitCycles bounds an Await.
const MaxAwaitCycles = 1 << 11

// CountEdge adds to the hits of an edge, for the fuzzer.
type CountEdge struct {
	flagless
	Edge uint16
	Hits uint8 // 1 or MaxHits
}

// NoteComparison tells the fuzzer of two operands.
type NoteComparison struct {
	flagless
	PC   uint16
	A, B Number
}
