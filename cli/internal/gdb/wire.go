package gdb

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
)

const (
	// maxPacketBytes is what the server tells GDB that it accepts.
	maxPacketBytes = 0x4000
	ctrlC          = 0x03
)

// A request is a packet from GDB. Its context ends if GDB sends Ctrl-C.
type request struct {
	ctx      context.Context
	cancel   context.CancelFunc
	text     string
	isIntact bool
}

// receive passes requests on until the connection or the context ends. It goes
// on reading while one is served, since that is when Ctrl-C comes.
func receive(ctx context.Context, connection io.Reader, requests chan<- request) {
	defer close(requests)
	reader := bufio.NewReaderSize(connection, maxPacketBytes)
	var last request
	for {
		b, err := reader.ReadByte()
		switch {
		case err != nil:
			return
		case b == ctrlC && last.cancel != nil:
			last.cancel()
		case b == '$':
			if last, err = readPacket(reader); err != nil {
				return
			}
			last.ctx, last.cancel = context.WithCancel(ctx)
			select {
			case requests <- last:
			case <-ctx.Done():
				return
			}
		}
	}
}

// readPacket reads what follows the dollar sign: "text#checksum".
func readPacket(reader *bufio.Reader) (request, error) {
	line, err := reader.ReadSlice('#')
	if err != nil {
		return request{}, err
	}
	text := string(line[:len(line)-1])
	sum := make([]byte, 2)
	_, err = io.ReadFull(reader, sum)
	return request{text: text, isIntact: strings.EqualFold(string(sum), checksum(text))}, err
}

func checksum(text string) string {
	var sum byte
	for i := range len(text) {
		sum += text[i]
	}
	return fmt.Sprintf("%02x", sum)
}

// escaper hides the bytes that mean something in a packet, each as "}" and itself xor 0x20.
var escaper = strings.NewReplacer("#", "}\x03", "$", "}\x04", "*", "}\x0a", "}", "}\x5d")

func packet(text string) string {
	text = escaper.Replace(text)
	return "$" + text + "#" + checksum(text)
}
