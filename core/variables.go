package core

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"unsafe"
)

// maxListed is the longest array worth reading; longer ones are framebuffers and EEPROM.
const maxListed = 128

// Variables implements [Inspector]. It lists the state's fields, exported or not.
func (m *GameMachine[S]) Variables() []Variable {
	return appendVariables(nil, "", reflect.ValueOf(m.State()).Elem())
}

func appendVariables(dst []Variable, name string, v reflect.Value) []Variable {
	// Reflection will not call String on an unexported field, but will on its address.
	value := reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem().Interface()
	_, describesItself := value.(fmt.Stringer)
	switch {
	case describesItself:
	case v.Kind() == reflect.Struct:
		for field, member := range v.Fields() {
			dst = appendVariables(dst, memberName(name, field.Name), member)
		}
		return dst
	case v.Kind() == reflect.Array && v.Len() > maxListed:
		return dst
	case v.Kind() == reflect.Array && v.Type().Elem().Kind() > reflect.Uint64:
		for i := range v.Len() {
			dst = appendVariables(dst, elementName(name, i), v.Index(i))
		}
		return dst
	}
	return append(dst, Variable{Name: name, Value: fmt.Sprint(value)})
}

func memberName(parent, member string) string {
	if parent == "" {
		return member
	}
	return parent + "." + member
}

func elementName(array string, index int) string { return array + "[" + strconv.Itoa(index) + "]" }

// maxStateNumbers is the most numbers in an array that is not taken for a buffer.
const maxStateNumbers = 256

// stateLister finds the variables of a game's state.
type stateLister struct {
	selection     StateSelection
	pictureOffset uintptr
	variables     []StateVariable
}

// stateVariables lists the state's numbers, apart from the picture and other buffers.
func (m *GameMachine[S]) stateVariables(selection StateSelection) []StateVariable {
	l := stateLister{selection: selection, pictureOffset: math.MaxInt}
	if m.game.Picture != nil {
		state := new(*m.State())
		picture := unsafe.SliceData(m.game.Picture(state).Bits)
		l.pictureOffset = uintptr(unsafe.Pointer(picture)) - uintptr(unsafe.Pointer(state))
	}
	l.add("", reflect.TypeFor[S](), 0)
	return l.variables
}

func (l *stateLister) add(name string, t reflect.Type, offset uintptr) {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Name != "_" {
				l.add(memberName(name, field.Name), field.Type, offset+field.Offset)
			}
		}
	case reflect.Array:
		numbers := numbersIn(t)
		isBuffer := numbers > maxStateNumbers || numbers > 0 && offset == l.pictureOffset
		if isBuffer && !l.selection.Keeps(name, false) {
			return
		}
		for i := range t.Len() {
			l.add(elementName(name, i), t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
	default:
		if l.selection.Keeps(name, true) {
			l.variables = append(l.variables, StateVariable{Name: name, Kind: kindOf(t), OffsetBytes: int(offset), Bits: 8 * int(t.Size())})
		}
	}
}

// numbersIn counts the numbers in an array of any dimensions. An array of structs has none.
func numbersIn(t reflect.Type) int {
	switch t.Kind() {
	case reflect.Struct:
		return 0
	case reflect.Array:
		return t.Len() * numbersIn(t.Elem())
	}
	return 1
}

func kindOf(t reflect.Type) NumberKind {
	switch {
	case t.Kind() == reflect.Bool:
		return Boolean
	case t.Kind() <= reflect.Int64:
		return Signed
	}
	return Unsigned
}
