#include <avr/eeprom.h>

#include "stopwatch.h"

uint8_t a8, b8, result8, rest8;
uint16_t a16, b16, result16, rest16;
uint32_t a32, b32, result32, rest32;

const __flash uint8_t table[256] = {1};

static uint32_t random32(void) { return (uint32_t)random_next() << 16 | random_next(); }

// The second operand is half as wide as the first, and not zero, as divisors are.
static void draw_operands(void) {
    eeprom_busy_wait();
    a8 = a16 = a32 = random32();
    b32 = random_next();
    b16 = b32 % 255 + 1;
    b8 = b32 % 15 + 1;
}

// It takes two bytes and saves two registers, as the average function of the Breakout firmware does.
__attribute__((noinline, noclone)) static void callee(uint8_t a, uint8_t b) {
    asm volatile("" ::"r"(a), "r"(b) : "r16", "r17");
}

#define COST(...) MEAN_CYCLES(draw_operands(), __VA_ARGS__)

void measure_logic(void) {
    REPORT(Add8, COST(result8 = a8 + b8));
    REPORT(Add16, COST(result16 = a16 + b16));
    REPORT(Add32, COST(result32 = a32 + b32));
    REPORT(Compare8, COST(if (a8 < 100) asm volatile("nop")));
    REPORT(Compare16, COST(if (a16 < 30000) asm volatile("nop")));
    REPORT(Shift16, (COST(result16 = a16 >> 2) + COST(result16 = a16 >> 4) + COST(result16 = a16 >> 8)) / 3);
    REPORT(Mul8, COST(result16 = a8 * b8));
    REPORT(Mul16, COST(result16 = a16 * b16));
    REPORT(Mul32, COST(result32 = a32 * b32));
    REPORT(Div8, COST(result8 = a8 / b8, rest8 = a8 % b8));
    REPORT(Div16, COST(result16 = a16 / b16, rest16 = a16 % b16));
    REPORT(Div32, COST(result32 = a32 / b32, rest32 = a32 % b32));
    REPORT(Lookup, COST(result8 = table[a8]));
    REPORT(Call, COST(callee(a8, b8)));
    REPORT(Random, COST(result16 = random_next()));
    REPORT(ReadADC, COST(result16 = ADC, ADMUX = b8, ADCSRA |= _BV(ADSC)));
    REPORT(ReadEEPROM, COST(result8 = eeprom_read_byte((uint8_t *)b16)));
    REPORT(WriteEEPROM, COST(eeprom_write_byte((uint8_t *)b16, a8)));
}
