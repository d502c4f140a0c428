package mcu

import "strings"

// ATmega328P returns the chip of the Arduino Uno and the Hackvision.
func ATmega328P() *Model {
	return modernCore(&Model{
		Name: "atmega328p", Signature: [3]byte{0x1E, 0x95, 0x0F},
		FlashBytes: 32 << 10, RAMStart: 0x100, RAMEnd: 0x8FF, EEPROMBytes: 1 << 10,
		Vectors: strings.Fields(`RESET INT0 INT1 PCINT0 PCINT1 PCINT2 WDT
			TIMER2_COMPA TIMER2_COMPB TIMER2_OVF TIMER1_CAPT TIMER1_COMPA TIMER1_COMPB TIMER1_OVF
			TIMER0_COMPA TIMER0_COMPB TIMER0_OVF SPI_STC USART_RX USART_UDRE USART_TX
			ADC EE_READY ANALOG_COMP TWI SPM_READY`),
		Ports:         [PortCount]Port{1: {0x23, 0xFF}, 2: {0x26, 0x7F}, 3: {0x29, 0xFF}},
		PinInterrupts: []PinInterrupt{pinInterrupt(0, 1, PD2), pinInterrupt(1, 2, PD3)},
		PinChanges:    []PinChange{pinChange(0, 3, PB0), pinChange(1, 4, PC0), pinChange(2, 5, PD0)},
		Timers:        []Timer{timer0(14, PD4, PD6, PD5), wideTimer(1, 10, PD5, PB0, PB1, PB2), timer2(7, PB3, PD3)},
		USARTs:        []USART{usart(0, 18, PD1)},
		ADC: ADC{
			Input: Bits{0x7C, 0x0F}, Pins: []Pin{PC0, PC1, PC2, PC3, PC4, PC5},
			Internal: map[byte]uint16{8: roomTemp, 14: bandgap1V1, 15: 0},
		},
		Comparator: Comparator{PositivePin: PD6, NegativePin: PD7},
		SPI:        SPI{SelectPin: PB2},
		TWI:        TWI{Pins: [2]Pin{PC4, PC5}},
		Omissions:  []Omission{{bit(0xB6, 5), timer2Crystal}},
	})
}

// ATmega644 returns the ATmega644, with the second USART of its P variant.
func ATmega644() *Model {
	return modernCore(&Model{
		Name: "atmega644", Signature: [3]byte{0x1E, 0x96, 0x09},
		FlashBytes: 64 << 10, RAMStart: 0x100, RAMEnd: 0x10FF, EEPROMBytes: 2 << 10,
		Vectors: strings.Fields(`RESET INT0 INT1 INT2 PCINT0 PCINT1 PCINT2 PCINT3 WDT
			TIMER2_COMPA TIMER2_COMPB TIMER2_OVF TIMER1_CAPT TIMER1_COMPA TIMER1_COMPB TIMER1_OVF
			TIMER0_COMPA TIMER0_COMPB TIMER0_OVF SPI_STC USART0_RX USART0_UDRE USART0_TX
			ANALOG_COMP ADC EE_READY TWI SPM_READY USART1_RX USART1_UDRE USART1_TX`),
		Ports:         [PortCount]Port{{0x20, 0xFF}, {0x23, 0xFF}, {0x26, 0xFF}, {0x29, 0xFF}},
		PinInterrupts: []PinInterrupt{pinInterrupt(0, 1, PD2), pinInterrupt(1, 2, PD3), pinInterrupt(2, 3, PB2)},
		PinChanges:    []PinChange{pinChange(0, 4, PA0), pinChange(1, 5, PB0), pinChange(2, 6, PC0), pinChange(3, 7, PD0)},
		Timers:        []Timer{timer0(16, PB0, PB3, PB4), wideTimer(1, 12, PB1, PD6, PD5, PD4), timer2(9, PD7, PD6)},
		USARTs:        []USART{usart(0, 20, PD1), usart(1, 28, PD3)},
		ADC: ADC{
			Input: Bits{0x7C, 0x1F}, Pins: portAPins(),
			Internal: map[byte]uint16{30: bandgap1V1, 31: 0}, Differential: portADifferential(),
		},
		Comparator: Comparator{PositivePin: PB2, NegativePin: PB3},
		SPI:        SPI{SelectPin: PB4},
		TWI:        TWI{Pins: [2]Pin{PC1, PC0}},
		Omissions:  []Omission{{bit(0xB6, 5), timer2Crystal}},
	})
}

// ATmega1284 returns the ATmega1284: an ATmega644 with more memory and Timer3.
func ATmega1284() *Model {
	m := ATmega644()
	m.Name = "atmega1284"
	m.Signature = [3]byte{0x1E, 0x97, 0x06}
	m.FlashBytes = 128 << 10
	m.RAMEnd = 0x40FF
	m.EEPROMBytes = 4 << 10
	m.RAMPZ = 0x5B
	m.Vectors = append(m.Vectors, "TIMER3_CAPT", "TIMER3_COMPA", "TIMER3_COMPB", "TIMER3_OVF")
	timer3 := wideTimer(3, 31, PD0, PB5, PB6, PB7)
	timer3.PowerOff = bit(prr1, 0)
	m.Timers = append(m.Timers, timer3)
	return m
}

// ATmega32U4 returns the chip of the Arduboy.
func ATmega32U4() *Model {
	timer3 := wideTimer(3, 31, NoPin, PC7, PC6, NoPin, NoPin)
	timer3.PowerOff = bit(prr1, 3)
	return modernCore(&Model{
		Name: "atmega32u4", Signature: [3]byte{0x1E, 0x95, 0x87},
		FlashBytes: 32 << 10, RAMStart: 0x100, RAMEnd: 0xAFF, EEPROMBytes: 1 << 10, RAMPZ: 0x5B,
		Vectors: strings.Fields(`RESET INT0 INT1 INT2 INT3 RESERVED5 RESERVED6 INT6 RESERVED8 PCINT0
			USB_GEN USB_COM WDT RESERVED13 RESERVED14 RESERVED15
			TIMER1_CAPT TIMER1_COMPA TIMER1_COMPB TIMER1_COMPC TIMER1_OVF TIMER0_COMPA TIMER0_COMPB TIMER0_OVF
			SPI_STC USART1_RX USART1_UDRE USART1_TX ANALOG_COMP ADC EE_READY
			TIMER3_CAPT TIMER3_COMPA TIMER3_COMPB TIMER3_COMPC TIMER3_OVF TWI SPM_READY
			TIMER4_COMPA TIMER4_COMPB TIMER4_COMPD TIMER4_OVF TIMER4_FPF`),
		Ports: [PortCount]Port{1: {0x23, 0xFF}, 2: {0x26, 0xC0}, 3: {0x29, 0xFF}, 4: {0x2C, 0x44}, 5: {0x2F, 0xF3}},
		PinInterrupts: []PinInterrupt{
			pinInterrupt(0, 1, PD0), pinInterrupt(1, 2, PD1), pinInterrupt(2, 3, PD2), pinInterrupt(3, 4, PD3),
			pinInterrupt(6, 7, PE6),
		},
		PinChanges:     []PinChange{pinChange(0, 9, PB0)},
		Timers:         []Timer{timer0(21, PD7, PB7, PD0), wideTimer(1, 16, PD6, PD4, PB5, PB6, PB7), timer3},
		HighSpeedTimer: timer4(),
		USARTs:         []USART{usart(1, 25, PD3)},
		ADC: ADC{
			Input: Bits{0x7C, 0x1F}, UpperInputs: bit(0x7B, 5), Trigger: Bits{Mask: 0x0F},
			Pins:     []Pin{PF0, PF1, NoPin, NoPin, PF4, PF5, PF6, PF7, PD4, PD6, PD7, PB4, PB5, PB6},
			Internal: map[byte]uint16{30: bandgap1V1, 31: 0, 39: roomTemp},
			Differential: []Differential{
				{9, 1, 1, 0, 10}, {11, 1, 1, 0, 200}, {16, 1, 0, 1, 1}, {20, 4, 4, 1, 1}, {38, 1, 1, 0, 40},
				{40, 4, 4, 0, 10}, {44, 4, 4, 1, 10}, {48, 4, 4, 0, 40}, {52, 4, 4, 1, 40}, {56, 4, 4, 0, 200}, {60, 4, 4, 1, 200},
			},
		},
		Comparator: Comparator{PositivePin: PE6, NegativePin: NoPin},
		SPI:        SPI{SelectPin: PB0},
		TWI:        TWI{Pins: [2]Pin{PD1, PD0}},
		USB:        &USB{PLLControl: 0x49, PLLFrequency: 0x52, Vector: 10},
		Omissions: []Omission{
			{Bits{0xC3, 0xC0}, "Timer4's fault protection"},
			{bit(0xC3, 1), "Timer4's PWM6 mode"},
			{Bits{0xD4, 0xFF}, "Timer4's dead time"},
		},
	})
}

func timer4() *HighSpeedTimer {
	const a, b, c, d, e = 0xC0, 0xC1, 0xC2, 0xC3, 0xC4 // TCCR4A to TCCR4E
	return &HighSpeedTimer{
		Count: 0xBE, High: 0xBF, Top: 0xD1,
		Clock: Bits{b, 0x0F}, PrescalerReset: bit(b, 6), InvertPWM: bit(b, 7),
		DualSlope: bit(d, 0), Lock: bit(e, 7), Enhanced: bit(e, 6),
		Overflow: timerInterrupt(4, 2, 41),
		Compares: []HighSpeedCompare{
			{Compare{timerInterrupt(4, 6, 38), 0xCF, Bits{a, 0xC0}, bit(a, 3), PC7}, bit(a, 1), PC6},
			{Compare{timerInterrupt(4, 5, 39), 0xD0, Bits{a, 0x30}, bit(a, 2), PB6}, bit(a, 0), PB5},
			{Compare{timerInterrupt(4, 7, 40), 0xD2, Bits{c, 0x0C}, bit(c, 1), PD7}, bit(c, 0), PD6},
		},
	}
}
