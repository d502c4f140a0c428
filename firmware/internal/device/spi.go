package device

import (
	"math"

	"github.com/vblank/vblank/firmware/internal/avr/mcu"
)

// undriven is what the chip reads when no device answers.
const undriven = 0xFF

// neverEndsFrame is the spare bytes of a device that is no display.
const neverEndsFrame = math.MaxInt32

// An spiDevice listens on the SPI bus while it is selected. Several may be:
// FX games read the flash chip with the very bytes that go to the display.
type spiDevice interface {
	selected() bool
	// exchange takes a byte and gives one. It also returns how many more bytes
	// are sure not to end the frame, which lets the chip send them faster.
	exchange(out byte, cycle uint64) (in byte, spareBytes int)
}

func (h *Host) attachSPI(d spiDevice) { h.spi = append(h.spi, d) }

// watchSPIControl is watch for a pin that changes who takes the next bytes, or as what.
func (h *Host) watchSPIControl(pin mcu.Pin, edge func(high bool, cycle uint64)) {
	h.watch(pin, func(high bool, cycle uint64) {
		edge(high, cycle)
		h.Chip.DeferSPI(0)
	})
}

func (h *Host) exchangeSPI(out byte, cycle uint64) byte {
	in := byte(undriven)
	spareBytes := neverEndsFrame
	listeners := 0
	for _, d := range h.spi {
		if d.selected() {
			answer, spare := d.exchange(out, cycle)
			in &= answer
			spareBytes = min(spareBytes, spare)
			listeners++
		}
	}
	if len(h.spi) == 0 {
		h.Doubt("the firmware uses SPI, where the board has nothing")
	}
	if listeners == 0 && len(h.spi) == 1 {
		h.Misfit("the firmware uses SPI for something besides the display, such as the FX flash chip")
	}
	h.Chip.DeferSPI(spareBytes)
	return in
}
