package replay

import (
	"io"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/checkpoint"
)

var playerSpacing = checkpoint.Spacing{Frames: 64, LimitBytes: 128 << 20}

// Player feeds a recording's input to a machine, matching buttons by name.
type Player struct {
	recording *Recording
	machine   core.Machine
	reader    *inputReader
	buttons   buttonMap

	position int
	stored   Run // the last input as the file has it, and how much longer it holds
	input    core.Input

	trail *checkpoint.Trail
}

// NewPlayer returns a player for a machine that is at frame 0.
func NewPlayer(r *Recording, m core.Machine) *Player {
	return &Player{
		recording: r, machine: m, reader: r.inputReader(), buttons: newButtonMap(r.Buttons, m.Spec()),
		trail: checkpoint.NewTrail(m, playerSpacing),
	}
}

// Position returns the number of the frame that Next will play.
func (p *Player) Position() int { return p.position }

// Input returns the input of the last frame played.
func (p *Player) Input() core.Input { return p.input }

// Next plays one frame. After the last it returns [io.EOF].
func (p *Player) Next() (*core.Frame, error) {
	if err := p.advance(); err != nil {
		return nil, err
	}
	return p.machine.Step(p.input), nil
}

// advance reads the next frame's input.
func (p *Player) advance() error {
	if p.position == p.recording.Frames() {
		return io.EOF
	}
	if p.stored.Frames == 0 {
		run, err := p.reader.from(p.position)
		if err != nil {
			return err
		}
		if p.input, err = p.buttons.apply(run.Input); err != nil {
			return p.recording.blame(err)
		}
		p.stored = run
	}
	p.stored.Frames--
	p.position++
	return nil
}

// Frame seeks to frame n and plays it.
func (p *Player) Frame(n int) (*core.Frame, error) {
	if err := p.SeekTo(n); err != nil {
		return nil, err
	}
	return p.nextOnTrail()
}

// SeekTo brings the machine to just before frame n. On the way it keeps up to
// 128 MB of snapshots, so after one seek to the end every seek is short.
func (p *Player) SeekTo(n int) error {
	if _, err := p.recording.inputs.find(n); err != nil {
		return p.recording.blame(err)
	}
	next, err := p.trail.Approach(p.machine, p.position, n)
	if next != p.position {
		p.position = next
		p.stored = Run{}
	}
	for p.position < n && err == nil {
		_, err = p.nextOnTrail()
	}
	return err
}

func (p *Player) nextOnTrail() (*core.Frame, error) {
	frame := p.position
	if err := p.advance(); err != nil {
		return nil, err
	}
	return p.trail.Step(p.machine, frame, p.input), nil
}
