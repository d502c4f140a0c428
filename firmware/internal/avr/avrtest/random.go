package avrtest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// A template is source in which placeholders in braces stand for random
// operands. A placeholder keeps its value throughout one use, and may add a
// number to it, as in {pair+1}. A digit after its name makes it another one.
var placeholder = regexp.MustCompile(`\{([a-z]+)(\d?)([+-]\d+)?\}`)

// ranges gives each numeric placeholder's least value, step and number of values.
var ranges = map[string][3]int{
	"any":       {0, 1, 32},
	"data":      {0, 1, 26}, // no part of a pointer
	"high":      {16, 1, 16},
	"mid":       {16, 1, 8},
	"pair":      {0, 2, 16},
	"quad":      {0, 1, 26},
	"hiquad":    {16, 1, 12},
	"wide":      {24, 2, 4},
	"bit":       {0, 1, 8},
	"few":       {1, 1, 6},
	"small":     {0, 1, 60},
	"prescaler": {2, 1, 3},
	"page":      {2, 1, 3},
	"ram":       {0x200, 1, 0x40},
	"byte":      {0, 1, 256},
}

// edgeBytes are the values at which flags change.
var edgeBytes = []int{0x00, 0x01, 0x0F, 0x10, 0x7F, 0x80, 0x81, 0xFE, 0xFF}

var choices = map[string][]string{
	"branch": strings.Fields("breq brne brcs brcc brmi brpl brvs brvc brlt brge brhs brhc brts brtc"),
	"binary": strings.Fields("add adc sub sbc cp cpc and or eor mov mul"),
	"withk":  strings.Fields("subi sbci cpi andi ori ldi"),
	"unary":  strings.Fields("com neg inc dec asr lsr ror swap lsl rol tst"),
	"signed": strings.Fields("mulsu fmul fmuls fmulsu"),
	"bitop":  strings.Fields("bst bld"),
	"flag":   strings.Fields("sec clc set clt"),
	"onword": strings.Fields("adiw sbiw"),
	"skip":   strings.Fields("sbrc sbrs"),
	"skipio": strings.Fields("sbic sbis"),
	"setio":  strings.Fields("sbi cbi"),
	"step":   strings.Fields("X X+ -X Y Y+ -Y Z Z+ -Z"),
	"until":  strings.Fields("brne brpl"),
	"right":  strings.Fields("lsr asr"),
	"base":   strings.Fields("Y Z"),
}

// aim points X, Y and Z into RAM.
const aim = "ldi r27, {page}; ldi r29, {page}; ldi r31, {page}; "

// Instructions are templates that between them use every instruction with a
// defined result, and no peripheral.
var Instructions = []string{
	"{binary} r{any}, r{any2}",
	"{binary} r{any}, r{any2}; {binary2} r{any3}, r{any4}",
	"{withk} r{high}, {byte}",
	"ldi r{high}, {byte}; ldi r{high2}, {byte2}; {binary} r{high}, r{high2}",
	"ldi r{high}, {byte}; {unary} r{high}",
	"{unary} r{any}",
	"muls r{high}, r{high2}",
	"{signed} r{mid}, r{mid2}",
	"{onword} r{wide}, {small}",
	"ldi r24, {byte}; ldi r25, {byte2}; {onword} r24, {few}",
	"{bitop} r{any}, {bit}",
	"{flag}",
	"movw r{pair}, r{pair2}",
	"lds r{any}, {ram}",
	"sts {ram}, r{any}",
	aim + "ld r{data}, {step}; st {step2}, r{data2}",
	aim + "ldd r{any}, {base}+{small}",
	aim + "std {base}+{small}, r{any}",
	"ldi r31, 0; lpm r{data}, Z; lpm r{data2}, Z+; .word 0x95C8",
	"push r{any}; pop r{any2}",
	"in r{any}, SREG",
	"ldi r{high}, {byte}; andi r{high}, 0x7F; out SREG, r{high}",
	"out GPIOR0, r{any}; {setio} GPIOR0, {bit}; {skipio} GPIOR0, {bit2}; in r{any2}, GPIOR0",
	"{branch} .+2; inc r{any}",
	"{skip} r{any}, {bit}; inc r{any2}",
	"{skip} r{any}, {bit}; lds r{any2}, {ram}",
	"cpse r{any}, r{any2}; sts {ram}, r{any}",
	"rjmp .+2; inc r{any}; jmp .+3; dec r{any}",
	"rcall .+2; rjmp .+3; inc r{any}; ret",
	"call .+3; rjmp .+3; dec r{any}; ret",
	"rcall .+1; pop r31; pop r30; adiw r30, 5; ijmp; inc r{any}",
	"rcall .+1; pop r31; pop r30; adiw r30, 5; icall; rjmp .+2; ret",
	"nop; wdr",
}

// Idioms are templates for what compilers and video code are made of, and near misses.
var Idioms = []string{
	"add r{quad}, r{any}; adc r{quad+1}, r{any2}",
	"add r{quad}, r{quad2}; adc r{quad+1}, r{quad2+1}; adc r{quad+2}, r{quad2+2}; adc r{quad+3}, r{quad2+3}",
	"sub r{quad}, r{quad2}; sbc r{quad+1}, r{quad2+1}; sbc r{quad+2}, r{quad2+2}; sbc r{quad+3}, r{quad2+3}",
	"cp r{quad}, r{quad2}; cpc r{quad+1}, r{quad2+1}; cpc r{quad+2}, r{quad2+2}; cpc r{quad+3}, r{quad2+3}; {branch} .+2; inc r{any}",
	"add r{any}, r{any2}; adc r{any3}, r{any4}; adc r{any5}, r{any6}",
	"sbc r{any}, r{any2}; cpc r{any3}, r{any4}; sbci r{high}, {byte}",
	"ror r{any}; ror r{any2}; ror r{any3}",
	"sub r{any}, r{any2}; sbc r{any3}, r{any4}; sbci r{high}, {byte}",
	"lsl r{quad}; rol r{quad+1}; rol r{quad+2}; rol r{quad+3}",
	"subi r{hiquad}, {byte}; sbci r{hiquad+1}, {byte2}; sbci r{hiquad+2}, {byte3}; sbci r{hiquad+3}, {byte4}",
	"subi r{hiquad}, {byte}; sbci r{hiquad+1}, {byte2}; {branch} .+2; inc r{any}",
	"lsr r{quad+3}; ror r{quad+2}; ror r{quad+1}; ror r{quad}",
	"asr r{quad+1}; ror r{quad}",
	"ldi r{hiquad}, {byte}; ldi r{hiquad+1}, {byte2}",
	"lds r{quad}, {ram}; lds r{quad+1}, {ram+1}; sts {ram2+1}, r{any}; sts {ram2}, r{any2}",
	"ldd r{pair}, {base}+{small}; ldd r{pair+1}, {base}+{small+1}",
	aim + "ldd r{quad}, {base}+{small}; ldd r{quad+1}, {base}+{small+1}",
	aim + "std {base}+{small}, r{quad}; std {base}+{small+1}, r{quad+1}",
	aim + "std {base}+{small+1}, r{quad+1}; std {base}+{small}, r{quad}",
	"mov r{any}, r{any2}; mov r{any3}, r{any4}",
	"movw r{pair}, r{pair2}; movw r{pair3}, r{pair4}",
	"mul r{any}, r{any2}; movw r{pair}, r0; clr r1",
	"{binary} r{any}, r{any2}; {branch} .+2; inc r{any3}",
	"{withk} r{high}, {byte}; {branch} .+2; inc r{any}",
	"{unary} r{any}; {branch} .+2; inc r{any2}",
	"{onword} r{wide}, {small}; {branch} .+2; inc r{any}",
	"cp r{any}, r{any2}; {branch} .+2; inc r{any3}; cpi r{high}, {byte}; {branch2} .+2; inc r{any4}",
	"tst r{any}; {branch} .+2; inc r{any2}; or r{any3}, r{any4}; {branch2} .+2; inc r{any5}",
	"andi r{high}, {byte}; {branch} .+2; inc r{any}; dec r{any2}; {branch2} .+2; inc r{any3}",
	"cp r{any}, r{any2}; cpc r{any3}, r{any4}; {branch} .+2; inc r{any5}",
	"cpi r{high}, {byte}; cpc r{any}, r{any2}; {branch} .+2; inc r{any3}",
	"{skip} r{any}, {bit}; rjmp .+2; inc r{any2}",
	"cpse r{any}, r{any2}; rjmp .+2; inc r{any3}",
	"push r{quad}; push r{quad+1}; push r{quad+2}; pop r{quad2+2}; pop r{quad2+1}; pop r{quad2}",
	"in r28, SPL; in r29, SPH; sbiw r28, {small}; in r0, SREG; cli; out SPH, r29; out SREG, r0; out SPL, r28; " +
		"push r0; adiw r28, {small}; out SPH, r29; out SPL, r28",
	"ldi r{high}, {small}; lsl r{any}; dec r{high}; {branch} .+1; lsl r{any2}; rol r{any3}; dec r{high}; {until} .-3",
	"ldi r{high}, {bit}; lsl r{any}; dec r{high}; {until} .-2",
	"ldi r{high}, {bit}; lsl r{quad}; rol r{quad+1}; rol r{quad+2}; rol r{quad+3}; dec r{high}; brpl .-5",
	"ldi r{high}, {bit}; rjmp .+3; {right} r{any}; ror r{any2}; dec r{high}; brpl .-3",
	"ldi r{high}, {small}; {right} r{quad+3}; ror r{quad+2}; ror r{quad+1}; ror r{quad}; dec r{high}; brpl .-5",
	"dec r{any}; brne .-1",
	"subi r{high}, {few}; brcc .-1",
	"subi r{high}, 1; brne .-1",
	"ldi r25, {few}; sbiw r24, 1; brne .-1",
	"ldi r19, {few}; ldi r20, 0; subi r18, 1; sbci r19, 0; sbci r20, 0; brne .-3",
	"nop; nop; rjmp .+1; nop",
	aim + "sbi DDRD, 7; in r16, PORTD; ldi r17, {few}; ld r0, X+; bst r0, 7; bld r16, 7; out PORTD, r16; nop; " +
		"bst r0, 6; bld r16, 7; out PORTD, r16; nop; bst r0, 5; bld r16, 7; out PORTD, r16; dec r17; " +
		"bst r0, 4; bld r16, 7; out PORTD, r16; brne .-16",
	aim + "sbi DDRD, 7; ldi r17, {few}; rjmp .+5; bst r0, 0; bld r16, 7; out PORTD, r16; nop; ld r0, X+; " +
		pixels("bst r0, %d; bld r16, 7; out PORTD, r16; nop; nop; nop; ", 7, 2) +
		"bst r0, 1; bld r16, 7; out PORTD, r16; dec r17; brne .-45",
	aim + "ldi r{high}, {few}; ld r{data}, Y+; " +
		pixels("bst r{data}, %d; in r{data2}, PORTD; bld r{data2}, 7; out PORTD, r{data2}; ", 7, 0) + "dec r{high}; brne .-34",
	aim + "ld r{data}, Z+; out PORTD, r{data}; " + strings.Repeat("nop; lsl r{data}; out PORTD, r{data}; ", 7),
	aim + "ldi r17, {few}; ld r0, X+; out PORTD, r0; " + strings.Repeat("lsl r0; out PORTD, r0; ", 7) + "dec r17; brne .-17",
	aim + "ldi r17, {few}; rjmp .+4; nop; lsl r0; out PORTD, r0; ld r0, X+; out PORTD, r0; " +
		strings.Repeat("nop; nop; nop; lsl r0; out PORTD, r0; ", 5) + "nop; nop; lsl r0; dec r17; out PORTD, r0; brne .-35",
	aim + "sbi DDRD, 7; ldi r17, {few}; rjmp .+33; lsl r0; out PORTD, r0; " + sixShifts + "ld r0, X+; out PORTD, r0; dec r17; brne .-35",
	aim + "sbi DDRD, 7; ldi r17, {few}; rjmp .+32; out PORTD, r0; " + sixShifts + "ld r0, X+; out PORTD, r0; lsl r0; dec r17; brne .-35; sts {ram}, r0",
	aim + "ld r{data}, {step}; ld r{data2}, {step}; st {step2}, r{any}; st {step2}, r{any2}",
	"bst r{any}, {few+1}; in r{high}, PORTD; bld r{high}, 7; out PORTD, r{high}; " +
		"bst r{any}, {few}; in r{high}, PORTD; bld r{high}, 7; out PORTD, r{high}; in r{any2}, PIND",
	"bst r{any}, {bit}; bld r{any2}, 7; out PORTD, r{any2}; bst r{any}, {bit2}; bld r{any2}, 7; out PORTD, r{any2}",
	"out PORTD, r{any}; nop; lsl r{any}; out PORTD, r{any}; nop; lsl r{any}; out PORTD, r{any}; lsl r{any}; out PORTD, r{any}",
}

var sixShifts = strings.Repeat("nop; nop; nop; lsl r0; out PORTD, r0; ", 6)

// pixels repeats a template for each bit from first down to last.
func pixels(format string, first, last int) (source string) {
	for bit := first; bit >= last; bit-- {
		source += fmt.Sprintf(format, bit)
	}
	return source
}

// Random returns the source of some templates, picked and filled in at random.
func Random(random *rand.Rand, templates []string, count int) string {
	var source strings.Builder
	for range count {
		values := map[string]string{}
		template := templates[random.IntN(len(templates))]
		fmt.Fprintln(&source, placeholder.ReplaceAllStringFunc(template, func(text string) string {
			parts := placeholder.FindStringSubmatch(text)
			kind, name, offset := parts[1], parts[1]+parts[2], parts[3]
			if values[name] == "" {
				values[name] = draw(random, kind)
			}
			return plus(values[name], offset)
		}))
	}
	return source.String()
}

func draw(random *rand.Rand, kind string) string {
	if words, ok := choices[kind]; ok {
		return words[random.IntN(len(words))]
	}
	if kind == "byte" && random.IntN(2) == 0 {
		return strconv.Itoa(edgeBytes[random.IntN(len(edgeBytes))])
	}
	r := ranges[kind]
	return strconv.Itoa(r[0] + r[1]*random.IntN(r[2]))
}

func plus(value, offset string) string {
	number, valueErr := strconv.Atoi(value)
	amount, offsetErr := strconv.Atoi(offset)
	if valueErr != nil || offsetErr != nil {
		return value
	}
	return strconv.Itoa(number + amount)
}
