// The smallest Arduboy game, around an update that each case supplies.
#include <assert.h>
#include <avr/eeprom.h>
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include <avr/wdt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <util/atomic.h>
#include <util/delay.h>

#include "../../../examples/testcards/oled.h"

#define NOINLINE __attribute__((noinline))

uint8_t screen[1024];
volatile uint8_t pressed; // 1 while A is held
volatile uint8_t frame;
volatile uint8_t zero;  // hides a value from the optimiser
volatile int16_t sink;  // keeps a result from it

// Returns a pointer that the optimiser knows nothing about.
#define HIDE(pointer) ({ __typeof__((pointer) + 0) hidden = (pointer); __asm__ volatile("" : "+r"(hidden) : : "memory"); hidden; })
// Has the optimiser believe that a variable is read and written elsewhere.
#define KEEP(variable) __asm__ volatile("" : : "i"(&(variable)) : "memory")

// Has timer 0 interrupt every 199 cycles. That is prime, and so in step with no loop.
static inline void start_ticking(void) {
    TCCR0A = _BV(WGM01);
    OCR0A = 198;
    TCCR0B = _BV(CS00);
    TIMSK0 = _BV(OCIE0A);
    sei();
}

static void update(void);

int main(void) {
    oled_start();
    PORTE = _BV(PE6);
    for (;; frame++) {
        pressed = bit_is_clear(PINE, PE6) ? 1 : 0;
        update();
        for (uint16_t i = 0; i < sizeof screen; i++) {
            oled_send(screen[i]);
        }
    }
}
