package firmware

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr"
)

// allowances are the faults that the user allows within certain functions.
type allowances struct {
	functions map[avr.FaultKind][]string
	answers   map[faultSite]bool // since an allowed fault may recur a million times
}

type faultSite struct {
	kind avr.FaultKind
	pc   uint32
}

// allowFaults decides which faults the machine checks. An entry is a kind, or "kind in function".
func (m *Machine) allowFaults(entries []string) error {
	if value := m.setup.Options["sanitize"]; !slices.Contains([]string{"", "0", "1"}, value) {
		return fmt.Errorf(`sanitize: %q is neither "1" nor "0"`, value)
	}
	if m.sanitizes() {
		m.spec.Invariants = append(m.spec.Invariants, sanitizerFaults...)
	}
	m.faults.allowances = allowances{map[avr.FaultKind][]string{}, map[faultSite]bool{}}
	known := core.Names(slices.Concat(faultsOf(m.board), sanitizerFaults))
	for _, entry := range entries {
		kind, function, isLocal := strings.Cut(strings.TrimSpace(entry), " in ")
		switch {
		case !slices.Contains(known, kind):
			return fmt.Errorf(`allow: %s has no fault %q; choose from %s, alone or as "KIND in FUNCTION"`, m.board.Name, kind, strings.Join(known, ", "))
		case !isLocal:
			m.spec.Invariants = slices.DeleteFunc(m.spec.Invariants, func(l core.Label) bool { return l.Name == kind && !m.invariants.has(l) })
		case kind == noPicture || slices.Contains(core.Names(m.board.Faults()), kind):
			return fmt.Errorf("allow: %s does not happen in one function, so it can only be allowed everywhere", kind)
		default:
			m.allowWithin(avr.FaultKind(kind), strings.TrimSpace(function))
		}
	}
	return nil
}

// has tells a user's invariant from a fault of the same name.
func (in *invariants) has(label core.Label) bool {
	return slices.ContainsFunc(in.list, func(each *invariant) bool { return each.name == label.Name && each.source == label.About })
}

func (m *Machine) allowWithin(kind avr.FaultKind, function string) {
	functions := m.faults.allowances.functions
	functions[kind] = append(functions[kind], function)
	if len(m.symbols.Entries(function)) == 0 && len(m.symbols.InlinedRanges(function)) == 0 {
		// No error: one build in a bisection may lack it.
		m.warn(fmt.Sprintf("allow: the image has no function %q, so no %s is allowed there", function, kind))
	}
}

// allows reports whether a fault at an instruction is to be passed over.
func (m *Machine) allows(kind avr.FaultKind, pc uint32) bool {
	a := &m.faults.allowances
	site := faultSite{kind, pc}
	allowed, ok := a.answers[site]
	if !ok {
		allowed = !m.spec.Checks(string(kind)) || m.isWithin(pc, a.functions[kind])
		a.answers[site] = allowed
	}
	return allowed
}

// isWithin reports whether an instruction belongs to one of some functions, inlined or not.
func (m *Machine) isWithin(pc uint32, functions []string) bool {
	if len(functions) == 0 {
		return false
	}
	for _, call := range m.symbols.InlinedAt(pc) {
		if slices.Contains(functions, call.Function) {
			return true
		}
	}
	f, ok := m.symbols.FunctionAt(pc)
	return ok && (slices.Contains(functions, f.Name) || slices.Contains(functions, f.Linkage))
}
