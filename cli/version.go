package cli

import (
	"runtime/debug"

	"github.com/vblank/vblank/firmware"
)

const modulePath = "github.com/vblank/vblank"

// version is what --version prints after the program's name.
func version() string {
	return buildVersion() + "\nfirmware runs on " + firmware.Engine()
}

// buildVersion names the module's version and, if Go stamped it, the commit.
func buildVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	text := info.Main.Version
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			text += ", commit " + setting.Value
		}
	}
	return text
}
