package fighter

// outcome is what became of a monster in one frame, judged by where things were.
type outcome uint8

const (
	unharmed outcome = iota
	shot
	shotPointBlank
	crushed
	departed
	vanished
)

func outcomeOf(t *transition, slot int) outcome {
	m := &t.Before.monsters[slot]
	if t.Before.screen != playing || !m.live {
		return unharmed
	}
	// reaches reports whether something that rises so far from p touches the underside.
	reaches := func(p point, rise int16) bool {
		below := p.y - m.y - monsterSize
		return p.x >= m.x && p.x < m.x+monsterSize && below >= 0 && below <= rise
	}
	for i := range t.Before.bullets {
		if b := &t.Before.bullets[i]; b.live && reaches(b.point, 1) {
			return shot
		}
	}
	nose := point{t.Before.fighter.x + 3, t.Before.fighter.y}
	switch {
	case t.After.fighter.reload == reloadFrames && reaches(nose, bulletLength+1):
		return shotPointBlank
	case t.After.monsters[slot].live:
		return unharmed
	case m.y+monsterSize == fieldBottom:
		return departed
	}
	for i := range t.After.asteroids {
		if a := &t.After.asteroids[i]; a.live && gap(a.box(), m.box()) < 0 {
			return crushed
		}
	}
	return vanished
}
