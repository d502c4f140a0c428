package novastrike

import "github.com/vblank/vblank/core"

const (
	// maxMarks counts the bombs, two ships, their shots, a burst and the banner.
	maxMarks         = maxBombs + 6
	bannerX, bannerY = 48, 44
)

// painted is what the last frame left in the picture, so that the next can change just that.
type painted struct {
	formation slots
	fleetX    int16
	stale     slots // ships that erasing has touched

	diver     box
	marks     [maxMarks]box // everything else that moves
	markCount uint8

	status status
}

// drawBattle erases whatever moves, mends the formation where that touched it,
// and only then draws the movers, which therefore harm nothing that they cross.
func (f *frame) drawBattle() {
	f.Charge(core.Call, 6)
	p := &f.painted
	for _, mark := range p.marks[:p.markCount] {
		f.eraseMover(mark)
	}
	p.markCount = 0
	if f.faults.diverWipes {
		f.drawFormationThenEraseDiver()
	} else {
		f.eraseDiver()
		f.drawFormation()
	}
	f.drawEnemyMovers()
	for player := range f.players() {
		f.drawPlayer(player)
	}
	f.drawBanner()
	f.updateStatus()
}

func (f *frame) eraseMover(area box) {
	f.erase(area)
	f.painted.stale |= f.slotsUnder(area)
}

func (f *frame) eraseDiver() {
	if f.painted.diver.width > 0 {
		f.eraseMover(f.painted.diver)
		f.painted.diver = box{}
	}
}

// mark notes an area for the next frame to erase.
func (f *frame) mark(area box) {
	f.Charge(core.Add8, 5)
	f.painted.marks[f.painted.markCount] = area
	f.painted.markCount++
}

// drawFormation draws the ships that have moved, arrived or been touched.
func (f *frame) drawFormation() {
	p := &f.painted
	formation := f.battle.formation()
	fromX, toX := int(p.fleetX), f.battle.fleet.x.Int()
	f.Charge(core.Add32, 4)
	f.Charge(core.Lookup, fleetSize)
	f.Charge(core.Compare8, 3*fleetSize)
	for gone := p.formation &^ formation; gone != 0; gone = gone.rest() {
		f.erase(shipBox(slotAt(fromX, gone.first())))
	}
	if fromX != toX {
		p.stale = allSlots
		for moved := p.formation & formation; moved != 0; moved = moved.rest() {
			x, y := slotAt(fromX, moved.first())
			f.eraseTrail(x, y, x+toX-fromX)
		}
	}
	for due := formation & (p.stale | ^p.formation); due != 0; due = due.rest() {
		f.Charge(core.Add8, 2)
		f.Charge(core.Lookup, 1)
		x, y := slotAt(toX, due.first())
		f.drawShip(x, y, enemyArt[due.first()/columns][toX/flapPixels%2], core.Opaque)
	}
	p.formation = formation
	p.fleetX = int16(toX)
	p.stale = 0
}

func (f *frame) drawEnemyMovers() {
	b := &f.battle
	if b.diver.away() {
		f.painted.diver = b.diver.box()
		f.drawShip(b.diver.x.Int(), b.diver.y.Int(), diverArt, core.White)
	}
	for i := range b.bombs {
		f.drawBullet(&b.bombs[i])
	}
	if b.burst.framesLeft > 0 {
		f.drawExplosion(int(b.burst.x), int(b.burst.y), int(burstFrames-b.burst.framesLeft), burstFrames)
	}
}

func (f *frame) drawPlayer(player int) {
	ship := &f.battle.ships[player]
	x, y := int(ship.x), shipY[player]
	f.Charge(core.Compare8, 4)
	switch ship.phase {
	case exposed, sliding:
		f.mark(shipBox(x, y))
		f.drawShip(x, y, playerArt[player], core.White)
	case shielded:
		shield := shieldArt
		if ship.phaseFrames <= weakShieldFrames {
			shield = weakShieldArt
		}
		f.drawAround(x, y, shield)
		f.drawShip(x, y, playerArt[player], core.White)
	case exploding:
		f.drawExplosion(x, y, int(explosionFrames-ship.phaseFrames), explosionFrames)
	}
	f.drawBullet(&ship.shot)
}

func (f *frame) drawBullet(b *bullet) {
	f.Charge(core.Compare8, 1)
	if b.phase == flying {
		f.mark(boxAt(int(b.x), b.y.Int(), 1, bulletLength))
		f.canvas.Column(int(b.x), b.y.Int(), bulletLength, core.White)
	}
}

func (f *frame) drawExplosion(x, y, elapsedFrames, totalFrames int) {
	f.Charge(core.Div8, 1)
	f.drawAround(x, y, explosionArt[elapsedFrames*len(explosionArt)/totalFrames])
}

// drawAround centres art on the ship at (x, y).
func (f *frame) drawAround(x, y int, art core.Sprite) {
	x, y = x-(art.Width()-shipWidth)/2, y-(art.Height()-shipHeight)/2
	f.mark(boxAt(x, y, art.Width(), art.Height()))
	f.canvas.Sprite(x, y, art, core.White)
}

func (f *frame) drawBanner() {
	if f.battle.restFrames > 0 {
		f.mark(boxAt(bannerX, bannerY, core.SmallFont.Width(len("LEVEL 00")), shipHeight))
		f.drawLevel(bannerX, bannerY)
	}
}
