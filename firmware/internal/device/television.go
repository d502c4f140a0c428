package device

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/vblank/vblank/core"
	"github.com/vblank/vblank/firmware/internal/avr/mcu"
	"github.com/vblank/vblank/firmware/internal/avr/output"
	"github.com/vblank/vblank/firmware/internal/avr/periph"
	"github.com/vblank/vblank/firmware/internal/composite"
	"github.com/vblank/vblank/firmware/internal/snapshot"
	"github.com/vblank/vblank/firmware/settings"
)

// A Television decodes composite video from two pins.
type Television struct {
	Sync, Video mcu.Pin
	Decoding    composite.Config
	// Lines is the length that every field must have; 0 takes it from the first ones.
	Lines int
	// SleepsEachLine is set where programs keep their lines steady by being
	// asleep when each begins.
	SleepsEachLine bool

	host    *Host
	decoder *composite.Decoder
	field   *composite.Field // the one that ended this frame, if any did
	lock    lock
}

// Wires implements [Device].
func (t *Television) Wires() []Wire { return []Wire{{"sync", &t.Sync}, {"video", &t.Video}} }

// Take implements [Device].
func (t *Television) Take(h *settings.Hardware) error {
	const lineCycles = 1024
	v := &h.Video
	for _, setting := range []struct {
		key          string
		given, field *int
		limit        int
	}{
		{"width", &v.Width, &t.Decoding.Width, composite.MaxWidth},
		{"height", &v.Height, &t.Decoding.Height, composite.MaxLines},
		{"first_line", &v.FirstLine, &t.Decoding.FirstLine, composite.MaxLines},
		{"lines_per_row", &v.LinesPerRow, &t.Decoding.LinesPerRow, composite.MaxLines},
		{"lines", &v.Lines, &t.Lines, composite.MaxLines},
		{"start_cycles", &v.StartCycles, &t.Decoding.StartCycles, lineCycles},
		{"pixel_cycles", &v.PixelCycles, &t.Decoding.PixelCycles, lineCycles},
		{"tolerance_cycles", &v.ToleranceCycles, &t.Decoding.ToleranceCycles, lineCycles},
	} {
		if n := *setting.given; n < 0 || n > setting.limit {
			return fmt.Errorf("video.%s: %d is not a number from 1 to %d", setting.key, n, setting.limit)
		}
		*setting.field = cmp.Or(*setting.given, *setting.field)
		*setting.given = 0
	}
	return nil
}

// Check implements [Device].
func (t *Television) Check() error {
	d := t.Decoding
	switch {
	case t.Sync == mcu.NoPin || t.Video == mcu.NoPin:
		return errors.New("wiring: sync and video each need a pin of their own")
	case d.PixelCycles > 0 && min(d.StartCycles, d.Width, d.Height, d.FirstLine) == 0:
		return errors.New("video.pixel_cycles needs start_cycles, width, first_line and height too")
	case d.PixelCycles == 0 && d.StartCycles > 0:
		return errors.New("video.start_cycles needs pixel_cycles too")
	}
	return nil
}

// Connect implements [Device].
func (t *Television) Connect(host *Host) error {
	t.host = host
	t.decoder = composite.New(t.Decoding)
	host.config.Video = t.Video
	host.config.ShortPulses = periph.ShortPulses{Pin: t.Sync, Cycles: composite.MinVerticalPulseCycles}
	host.watch(t.Sync, t.syncEdge)
	return nil
}

// PowerOn implements [Device].
func (t *Television) PowerOn() {
	t.decoder.Reset()
	t.field = nil
	t.lock = lock{}
}

func (t *Television) syncEdge(high bool, cycle uint64) {
	t.drain()
	if !high {
		t.decoder.SyncFell(cycle)
		t.host.LineBegan()
	} else if field := t.decoder.SyncRose(cycle); field != nil {
		t.field = field
		t.host.EndFrame(cycle)
	}
}

// drain decodes pixels line by line, while they are still in the cache.
func (t *Television) drain() {
	output := t.host.Chip.Output()
	t.decoder.Write(output.Pixels)
	output.Pixels = output.Pixels[:0]
}

// Finish implements [Device].
func (t *Television) Finish(frame *core.Frame) {
	t.drain()
	if t.field != nil {
		frame.Picture = t.field.Picture
		t.checkField(t.field)
		if t.SleepsEachLine {
			frame.Work.BudgetCycles -= t.cyclesBetweenLines(t.field)
		}
	} else {
		t.checkSignal()
	}
	t.field = nil
}

// cyclesBetweenLines is the time that video leaves free within the picture,
// which a program that must sleep there cannot use.
func (t *Television) cyclesBetweenLines(f *composite.Field) int {
	var cycles, lastEnd uint64
	for _, in := range t.host.Chip.Output().Interrupts {
		if !t.drawsLine(in, f) {
			continue
		}
		if in.Nested && !in.Awake {
			return 0 // another handler sleeps for the program, which may run when it likes
		}
		if lastEnd != 0 && in.Start > lastEnd {
			cycles += in.Start - lastEnd
		}
		lastEnd = in.End
	}
	return int(cycles)
}

// drawsLine reports whether an interrupt was that of a visible line.
func (t *Television) drawsLine(in output.Interrupt, f *composite.Field) bool {
	return t.host.IsVideo(in.Vector) && in.End > f.TopCycle && in.Start <= f.BottomCycle
}

// Snapshot implements [Device].
func (t *Television) Snapshot(dst []byte) []byte {
	return t.decoder.Snapshot(snapshot.Append(dst, &t.lock))
}

// Restore implements [Device].
func (t *Television) Restore(r *snapshot.Reader) {
	snapshot.Read(r, &t.lock)
	t.decoder.Restore(r)
}
