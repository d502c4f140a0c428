package asteroids

import "fmt"

func checkObjectsLit(t *transition) error {
	s := t.After
	if s.screen != playScreen {
		return nil
	}
	for i := range s.asteroids {
		if a := &s.asteroids[i]; a.size != none && !allLit(s, a.body, a.figure()) {
			return unlit(fmt.Sprintf("asteroid %d", i), a.body)
		}
	}
	for i := range s.shots {
		if sh := &s.shots[i]; sh.ticksLeft > 0 && !lit(s, sh.body) {
			return unlit(fmt.Sprintf("shot %d", i), sh.body)
		}
	}
	switch {
	case s.ship.status == flying && !allLit(s, s.ship.body, s.ship.figure()):
		return unlit("the ship", s.ship.body)
	case s.saucer.ticksLeft > 0 && !allLit(s, s.saucer.body, &saucerFigure):
		return unlit("the saucer", s.saucer.body)
	case s.saucerShot.ticksLeft > 0 && !lit(s, s.saucerShot.body):
		return unlit("the saucer's shot", s.saucerShot.body)
	}
	return nil
}

func unlit(name string, b body) error {
	return fmt.Errorf("%s, at (%d, %d), has dark pixels", name, b.x/256, b.y/256)
}

func lit(s *State, b body) bool { return s.picture().Lit(int(b.x/256), int(b.y/256)) }

// allLit compares a row at a time. No sprite spans more than three bytes.
func allLit(s *State, b body, f *figure) bool {
	const width, height = 136, 96
	const rowBytes = width / 8
	left := (uint(b.x/256) + width - uint(f.centre.x)) % width
	at := (uint(b.y/256) + height - uint(f.centre.y)) % height * rowBytes
	first := left / 8
	second := (left/8 + 1) % rowBytes
	third := (left/8 + 2) % rowBytes
	for y := range f.sprite.Height() {
		shown := uint32(s.pixels[at+first])<<24 | uint32(s.pixels[at+second])<<16 | uint32(s.pixels[at+third])<<8
		if f.sprite.Row(y)>>(left%8)&^shown != 0 {
			return false
		}
		at += rowBytes
		if at == rowBytes*height {
			at = 0
		}
	}
	return true
}
