package firmware

import "slices"

// warnings are kept so that each is given once, and to a listener who comes late.
type warnings struct {
	arisen   []string
	listener func(string)
}

// OnWarning has the machine call warn, once each, with what the user should
// know but is no fault, such as that the firmware has enabled hardware that is
// not emulated. Warnings that have already arisen are given at once.
func (m *Machine) OnWarning(warn func(warning string)) {
	m.warnings.listener = warn
	for _, warning := range m.warnings.arisen {
		m.warnings.tell(warning)
	}
}

func (m *Machine) warn(warning string) {
	w := &m.warnings
	if !slices.Contains(w.arisen, warning) {
		w.arisen = append(w.arisen, warning)
		w.tell(warning)
	}
}

func (w *warnings) tell(warning string) {
	if w.listener != nil {
		w.listener(warning)
	}
}
