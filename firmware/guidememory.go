package firmware

// A memoryWatch follows the bytes of the firmware's variables from frame to frame.
type memoryWatch struct {
	addresses []uint16
	values    []byte
	// history has a bit for each of the last frames in which a byte changed, the latest lowest.
	history []byte
}

// watchMemory leaves out the stack, the heap and framebuffers, whose changes say little.
func (m *Machine) watchMemory() memoryWatch {
	const framebufferBytes = 512
	skipped := make([]bool, min(int(m.stackLimit), m.board.Chip.RAMEnd))
	for _, v := range m.symbols.Variables() {
		for i := int(v.Address); v.Type.SizeBytes >= framebufferBytes && i < min(int(v.Address)+v.Type.SizeBytes, len(skipped)); i++ {
			skipped[i] = true
		}
	}
	var w memoryWatch
	for address := m.board.Chip.RAMStart; address < len(skipped); address++ {
		if !skipped[address] {
			w.addresses = append(w.addresses, uint16(address))
		}
	}
	w.values = make([]byte, len(w.addresses))
	w.history = make([]byte, len(w.addresses))
	w.remember(m.chip.RAM())
	return w
}

func (w *memoryWatch) remember(ram []byte) {
	for i, address := range w.addresses {
		w.values[i] = ram[address]
	}
}

func (w *memoryWatch) update(ram []byte) {
	for i, address := range w.addresses {
		w.history[i] <<= 1
		if w.values[i] != ram[address] {
			w.values[i] = ram[address]
			w.history[i] |= 1
		}
	}
}

// isState tells a small, settled value from a counter or noise, which changes frame after frame.
func (w *memoryWatch) isState(i int) bool {
	const small = 32
	return w.values[i] < small && w.history[i]&(w.history[i]>>1) == 0
}

// addMemory rewards taking a byte higher or lower than ever. Two small
// neighbours are often a position or a state, so each pair of values counts too.
func (l *landmarks) addMemory(w *memoryWatch) {
	const (
		highest = -1
		lowest  = -2
	)
	for i, history := range w.history {
		if history&1 == 0 {
			continue
		}
		l.add(extremeFamily, i, highest, int64(w.values[i]))
		l.add(extremeFamily, i, lowest, -int64(w.values[i]))
		for first := max(i-1, 0); first <= i && first+1 < len(w.values); first++ {
			if w.isState(first) && w.isState(first+1) {
				l.add(stateFamily, first, int(w.values[first])<<8|int(w.values[first+1]), 0)
			}
		}
	}
}
