// Prints each entry of vblank's cost table, then halts.
#include <avr/sleep.h>
#include <stdlib.h>

#include "stopwatch.h"
#include "video.h"

uint8_t pixels[HEIGHT * STRIDE];

static void send(char character) {
    loop_until_bit_is_set(UCSRA, UDRE);
    UDR = character;
}

void report(const __flash char *op, float cycles) {
    char digits[8];
    while (*op) send(*op++);
    send(':');
    for (char *digit = itoa(cycles + 0.5f, digits, 10); *digit; digit++) send(*digit);
    send(',');
    send('\n');
}

int main(void) {
    TCCR1B = _BV(CS10);
    UCSRB = _BV(TXEN);
    measure_logic();
    measure_drawing();
    UCSRA |= _BV(TXC);
    loop_until_bit_is_set(UCSRA, TXC);
    sleep_mode();
}
