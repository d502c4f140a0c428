package firmware

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr/isa"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/avr/trace"
	"github.com/vblank/vblank/firmware/internal/snapshot"
	"github.com/vblank/vblank/firmware/internal/symbols"
	"github.com/vblank/vblank/internal/probe"
	"github.com/vblank/vblank/internal/watch"
)

// A debugProbe is a check that judges nothing. It follows calls, and notes where violations arise.
type debugProbe struct {
	machine      *Machine
	calls        *trace.CallStack
	followsCalls bool
	watchpoints  []probe.Access
	failing      []bool // for each of the user's invariants, when it was last checked

	// These last for one step.
	isTracing      bool
	faults         []probe.Fault
	hasStopped     bool
	mayHaveStopped bool
}

func (m *Machine) attach(stops probe.Stops) probe.Probe {
	p := &debugProbe{machine: m, calls: trace.NewCallStack(m.chip.CPU()), watchpoints: stops.Watchpoints, failing: make([]bool, len(m.invariants.list))}
	stop := func() { p.hasStopped = true }
	for _, address := range stops.Breakpoints {
		m.chip.Trap(address, stop)
	}
	m.chip.TrapAccesses(stops.Watchpoints, stop)
	m.checks = append(m.checks, p)
	return p
}

// attachedProbe returns nil if there is none.
func (m *Machine) attachedProbe() *debugProbe {
	for _, c := range m.checks {
		if p, ok := c.(*debugProbe); ok {
			return p
		}
	}
	return nil
}

// noteMoment is told when the frame's latest violation arose.
func (m *Machine) noteMoment(moment output.Moment) {
	if p := m.attachedProbe(); p != nil {
		p.note(m.frame.Violations[len(m.frame.Violations)-1], moment)
	}
}

func (p *debugProbe) note(v core.Violation, moment output.Moment) {
	in := &p.machine.invariants
	fault := probe.Fault{Violation: v, Step: moment.Step}
	index := slices.IndexFunc(in.list, func(each *invariant) bool { return each.name == v.Name })
	fault.IsOngoing = index >= 0 && p.failing[index]
	p.hasStopped = p.hasStopped || !fault.IsOngoing
	switch {
	case !p.isTracing:
		return
	case index < 0:
		fault.Stack = p.machine.stackAt(moment.PC, moment.Calls)
	default:
		for _, read := range in.list[index].Reads(in.view(in.now), in.view(in.before)) {
			if !read.IsPrevious && !read.InEEPROM {
				fault.Suspects = append(fault.Suspects, place{read})
			}
		}
	}
	p.faults = append(p.faults, fault)
}

func (p *debugProbe) powerOn() { p.calls.Reset() }

func (p *debugProbe) finish(frame *core.Frame) {
	m := p.machine
	stack := probe.Span{Address: int(m.chip.LowestStack()) + 1, SizeBytes: len(m.chip.RAM())}
	isOnStack := func(watched probe.Access) bool { return watched.Overlaps(stack) }
	p.mayHaveStopped = p.hasStopped || slices.ContainsFunc(p.watchpoints, isOnStack)
	p.hasStopped = false
	if m.invariants.hasNow {
		for i, each := range m.invariants.list {
			p.failing[i] = slices.ContainsFunc(frame.Violations, func(v core.Violation) bool { return v.Name == each.name })
		}
	}
}

func (p *debugProbe) snapshot(dst []byte) []byte {
	return snapshot.AppendList(p.calls.Snapshot(dst), p.failing)
}

func (p *debugProbe) restore(r *snapshot.Reader) {
	p.calls.Restore(r)
	snapshot.ReadList(r, &p.failing)
}

func (p *debugProbe) MayHaveStopped() bool { return p.mayHaveStopped }

func (p *debugProbe) Trace(in core.Input) *probe.Trace {
	steps := p.play(in, 0, 0).Steps
	return &probe.Trace{Steps: steps, Faults: p.faults}
}

func (p *debugProbe) States(in core.Input, first, end int) (states []probe.State) {
	for _, state := range p.play(in, first, end).States {
		state.Stack = func() probe.Stack { return p.machine.stackAt(state.PC, state.Calls) }
		states = append(states, state.State)
	}
	return states
}

func (p *debugProbe) play(in core.Input, firstState, endState int) *trace.History {
	p.faults = nil
	p.isTracing = true
	defer func() { p.isTracing = false }()
	return p.machine.chip.Record(p.calls, firstState, endState, func() { p.machine.Step(in) })
}

func (p *debugProbe) FollowCalls() {
	p.machine.chip.AddTool(p.calls, 0)
	p.followsCalls = true
}

func (p *debugProbe) Cover() probe.Coverage { return &coverage{p.machine, p.machine.chip.Cover()} }

type coverage struct {
	machine *Machine
	counts  *trace.Coverage
}

func (c *coverage) Instructions() []probe.Instruction {
	instructions := c.counts.Instructions()
	for i := range instructions {
		instructions[i].Source = c.machine.callsAt(instructions[i].Address)
		describe(&instructions[i], c.machine.chip.Flash())
	}
	return instructions
}

// describe adds what an instruction's opcode says.
func describe(counted *probe.Instruction, flash []byte) {
	var code [4]byte
	copy(code[:], flash[min(int(counted.Address), len(flash)):])
	in := isa.Decode(uint16(counted.Address/2), binary.LittleEndian.Uint16(code[:]), binary.LittleEndian.Uint16(code[2:]))
	switch in.Op {
	case isa.BRBS, isa.BRBC, isa.RJMP, isa.JMP:
		counted.Target = 2 * uint32(in.K)
	case isa.LDI, isa.MOV, isa.MOVW, isa.EOR, isa.INC, isa.DEC, isa.BLD, isa.SUBI, isa.SBCI, isa.ADIW, isa.ADD, isa.ADC:
		counted.Prepares = true
	case isa.BSET:
		counted.Prepares = in.R == isa.FlagT
	default:
	}
}

func (p *debugProbe) Flash() []byte { return p.machine.chip.Flash() }

func (p *debugProbe) Locate(expression string) (probe.Place, error) {
	found, err := p.machine.variables.Locate(expression)
	if found.InEEPROM {
		return nil, fmt.Errorf("%q is not in RAM", expression)
	}
	return place{found}, err
}

// stackAt names an instruction and the calls that led to it, up to main.
func (m *Machine) stackAt(pc uint32, calls []output.Call) probe.Stack {
	stack := m.callsAt(pc)
	for _, call := range slices.Backward(calls) {
		if stack[len(stack)-1].Function == "main" && call.Vector == 0 {
			break
		}
		callers := m.callsAt(call.Site)
		if call.Vector != 0 {
			callers[0].Interrupt = m.board.Chip.Vectors[call.Vector]
		}
		stack = append(stack, callers...)
	}
	return stack
}

// callsAt returns the function that holds an address, after those that are inlined there.
func (m *Machine) callsAt(address uint32) (stack probe.Stack) {
	for _, line := range m.symbols.Source(address) {
		function := cmp.Or(m.nameInSource(line.Function), probe.NameByAddress(address))
		stack = append(stack, probe.Call{Function: function, File: line.File, Line: line.Number, Address: address})
	}
	return stack
}

// nameInSource undoes what the ISR macro does to the name of a handler.
func (m *Machine) nameInSource(function string) string {
	var vector int
	if _, err := fmt.Sscanf(function, "__vector_%d", &vector); err == nil && vector >= 0 && vector < len(m.board.Chip.Vectors) {
		return m.board.Chip.Vectors[vector] + "_vect"
	}
	return function
}

// A place is a [probe.Place].
type place struct{ watch.Place }

func (p place) Name() string { return p.Place.Name }

func (p place) Span() probe.Span { return probe.Span{Address: p.Address, SizeBytes: p.Type.SizeBytes} }

func (p place) IsWrittenBy(step probe.Step) bool {
	if !step.Access().Matches(probe.Access{Span: p.Span(), Use: probe.Write}) {
		return false
	}
	if !p.Type.IsNumber() || p.Type.Bits == 8*p.Type.SizeBytes {
		return true
	}
	changed := make([]byte, p.Type.SizeBytes)
	changed[max(int(step.DataAddress)-p.Address, 0)] = step.ChangedBits
	return p.Type.Int(changed) != 0
}

func (p place) PartAt(address int) probe.Place {
	part := p.Type.PartAt(max(address-p.Address, 0))
	return place{watch.Place{Name: p.Name() + part.Name, Address: p.Address + part.OffsetBytes, Type: part.Type}}
}

func (p place) Format(data []byte) string {
	memory := watch.Memory{RAM: data}
	text := watch.Format(p.Type, p.In(memory))
	if p.Type.Kind == symbols.Struct && p.Type.Remedy != "" {
		return fmt.Sprintf("%s (not whole: %s)", text, p.Type.Remedy)
	}
	if p.Type.Kind > symbols.Signed {
		return text
	}
	value := p.Type.Int(p.In(memory))
	if name, isNamed := p.Type.Enumerators[value]; isNamed {
		return fmt.Sprintf("%s (%s)", text, name)
	}
	if p.Type.Pointer {
		return fmt.Sprintf("0x%04x", value)
	}
	return text
}
