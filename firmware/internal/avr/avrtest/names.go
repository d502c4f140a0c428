package avrtest

import "github.com/vblank/vblank/firmware/internal/avr/isa"

var mnemonics = map[string]isa.Instruction{
	"nop": {Op: isa.NOP}, "add": {Op: isa.ADD}, "adc": {Op: isa.ADC}, "sub": {Op: isa.SUB}, "sbc": {Op: isa.SBC},
	"subi": {Op: isa.SUBI}, "sbci": {Op: isa.SBCI}, "cp": {Op: isa.CP}, "cpc": {Op: isa.CPC}, "cpi": {Op: isa.CPI},
	"and": {Op: isa.AND}, "andi": {Op: isa.ANDI}, "or": {Op: isa.OR}, "ori": {Op: isa.ORI}, "eor": {Op: isa.EOR},
	"com": {Op: isa.COM}, "neg": {Op: isa.NEG}, "inc": {Op: isa.INC}, "dec": {Op: isa.DEC}, "asr": {Op: isa.ASR},
	"lsr": {Op: isa.LSR}, "ror": {Op: isa.ROR}, "swap": {Op: isa.SWAP}, "adiw": {Op: isa.ADIW},
	"sbiw": {Op: isa.SBIW}, "mul": {Op: isa.MUL}, "muls": {Op: isa.MULS}, "mulsu": {Op: isa.MULSU},
	"fmul": {Op: isa.FMUL}, "fmuls": {Op: isa.FMULS}, "fmulsu": {Op: isa.FMULSU}, "bst": {Op: isa.BST},
	"bld": {Op: isa.BLD}, "mov": {Op: isa.MOV}, "movw": {Op: isa.MOVW}, "ldi": {Op: isa.LDI}, "lds": {Op: isa.LDS},
	"ldd": {Op: isa.LDD}, "sts": {Op: isa.STS}, "std": {Op: isa.STD}, "push": {Op: isa.PUSH}, "pop": {Op: isa.POP},
	"in": {Op: isa.IN}, "out": {Op: isa.OUT}, "sbi": {Op: isa.SBI}, "cbi": {Op: isa.CBI}, "rjmp": {Op: isa.RJMP},
	"jmp": {Op: isa.JMP}, "rcall": {Op: isa.RCALL}, "call": {Op: isa.CALL}, "ret": {Op: isa.RET},
	"reti": {Op: isa.RETI}, "cpse": {Op: isa.CPSE}, "sbrc": {Op: isa.SBRC}, "sbrs": {Op: isa.SBRS},
	"sbic": {Op: isa.SBIC}, "sbis": {Op: isa.SBIS}, "sleep": {Op: isa.SLEEP}, "wdr": {Op: isa.WDR},
	"break": {Op: isa.BREAK}, "lpm": {Op: isa.LPM, R: isa.Z}, "elpm": {Op: isa.ELPM, R: isa.Z},
	"ijmp": {Op: isa.IJMP, R: isa.Z}, "icall": {Op: isa.ICALL, R: isa.Z}, "spm": {Op: isa.SPM, R: isa.Z},
	"ld": {Op: isa.LDD}, "st": {Op: isa.STD}, "lsl": {Op: isa.ADD}, "rol": {Op: isa.ADC}, "tst": {Op: isa.AND},
	"clr": {Op: isa.EOR}, "sei": {Op: isa.BSET, R: isa.FlagI}, "cli": {Op: isa.BCLR, R: isa.FlagI},
	"sec": {Op: isa.BSET, R: isa.FlagC}, "clc": {Op: isa.BCLR, R: isa.FlagC}, "set": {Op: isa.BSET, R: isa.FlagT},
	"clt": {Op: isa.BCLR, R: isa.FlagT}, "breq": {Op: isa.BRBS, R: isa.FlagZ}, "brne": {Op: isa.BRBC, R: isa.FlagZ},
	"brcs": {Op: isa.BRBS, R: isa.FlagC}, "brcc": {Op: isa.BRBC, R: isa.FlagC}, "brmi": {Op: isa.BRBS, R: isa.FlagN},
	"brpl": {Op: isa.BRBC, R: isa.FlagN}, "brvs": {Op: isa.BRBS, R: isa.FlagV}, "brvc": {Op: isa.BRBC, R: isa.FlagV},
	"brlt": {Op: isa.BRBS, R: isa.FlagS}, "brge": {Op: isa.BRBC, R: isa.FlagS}, "brhs": {Op: isa.BRBS, R: isa.FlagH},
	"brhc": {Op: isa.BRBC, R: isa.FlagH}, "brts": {Op: isa.BRBS, R: isa.FlagT}, "brtc": {Op: isa.BRBC, R: isa.FlagT},
}

// sameTwice are the aliases that give one register as both operands.
var sameTwice = map[string]bool{"lsl": true, "rol": true, "tst": true, "clr": true}

// takesBit are the operations whose second operand is a bit number.
var takesBit = map[isa.Op]bool{
	isa.BST: true, isa.BLD: true, isa.SBRC: true, isa.SBRS: true,
	isa.SBI: true, isa.CBI: true, isa.SBIC: true, isa.SBIS: true,
}

var registerNames = map[string]uint16{
	"PINB": 0x23, "DDRB": 0x24, "PORTB": 0x25, "PINC": 0x26, "DDRC": 0x27, "PORTC": 0x28, "PIND": 0x29, "DDRD": 0x2A,
	"PORTD": 0x2B, "TIFR0": 0x35, "TIFR1": 0x36, "TIFR2": 0x37, "TIFR4": 0x39, "PCIFR": 0x3B, "EIFR": 0x3C,
	"EIMSK": 0x3D, "GPIOR0": 0x3E, "EECR": 0x3F, "EEDR": 0x40, "EEARL": 0x41, "EEARH": 0x42, "GTCCR": 0x43,
	"TCCR0A": 0x44, "TCCR0B": 0x45, "TCNT0": 0x46, "OCR0A": 0x47, "OCR0B": 0x48, "PLLCSR": 0x49, "SPCR": 0x4C,
	"SPSR": 0x4D, "SPDR": 0x4E, "ACSR": 0x50, "PLLFRQ": 0x52, "SMCR": 0x53, "MCUSR": 0x54, "MCUCR": 0x55,
	"SPMCSR": 0x57, "RAMPZ": 0x5B, "SPL": 0x5D, "SPH": 0x5E, "SREG": 0x5F, "WDTCSR": 0x60, "CLKPR": 0x61,
	"PRR": 0x64, "PCICR": 0x68, "EICRA": 0x69, "PCMSK0": 0x6B, "PCMSK2": 0x6D, "TIMSK0": 0x6E, "TIMSK1": 0x6F,
	"TIMSK2": 0x70, "TIMSK4": 0x72, "ADCL": 0x78, "ADCH": 0x79, "ADCSRA": 0x7A, "ADCSRB": 0x7B, "ADMUX": 0x7C,
	"TCCR1A": 0x80, "TCCR1B": 0x81, "TCCR1C": 0x82, "TCNT1L": 0x84, "TCNT1H": 0x85, "ICR1L": 0x86, "ICR1H": 0x87,
	"OCR1AL": 0x88, "OCR1AH": 0x89, "OCR1BL": 0x8A, "OCR1BH": 0x8B, "TCCR2A": 0xB0, "TCCR2B": 0xB1, "TCNT2": 0xB2,
	"OCR2A": 0xB3, "OCR2B": 0xB4, "TWBR": 0xB8, "TWSR": 0xB9, "TWDR": 0xBB, "TWCR": 0xBC, "TCNT4": 0xBE,
	"TC4H": 0xBF, "UCSR0A": 0xC0, "UCSR0B": 0xC1, "UCSR0C": 0xC2, "UBRR0L": 0xC4, "UDR0": 0xC6, "TCCR4A": 0xC0,
	"TCCR4B": 0xC1, "TCCR4D": 0xC3, "OCR4A": 0xCF, "OCR4C": 0xD1, "USBCON": 0xD8, "UDCON": 0xE0, "UDINT": 0xE1,
	"UEINTX": 0xE8, "UENUM": 0xE9, "UECONX": 0xEB, "UECFG0X": 0xEC, "UEIENX": 0xF0, "UEDATX": 0xF1,
	"TCCR3A": 0x90, "TCCR3B": 0x91, "OCR3AL": 0x98, "DIDR0": 0x7E,
}
