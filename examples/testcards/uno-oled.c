// An SSD1306 at I2C address 0x3C, and a button on PD2.
#include <util/twi.h>

#include "pattern.h"

enum { ADDRESS = 0x3C, ONE_COMMAND = 0x80, DATA = 0x40 };

static void step(uint8_t control) {
    TWCR = _BV(TWINT) | _BV(TWEN) | control;
    loop_until_bit_is_set(TWCR, TWINT);
}

static void send(uint8_t value) {
    TWDR = value;
    step(0);
}

static void command(uint8_t value) {
    send(ONE_COMMAND);
    send(value);
}

// Calls until the display answers.
static void begin(void) {
    do {
        step(_BV(TWSTA));
        send(ADDRESS << 1 | TW_WRITE);
    } while (TW_STATUS != TW_MT_SLA_ACK);
}

void board_start(void) {
    static const uint8_t setup[] = {0x8D, 0x14, 0xA1, 0xC8, 0xAF};
    PORTD = _BV(PD2);
    TWBR = 12; // 400 kHz
    begin();
    for (uint8_t i = 0; i < sizeof setup; i++) {
        command(setup[i]);
    }
}

void board_show(void) {
    for (uint8_t page = 0; page < 8; page++) {
        begin();
        command(0xB0 + page);
        send(DATA);
        for (uint8_t column = 0; column < 128; column++) {
            send(pattern(page, column));
        }
    }
}

uint8_t board_button(void) { return bit_is_clear(PIND, PD2); }
