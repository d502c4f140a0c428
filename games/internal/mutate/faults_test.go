package mutate

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFaultsAreThoseOfTheCleanStep(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go tool")
	}
	faults, err := Faults("testdata/toy", 1)
	require.NoError(t, err)
	planted := map[string]string{}
	var listed []string
	for _, fault := range faults {
		listed = append(listed, fault.String())
		planted[fault.New], err = fault.plant()
		require.NoError(t, err)
	}
	assert.ElementsMatch(t, []string{
		`toy.go:5:37: "7" becomes "(7 + 1)"`,
		`toy.go:5:37: "7" becomes "(7 - 1)"`,
		`toy.go:18:3: "s.fall()" becomes ""`,
		`toy.go:24:9: "<" becomes "<="`,
		`toy.go:25:3: "s.y++" becomes ""`,
		`toy.go:25:6: "++" becomes "--"`,
	}, listed)
	assert.Contains(t, planted["<="], "if s.y <= floor {")

	again, err := Faults("testdata/toy", 1)
	require.NoError(t, err)
	assert.Equal(t, faults, again)
	other, err := Faults("testdata/toy", 2)
	require.NoError(t, err)
	assert.NotEqual(t, faults, other)
}

func TestAListKeepsFaultsToItsFunctionsAndTheirConstants(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go tool")
	}
	for function, want := range map[string]int{"Step": 1, "fall": 5, "toy.go": 6} {
		faults, err := Faults("testdata/toy", 1, function)
		require.NoError(t, err)
		assert.Len(t, faults, want, function)
	}
	_, err := Faults("testdata/toy", 1, "renamed")
	assert.ErrorContains(t, err, "renamed")
}
