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

// An spiSlave is a device on the bus. One that never answers may have
// receiveRun, to take its spare bytes many at a time.
type spiSlave struct {
	spiDevice
	receiveRun func(out []byte, lastCycle uint64)
}

func (h *Host) attachSPI(slave spiSlave) { h.spi = append(h.spi, slave) }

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
	var last spiSlave
	for _, slave := range h.spi {
		if slave.selected() {
			answer, spare := slave.exchange(out, cycle)
			in &= answer
			spareBytes = min(spareBytes, spare)
			listeners++
			last = slave
		}
	}
	if listeners == 0 {
		h.unheardSPI()
	}
	if listeners == 1 && last.receiveRun != nil {
		h.Chip.StreamSPI(spareBytes, last.receiveRun)
	} else {
		h.Chip.DeferSPI(spareBytes)
	}
	return in
}

// unheardSPI takes a byte that no device listened to. Programs for a bus with
// several devices send those on purpose.
func (h *Host) unheardSPI() {
	switch len(h.spi) {
	case 0:
		h.Doubt("the firmware uses SPI, where the board has nothing")
	case 1:
		h.Misfit("the firmware uses SPI for something besides the display, such as the FX flash chip")
	}
}
