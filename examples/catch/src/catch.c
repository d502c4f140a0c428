// Catch: coins fall, and a basket on a dial must be under them. For an Arduboy
// with a potentiometer on A5.
#include <avr/eeprom.h>
#include <avr/io.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <util/delay.h>

enum { WIDTH = 128, HEIGHT = 64, BASKET_WIDTH = 16, BASKET_Y = 60, COIN_SIZE = 4, LIVES = 3 };
enum { ERASED = 0xFF };

enum { TITLE, PLAYING } state;
struct { uint8_t x, y; } coin;
uint8_t basket_x, lives, score, best;

static uint8_t EEMEM saved_best = ERASED;
static uint8_t screen[WIDTH * HEIGHT / 8];

static void send(uint8_t value) {
    SPDR = value;
    loop_until_bit_is_set(SPSR, SPIF);
}

static void start_display(void) {
    // The charge pump, an upright picture, horizontal addressing, and on.
    static const uint8_t commands[] = {0x8D, 0x14, 0xA1, 0xC8, 0x20, 0x00, 0xAF};
    DDRD = _BV(PD4) | _BV(PD6) | _BV(PD7);
    DDRB = _BV(PB0) | _BV(PB1) | _BV(PB2);
    SPCR = _BV(SPE) | _BV(MSTR);
    PORTD = _BV(PD7); // out of reset
    for (uint8_t i = 0; i < sizeof commands; i++) {
        send(commands[i]);
    }
    PORTD |= _BV(PD4); // the rest is data
}

static uint16_t read_dial(void) {
    ADMUX = _BV(REFS0);
    ADCSRA = _BV(ADEN) | _BV(ADSC) | _BV(ADPS2) | _BV(ADPS1) | _BV(ADPS0);
    loop_until_bit_is_clear(ADCSRA, ADSC);
    return ADC;
}

static bool a_is_down(void) { return bit_is_clear(PINE, PE6); }

static void drop_coin(void) {
    coin.x = (coin.x * 5 + 37) % (WIDTH - COIN_SIZE);
    coin.y = 0;
}

static void end_game(void) {
    state = TITLE;
    if (score > best) {
        best = score;
        eeprom_update_byte(&saved_best, best);
    }
}

static void play(void) {
    if (++coin.y + COIN_SIZE < BASKET_Y) {
        return;
    }
    bool caught = coin.x + COIN_SIZE > basket_x && coin.x < basket_x + BASKET_WIDTH;
    if (caught) {
        score += score < 99;
    } else if (--lives == 0) {
        end_game();
    }
    drop_coin();
}

static void update(void) {
    basket_x = (uint32_t)read_dial() * (WIDTH - BASKET_WIDTH) / 1023;
    if (state == PLAYING) {
        play();
    } else if (a_is_down()) {
        state = PLAYING;
        lives = LIVES;
        score = 0;
        drop_coin();
    }
}

static void fill(uint8_t left, uint8_t top, uint8_t width, uint8_t height) {
    for (uint8_t y = top; y < top + height; y++) {
        for (uint8_t x = left; x < left + width; x++) {
            screen[y / 8 * WIDTH + x] |= _BV(y % 8);
        }
    }
}

static void draw(void) {
    memset(screen, 0, sizeof screen);
    fill(basket_x, BASKET_Y, BASKET_WIDTH, 2);
    fill(0, 0, state == PLAYING ? score : best, 1);
    for (uint8_t i = 0; i < lives; i++) {
        fill(WIDTH - 4 - 4 * i, 2, 2, 2);
    }
    if (state == PLAYING) {
        fill(coin.x, coin.y, COIN_SIZE, COIN_SIZE);
    }
    for (uint16_t i = 0; i < sizeof screen; i++) {
        send(screen[i]);
    }
}

int main(void) {
    PORTE = _BV(PE6); // the button's pull-up
    start_display();
    best = eeprom_read_byte(&saved_best);
    if (best == ERASED) {
        best = 0;
    }
    for (;;) {
        update();
        draw();
        _delay_ms(12);
    }
}
