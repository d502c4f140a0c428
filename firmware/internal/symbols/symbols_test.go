package symbols

import (
	"debug/dwarf"
	"debug/elf"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func greeter(t *testing.T) *Table {
	file, err := elf.Open("../../testdata/greeter.elf")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, file.Close()) })
	return Read(file)
}

func TestCodeIsNamedDemangledWithItsLine(t *testing.T) {
	table := greeter(t)
	entries := table.Entries("Port::say")
	require.Len(t, entries, 1)
	assert.Equal(t, entries, table.Entries("_ZN4Port3sayEPKc"))
	assert.Equal(t, "Port::say (greeter.cpp:39)", table.Describe(entries[0]))
	assert.Equal(t, "0x7000", table.Describe(0x7000))

	f, ok := table.FunctionAt(entries[0] + 2)
	require.True(t, ok)
	after, _ := table.FunctionAt(f.End)
	assert.NotEqual(t, f, after)
}

func TestVariablesByName(t *testing.T) {
	table := greeter(t)
	for _, name := range []string{"lives", "captain", "red::goals", "letters"} {
		v, err := table.Variable(name)
		require.NoError(t, err)
		assert.Equal(t, 1, v.Type.SizeBytes, name)
	}
	_, err := table.Variable("goals")
	require.ErrorContains(t, err, `2 variables are named "goals": write blue::goals or red::goals`)
	_, err = table.Variable("saved")
	assert.ErrorContains(t, err, `no variable "saved" in RAM`, "it is in EEPROM")
}

func TestWithoutDWARFOnlySizesAreKnown(t *testing.T) {
	table := greeter(t)
	table.declarations = func() declarations { return declarations{} }
	lives, err := table.Variable("lives")
	require.NoError(t, err)
	assert.EqualValues(t, 254, lives.Type.Int([]byte{0xFE}))
	grid, err := table.Variable("grid")
	require.NoError(t, err)
	assert.Equal(t, 6, grid.Type.Len)
}

func TestDWARFThatEndsInsideANumber(t *testing.T) {
	unit := []byte{8, 0, 0, 0, 2, 0, 0, 0, 0, 0, 4, 0x80}
	data, err := dwarf.New([]byte{0}, nil, nil, unit, nil, nil, nil, nil)
	require.NoError(t, err)
	info := newDebugInfo(data)
	assert.Empty(t, info.readDeclarations(nil).variables)
	assert.Empty(t, info.readLines())
	assert.Empty(t, info.readCalls())
}

func TestWithoutSymbols(t *testing.T) {
	table := Read(nil)
	assert.Equal(t, "0x0010", table.Describe(16))
	_, err := table.Variable("lives")
	assert.ErrorContains(t, err, "the image has no symbols")
}
