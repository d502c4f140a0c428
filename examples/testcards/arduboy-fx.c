// Shows the last 1,024 bytes of the flash chip, and saves each shift in the first
// of them. Like a game for the Mini, it leaves PE2's direction to the bootloader.
#include "oled.h"
#include "pattern.h"

enum { PROGRAM = 0x02, READ = 0x03, STATUS = 0x05, ENABLE_WRITE = 0x06, BUSY = 1 };

static uint8_t picture[1024];

static uint8_t exchange(uint8_t value) {
    oled_send(value);
    return SPDR;
}

static void begin(uint8_t instruction) {
    PORTE |= _BV(PE2);
    PORTE &= ~_BV(PE2);
    exchange(instruction);
}

static void begin_at_picture(uint8_t instruction) {
    begin(instruction);
    exchange(0xFF);
    exchange(0xFC);
    exchange(0x00);
}

void board_start(void) { oled_start(); }

void board_show(void) {
    PORTD |= OLED_DESELECT;
    if (board_button()) {
        begin(ENABLE_WRITE);
        begin_at_picture(PROGRAM);
        exchange(~shift);
        begin(STATUS);
        while (exchange(0) & BUSY) {
        }
    }
    begin_at_picture(READ);
    for (uint16_t i = 0; i < sizeof picture; i++) {
        picture[i] = exchange(0);
    }
    PORTE |= _BV(PE2);
    PORTD &= ~OLED_DESELECT;
    for (uint16_t i = 0; i < sizeof picture; i++) {
        oled_send(picture[i]);
    }
}

uint8_t board_button(void) { return read_buttons() & UP; }
