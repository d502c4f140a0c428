// An SH1106 takes a page at a time, and its panel starts at column 2.
#include "oled.h"
#include "pattern.h"

void board_start(void) { oled_start(); }

void board_show(void) {
    for (uint8_t page = 0; page < 8; page++) {
        oled_command(0xB0 + page);
        oled_command(0x02);
        oled_command(0x10);
        for (uint8_t column = 0; column < 128; column++) {
            oled_send(pattern(page, column));
        }
    }
}

uint8_t board_button(void) { return read_buttons() & UP; }
