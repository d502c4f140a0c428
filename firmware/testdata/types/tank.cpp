#include "tank.h"

int8_t Tank::shells __attribute__((used));

void Tank::drive() { x--; }
