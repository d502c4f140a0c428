include flags.mk

LINK = avr-gcc $(CFLAGS) -o $@ $(filter %.c,$^)
HEADERS = $(wildcard *.h)
PATTERNS = arduboy-fx.elf arduboy-sh1106.elf uno-oled.elf gamebuino.elf

all: $(addprefix $(OUT)/,hackvision.elf hackvision.hex cornell32.elf cornell644.elf cornell1284.elf arduboy.elf arduboy.hex faults.elf faults.hex $(PATTERNS))

$(OUT)/hackvision.elf: card.c hackvision.c $(HEADERS)
	$(LINK) -mmcu=atmega328p

$(OUT)/cornell32.elf: card.c cornell.c $(HEADERS)
	$(LINK) -mmcu=atmega32

$(OUT)/cornell644.elf: card.c cornell.c $(HEADERS)
	$(LINK) -mmcu=atmega644

$(OUT)/cornell1284.elf: card.c cornell1284.c $(HEADERS)
	$(LINK) -mmcu=atmega1284

$(OUT)/arduboy.elf: card.c arduboy.c $(HEADERS)
	$(LINK) -mmcu=atmega32u4

$(OUT)/faults.elf: faults.c cornell.c $(HEADERS)
	$(LINK) -mmcu=atmega32

$(OUT)/arduboy-%.elf: pattern.c arduboy-%.c $(HEADERS)
	$(LINK) -mmcu=atmega32u4

$(OUT)/uno-oled.elf $(OUT)/gamebuino.elf: $(OUT)/%.elf: pattern.c %.c $(HEADERS)
	$(LINK) -mmcu=atmega328p

%.hex: %.elf
	avr-objcopy -O ihex -R .eeprom $< $@
