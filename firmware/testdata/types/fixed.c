// Has avr-gcc's fixed-point types, which only C can use.
struct {
    signed char hp;
    _Accum x;
} ball = {-1, -1.5k};
unsigned short _Fract part = 0.75uhr;
long long _Accum wide = -2.25llk;

int main(void) {}
