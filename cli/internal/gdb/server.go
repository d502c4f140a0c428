// Package gdb serves a play to GDB, in its remote serial protocol. The play can
// run in both directions, and cannot be changed.
package gdb

import (
	"bufio"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"strings"

	"github.com/vblank/vblank/cli/internal/debugger"
	"github.com/vblank/vblank/internal/plaintext"
	"github.com/vblank/vblank/internal/probe"
)

// The replies that carry no data.
const (
	ok          = "OK"
	failed      = "E01"
	unsupported = ""
)

var features = fmt.Sprintf("PacketSize=%x;QStartNoAckMode+;ReverseStep+;ReverseContinue+;swbreak+;hwbreak+;qXfer:exec-file:read+", maxPacketBytes)

const monitorHelp = `monitor frame   the number of the frame
monitor stack   the calls under way, as the emulator saw them being made`

type server struct {
	session *debugger.Session
	out     *bufio.Writer
	stops   probe.Stops

	acknowledges bool
	isOver       bool
}

// Serve answers one GDB, from the session's position, until it leaves.
func Serve(ctx context.Context, session *debugger.Session, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{session: session, out: bufio.NewWriter(out), acknowledges: true}
	requests := make(chan request)
	go receive(ctx, in, requests)
	for r := range requests {
		if err := s.serve(r); err != nil || s.isOver {
			return err
		}
	}
	return nil
}

func (s *server) serve(r request) error {
	defer r.cancel()
	if !r.isIntact {
		return s.write("-")
	}
	if s.acknowledges {
		if err := s.write("+"); err != nil { // at once, since the answer may take long
			return err
		}
	}
	if r.text == "k" { // kill, which has no reply
		s.isOver = true
		return nil
	}
	reply, err := s.answer(r)
	if err != nil {
		return err
	}
	return s.write(packet(reply))
}

func (s *server) write(text string) error {
	fmt.Fprint(s.out, text)
	return s.out.Flush()
}

// say has GDB print a line. It may only come before the reply to a run or to a monitor command.
func (s *server) say(line string) {
	fmt.Fprint(s.out, packet("O"+hex.EncodeToString([]byte(line+"\n"))))
}

func (s *server) sayStack(stack probe.Stack) {
	for _, line := range stack.Lines() {
		s.say(plaintext.Line(line))
	}
}

func (s *server) answer(r request) (string, error) {
	if r.text == "" {
		return unsupported, nil
	}
	switch rest := r.text[1:]; r.text[0] {
	case '?':
		return signalReply(signalTrap), nil
	case 'g':
		return s.readRegisters()
	case 'm':
		return s.readMemory(rest)
	case 'G', 'P', 'M', 'X':
		return failed, nil // a change would make it another play
	case 'c', 'C':
		return s.run(r.ctx, s.session.Continue, debugger.Forward)
	case 's', 'S':
		return s.run(r.ctx, s.session.Step, debugger.Forward)
	case 'Z', 'z':
		return s.changeStop(r.text), nil
	case 'H', 'T': // choose a thread, or ask after one
		return ok, nil
	case 'D':
		s.isOver = true
		return ok, nil
	}
	return s.answerByName(r)
}

func (s *server) answerByName(r request) (string, error) {
	name, arguments := r.text, ""
	if end := strings.IndexAny(r.text, ":,;"); end >= 0 {
		name, arguments = r.text[:end], r.text[end+1:]
	}
	switch name {
	case "bc":
		return s.run(r.ctx, s.session.Continue, debugger.Reverse)
	case "bs":
		return s.run(r.ctx, s.session.Step, debugger.Reverse)
	case "vCont?":
		return "vCont;c;C;s;S;r", nil
	case "vCont":
		return s.resume(r.ctx, arguments)
	case "qSupported":
		return features, nil
	case "QStartNoAckMode":
		s.acknowledges = false
		return ok, nil
	case "qAttached":
		return "1", nil
	case "qRcmd":
		return s.monitor(arguments)
	case "qXfer":
		return s.nameImage(arguments), nil
	case "vFile":
		return s.serveImage(arguments), nil
	}
	return unsupported, nil
}

func (s *server) monitor(commandInHex string) (string, error) {
	command, _ := hex.DecodeString(commandInHex) // nonsense gets the help
	switch strings.TrimSpace(string(command)) {
	case "frame":
		s.say(fmt.Sprint("frame ", s.session.Frame()))
	case "stack":
		state, err := s.session.State()
		if err != nil {
			return "", err
		}
		s.sayStack(state.Stack())
	default:
		s.say(monitorHelp)
	}
	return ok, nil
}
