package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// refuseToOverwrite guards a command's input files against a slip in -o.
func refuseToOverwrite(out string, inputs ...string) error {
	outInfo, err := os.Stat(out)
	for _, input := range inputs {
		if info, inputErr := os.Stat(input); err == nil && inputErr == nil && os.SameFile(info, outInfo) {
			return fmt.Errorf("%s is an input of this command; write to another file", out)
		}
	}
	return nil
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}
