include ../../examples/testcards/flags.mk

all: $(OUT)/classes.elf $(OUT)/debuggee.elf $(OUT)/greeter.elf $(OUT)/habits.elf $(OUT)/sketch.elf

$(OUT)/%.elf: %.cpp
	avr-g++ $(CFLAGS) -std=gnu++11 -mmcu=atmega328p -o $@ $^

$(OUT)/habits.elf: habits.c ../../examples/testcards/hackvision.c
	avr-gcc $(CFLAGS) -mmcu=atmega328p -o $@ $^

$(OUT)/debuggee.elf $(OUT)/sketch.elf: $(OUT)/%.elf: %.c ../../examples/testcards/oled.h
	avr-gcc $(CFLAGS) -mmcu=atmega32u4 -o $@ $<
