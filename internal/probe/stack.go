package probe

import (
	"fmt"
	"strings"
)

// A Stack is the calls under way, innermost first, inlined ones included.
type Stack []Call

// A Call is a function, and the line that it has got to. Without symbols,
// Function is an address; without debugging information, File is empty.
type Call struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Address  uint32 `json:"address"`
	// Interrupt names the vector, if this function did not call the one before it but was interrupted.
	Interrupt string `json:"interrupted_by,omitempty"`
}

// NameByAddress stands in for the name of a function that has no symbol.
func NameByAddress(address uint32) string { return fmt.Sprintf("0x%04x", address) }

// IsNameless reports whether the function has no symbol.
func (c Call) IsNameless() bool { return c.Function == NameByAddress(c.Address) }

func (c Call) String() string {
	switch {
	case c.Line > 0:
		return fmt.Sprintf("%s (%s:%d)", c.Function, c.File[strings.LastIndexAny(c.File, `/\`)+1:], c.Line)
	case c.IsNameless():
		return c.Function
	}
	return fmt.Sprintf("%s (%s)", c.Function, NameByAddress(c.Address))
}

// Lines words the stack as Valgrind does. It leaves out the middle of one that
// a runaway recursion has made long.
func (s Stack) Lines() (lines []string) {
	const innermostShown, outermostShown = 16, 8
	for i, call := range s {
		switch hidden := len(s) - innermostShown - outermostShown; {
		case hidden > 1 && i == innermostShown:
			lines = append(lines, fmt.Sprintf("... %d more calls", hidden))
		case hidden > 1 && i > innermostShown && i < innermostShown+hidden:
		case i == 0:
			lines = append(lines, "at "+call.String())
		case call.Interrupt != "":
			lines = append(lines, fmt.Sprintf("by the %s interrupt, in %s", call.Interrupt, call))
		default:
			lines = append(lines, "by "+call.String())
		}
	}
	return lines
}
