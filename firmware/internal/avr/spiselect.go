package avr

import "github.com/vblank/vblank/firmware/internal/avr/mcu"

// wireSPISelect makes a master give way when its SS pin is an input that is low.
// One without its pull-up counts as low, since an open button holds nothing high.
func (c *Chip) wireSPISelect(spec mcu.SPI) {
	p := c.portOf(spec.SelectPin)
	if p == nil {
		return
	}
	mask := spec.SelectPin.Mask()
	master := bitsAt(spec.Control, spiEnable|spiMaster)
	isMaster := func() bool { return c.data[master.Address]&master.Mask == master.Mask }
	giveWay := func(uint64) {
		if isMaster() && c.data[p.ddr]&mask == 0 && p.levels()&c.data[p.data]&mask == 0 {
			c.unset(bitsAt(spec.Control, spiMaster))
			c.set(bitsAt(spec.Control+1, spiDone))
			c.disturb()
			c.warn("SPI slave mode, chosen by a low input on SS (" + spec.SelectPin.String() + "),")
		}
	}
	c.afterWrite(giveWay, master, bitsAt(p.ddr, mask))
	c.beforeRead(giveWay, master)
	p.listen(listener{
		pins: func() byte { return withBits(0, mask, isMaster()) },
		edge: func(_, _ byte, at uint64) { giveWay(at) },
	}, master)
}
