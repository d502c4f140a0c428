// An Arduboy program for the debugger's tests, which name its lines by the comments on them.
#include <avr/interrupt.h>
#include <avr/eeprom.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>

#include "../../examples/testcards/oled.h"

#define NOINLINE __attribute__((noinline, noclone))

struct enemy {
    int8_t hp;
    uint8_t awake : 1, age : 7;
} enemies[3] = {{1, 0, 0}, {2, 0, 0}, {3, 0, 0}};

uint16_t score = 250;
uint8_t pictures;
volatile uint8_t ticks, seen, armed;
const char motto[] PROGMEM = "flash";
uint8_t EEMEM best = 42;

static inline __attribute__((always_inline)) uint8_t peek(uint16_t address) {
    return *(volatile uint8_t *)address; // peek
}

NOINLINE void look(uint16_t address) {
    seen = peek(address); // look
}

ISR(TIMER0_OVF_vect) {
    ticks++;
    if (armed) {
        look(0x4000); // handler
        armed = 0;
    }
}

NOINLINE void hurt(struct enemy *e) {
    e->hp--;     // hurt
    score += 10; // score
}

NOINLINE void smash(void) {
    volatile uint8_t bytes[2];
    for (volatile uint8_t *p = bytes; p < bytes + 6; p++) {
        *p = 0x3F;
    }
}

NOINLINE void update(uint8_t held) {
    enemies[0].age++; // age
    if (held & A) {
        hurt(&enemies[1]); // strike
    }
    if (held & B) {
        look(0x3000); // stray
    }
    if (held & UP) {
        enemies[0].awake = 1; // wake
    }
    if (held & DOWN) {
        smash(); // smash
    }
    armed = held & LEFT;
}

int main(void) {
    oled_start();
    TCCR0B = _BV(CS01) | _BV(CS00);
    TIMSK0 = _BV(TOIE0);
    sleep_enable();
    sei();
    for (;;) {
        update(read_buttons()); // update
        for (ticks = 0; ticks < 4;) {
            sleep_cpu(); // sleep
        }
        pictures++; // count
        for (uint16_t i = 0; i < 1024; i++) {
            oled_send(pictures);
        }
    }
}
