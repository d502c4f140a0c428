// A plainer test card, for boards that differ in their devices: a pattern that
// moves one column while the first button is held. Each board has a .c file.
#ifndef PATTERN_H
#define PATTERN_H

#include <avr/io.h>
#include <stdint.h>

// The pictures that have been shown with the button held.
extern uint8_t shift;

static inline uint8_t pattern(uint8_t page, uint8_t column) { return column + shift + 16 * page; }

void board_start(void);
void board_show(void);
uint8_t board_button(void);

#endif
