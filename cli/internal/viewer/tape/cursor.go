package tape

import (
	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/internal/render"
)

// cursor is a machine, the frame that it will play next, and the pictures that it has just shown.
type cursor struct {
	machine core.Machine
	next    int
	blender render.Blender
}

func (t *Tape) step(c *cursor) *core.Frame {
	frame := t.trail.Step(c.machine, c.next, t.InputAt(c.next))
	c.next++
	c.blender.Add(frame)
	return frame
}

// seek brings a cursor to just before a frame, by way of those that its grey is made of.
func (t *Tape) seek(c *cursor, frame int) (err error) {
	if c.next == frame {
		return nil
	}
	c.listen(false)
	c.blender = render.Blender{}
	c.next, err = t.trail.Approach(c.machine, c.next, max(frame-render.BlendFrames, 0))
	for err == nil && c.next < frame {
		t.step(c)
	}
	return err
}

// listen turns the speaker's wave on or off. It returns nil unless that is now on.
func (c *cursor) listen(on bool) core.Speaker {
	speaker, hasSpeaker := c.machine.(core.Speaker)
	if hasSpeaker {
		speaker.Listen(on)
	}
	if !on {
		return nil
	}
	return speaker
}
