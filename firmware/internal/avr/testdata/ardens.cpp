// The other side of BenchmarkArduboyBesideArdens. Build it with the core of
// https://github.com/tiberiusbrown/Ardens, as a player without the debugger.
//
// Usage: ardens IMAGE SECONDS. It plays the benchmark's taps, and prints the
// seconds of CPU that the emulation took.
#include <absim.hpp>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>

enum { PINB = 0x23, PINE = 0x2C, PINF = 0x2F };
static const unsigned long long TENTH_PICOSECONDS = 100'000'000'000;

static absim::arduboy_t arduboy;

static void hold(char button) {
	auto& data = arduboy.core_state.cpu.data;
	data[PINB] = button == 'B' ? 0 : 0x10;
	data[PINE] = button == 'A' ? 0 : 0x40;
	data[PINF] = 0xF0 ^ (button == 'U') << 7 ^ (button == 'R') << 6 ^ (button == 'L') << 5 ^ (button == 'D') << 4;
}

int main(int argc, char** argv) {
	if (argc != 3) return 2;
	std::ifstream file(argv[1], std::ios::binary);
	arduboy.program_state.cfg.bootloader = false;
	if (!arduboy.load_file(argv[1], file).empty()) return 1;
	arduboy.peripherals.display.enable_filter = false;
	arduboy.core_state.cpu.enabled_autobreaks.reset();

	clock_t start = clock();
	for (int tenths = 0; tenths < 10 * atoi(argv[2]); tenths++) {
		hold(tenths % 2 ? "ABARAULD"[tenths / 2 % 8] : 0);
		arduboy.advance(TENTH_PICOSECONDS);
	}
	printf("%f\n", double(clock() - start) / CLOCKS_PER_SEC);
}
