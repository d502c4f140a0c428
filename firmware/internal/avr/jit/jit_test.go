package jit

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vblank/vblank/firmware/internal/avr/avrtest"
	"github.com/vblank/vblank/firmware/internal/avr/bus"
	"github.com/vblank/vblank/firmware/internal/avr/cpu"
	"github.com/vblank/vblank/firmware/internal/avr/jit/ir"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/opt"
	"github.com/vblank/vblank/firmware/internal/avr/periph"
	"github.com/vblank/vblank/firmware/internal/avr/program"
)

// What blocks compute is tested in package avr, against the reference path.

// A fullBackend has no room for another block.
type fullBackend struct{ ir.Backend }

func (fullBackend) Add([]*ir.Block) error { return errors.New("full") }

func TestCacheCarriesOnWhenItsBackendFails(t *testing.T) {
	flash := avrtest.Assemble("nop; one: inc r20; brne one; wdr; two: inc r21; nop; cpi r21, 200; brne two; rjmp .; nop; nop")
	c := cpu.New(mcu.ATmega328P(), program.New(mcu.ATmega328P(), flash, nil, nil))
	b := &c.Bus
	parts := periph.New(b, periph.Wiring{Video: mcu.NoPin}, []byte{0}, 0)
	c.System = parts
	c.Reset(bus.PowerOnReset)
	j := New(c, parts, 0)
	j.Eager = true
	cache := j.NewCache(Mode{})
	run := func(until uint64) {
		for b.Until = until; b.Now < until; {
			cache.Run()
		}
	}
	run(100)
	plain := cache.translations[0][working]
	plain.backend = fullBackend{plain.backend}
	run(5000)
	assert.EqualValues(t, 200, b.Data[21])
	assert.True(t, j.Off.Has(opt.Native))
}
