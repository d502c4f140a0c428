#include "pattern.h"

#include <util/delay.h>

uint8_t shift;

int main(void) {
    board_start();
    for (;;) {
        shift += board_button();
        board_show();
        _delay_ms(10);
    }
}
