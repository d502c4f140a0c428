package firmware

import (
	"errors"
	"fmt"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/symbols"
	"github.com/vblank/vblank/firmware/internal/watch"
)

// maxListed is the longest array worth reading; longer ones are framebuffers.
const maxListed = 128

// Variables implements [core.Inspector]. It needs an ELF image, and DWARF for
// signs, floats and the parts of a variable.
func (m *Machine) Variables() []core.Variable {
	var all []core.Variable
	for _, v := range m.symbols.Variables() {
		if m.checkInRAM(v) == nil {
			all = appendVariable(all, v.Name, v.Type, v.In(m.chip.RAM()))
		}
	}
	return all
}

// appendVariable gives a line to each number and each array of numbers.
func appendVariable(dst []core.Variable, name string, t *symbols.Type, memory []byte) []core.Variable {
	switch {
	case t.Kind == symbols.Struct:
		for _, f := range t.Fields {
			dst = appendVariable(dst, name+"."+f.Name, f.Type, memory[f.OffsetBytes:])
		}
	case t.Kind == symbols.Array && (t.Len > maxListed || t.SizeBytes > 4*maxListed):
	case t.Kind == symbols.Array && !t.Elem.IsNumber():
		for i := range t.Len {
			dst = appendVariable(dst, fmt.Sprintf("%s[%d]", name, i), t.Elem, memory[i*t.Elem.SizeBytes:])
		}
	default:
		dst = append(dst, core.Variable{Name: name, Value: watch.Format(t, memory)})
	}
	return dst
}

// Watch compiles a numeric expression over the firmware's variables, such as
// "level*1000 + score". The function that it returns gives the value at the
// time of the call, rounded towards zero.
func (m *Machine) Watch(expression string) (func() (int64, error), error) {
	compiled, err := m.compileForNow(expression, watch.CompileNumber)
	if err != nil {
		return nil, err
	}
	return func() (int64, error) {
		value, err := compiled.Eval(m.chip.RAM(), nil)
		number, _ := value.(int64)
		return number, err
	}, nil
}

// Evaluate returns the present value of an expression in the language of
// invariants, such as "ships[0].x" or "lives > 0". That is a bool, an int or a
// float64, or else a []any for an array or a map[string]any for a struct.
func (m *Machine) Evaluate(expression string) (any, error) {
	compiled, err := m.compileForNow(expression, watch.Compile)
	if err != nil {
		return nil, err
	}
	value, err := compiled.Eval(m.chip.RAM(), nil)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", expression, err)
	}
	return watch.Plain(value), nil
}

// Set changes a variable, or a part of one such as "ships[0].x", between frames.
// The value is a number, a bool, or a string with an expression such as
// "GameState::Over". It must fit the variable's type.
//
// Start-up sets every variable anew, so call Set after the first Step. No
// recording holds the change, and code that has the old value in a register misses it.
func (m *Machine) Set(name string, value any) error {
	place, err := m.locate(name)
	if err != nil {
		return err
	}
	if value, err = m.Evaluate(fmt.Sprint(value)); err != nil {
		return err
	}
	if err := store(place.Type, place.In(m.chip.RAM()), value); err != nil {
		return fmt.Errorf("%q: %w", name, err)
	}
	return nil
}

func store(t *symbols.Type, memory []byte, value any) error {
	if !t.IsNumber() {
		return errors.New("an array or a struct is set one part at a time")
	}
	switch value := value.(type) {
	case bool:
		if value {
			return store(t, memory, 1)
		}
		return store(t, memory, 0)
	case int:
		if t.IsReal() {
			return t.SetFloat(memory, float64(value))
		}
		return t.SetInt(memory, int64(value))
	case float64:
		return t.SetFloat(memory, value)
	}
	return fmt.Errorf("%v is not a number", value)
}

// locate returns the place that an expression names now.
func (m *Machine) locate(expression string) (watch.Place, error) {
	compiled, err := m.compileForNow(expression, watch.Compile)
	if err != nil {
		return watch.Place{}, err
	}
	place, err := compiled.Locate(m.chip.RAM())
	if err != nil {
		return place, fmt.Errorf("%q: %w", expression, err)
	}
	return place, nil
}

// A compiler is one of package watch's.
type compiler func(string, *symbols.Table) (*watch.Expression, error)

// compile warns of a variable whose type is not known, since "lives >= 0" would hold at -1.
func (m *Machine) compile(expression string, compile compiler) (*watch.Expression, error) {
	compiled, err := compile(expression, m.symbols)
	if err != nil {
		return nil, err
	}
	for _, v := range compiled.Variables() {
		if v.Type.Guessed {
			m.warn(fmt.Sprintf("the type of %s is not known, so it is read as unsigned; %s", v.Name, v.Type.Remedy))
		}
	}
	return compiled, m.checkInRAM(compiled.Variables()...)
}

// compileForNow is for expressions that have no previous frame to look at.
func (m *Machine) compileForNow(expression string, compile compiler) (*watch.Expression, error) {
	compiled, err := m.compile(expression, compile)
	if err == nil && compiled.LooksBack() {
		err = errors.New("only an invariant can use prev")
	}
	if err != nil {
		return nil, fmt.Errorf("%q: %w", expression, err)
	}
	return compiled, nil
}

func (m *Machine) checkInRAM(variables ...symbols.Variable) error {
	for _, v := range variables {
		if int(v.Address)+v.Type.SizeBytes > m.board.Chip.RAMEnd+1 {
			return fmt.Errorf("%s does not fit in the chip's RAM", v.Name)
		}
	}
	return nil
}
