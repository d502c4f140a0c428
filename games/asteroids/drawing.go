package asteroids

import "github.com/vblank/vblank/core"

// painter is a canvas that knows the field wraps round.
type painter struct {
	core.Canvas
	meter *core.Meter
	ink   core.Ink // for objects
}

func (p *painter) object(b *body, f *figure) {
	p.meter.Charge(core.Lookup, 1)
	p.meter.Charge(core.Add8, 2)
	corner := b.pixel().minus(f.centre)
	p.WrappedSprite(corner.x, corner.y, f.sprite, p.ink)
}

func (p *painter) dot(at point) {
	p.meter.Charge(core.Compare8, 4)
	at = at.wrapped()
	p.Plot(at.x, at.y, core.White)
}

// spark draws a dot some way from a centre.
func (p *painter) spark(centre point, h heading, pixels int) {
	chargeAim(p.meter)
	p.dot(centre.plus(h.times(pixels)))
}

// sparks draws a ragged ring.
func (p *painter) sparks(centre point, radius int) {
	for h := heading(0); h < headings; h += quarterTurn {
		p.spark(centre, h+1, radius)
		p.spark(centre, h+3, radius*2/3)
	}
}

// score draws six digits. Two short numbers spare the chip a 32-bit division for each.
func (p *painter) score(x, y int, font *core.Font, tens uint16) {
	p.meter.Charge(core.Div16, 1)
	p.Number(x, y, font, uint32(tens/100), 3, core.White)
	p.Number(x+3*font.Advance(), y, font, uint32(tens%100*10), 3, core.White)
}

func (s *State) drawPlay(p *painter) {
	p.Clear()
	s.drawAsteroids(p)
	s.drawShip(p)
	if s.saucer.live() {
		p.object(&s.saucer.body, &saucerFigure)
	}
	s.drawShots(p)
	for _, e := range s.explosions {
		if e.live() {
			p.sparks(point{int(e.x), int(e.y)}, 3+int(e.ageTicks)*2/3)
		}
	}
	s.drawStatus(p)
}

func (s *State) drawAsteroids(p *painter) {
	p.meter.Charge(core.Compare8, 2*maxAsteroids)
	for i := range s.asteroids {
		if a := &s.asteroids[i]; a.live() {
			p.object(&a.body, a.figure())
		}
	}
}

func (s *State) drawShip(p *painter) {
	sh := &s.ship
	switch sh.status {
	case flying:
		p.object(&sh.body, sh.figure())
	case inHyperspace:
		// A closing ring shows the player where to look.
		p.sparks(sh.pixel(), 2+int(sh.ticksLeft))
	case wrecked:
		// Debris, slower than the explosion.
		p.sparks(sh.pixel(), 2+(pauseTicks-int(sh.ticksLeft))/4)
	}
	if sh.thrusting {
		astern := sh.heading.turned(headings / 2)
		flicker := int(s.frames / framesPerTick % 2)
		p.spark(sh.pixel(), astern, 4+flicker)
		p.spark(sh.pixel(), astern, 5+2*flicker)
	}
}

func (s *State) drawShots(p *painter) {
	for i := range s.shots {
		if s.shots[i].live() {
			p.dot(s.shots[i].pixel())
		}
	}
	if s.saucerShot.live() {
		// A cross tells it from sparks and the ship's own shots.
		at := s.saucerShot.pixel()
		for _, arm := range [...]point{{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}} {
			p.dot(at.plus(arm))
		}
	}
}

func (s *State) drawStatus(p *painter) {
	const (
		margin    = 2
		mostIcons = 5
	)
	p.score(margin, margin, core.SmallFont, s.scoreTens)

	icons := int(s.ships)
	advance := shipIcon.Width() + 1
	if icons > mostIcons {
		icons = 1
		p.Number(width-margin-advance-2*core.SmallFont.Advance(), margin, core.SmallFont, uint32(s.ships), 2, core.White)
	}
	for i := 1; i <= icons; i++ {
		p.Sprite(width-margin-i*advance, margin, shipIcon, core.White)
	}

	if s.levelDelayTicks > 0 {
		p.Text(44, 24, core.LargeFont, "LEVEL", core.White)
		p.Number(80, 24, core.LargeFont, uint32(s.level), 2, core.White)
	}
}
