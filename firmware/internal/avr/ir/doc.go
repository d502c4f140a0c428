// Package ir is the intermediate form of the emulator's fast path.
//
// [Translate] turns instructions into a [Block]: a straight line of typed
// operations, with side exits. Each pass over a block has its own file:
//
//	build.go     follows the instructions, and gives each its operation
//	loops.go     lets a shift loop, a delay or a poll skip its laps
//	trace.go     adds what a fuzzer wants to know
//	fuse.go      joins the bytes of wide arithmetic, and runs of pushes or pops
//	budget.go    places the checks that the cycles fit
//	liveness.go  finds the flags that anything can see
//
// A [Backend] executes blocks on a [State].
//
// Blocks only compute. They leave all else to the reference path, by stopping
// before the instruction with the state exactly as it is there. An operation
// that finds a case it does not cover, such as a pointer outside SRAM, stops in
// the same way, having changed nothing. Each stretch of a block runs only if it
// takes fewer cycles than the budget, so no event can fall inside or at the end of one.
// In a precise block the last instruction may overrun, as on the reference path,
// if no event can change what it does.
//
// Code addresses are in words.
package ir
