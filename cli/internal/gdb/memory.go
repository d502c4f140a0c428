package gdb

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// GDB lays the AVR's memories out in one space, with flash at 0.
const (
	dataBase   = 0x800000
	eepromBase = 0x810000
)

// readRegisters answers in avr-gdb's order: r0 to r31, SREG, SP and PC.
func (s *server) readRegisters() (string, error) {
	const generalRegisters = 32
	state, err := s.session.State()
	if err != nil {
		return "", err
	}
	registers := append(slices.Clone(state.Data[:generalRegisters]), state.SREG)
	registers = binary.LittleEndian.AppendUint16(registers, state.SP)
	return hex.EncodeToString(binary.LittleEndian.AppendUint32(registers, state.PC)), nil
}

// readMemory takes "address,length".
func (s *server) readMemory(arguments string) (string, error) {
	var address, length uint64
	if _, err := fmt.Sscanf(arguments, "%x,%x", &address, &length); err != nil {
		return failed, nil
	}
	memory := s.session.Flash()
	if address >= dataBase {
		state, err := s.session.State()
		if err != nil {
			return "", err
		}
		memory, address = state.Data, address-dataBase
		if address >= eepromBase-dataBase {
			memory, address = state.EEPROM, address-(eepromBase-dataBase)
		}
	}
	if address >= uint64(len(memory)) {
		return failed, nil
	}
	return hex.EncodeToString(part(memory, address, length)), nil
}

// part returns as much of a stretch as there is, and as a packet holds.
func part(whole []byte, start, length uint64) []byte {
	rest := whole[min(start, uint64(len(whole))):]
	return rest[:min(length, uint64(len(rest)), maxPacketBytes/2)]
}

// imagePath is where GDB is told to find the firmware, if it was started
// without it. The server has that one file, from memory, and opens no other.
const imagePath = "/firmware.elf"

func (s *server) nameImage(arguments string) string {
	if !strings.HasPrefix(arguments, "exec-file:read:") || !strings.HasPrefix(string(part(s.session.Image(), 0, 4)), "\x7fELF") {
		return unsupported
	}
	return "l" + imagePath
}

// serveImage answers GDB's requests for files.
func (s *server) serveImage(request string) string {
	const descriptor, noSuchFile = "F1", "F-1,2"
	switch operation, arguments, _ := strings.Cut(request, ":"); operation {
	case "open":
		if strings.HasPrefix(arguments, hex.EncodeToString([]byte(imagePath))+",") {
			return descriptor
		}
		return noSuchFile
	case "pread":
		var length, start uint64
		if _, err := fmt.Sscanf(arguments, "1,%x,%x", &length, &start); err != nil {
			return noSuchFile
		}
		data := part(s.session.Image(), start, length)
		return fmt.Sprintf("F%x;%s", len(data), data)
	case "close":
		return "F0"
	}
	return unsupported
}
