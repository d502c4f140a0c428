package image

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vblank/vblank/firmware/internal/avr/avrtest"
)

func TestHeapOfAvrLibc22IsFound(t *testing.T) {
	// There __brkval is the last variable, and is compared with 0 in two instructions.
	img := &Image{Flash: avrtest.Assemble(`
		ldi r18, 0x01; ldi r26, 0x12; ldi r27, 0x01; rjmp .+2; st X+, r1; cpi r26, 0x3F
		lds r20, 0x13D; lds r21, 0x13E; cp r20, r1; cpc r21, r1; brne .+9
		lds r20, 0x10E; lds r21, 0x10F; sts 0x13E, r21; sts 0x13D, r20`)}
	assert.EqualValues(t, 0x13D, img.HeapTop())
}
