package golden

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/replay"
)

// remarks says how the machine is not the recorded one, so that the wrong game
// data is not taken for a bug.
func remarks(recorded, actual replay.Header, framesDiffer bool) []string {
	was, is := recorded.Setup, actual.Setup
	switch {
	case isOtherTarget(was, is):
		return []string{fmt.Sprintf("this is another target: recorded on %s, replayed on %s", was, is)}
	case was.Board != is.Board:
		return []string{fmt.Sprintf("this is another board: recorded on %s, replayed on %s", was.Board, is.Board)}
	}
	var found []string
	if was.ImageSHA256 != is.ImageSHA256 {
		found = append(found, fmt.Sprintf("this is another firmware image: recorded on %s (SHA-256 %.12s), replayed on %s (%.12s)", was.Target, was.ImageSHA256, is.Target, is.ImageSHA256))
	}
	if was.FlashDataSHA256 != is.FlashDataSHA256 {
		found = append(found, fmt.Sprintf("this is other flash data: recorded with SHA-256 %.12s, replayed with %.12s", cmp.Or(was.FlashDataSHA256, "none"), cmp.Or(is.FlashDataSHA256, "none")))
	}
	for _, name := range changedOptions(was.Options, is.Options) {
		found = append(found, fmt.Sprintf("the setting %s was %s when recorded, and is now %s", name, cmp.Or(was.Options[name], "unset"), cmp.Or(is.Options[name], "unset")))
	}
	if was.TimeoutCycles != is.TimeoutCycles {
		found = append(found, fmt.Sprintf("the setting timeout_cycles was %d when recorded, and is now %d", was.TimeoutCycles, is.TimeoutCycles))
	}
	// The emulator keeps its old behaviour for old recordings where it can.
	if recorded.Revision != actual.Revision && (framesDiffer || !is.IsFirmware()) {
		found = append(found, fmt.Sprintf("this is another behaviour revision: recorded under %d, replayed under %d, so frames may differ on purpose", recorded.Revision, actual.Revision))
	}
	return found
}

func isOtherTarget(was, is core.Setup) bool {
	return was.IsFirmware() != is.IsFirmware() || !is.IsFirmware() && was.String() != is.String()
}

func changedOptions(was, is map[string]string) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return was[name] == is[name] })
}
