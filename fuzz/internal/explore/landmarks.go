package explore

import (
	"math/bits"

	"github.com/vblank/vblank/core"
)

// Landmarks appends the landmarks of a machine's last frame to dst. Where the
// machine names none, the look of its picture has to do.
func Landmarks(m core.Machine, frame *core.Frame, dst []core.Landmark) []core.Landmark {
	if guide, ok := m.(core.Guide); ok {
		if all := guide.Landmarks(dst); len(all) > len(dst) {
			return all
		}
	}
	return append(dst, core.Landmark{Key: brightnessKey(frame.Picture)})
}

// brightnessKey hashes roughly how bright each of four bands of a picture is.
func brightnessKey(picture core.Picture) uint64 {
	var bands [4]int
	for band := range bands {
		lit := 0
		for _, pixels := range picture.Bits[len(picture.Bits)*band/len(bands) : len(picture.Bits)*(band+1)/len(bands)] {
			lit += bits.OnesCount8(pixels)
		}
		bands[band] = bits.Len(uint(lit))
	}
	return ^core.Key(bands[:]...)
}

// appendLoad leads towards overruns, once a frame with a picture takes half its budget.
func appendLoad(dst []core.Landmark, frame *core.Frame) []core.Landmark {
	const (
		loadFamily = 255
		steps      = 32
	)
	work := frame.Work
	if frame.Picture.Width == 0 || work.Basis == core.Unknown || work.BudgetCycles <= 0 || work.Cycles < work.BudgetCycles/2 {
		return dst
	}
	step := min(int64(work.Cycles)*steps/int64(work.BudgetCycles), steps)
	return append(dst, core.Landmark{Key: core.Key(-1, int(step)), Score: int64(work.Cycles), Family: loadFamily})
}
