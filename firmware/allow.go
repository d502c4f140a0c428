package firmware

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/symbols"
	"github.com/vblank/vblank/internal/feedback"
)

// allowances are the faults that the user allows within certain places: functions, files or folders.
type allowances struct {
	places  map[output.FaultKind][]string
	answers map[faultSite]bool // since an allowed fault may recur a million times
}

type faultSite struct {
	kind output.FaultKind
	pc   uint32
}

// allowFaults decides which faults the machine checks. An entry is a kind, or "kind in place".
func (m *Machine) allowFaults(entries []string) error {
	if m.settings.Sanitize {
		m.spec.Invariants = append(m.spec.Invariants, sanitizerFaults...)
	}
	m.faults.allowances = allowances{map[output.FaultKind][]string{}, map[faultSite]bool{}}
	known := core.Names(slices.Concat(faultsOf(m.board), sanitizerFaults))
	for _, entry := range entries {
		kind, place, isLocal := strings.Cut(strings.TrimSpace(entry), " in ")
		switch {
		case !slices.Contains(known, kind):
			return fmt.Errorf(`allow: %s has no fault %q; choose from %s, alone or as "KIND in FUNCTION", "KIND in FILE" or "KIND in FOLDER/"`, m.board.Name, kind, strings.Join(known, ", "))
		case !isLocal:
			m.spec.Invariants = slices.DeleteFunc(m.spec.Invariants, func(l core.Label) bool { return l.Name == kind && !m.invariants.has(l) })
		case kind == noPicture || kind == noFlashData || kind == feedback.Stuck || slices.Contains(core.Names(m.board.Faults()), kind):
			return fmt.Errorf("allow: %s does not happen in one function, so it can only be allowed everywhere", kind)
		default:
			m.allowWithin(output.FaultKind(kind), strings.TrimSpace(place))
		}
	}
	return nil
}

// has tells a user's invariant from a fault of the same name.
func (in *invariants) has(label core.Label) bool {
	return slices.ContainsFunc(in.list, func(each *invariant) bool { return each.name == label.Name && each.source == label.About })
}

func (m *Machine) allowWithin(kind output.FaultKind, place string) {
	places := m.faults.allowances.places
	places[kind] = append(places[kind], place)
	if !m.hasFunction(place) && !slices.ContainsFunc(m.symbols.Lines(), func(l symbols.Line) bool { return pathHolds(place, l.File) }) {
		// No error: one build in a bisection may lack it.
		m.warn(fmt.Sprintf("allow: the image has no function, file or folder %q, so no %s is allowed there", place, kind))
	}
}

func (m *Machine) hasFunction(name string) bool {
	return len(m.symbols.Entries(name)) > 0 || len(m.symbols.InlinedRanges(name)) > 0
}

// allows reports whether a fault at an instruction is to be passed over.
func (m *Machine) allows(kind output.FaultKind, pc uint32) bool {
	a := &m.faults.allowances
	site := faultSite{kind, pc}
	allowed, ok := a.answers[site]
	if !ok {
		allowed = !m.spec.Checks(string(kind)) || slices.ContainsFunc(a.places[kind], func(place string) bool { return m.isWithin(pc, place) })
		a.answers[site] = allowed
	}
	return allowed
}

// isWithin reports whether an instruction belongs to a place, or is inlined there.
func (m *Machine) isWithin(pc uint32, place string) bool {
	if f, ok := m.symbols.FunctionAt(pc); ok && f.Linkage == place {
		return true
	}
	return slices.ContainsFunc(m.symbols.Source(pc), func(l symbols.SourceLine) bool { return l.Function == place || pathHolds(place, l.File) })
}

// pathHolds reports whether a place is the end of a file's path or, with a closing slash, folders along it.
// Where the path starts differs from one machine to the next.
func pathHolds(place, file string) bool {
	file = "/" + strings.ReplaceAll(file, `\`, "/")
	if strings.HasSuffix(place, "/") {
		return strings.Contains(file, path.Join("/", place)+"/") && place != "/"
	}
	return strings.HasSuffix(file, path.Join("/", place))
}
