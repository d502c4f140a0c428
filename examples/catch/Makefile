# Needs Debian's gcc-avr and avr-libc. Variables by name need -gdwarf-2.
catch.elf: src/catch.c
	avr-gcc -mmcu=atmega32u4 -DF_CPU=16000000UL -Os -Wall -Wextra -Werror \
		-gdwarf-2 -gno-record-gcc-switches "-fdebug-prefix-map=$(CURDIR)=." -Wl,--emit-relocs -o $@ $<
