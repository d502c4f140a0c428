// A game with the habits that make a recording depend on its build: it seeds from
// a timer, and paces itself and ends a tone by the clock. The
// tests build it with EXTRA_CYCLES of idle work, and with one way to wait for a key.
#include <avr/interrupt.h>
#include <stdlib.h>
#include <util/atomic.h>
#include <util/delay.h>

#include "oled.h"

#ifndef EXTRA_CYCLES
#define EXTRA_CYCLES 0
#endif
#ifndef WHILE_NO_KEY
#define WHILE_NO_KEY
#endif
#ifndef FRAME_TICKS
#define FRAME_TICKS 16
#endif

static volatile uint16_t ticks, laps;
uint8_t x, star;

ISR(TIMER0_OVF_vect) { ticks++; }

static uint16_t now(void) {
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { return ticks; }
    return 0;
}

// It counts its laps in memory, and so is no spin loop.
static inline __attribute__((always_inline)) void pause_until(uint16_t tick) {
    while ((int16_t)(now() - tick) < 0) {
        laps++;
    }
}

static void draw(void) {
    for (uint16_t i = 0; i < 1024; i++) {
        oled_send(i == x ? 0xFF : i == 512u + star ? 0x18 : 0);
    }
}

int main(void) {
    TCCR0B = _BV(CS01) | _BV(CS00);
    TIMSK0 = _BV(TOIE0);
    TCCR1B = _BV(CS10);
    DDRC = _BV(PC6);
    OCR3A = 9000;
    TCCR3B = _BV(WGM32) | _BV(CS30);
    sei();
    oled_start();
    draw();
    while (!(read_buttons() & A)) {
        WHILE_NO_KEY;
    }
    __builtin_avr_delay_cycles(EXTRA_CYCLES);
#ifndef FIXED_SEED
    srand(TCNT1);
#endif
    for (uint16_t tone_end = 0;;) {
        uint16_t start = now();
        __builtin_avr_delay_cycles(EXTRA_CYCLES);
        star = rand();
        x += read_buttons() & RIGHT ? 1 : 0;
        if (star % 8 == 0) {
            tone_end = start + 40;
        }
        TCCR3A = now() < tone_end ? _BV(COM3A0) : 0;
        draw();
#if FRAME_TICKS
        pause_until(start + FRAME_TICKS);
#endif
#ifdef BUSY_SECONDS
        for (volatile uint32_t i = 0; i < BUSY_SECONDS * 600000UL; i++) {
        }
#endif
    }
}
