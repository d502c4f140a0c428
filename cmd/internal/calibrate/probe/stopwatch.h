// Times a statement with Timer1, and prints results on the serial port.
#pragma once
#include <avr/io.h>
#include <stdint.h>

#include "canvas.h"
#include "random.h"

enum { TRIALS = 256 };

// Makes the compiler load operands after it, and store results before it.
#define BARRIER() asm volatile("" ::: "memory")

#define LAP(...) ({ BARRIER(); uint16_t start = TCNT1; BARRIER(); __VA_ARGS__; BARRIER(); (uint16_t)(TCNT1 - start); })

// The mean cycles of a statement, less the stopwatch's own. `prepare` draws its
// operands. Every measurement gets the same draws, so differences are exact.
#define MEAN_CYCLES(prepare, ...) ({                     \
    uint32_t total = 0;                                  \
    random_state = 1;                                    \
    for (uint16_t trial = 0; trial < TRIALS; trial++) {  \
        prepare;                                         \
        total += LAP(__VA_ARGS__);                       \
        total -= LAP();                                  \
    }                                                    \
    (float)total / TRIALS;                               \
})

#define REPORT(op, cycles) report(TEXT(#op), cycles)

void report(const __flash char *op, float cycles);
void measure_logic(void);
void measure_drawing(void);
