package core

// An Auditor is a machine that can tell when the frames that it ran proved
// nothing, as when firmware never showed a picture.
type Auditor interface {
	// Unchecked returns a violation for each check that no frame has reached
	// since the machine was opened. Restore forgets none of those frames. Ask
	// when a run is over, and fail it if there is any. Where several machines
	// shared a run, a check is unreached only if all of them name it.
	Unchecked() []Violation
}

// Unchecked returns what m says as an [Auditor], or nothing if it is not one.
func Unchecked(m Machine) []Violation {
	if auditor, ok := m.(Auditor); ok {
		return auditor.Unchecked()
	}
	return nil
}
