// A PCD8544. While the button is held, pulse width makes a tone of 977 Hz on a
// carrier of 15.6 kHz. C leaves for the loader, and B asks for the SD card.
#include <avr/interrupt.h>

#include "pattern.h"

#define LCD_RUN _BV(PC0)
#define LCD_DESELECT _BV(PC1)
#define LCD_DATA _BV(PC2)
#define SD_DESELECT _BV(PB2)

static void send(uint8_t value) {
    SPDR = value;
    loop_until_bit_is_set(SPSR, SPIF);
}

ISR(TIMER2_OVF_vect) {
    static uint8_t pulses;
    pulses++;
    OCR2B = board_button() && pulses & 8 ? 96 : 32;
}

void board_start(void) {
    PORTB = SD_DESELECT;
    DDRB = SD_DESELECT | _BV(PB3) | _BV(PB5);
    DDRC = LCD_RUN | LCD_DESELECT | LCD_DATA;
    PORTC = LCD_RUN;
    SPCR = _BV(SPE) | _BV(MSTR);
    send(0x20); // powered up
    send(0x0C); // showing its RAM
    PORTC |= LCD_DATA;

    DDRD = _BV(PD3);
    OCR2A = 127;
    TCCR2A = _BV(COM2B1) | _BV(WGM21) | _BV(WGM20);
    TCCR2B = _BV(WGM22) | _BV(CS21);
    TIMSK2 = _BV(TOIE2);
    sei();
}

void board_show(void) {
    if (bit_is_clear(PINC, PC3)) {
        ((void (*)(void))(0x7FFC / 2))();
    }
    if (bit_is_clear(PIND, PD2)) {
        PORTC |= LCD_DESELECT;
        PORTB &= ~SD_DESELECT;
        send(0x40);
        PORTB |= SD_DESELECT;
        PORTC &= ~LCD_DESELECT;
    }
    for (uint8_t bank = 0; bank < 6; bank++) {
        for (uint8_t column = 0; column < 84; column++) {
            send(pattern(bank, column));
        }
    }
}

uint8_t board_button(void) { return bit_is_clear(PINB, PB1); }
