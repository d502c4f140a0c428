package ir

import "math"

// A Backend executes blocks.
type Backend interface {
	// State returns the state that Run works on.
	State() *State
	// Add makes blocks runnable. After an error the back end must not be used.
	Add(blocks []*Block) error
	// Run goes from block to block. It reports true if it stopped at an instruction
	// that it leaves to the reference path, and false if it only lacks a block.
	Run() (stopped bool)
}

// Data is the registers, I/O and SRAM. It spans every 16-bit address, and the
// word there, so that indexing it needs no bounds check.
type Data = [1<<16 + 8]byte

// A Layout is what never changes about a chip and its program.
type Layout struct {
	RAMStart, RAMEnd uint16
	ProgramWords     int
	Flash            []byte

	// Stores through a pointer are refused in the WatchedBytes from WatchedStart, so that a debugger sees them.
	WatchedStart, WatchedBytes uint16

	// SPMControl is the address of the register whose lowest bit turns LPM away from flash.
	SPMControl uint16
	// SPIStatus and SPIData are the addresses of SPSR and SPDR.
	SPIStatus, SPIData uint16
	// VideoPort and VideoPins are the addresses of the video pin's PORT and PIN, or zero.
	VideoPort, VideoPins uint16
	VideoMask            byte
	// ShifterStatus and ShifterData are the addresses of UCSRA and UDR, or zero unless a USART has the video pin.
	ShifterStatus, ShifterData uint16
}

// State is all that blocks read and write.
type State struct {
	Data      *Data
	Feedback  *Feedback // for blocks that trace
	Forecasts *Forecasts

	// BudgetCycles counts down. Only precise blocks take it to zero or below.
	BudgetCycles int64
	BudgetEnd    uint64 // the cycle at which it is zero

	PC       uint16 // in the program
	SP       uint16 // in SRAM
	LastLoad uint16 // the address last read through a pointer
	Status   byte
	FirstLap bool // is set on stopping at such a Point, and never cleared

	Forbidden    byte   // the flags that only the reference path may set
	StackFloor   uint16 // in SRAM: the lowest SP that a push may leave
	StackCeiling uint16 // at most the end of SRAM: the highest SP that a return may leave

	Resume  Resume
	Stream  Stream
	Video   Video
	Shifter Shifter
}

// Resume lets blocks end an interrupt handler and go on with the main program. They
// do so once, and only if the handler has spent no cycles of the stream in polls.
type Resume struct {
	StackCeiling uint16 // of the main program; zero forbids it, and is what ending the handler leaves
	At           int64  // when the handler ended, in cycles from the end of the budget
}

// Video stands in for the port that has the video pin.
type Video struct {
	Count, Limit int32 // of Writes; with a limit of zero, blocks leave the port alone
	Observed     byte  // the pins whose edges have consequences
	Writes       [256]VideoWrite
}

// A Shifter stands in for a USART that is sending pixels without a pause. Its times are those of a Stream.
type Shifter struct {
	Count, Limit int32 // of Bytes; a limit of zero closes it
	ByteCycles   int64
	EmptyAt      int64          // from when the buffer has room
	EndAt        int64          // when the last byte is out
	SpinCycles   int64          // spent in polls from their third lap on
	Status       byte           // UCSRA without the flag for room
	Bytes        [64]VideoWrite // each with the time at which it starts
}

// ShifterEmpty is the flag in UCSRA that says that the buffer has room.
const ShifterEmpty = 0x20

// A VideoWrite is a write to the video pin's port, or a byte for the USART.
type VideoWrite struct {
	At       int32 // in cycles from the end of the budget
	LastLoad uint16
	Value    byte
}

// A Stream stands in for the SPI master while it sends bytes that nothing answers.
// Its times are cycles from the end of the budget, so the present is negative.
type Stream struct {
	Count, Limit int64 // of Bytes; a limit of zero closes the stream
	ByteCycles   int64
	EndAt        int64 // when the last byte is out
	EarlierEndAt int64 // when the one before it was
	FlagAt       int64 // from when SPSR shows that a byte is out, or Never
	SpinCycles   int64 // spent in polls from their third lap on
	Status       byte  // SPSR without that flag
	Seen         byte  // the flag, if the last read of SPSR showed it
	Bytes        [StreamBytes]byte
}

// Facts about a stream.
const (
	StreamBytes = 1024
	Never       = math.MaxInt32

	SPIDone        = 0x80 // the flag in SPSR
	SPIReply       = 0xFF // what SPDR reads
	SPIPauseCycles = 2    // from the end of a byte until the next can be written
)
