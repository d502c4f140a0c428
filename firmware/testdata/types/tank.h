#include <stdint.h>

// Its virtual function is in tank.cpp, so only that file's unit describes it.
struct Tank {
    int8_t x = -7;
    static int8_t shells;
    virtual void drive();
};
