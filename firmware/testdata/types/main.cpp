// Has variables whose types differ most from one compiler's DWARF to another's.
#include "tank.h"

#define KEPT __attribute__((used))

enum class GameState : int8_t { Title, Game };
enum class Screen : uint8_t { Logo, Menu, Game };
enum Weapon { SWORD, BOW };

struct Body {
    int8_t x, y;
};

struct Player : Body {
    uint8_t kind : 3;
    int16_t spin : 10;
    char16_t glyph;
    static int8_t hp;
};

struct Link {
    int8_t value;
    Link *next;
};

KEPT int8_t Player::hp = -2;
KEPT Player player;
KEPT Tank tank;
KEPT GameState state = GameState(-1);
KEPT Weapon weapon = BOW;
KEPT int8_t lives = -1;
KEPT char title[3] = "Hi";
KEPT Link tail = {-9, nullptr}, head = {4, &tail};
KEPT Link *const links[2] = {&head, &tail};
KEPT int8_t *counter = &lives;
KEPT volatile Screen screen = Screen::Game;

namespace {
KEPT int8_t secret = -4;
}

namespace enemy {
KEPT int8_t hp = -3;
}

int main() {
    static KEPT int8_t ticks = -5;
    player.x = -6;
    player.kind = 5;
    player.spin = -300;
    player.glyph = 0x263A;
    for (;;) asm volatile("" : : "r"(&player), "r"(&tank), "r"(&ticks) : "memory");
}
