// Package tune plays square-wave effects a frame at a time.
package tune

import "github.com/vblank/vblank/core"

// Note is a pitch held for some frames. A pitch of zero is a rest.
type Note struct {
	Hz     uint16
	Frames uint8
}

// Tune is a run of notes.
type Tune []Note

// Even returns a tune of equally long notes.
func Even(framesEach uint8, pitchesHz ...uint16) Tune {
	notes := make(Tune, len(pitchesHz))
	for i, hz := range pitchesHz {
		notes[i] = Note{Hz: hz, Frames: framesEach}
	}
	return notes
}

// Player is a place in one of a game's tunes. It names the tune by its index in
// the game's table, since state holds no pointers. The zero value is silent.
type Player struct {
	Playing           bool
	Tune, Note, Frame uint8
}

// Start plays a tune from its beginning, cutting off any other.
func (p *Player) Start(tune uint8) { *p = Player{Playing: true, Tune: tune} }

// Update sounds this frame's note and moves on.
func (p *Player) Update(tunes []Tune, out *core.Output) {
	out.Charge(core.Compare8, 1)
	if !p.Playing {
		return
	}
	out.Charge(core.Lookup, 3)
	out.Charge(core.Add8, 2)
	notes := tunes[p.Tune]
	out.Sound.Hz = notes[p.Note].Hz
	p.Frame++
	if p.Frame >= notes[p.Note].Frames {
		p.Note++
		p.Frame = 0
		p.Playing = int(p.Note) < len(notes)
	}
}
