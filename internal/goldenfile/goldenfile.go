// Package goldenfile sets goldie up for text pictures. goldie registers flags,
// so only packages for tests import it.
package goldenfile

import (
	"bytes"
	"testing"

	"github.com/sebdah/goldie/v2"
)

// Suffix ends the name of each golden file.
const Suffix = ".txt"

// In returns a goldie for a folder, which must hold nothing else: -clean deletes it.
func In(tb testing.TB, dir string) *goldie.Goldie {
	return goldie.New(tb, goldie.WithFixtureDir(dir), goldie.WithNameSuffix(Suffix), goldie.WithEqualFn(equalButForLineEnds))
}

// equalButForLineEnds allows for git having converted the golden file.
func equalButForLineEnds(actual, expected []byte) bool {
	return bytes.Equal(actual, bytes.ReplaceAll(expected, []byte("\r\n"), []byte("\n")))
}
