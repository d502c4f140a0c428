package explore

import (
	"slices"

	"github.com/vblank/vblank/core"
)

// An audit finds the checks that none of several machines ever reached.
type audit struct {
	started   bool
	unchecked []core.Violation
}

func (a audit) and(other audit) audit {
	switch {
	case !a.started:
		return other
	case !other.started:
		return a
	}
	a.unchecked = slices.DeleteFunc(slices.Clone(a.unchecked), func(v core.Violation) bool {
		return !slices.ContainsFunc(other.unchecked, func(o core.Violation) bool { return o.Name == v.Name })
	})
	return a
}

func (w *worker) audit() audit {
	all := w.closed
	for _, m := range w.machines {
		all = all.and(audit{started: true, unchecked: core.Unchecked(m)})
	}
	return all
}

// Unchecked returns a violation for each check that no frame of the search has reached.
func (s *Search) Unchecked() []core.Violation {
	var all audit
	for _, w := range s.workers {
		all = all.and(w.audit())
	}
	return all.unchecked
}
