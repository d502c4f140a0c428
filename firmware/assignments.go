package firmware

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/vblank/vblank/core"
)

// The option "set.N" holds the assignments made before frame N, one a line.
const (
	assignmentPrefix = "set."
	assignmentSign   = " := "
)

// WithAssignment returns a setup whose machine calls [Machine.Set] before a
// frame. A recording holds its setup, so the change is made in every replay.
func WithAssignment(setup core.Setup, frame int, name string, value any) core.Setup {
	options := map[string]string{}
	maps.Copy(options, setup.Options)
	options[assignmentPrefix+strconv.Itoa(frame)] += fmt.Sprint(name, assignmentSign, value, "\n")
	setup.Options = options
	return setup
}

// readAssignments returns the options' assignments by frame.
func readAssignments(options map[string]string) (map[int]string, error) {
	byFrame := map[int]string{}
	for key, lines := range options {
		digits, isAssignment := strings.CutPrefix(key, assignmentPrefix)
		if !isAssignment {
			continue
		}
		frame, err := strconv.Atoi(digits)
		if err != nil {
			return nil, fmt.Errorf("%s: expected the number of a frame after %q", key, assignmentPrefix)
		}
		byFrame[frame] = lines
	}
	return byFrame, nil
}

// assign makes the assignments that are due. Another build may lack a variable,
// and then plays on without the change.
func (m *Machine) assign() {
	for line := range strings.Lines(m.assignments[m.frameNumber]) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), assignmentSign)
		if err := m.Set(name, value); err != nil {
			m.warn(fmt.Sprintf("the recording sets a variable before frame %d, which cannot be done here: %v", m.frameNumber, err))
		}
	}
}
