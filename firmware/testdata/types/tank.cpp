#include "tank.h"

void Tank::drive() { x--; }
