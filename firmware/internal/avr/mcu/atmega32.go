package mcu

import "strings"

// ATmega32 returns the ATmega32, whose register map predates the others'.
func ATmega32() *Model {
	const mcucsr, mcucr, sfior = 0x54, 0x55, 0x50
	external := func(vector, position int) Interrupt {
		return Interrupt{vector, bit(0x5A, position), bit(0x5B, position)}
	}
	return &Model{
		Name: "atmega32", Signature: [3]byte{0x1E, 0x95, 0x02}, Classic: true,
		FlashBytes: 32 << 10, RAMStart: 0x60, RAMEnd: 0x85F, EEPROMBytes: 1 << 10,
		Vectors: strings.Fields(`RESET INT0 INT1 INT2 TIMER2_COMP TIMER2_OVF
			TIMER1_CAPT TIMER1_COMPA TIMER1_COMPB TIMER1_OVF TIMER0_COMP TIMER0_OVF
			SPI_STC USART_RXC USART_UDRE USART_TXC ADC EE_RDY ANA_COMP TWI SPM_RDY`),
		SPMControl: 0x57, ResetFlags: mcucsr,
		SleepEnable: bit(mcucr, 7), SleepMode: Bits{mcucr, 0x70}, PullUpsOff: bit(sfior, 2),
		Ports: [PortCount]Port{{0x39, 0xFF}, {0x36, 0xFF}, {0x33, 0xFF}, {0x30, 0xFF}},
		PinInterrupts: []PinInterrupt{
			{external(1, 6), PD2, Bits{mcucr, 0x03}},
			{external(2, 7), PD3, Bits{mcucr, 0x0C}},
			{external(3, 5), PB2, bit(mcucsr, 6)},
		},
		Timers: classicTimers(sfior),
		USARTs: []USART{{A: 0x2B, B: 0x2A, C: 0x40, BaudLow: 0x29, BaudHigh: 0x40, Data: 0x2C, TransmitPin: PD1, Vector: 13}},
		SPI:    SPI{Control: 0x2D, Vector: 12, SelectPin: PB4},
		TWI:    TWI{BitRate: 0x20, Status: 0x21, Data: 0x23, Control: 0x56, Vector: 19, Pins: [2]Pin{PC1, PC0}},
		ADC: ADC{
			Result: 0x24, Input: Bits{0x27, 0x1F}, Trigger: Bits{sfior, 0xE0}, Vector: 16, Pins: portAPins(),
			Internal: map[byte]uint16{30: bandgap1V22, 31: 0}, Differential: portADifferential(),
		},
		Comparator: Comparator{Control: 0x28, FromChannels: bit(sfior, 3), PositivePin: PB2, NegativePin: PB3, Bandgap: bandgap1V22},
		// Both are timed by 1 MHz oscillators.
		EEPROM:   EEPROM{Control: 0x3C, WriteCycles: 16 * 8448, Vector: 17},
		Watchdog: Watchdog{Control: 0x41, ShortestCycles: 16 * 16384},
		Omissions: []Omission{
			{bit(0x28, 3), comparatorInterrupt},
			{bit(0x28, 2), comparatorCapture},
			{bit(0x5B, 1), bootVectors},
			{bit(0x57, 7), flashInterrupt},
			{bit(0x42, 3), timer2Crystal},
		},
	}
}

func classicTimers(sfior uint8) []Timer {
	const tccr0, tccr1a, tccr1b, tccr2 = 0x53, 0x4F, 0x4E, 0x45
	// All three timers share TIFR and TIMSK.
	interrupt := func(vector, position int) Interrupt {
		return Interrupt{vector, bit(0x58, position), bit(0x59, position)}
	}
	return []Timer{{
		Count: 0x52, Mode: []Bits{bit(tccr0, 6), bit(tccr0, 3)}, Clock: Bits{tccr0, 0x07},
		PrescalerReset: bit(sfior, 0), ClockPin: PB0, Overflow: interrupt(11, 0),
		Compares: []Compare{{interrupt(10, 1), 0x5C, Bits{tccr0, 0x30}, bit(tccr0, 7), PB3}},
	}, {
		Wide: true, Count: 0x4C, Clock: Bits{tccr1b, 0x07},
		Mode:           []Bits{bit(tccr1a, 0), bit(tccr1a, 1), bit(tccr1b, 3), bit(tccr1b, 4)},
		PrescalerReset: bit(sfior, 0), ClockPin: PB1, Overflow: interrupt(9, 2),
		Compares: []Compare{
			{interrupt(7, 4), 0x4A, Bits{tccr1a, 0xC0}, bit(tccr1a, 3), PD5},
			{interrupt(8, 3), 0x48, Bits{tccr1a, 0x30}, bit(tccr1a, 2), PD4},
		},
		Capture: Capture{interrupt(6, 5), 0x46, bit(tccr1b, 6), PD6},
	}, {
		Count: 0x44, Mode: []Bits{bit(tccr2, 6), bit(tccr2, 3)}, Clock: Bits{tccr2, 0x07},
		OwnPrescaler: true, PrescalerReset: bit(sfior, 1), ClockPin: NoPin, Overflow: interrupt(5, 6),
		Compares: []Compare{{interrupt(4, 7), 0x43, Bits{tccr2, 0x30}, bit(tccr2, 7), PD7}},
	}}
}
