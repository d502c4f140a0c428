#include <stdbool.h>
#include <stdlib.h>

#include "stopwatch.h"
#include "video.h"

uint8_t x, y, width, height, to_x, to_y;
Ink ink;
bool lit;

static const __flash uint8_t art[64] = {1};

// Breakout needs neither of these two primitives, so its canvas lacks them.

__attribute__((noinline)) bool probe(uint8_t x, uint8_t y) {
    static const __flash uint8_t only[8] = {0x80, 0x40, 0x20, 0x10, 0x08, 0x04, 0x02, 0x01};
    return pixels[y * STRIDE + (uint8_t)(x / 8)] & only[x % 8];
}

__attribute__((noinline)) void line(uint8_t x, uint8_t y, uint8_t to_x, uint8_t to_y, Ink ink) {
    int8_t step_x = x < to_x ? 1 : -1, step_y = y < to_y ? 1 : -1;
    int16_t run = abs(to_x - x), rise = abs(to_y - y), error = run - rise;
    for (plot(x, y, ink); x != to_x || y != to_y; plot(x, y, ink)) {
        int16_t twice = 2 * error;
        if (twice > -rise) error -= rise, x += step_x;
        if (twice < run) error += run, y += step_y;
    }
}

// Draws an ink, a place, and a shape that covers so many rows, and bytes (at least 2) of each.
static void draw_shape(uint8_t rows, uint8_t bytes) {
    ink = random_below(4);
    x = random_below(64);
    y = random_below(64);
    width = 8 * bytes - x % 8 - random_below(8);
    height = rows;
}

enum { LINE_PIXELS = 16 };

static void draw_line(void) {
    draw_shape(1, 2);
    to_x = x + LINE_PIXELS - 1;
    to_y = y + random_below(LINE_PIXELS);
}

static float time_fill(uint8_t rows, uint8_t bytes) {
    return MEAN_CYCLES(draw_shape(rows, bytes), fill(x, y, width, height, ink));
}

static float time_sprite(uint8_t rows, uint8_t bytes) {
    return MEAN_CYCLES(draw_shape(rows, bytes), sprite(x, y, art, width, height, ink));
}

static float time_column(uint8_t rows) { return MEAN_CYCLES(draw_shape(rows, 2), column(x, y, height, ink)); }

typedef struct {
    float call, row, byte;
} BoxCost;

// Solves time = call + rows * (row + bytes * byte) from three sizes.
static BoxCost fit(float time(uint8_t rows, uint8_t bytes)) {
    float flat = time(1, 2), tall = time(9, 2), wide = time(9, 4);
    float per_row = (tall - flat) / 8, per_byte = (wide - tall) / (9 * 2);
    return (BoxCost){flat - per_row, per_row - 2 * per_byte, per_byte};
}

// What a character of text costs beyond its sprite.
static float time_glyph(void) {
    float as_text = MEAN_CYCLES(draw_shape(1, 2), text(x, y, &large_font, TEXT("BREAKOUT"), ink));
    float as_sprite = MEAN_CYCLES(draw_shape(1, 2), sprite(x, y, art, 5, 7, ink));
    return as_text / 8 - as_sprite;
}

void measure_drawing(void) {
    REPORT(opPlot, MEAN_CYCLES(draw_shape(1, 2), plot(x, y, ink)));
    REPORT(opProbe, MEAN_CYCLES(draw_shape(1, 2), lit = probe(x, y)));

    BoxCost cost = fit(time_fill);
    REPORT(opFill, cost.call);
    REPORT(opFillRow, cost.row);
    REPORT(opFillByte, cost.byte);

    float per_pixel = (time_column(9) - time_column(1)) / 8;
    REPORT(opColumn, time_column(1) - per_pixel);
    REPORT(opColumnPixel, per_pixel);
    REPORT(opLinePixel, MEAN_CYCLES(draw_line(), line(x, y, to_x, to_y, ink)) / LINE_PIXELS);

    cost = fit(time_sprite);
    REPORT(opSprite, cost.call);
    REPORT(opSpriteRow, cost.row);
    REPORT(opSpriteByte, cost.byte);
    REPORT(opGlyph, time_glyph());
    REPORT(opClearByte, MEAN_CYCLES(, clear()) / sizeof pixels);
}
