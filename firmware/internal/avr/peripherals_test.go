package avr

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vblank/vblank/firmware/internal/avr/bus"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/avr/periph"
)

const convert = "put ADCSRA, 0xC1; lds r0, ADCSRA; sbrc r0, 6; rjmp .-3; "

func countingADC(c *Config) {
	c.ADC = func(channel int, conversion uint64) uint16 { return uint16(channel)<<6 | uint16(conversion) }
}

func TestADCReadings(t *testing.T) {
	for name, test := range map[string]struct {
		model  *mcu.Model
		source string
		want   uint16
	}{
		"counts by channel":     {mcu.ATmega328P(), "put ADMUX, 5;" + convert + "put ADMUX, 2;" + convert + "put ADMUX, 5;" + convert, 5<<6 | 1},
		"adjusted left":         {mcu.ATmega328P(), "put ADMUX, 0x25;" + convert, 5 << 12},
		"bandgap":               {mcu.ATmega328P(), "put ADMUX, 14;" + convert, 225},
		"upper channel":         {mcu.ATmega32U4(), "put ADCSRB, 0x20; put ADMUX, 1;" + convert, 9 << 6},
		"differential":          {mcu.ATmega644(), "put ADMUX, 16;" + convert, 1024 - 32},
		"saturated":             {mcu.ATmega644(), "put ADMUX, 11;" + convert, 511},
		"an output":             {mcu.ATmega328P(), "put DDRC, 1; put PORTC, 1;" + convert, 1023},
		"started without power": {mcu.ATmega328P(), "put ADMUX, 5; put 0x64, 1;" + convert + "put 0x64, 0;" + nops(60), 0},
		"read without power":    {mcu.ATmega328P(), "put ADMUX, 5;" + convert + "put 0x64, 1;", 0},
		"frozen and resumed":    {mcu.ATmega328P(), "put ADMUX, 5; put ADCSRA, 0xC1; put 0x64, 1; put ADMUX, 2; put 0x64, 0;" + nops(60), 5 << 6},
		"locked by ADCL":        {mcu.ATmega328P(), "put ADMUX, 1;" + convert + "lds r0, ADCL;" + convert, 1 << 6},
	} {
		chip := run(t, 1000, test.source+"lds r20, ADCL; lds r21, ADCH", on(test.model), countingADC)
		assert.Equal(t, test.want, chip.cpu.Data.Word(20), name)
	}
}

func TestADCLocksItsChannelAtItsNextClock(t *testing.T) {
	for delayCycles, want := range map[int]uint16{0: 2 << 6, 128: 1 << 6} {
		source := "put ADMUX, 1; put ADCSRA, 0x87; put ADCSRA, 0xC7;" + nops(delayCycles) + "put ADMUX, 2"
		assert.Equal(t, want, run(t, 4000, source+"; lds r0, ADCSRA; sbrc r0, 6; rjmp .-3; lds r20, ADCL; lds r21, ADCH", countingADC).cpu.Data.Word(20), "after %d cycles", delayCycles)
	}
}

func TestSleepStartsAConversion(t *testing.T) {
	for name, test := range map[string]struct {
		source string
		want   uint64
	}{
		"noise reduction":          {"put SMCR, 3; put ADCSRA, 0x81", 1},
		"idle, with the interrupt": {"put SMCR, 1; put ADCSRA, 0x89", 1},
		"idle, without it":         {"put SMCR, 1; put ADCSRA, 0x81", 0},
		"power-down":               {"put SMCR, 5; put ADCSRA, 0x89", 0},
	} {
		var conversions uint64
		run(t, 1000, handling(adcVector, "reti")+test.source+"; sei; sleep", func(c *Config) {
			c.ADC = func(int, uint64) uint16 {
				conversions++
				return 0
			}
		})
		assert.Equal(t, test.want, conversions, name)
	}
}

func TestPinsAndFlagsFollowTheDatasheet(t *testing.T) {
	const acsr, didr0 = "0x50", "0x7E"
	const bandgapAgainstADC0 = "put ADCSRB, 0x40; put DDRC, 1; put " + acsr + ", 0x53;"
	for name, test := range map[string]struct {
		source, register string
		want             byte
	}{
		"ACI and ACO cannot be set":  {"put " + acsr + ", 0x30", acsr, 0},
		"the comparator rises":       {bandgapAgainstADC0, acsr, 0x73},
		"a fall is not its edge":     {bandgapAgainstADC0 + "put " + acsr + ", 0x53; put PORTC, 1", acsr, 0x43},
		"AIN0 against AIN1":          {"put PORTD, 0x40", acsr, 0x30},
		"DIDR0 hides a pin":          {"put PORTC, 3; put " + didr0 + ", 2", "PINC", 1},
		"INTF0 is set by an edge":    {"put EICRA, 3; put PORTD, 4", "EIFR", 1},
		"INTF0 is clear for a level": {"put EICRA, 3; put PORTD, 4; put EICRA, 0", "EIFR", 0},
	} {
		chip := run(t, 100, test.source+"; nop; lds r20, "+test.register)
		assert.Equal(t, test.want, chip.registers(1)[0], name)
	}
}

func TestTimer3CountsEdgesOnPD0(t *testing.T) {
	chip := run(t, 100, "put DDRD, 1; put 0x91, 7; put PORTD, 1; put PORTD, 0; put PORTD, 1; nop; lds r20, 0x94", on(mcu.ATmega1284()))
	assert.Equal(t, []byte{2}, chip.registers(1))
}

func TestEEPROM(t *testing.T) {
	const address = "put EEARH, 1; put EEARL, 2; put EEDR, 0x3C; "
	for name, test := range map[string]struct {
		source string
		want   byte
	}{
		"write":           {"sbi EECR, 2; sbi EECR, 1", 0x3C},
		"just in time":    {"sbi EECR, 2; nop; nop; sbi EECR, 1", 0x3C},
		"too late":        {"sbi EECR, 2; nop; nop; nop; sbi EECR, 1", 0x0F},
		"unarmed":         {"sbi EECR, 1", 0x0F},
		"erase only":      {"put EECR, 0x14; sbi EECR, 1", 0xFF},
		"write only":      {"put EECR, 0x24; sbi EECR, 1", 0x0C},
		"while it's busy": {"sbi EECR, 2; sbi EECR, 1; put EEDR, 1; sbi EECR, 2; sbi EECR, 1", 0x3C},
	} {
		chip := boot(t, address+test.source+"; sbic EECR, 1; rjmp .-1; sbi EECR, 0; in r20, EEDR")
		chip.EEPROM()[0x102] = 0x0F
		chip.Run(60_000)
		assert.Equal(t, []byte{test.want}, chip.registers(1), name)
	}
}

func TestSerialOutputKeepsToItsBaudRate(t *testing.T) {
	chip := run(t, 5000, `sbi DDRB, 0; put UBRR0L, 3; put UCSR0B, 8; sbi PORTB, 0; put UDR0, 72; put UDR0, 105
		lds r0, UCSR0A; sbrs r0, 6; rjmp .-3; cbi PORTB, 0`, watching(mcu.PB0))
	assert.Equal(t, "Hi", string(chip.Output().Serial))
	assert.InDelta(t, 2*10*16*4, chip.gaps(1)[0], 12)
}

func TestUSARTKeepsTheLastByteWrittenWhileItIsOff(t *testing.T) {
	t.Run("as serial output", func(t *testing.T) {
		const early = "put UDR0, 1; put UDR0, 72; lds r20, UCSR0A; "
		chip := run(t, 1000, early)
		assert.Empty(t, chip.Output().Serial)
		assert.Equal(t, []byte{periph.USARTEmpty}, chip.registers(1), "a program that never turns it on does not hang")
		chip = run(t, 1000, early+"put UCSR0B, 8; put UCSR0B, 0x18; put UDR0, 105")
		assert.Equal(t, "Hi", string(chip.Output().Serial))
	})
	t.Run("as a line's first pixels", func(t *testing.T) {
		chip := run(t, 100, `put UCSR0C, 0xC0; ldi r27, 2; ld r0, X+; put UDR0, 1; put UCSR0B, 8
			ld r0, X+; put UDR0, 2; put UCSR0B, 0`, on(mcu.ATmega1284()), videoOn(mcu.PD1))
		assert.Equal(t, []output.Pixels{
			{Cycle: 12, Bits: output.PixelBits(1), Source: 0x200, PitchCycles: 2, Count: 8, Shifted: true},
			{Cycle: 28, Bits: output.PixelBits(2), Source: 0x201, PitchCycles: 2, Count: 8, Shifted: true},
		}, chip.Output().Pixels)
	})
}

func TestClassicUSARTSharesAnAddress(t *testing.T) {
	chip := run(t, 100, "put 0x40, 2; put 0x40, 0x8E; in r20, 0x40; put 0x2A, 8; put 0x2C, 65", on(mcu.ATmega32()))
	assert.Equal(t, "A", string(chip.Output().Serial))
	assert.Equal(t, []byte{2}, chip.registers(1))
	assert.EqualValues(t, 13+11*16*513, chip.cpu.NextDue(), "with two stop bits")
}

func TestSPIExchangesAByteAndClearsItsFlag(t *testing.T) {
	chip := run(t, 500, "put SPCR, 0x71; put SPDR, 0x01; in r0, SPSR; sbrs r0, 7; rjmp .-2; in r20, SPDR; in r21, SPSR")
	assert.Equal(t, []transfer{{0x80, 6 + 8*16}}, chip.sent, "lowest bit first")
	assert.Equal(t, []byte{0xFE, 0}, chip.registers(2))
}

func TestI2CFindsNoDevice(t *testing.T) {
	step := func(control, result int) string {
		return fmt.Sprintf("put TWCR, %d; lds r0, TWCR; sbrs r0, 7; rjmp .-3; lds r%d, TWSR; ", control, result)
	}
	chip := run(t, 2000, step(0xA4, 20)+"put TWDR, 0xA4;"+step(0x84, 21)+step(0x84, 22)+step(0xA4, 23)+"put TWDR, 0xA5;"+step(0x84, 24)+
		"put TWCR, 0x94; lds r0, TWCR; sbrc r0, 4; rjmp .-3; lds r25, TWSR")
	assert.Equal(t, []byte{0x08, 0x20, 0x30, 0x10, 0x48, 0xF8}, chip.registers(6))
}

func TestWatchdog(t *testing.T) {
	const period = 256_000
	resets := func(chip *rig) []uint64 {
		var periods []uint64
		for _, fault := range chip.Output().Faults {
			require.Equal(t, output.WatchdogReset, fault.Kind)
			periods = append(periods, fault.Cycle/period)
		}
		return periods
	}
	for name, test := range map[string]struct {
		source string
		want   []uint64
	}{
		"resets":                {"put WDTCSR, 8", []uint64{1}},
		"is fed":                {"put WDTCSR, 8; wdr; rjmp .-1", nil},
		"is retimed":            {"put WDTCSR, 0x18; put WDTCSR, 9", []uint64{2}},
		"is turned off":         {"put WDTCSR, 8; put WDTCSR, 0x18; put WDTCSR, 0", nil},
		"stays on while locked": {"put WDTCSR, 8; put WDTCSR, 0", []uint64{1}},
		"only interrupts":       {"put WDTCSR, 0x40; sei", nil},
		"warns, then resets":    {"put WDTCSR, 0x48; sei", []uint64{2}},
	} {
		assert.Equal(t, test.want, resets(run(t, 3*period, handling(watchdogVector, "reti")+test.source)), name)
	}
}

func TestWatchdogResetKeepsRAMAndReleasesPins(t *testing.T) {
	chip := run(t, 256_100, "inc r20; in r21, MCUSR; lds r22, WDTCSR; sbrc r21, 3; rjmp .; sbi DDRB, 0; sbi PORTB, 0; put WDTCSR, 8", watching(mcu.PB0))
	assert.Equal(t, []byte{2, bus.PowerOnReset | bus.WatchdogReset, 8}, chip.registers(3))
	assert.Len(t, chip.edges, 2)
}

func TestSignatureRow(t *testing.T) {
	chip := run(t, 50, "ldi r30, 2; put SPMCSR, 0x21; lpm r20, Z; lpm r21, Z")
	assert.Equal(t, []byte{0x95, 0x01}, chip.registers(2), "the second reads flash again")
}

func TestELPMCarriesIntoRAMPZ(t *testing.T) {
	chip := run(t, 50, "ldi r30, 0xFF; ldi r31, 0xFF; elpm r20, Z+; elpm r21, Z; rjmp .; .org 0x7FFF; .word 0x1100; .word 0x22", on(mcu.ATmega1284()))
	assert.Equal(t, []byte{0x11, 0x22}, chip.registers(2))
}

func TestUSBHostOpensTheSerialPort(t *testing.T) {
	chip := run(t, 100_000, `ldi r27, 2; put PLLCSR, 0x12; in r0, PLLCSR; sbrs r0, 0; rjmp .-2
		put USBCON, 0x90; put UDCON, 0; lds r0, UDINT; sbrs r0, 3; rjmp .-3; put UECONX, 1
		ldi r17, 3
		request: lds r0, UEINTX; sbrs r0, 3; rjmp request
		lds r0, UEDATX; lds r0, UEDATX; st X+, r0; put UEINTX, 0xF2; dec r17; brne request
		put UENUM, 3; put UECFG0X, 0x81; lds r20, UEINTX; put UEDATX, 65
		put UENUM, 4; put UECFG0X, 0xC1; put UEDATX, 66`, on(mcu.ATmega32U4()))
	assert.Equal(t, []byte{0x05, 0x09, 0x22}, chip.RAM()[0x200:0x203])
	assert.Equal(t, []byte{0xA1}, chip.registers(1), "ready to take data")
	assert.Equal(t, "A", string(chip.Output().Serial), "an interrupt endpoint is no serial port")
}

func TestWhatIsNotEmulatedWarnsOnce(t *testing.T) {
	chip := run(t, 200, "put CLKPR, 0x80; put CLKPR, 0; put ACSR, 8; put ACSR, 8; spm; spm; put SPCR, 0x40; put SPDR, 0")
	assert.Equal(t, []string{
		"the analog comparator's interrupt is not emulated",
		"writing to flash (SPM) is not emulated",
		"SPI slave mode is not emulated",
	}, chip.Output().Warnings)
}

func TestChangeEnableBitsClearThemselves(t *testing.T) {
	const source = "put CLKPR, 0x80; lds r20, CLKPR; nop; nop; lds r21, CLKPR; put MCUCR, 1; in r22, MCUCR; nop; nop; nop; in r23, MCUCR"
	assert.Equal(t, []byte{0x80, 0, 1, 0}, run(t, 100, source).registers(4))
	older := mcu.ATmega328P()
	older.RevertTo(2)
	assert.Equal(t, []byte{0x80, 0x80, 1, 1}, run(t, 100, source, on(older)).registers(4))
}

func TestTimer2WakesPowerSave(t *testing.T) {
	const timer2OverflowVector = 9
	for mode, want := range map[string]byte{"7": 1, "5": 0} {
		chip := run(t, 400, handling(timer2OverflowVector, "inc r20; reti")+"put TIMSK2, 1; put TCCR2B, 1; put SMCR, "+mode+"; sei; sleep")
		assert.Equal(t, []byte{want}, chip.registers(1), "SMCR = %s", mode)
	}
}
